"""A fixed-against-random-key t-test on simulated register transitions.

Passes if the masked parts show nothing and every control is flagged.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from flow import harness, ttest
from flow.cores import Core
from flow.tools import FlowError, exit_with, table

BATCH = 2000

# The units whose pairs are tested. A register belongs to the first that its path names.
UNITS = ("u_key_memory", "u_subset_sum", "u_convert", "u_interpolate", "u_round", "u_bch", "")


@dataclass(frozen=True)
class Experiment:
    """`leaks_at` is the lowest order that must be flagged; `order` is the highest tested."""

    core: str
    order: int
    leaks_at: int | None = None
    random_port: bool = True
    image_masks: bool = True
    zero_key: bool = False

    @property
    def label(self) -> str:
        notes = {
            "zero key": self.zero_key,
            "port off": not self.random_port,
            "image unmasked": not self.image_masks,
        }
        return ", ".join([self.core, *(note for note, applies in notes.items() if applies)])


def experiments_for(name: str) -> list[Experiment]:
    """Against a typical fixed key, and against zeros, where all lanes would leak the same way."""
    core = Core.named(name)
    if core.shares == 1:
        return [Experiment(name, order=1, leaks_at=1)]
    leaks_at = 2 if core.shares == 2 else None
    # With a typical key, two shares modulo 256 leak too faintly at second order to be a control.
    faint = core.variant == "partial" and core.shares == 2
    return [
        Experiment(name, order=1) if faint else Experiment(name, order=2, leaks_at=leaks_at),
        Experiment(name, order=2, leaks_at=leaks_at, zero_key=True),
    ]


CORES = ("plain", "partial-d2", "partial-d3", "full-d2", "full-d3")

RANDOMNESS_OFF = (
    Experiment("partial-d2", order=1, leaks_at=1, random_port=False, image_masks=False),
    Experiment("full-d2", order=1, leaks_at=1, random_port=False),
)


@dataclass(frozen=True)
class Result:
    order: int
    points: int
    largest: float
    where: str

    @property
    def limit(self) -> float:
        return ttest.THRESHOLD if self.order == 1 else ttest.threshold_for(self.points)

    @property
    def flagged(self) -> bool:
        return self.largest > self.limit


def is_judged(core: Core, register: str) -> bool:
    """The output is public, and a partly masked core makes no claim after its subset sum."""
    return ".u_output." not in register and not (
        core.variant == "partial" and ".u_path." in register
    )


def _traces(
    experiment: Experiment, count: int, seed: int
) -> Iterator[tuple[list[str], NDArray[np.uint16], NDArray[np.uint16]]]:
    """Batches of register names, class labels, and flips by trace, beat and register."""
    switches = (experiment.random_port, experiment.image_masks, experiment.zero_key)
    settings = (count, seed, *map(int, switches))
    command = [str(harness.build(Core.named(experiment.core))), "traces", *map(str, settings)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        registers = process.stdout.readline().decode().split()
        width = len(registers) * int(process.stdout.readline() or 0) + 1
        while data := process.stdout.read(2 * width * BATCH):
            batch = np.frombuffer(data, np.uint16).reshape(-1, width)
            yield registers, batch[:, -1], batch[:, :-1].reshape(len(batch), -1, len(registers))
    if process.returncode != 0:
        raise FlowError(f"the harness for {experiment.core} failed")


def _unit_matrix(registers: list[str]) -> ttest.Samples:
    units = [next(i for i, unit in enumerate(UNITS) if unit in name) for name in registers]
    return np.eye(len(UNITS), dtype=np.float32)[units]


def _result(order: int, t: ttest.Values, names: list[str]) -> Result:
    """Points beyond the named ones are pairs."""
    peak = int(np.nanargmax(t))
    where = names[peak] if peak < len(names) else "a pair of units"
    return Result(order, int(np.count_nonzero(~np.isnan(t))), float(t[peak]), where)


def measure(experiment: Experiment, count: int, seed: int) -> list[Result]:
    """A result for each order."""
    core = Core.named(experiment.core)
    points, pairs = ttest.PointTest(), ttest.PairTest()
    names: list[str] = []
    for registers, labels, flips in _traces(experiment, count, seed):
        if not names:
            # The first batch shows which points ever move; the rest would only cost time.
            judged = np.array([is_judged(core, name) for name in registers])
            moving = np.flatnonzero((flips.max(axis=0) != flips.min(axis=0)) & judged)
            short = [re.sub(r"^.*?spring_core\.", "", name) for name in registers]
            names = [f"{short[i % len(short)]}, beat {i // len(short)}" for i in moving]
            to_units = _unit_matrix(registers) * judged[:, None]
            unit_sums = (flips @ to_units).reshape(len(flips), -1)
            moving_units = np.flatnonzero(np.ptp(unit_sums, axis=0))
        for label in (0, 1):
            chosen = flips[labels == label]
            flat = chosen.reshape(len(chosen), flips[0].size)
            points.add(label, flat.take(moving, axis=1).astype(np.float32))
            if experiment.order == 2:
                sums = chosen.reshape(-1, len(registers)).astype(np.float32) @ to_units
                sums = sums.reshape(len(chosen), unit_sums.shape[1])
                pairs.add(label, sums.take(moving_units, axis=1))

    results = [_result(1, points.first_order(), names)]
    if experiment.order == 2:
        t = np.concatenate([points.second_order(), pairs.second_order()])
        results.append(_result(2, t, names))
    return results


def main() -> int:
    parser = argparse.ArgumentParser(prog="hardware/leakage", description=__doc__)
    parser.add_argument("cores", nargs="*", type=Core.named, help="only these cores")
    parser.add_argument("--short", action="store_true", help="two shares only, 5000 traces")
    parser.add_argument("--traces", type=int, help="default: 100000")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    count = (5000 if arguments.short else 100_000) if arguments.traces is None else arguments.traces
    if count < 1000 or not 0 <= arguments.seed < 2**64:
        parser.error("the test needs 1000 traces or more, and a seed from 0 to 2^64 - 1")
    names = [core.name for core in arguments.cores] or [
        name for name in CORES if not (arguments.short and name.endswith("d3"))
    ]
    experiments = [experiment for name in names for experiment in experiments_for(name)]
    experiments += [experiment for experiment in RANDOMNESS_OFF if experiment.core in names]

    rows: list[tuple[object, ...]] = [
        (f"{count} traces", "order", "points", "max |t|", "limit", "result", "expected")
    ]
    passed = True
    surprises = []
    for experiment in experiments:
        print(f"testing {experiment.label}", file=sys.stderr)
        for result in measure(experiment, count, arguments.seed):
            expected = result.order == experiment.leaks_at
            passed &= result.flagged == expected
            figures = (result.order, result.points, f"{result.largest:.2f}", f"{result.limit:.2f}")
            verdicts = ("flagged" if leak else "quiet" for leak in (result.flagged, expected))
            rows.append((experiment.label, *figures, *verdicts))
            if result.flagged and not expected:
                surprises.append(f"{experiment.label}, order {result.order}: {result.where}")
    print(table(rows), *surprises, sep="\n")
    print("passed" if passed else "FAILED")
    return 0 if passed else 1


if __name__ == "__main__":
    exit_with(main)
