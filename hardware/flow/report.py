"""Simulates and synthesises the cores afresh, and prints their figures."""

import argparse
import json
import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict

from flow import harness, synthesis, vectors
from flow.cores import NAMES, Core
from flow.tools import FlowError, exit_with, table

CORES = ("plain", "rs", "partial-d2", "partial-d3", "full-d2", "full-d3")
ROUTED = ("plain", "rs")

# Enough that rejections, of runs and of random words, average out.
STREAM_BYTES = {"rs": 4_000_000}
DEFAULT_STREAM_BYTES = 80_000

# Table 2 of the paper: bits and cycles a block, LUTs, flip-flops, block RAMs, MHz on a Virtex-6.
PAPER = {
    "paper's SPRING": (64, 40, 7292, 294, 2, 91.7),
    "paper's AES-COMB": (128, 11, 2335, 535, 0, 218.6),
}

# Table 3 of the paper: slices and random bits, for 2 to 5 shares.
GADGET_SHARES = (2, 3, 4, 5)
PAPER_GADGETS = {
    "refresh": ((3, 8), (5, 16), (6, 24), (7, 32)),
    "masked_convert": ((527, 24), (1353, 64), (2551, 120), (4121, 192)),
    "masked_round": ((1321, 275), (1409, 541), (1473, 807), (1894, 1073)),
}

Figures = dict[str, float]


def _progress(message: str) -> None:
    sys.stderr.write(message + "\n")


def measure(core: Core) -> Figures:
    """Counter mode at full speed, on a run whose bytes are checked, and then the area."""
    _progress(f"simulating and synthesising {core.name}")
    vector = next(v for v in vectors.load(core, "keystream") if v.length == 20000)
    length = STREAM_BYTES.get(core.variant, DEFAULT_STREAM_BYTES)
    stream = harness.stream(core, vector.expanded_key, vector.operand, length)
    if not vector.matches(stream.output[: vector.length]):
        raise FlowError(f"{core.name} does not give the known keystream")
    return {
        "cycles_per_block": round(stream.cycles / stream.blocks, 2),
        "bits_per_cycle": round(64 * stream.words / stream.cycles, 2),
        **asdict(synthesis.virtex6(core.name, "spring_core", core.parameters)),
        "random_bits_per_block": round(stream.random_bits / stream.blocks),
        "latency_cycles": stream.latency,
    }


def route(core: Core) -> Figures:
    _progress(f"routing {core.name}")
    return {"ecp5_mhz": synthesis.ecp5_megahertz(core)}


def gadget_row(gadget: str, shares: int) -> tuple[object, ...]:
    name = f"{gadget}-d{shares}"
    _progress(f"synthesising {name}")
    area = synthesis.virtex6(name, f"spring_{gadget}", {"Shares": shares})
    random_bits = synthesis.port_width(name, "rnd_i")
    paper = PAPER_GADGETS[gadget][GADGET_SHARES.index(shares)]
    return (gadget, shares, area.luts, area.flip_flops, random_bits, *paper)


def core_table(results: dict[str, Figures]) -> str:
    def row(name: str, f: Figures, megahertz: str) -> tuple[object, ...]:
        speed = (f"{f['cycles_per_block']:.2f}", f"{f['bits_per_cycle']:.2f}")
        area = (f["luts"], f["flip_flops"], f["block_rams"], f["dsps"])
        efficiency = f"{1000 * f['bits_per_cycle'] / f['luts']:.3f}"
        others = (f.get("random_bits_per_block", "-"), f.get("latency_cycles", "-"), megahertz)
        return (name, *speed, *area, efficiency, *others)

    rows: list[tuple[object, ...]] = [
        ("", "cycles", "bits", "", "flip-", "block", "", "bits/cycle", "random", "", ""),
        (
            *("core", "/block", "/cycle", "LUTs", "flops", "RAMs", "DSPs", "/1000 LUTs"),
            *("bits/block", "latency", "MHz"),
        ),
    ]
    for name, f in results.items():
        rows.append(row(name, f, f"{f['ecp5_mhz']:.1f} (ECP5)" if "ecp5_mhz" in f else "-"))
    for name, (bits, cycles, luts, flip_flops, block_rams, megahertz) in PAPER.items():
        speed = {"cycles_per_block": cycles, "bits_per_cycle": bits / cycles}
        area = asdict(synthesis.Area(luts, flip_flops, block_rams, dsps=0))
        rows.append(row(name, speed | area, f"{megahertz} (Virtex-6)"))
    return table(rows)


def main() -> int:
    parser = argparse.ArgumentParser(prog="hardware/report", description=__doc__)
    parser.add_argument("cores", nargs="*", type=Core.named, help=f"only these: {NAMES}")
    parser.add_argument("--json", action="store_true", help="print only the cores, as JSON")
    parser.add_argument("--no-routing", action="store_true", help="leave out the clock rates")
    parser.add_argument("-j", "--jobs", type=int, default=min(os.cpu_count() or 1, 4))
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more")
    cores = list(dict.fromkeys(arguments.cores or map(Core.named, CORES)))
    routed = [c for c in cores if c.variant in ROUTED and not arguments.no_routing]
    gadgets = [] if arguments.json or arguments.cores else list(PAPER_GADGETS)

    results: dict[str, Figures] = {core.name: {} for core in cores}
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        # The longest jobs go first.
        rates = [(core, pool.submit(route, core)) for core in routed]
        figures = [(core, pool.submit(measure, core)) for core in reversed(cores)]
        gadget_rows: list[Future[tuple[object, ...]]] = [
            pool.submit(gadget_row, gadget, shares)
            for gadget in gadgets
            for shares in GADGET_SHARES
        ]
        for core, job in figures + rates:
            results[core.name] |= job.result()
        rows = [job.result() for job in gadget_rows]
    finally:
        pool.shutdown(cancel_futures=True)

    if arguments.json:
        print(json.dumps(results, indent=2))
        return 0
    print(core_table(results))
    if rows:
        ours = ("gadget, for one entry", "shares", "LUTs", "flip-flops", "random bits")
        print("\n" + table([(*ours, "paper's slices", "paper's random bits"), *rows]))
    print("\nArea is by Yosys for the Virtex-6, where a slice has 4 LUTs and 8 flip-flops.")
    print("The paper's synthesis tools differ, and so does its device for the clock rate.")
    return 0


if __name__ == "__main__":
    exit_with(main)
