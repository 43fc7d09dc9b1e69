"""Turns a key file into the words for a core's key port, one a line, as $readmemh reads them.

For a masked core the image is split into fresh shares. It is as secret as the key.
"""

import argparse
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from flow import key_file
from flow.cores import NAMES, Core

MAX_KEY_FILE_BYTES = 1 << 20


def expand(core: Core, key: bytes) -> bytes:
    """The expanded key: the units a, s_0, .., s_(K-1)."""
    seed = b"hairspring/v1/" + core.algorithm.encode() + b"\0" + key
    return hashlib.shake_256(seed).digest(128 * (core.k + 1))


def words(
    expanded_key: bytes, shares: int, random_bytes: Callable[[int], bytes] = os.urandom
) -> list[int]:
    """Byte 16 d + l of word 8 u + r is share d of byte 8 l + r of unit u. Byte 0 is lowest."""
    image = []
    for unit in range(0, len(expanded_key), 128):
        for row in range(8):
            exponents = expanded_key[unit + row : unit + 128 : 8]
            masks = random_bytes(16 * (shares - 1))
            first = bytes((e - sum(masks[lane::16])) % 256 for lane, e in enumerate(exponents))
            image.append(int.from_bytes(first + masks, "little"))
    return image


def _write_private(path: Path, text: str) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="hardware/key-image", description=__doc__)
    parser.add_argument("core", type=Core.named, help=NAMES)
    parser.add_argument("key_file", type=Path, help="as written by `hairspring keygen`")
    parser.add_argument("-o", "--output", type=Path, help="a new file (default: standard output)")
    arguments = parser.parse_args()
    core: Core = arguments.core

    try:
        with arguments.key_file.open("rb") as file:
            content = file.read(MAX_KEY_FILE_BYTES + 1)
        if len(content) > MAX_KEY_FILE_BYTES:
            raise key_file.KeyFileError("it is too large to be a key file")
        image = words(expand(core, key_file.parse(content)), core.shares)
        text = "".join(f"{word:0{32 * core.shares}x}\n" for word in image)
        if arguments.output in (None, Path("-")):
            sys.stdout.write(text)
        else:
            _write_private(arguments.output, text)
    except key_file.KeyFileError as error:
        print(f"key-image: {arguments.key_file}: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(f"key-image: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        return 1
    return 0
