"""The compiled harness around one core: see sim/core.cpp."""

import platform
import random
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flow import key_image, verilator
from flow.cores import Core
from flow.tools import HARDWARE, FlowError


@dataclass(frozen=True)
class Stream:
    """A keystream taken at full speed, and what it cost once the pipeline was full."""

    output: bytes
    blocks: int
    cycles: int
    words: int
    random_bits: int
    latency: int


@cache
def build(core: Core) -> Path:
    sources = [HARDWARE / "sim/core.vlt", HARDWARE / "sim/core.cpp"]
    flags = ["-CFLAGS", "-mpopcnt"] if platform.machine() == "x86_64" else []
    return verilator.build(
        f"harness-{core.name}", "spring_core", core.parameters, [*flags, *sources]
    )


def image(core: Core, expanded_key: bytes) -> list[int]:
    """The key image that the harness loads, always with the same masks."""
    return key_image.words(expanded_key, core.shares, random.Random(0).randbytes)


def _call(core: Core, mode: str, argument: int, expanded_key: bytes, operand: int) -> bytes:
    words = image(core, expanded_key)
    request = b"".join(word.to_bytes(16 * core.shares, "little") for word in words)
    request += operand.to_bytes(core.k // 8, "little")
    result = subprocess.run([build(core), mode, str(argument)], input=request, capture_output=True)
    if result.returncode != 0:
        raise FlowError(f"{core.name}: {result.stderr.decode().strip()}")
    return result.stdout


def stream(core: Core, expanded_key: bytes, operand: int, length: int) -> Stream:
    """`length` bytes of keystream. `operand` is the nonce and the first block."""
    counts, words = _call(core, "stream", -(-length // 8), expanded_key, operand).split(b"\n", 1)
    output = b"".join(words[i : i + 8][::-1] for i in range(0, len(words), 8))
    return Stream(output[:length], *map(int, counts.split()))


def residue(core: Core, expanded_key: bytes, wipe: bool) -> set[str]:
    """Every register and memory, with its contents, after a stream is wiped or only stopped."""
    return set(_call(core, "residue", int(wipe), expanded_key, 0).decode().splitlines())
