"""Compares the installed package with the Rust library of this checkout, on 1 MiB messages.

    pip install . && python bindings/python/benchmark.py

The two take turns, and the fastest call of each counts. Python makes a new `bytes` in every call;
Rust reuses its buffers.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import hairspring

SIZE = 1 << 20
CALLS_PER_TURN = 8
KEY = bytes([7] * 32)
NONCE = bytes([9] * 12)
SCHEMES = ["lae-mlwr", "lae-rs", "lae1", "lae2", "lae3"]
KEYSTREAMS = ["ggm-mlwr", "spring-rs-128-p16-d16", "spring-crt-128", "spring-bch-128"]


def prepare(operation: str, name: str) -> Callable[[], bytes]:
    if operation == "read":
        stream = hairspring.Keystream(name, KEY, NONCE)
        return lambda: stream.read(SIZE)
    aead, message = hairspring.Aead(name, KEY), b"\1" * SIZE
    if operation == "encrypt":
        return lambda: aead.encrypt(NONCE, message)
    sealed = aead.encrypt(NONCE, message)
    return lambda: aead.decrypt(NONCE, sealed)


def nanoseconds(call: Callable[[], bytes]) -> int:
    start = time.perf_counter_ns()
    call()
    return time.perf_counter_ns() - start


def share_a_core(other_process: int) -> None:
    """Cores can differ in speed, those of virtual machines above all."""
    if hasattr(os, "sched_setaffinity"):
        core = {min(os.sched_getaffinity(0))}
        os.sched_setaffinity(0, core)
        os.sched_setaffinity(other_process, core)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=15, help="turns that each side takes")
    turns = parser.parse_args().turns

    command = ["cargo", "run", "-q", "--release", "--locked"]
    pipe, crate = subprocess.PIPE, Path(__file__).parent / "baseline"
    cases = [(operation, name) for name in SCHEMES for operation in ("encrypt", "decrypt")]
    cases += [("read", name) for name in KEYSTREAMS]
    theirs: dict[tuple[str, str], list[int]] = {case: [] for case in cases}
    ours: dict[tuple[str, str], list[int]] = {case: [] for case in cases}
    with subprocess.Popen(
        [*command, "--", hairspring.backend()], cwd=crate, stdin=pipe, stdout=pipe, text=True
    ) as rust:
        assert rust.stdin and rust.stdout
        # Each case's turns are spread over the whole run, so a slow spell cannot cover them all.
        for _ in range(turns):
            for case in cases:
                print(*case, SIZE, CALLS_PER_TURN, file=rust.stdin, flush=True)
                theirs[case].append(int(rust.stdout.readline()))
                share_a_core(rust.pid)
                call = prepare(*case)
                ours[case] += [nanoseconds(call) for _ in range(CALLS_PER_TURN)]

    print(f"back end: {hairspring.backend()}")
    print(f"{'':30}{'Rust MB/s':>10}{'Python MB/s':>13}{'ratio':>7}")
    for operation, name in cases:
        base, speed = (SIZE * 1000 / min(times[operation, name]) for times in (theirs, ours))
        print(f"{name:22}{operation:8}{base:10.0f}{speed:13.0f}{speed / base:7.2f}")


if __name__ == "__main__":
    main()
