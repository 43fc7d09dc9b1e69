"""Each masking gadget computes the right thing, in shares with the right distribution."""

import itertools
import subprocess
from functools import cache

import numpy as np
import pytest

from flow import verilator
from flow.tools import HARDWARE

REFRESH, CONVERT, ROUND, MAJORITY, SHUFFLE = range(5)
SHARES = [2, 3, *(pytest.param(shares, marks=pytest.mark.long) for shares in (4, 5))]
POWERS = np.array([pow(3, e, 257) for e in range(256)])


@cache
def bench(shares):
    sources = [HARDWARE / "sim/gadget_bench.sv", HARDWARE / "sim/gadget_bench.cpp"]
    return verilator.build(f"gadgets-d{shares}", "gadget_bench", {"Shares": shares}, sources)


def run(gadget, shares, inputs, randomness):
    """A row of output shares for each row of inputs and random fields."""
    latency = [0, 3 * shares - 2, shares + 8 + (shares - 1).bit_length(), 1, 1][gadget]
    fields = np.hstack([np.broadcast_to(inputs, (len(randomness), inputs.shape[-1])), randomness])
    # The conversion draws its masks a beat ahead, so the sequence wraps round at both ends.
    fields = np.vstack([fields[-1:], fields, fields[:latency]]).astype(np.uint16)
    command = [bench(shares), str(gadget), str(fields.shape[1]), str(shares)]
    output = subprocess.run(command, input=fields.tobytes(), capture_output=True, check=True).stdout
    return np.frombuffer(output, np.uint16).reshape(-1, shares)[1 + latency :].astype(np.int64)


def every(values, count):
    return np.stack(np.meshgrid(*[values] * count), axis=-1).reshape(-1, count)


def joint_counts(outputs, modulus, size):
    """For each set of `size` shares, how often each combination of values occurs."""
    assert outputs.max() < modulus
    for subset in itertools.combinations(range(outputs.shape[1]), size):
        cells = outputs[:, subset] @ modulus ** np.arange(size)
        yield np.bincount(cells, minlength=modulus**size)


def looks_uniform(counts):
    """Chi-squared within five standard deviations, by Wilson and Hilferty's approximation."""
    freedom = len(counts) - 1
    chi_squared = ((counts - counts.mean()) ** 2).sum() / counts.mean()
    spread = 2 / (9 * freedom)
    return ((chi_squared / freedom) ** (1 / 3) - 1 + spread) / spread**0.5 < 5


@pytest.fixture
def rng():
    return np.random.default_rng(2014)


def test_the_uniformity_check_sees_a_missing_residue(rng):
    """That is the bias of a conversion whose masks are never zero."""
    assert looks_uniform(np.bincount(rng.integers(0, 257, 500_000), minlength=257))
    assert not looks_uniform(np.bincount(rng.integers(1, 257, 500_000), minlength=257))


@pytest.mark.parametrize("shares", [2, 3])
def test_refresh_is_exactly_uniform(shares, rng):
    for inputs in (np.zeros(shares, int), rng.integers(0, 256, shares)):
        outputs = run(REFRESH, shares, inputs, every(np.arange(256), shares - 1))
        assert (outputs.sum(axis=1) % 256 == inputs.sum() % 256).all()
        assert all((counts == 1).all() for counts in joint_counts(outputs, 256, shares - 1))


@pytest.mark.parametrize("shares", SHARES)
def test_conversion_gives_the_power(shares, rng):
    inputs = every(np.arange(256), 2) if shares == 2 else rng.integers(0, 256, (200_000, shares))
    randomness = rng.integers(0, 0xFFFF, (len(inputs), (shares - 1) ** 2))
    outputs = run(CONVERT, shares, inputs, randomness)
    assert (outputs.sum(axis=1) % 257 == POWERS[inputs.sum(axis=1) % 256]).all()


def test_conversion_to_two_shares_is_exactly_uniform(rng):
    for inputs in np.array([(0, 0), (128, 128), (0, 128), *rng.integers(0, 256, (5, 2))]):
        outputs = run(CONVERT, 2, inputs, every(np.arange(0xFFFF), 1))
        assert (outputs.sum(axis=1) % 257 == POWERS[inputs.sum() % 256]).all()
        assert all((counts == 255).all() for counts in joint_counts(outputs, 257, 1))


@pytest.mark.parametrize("shares", SHARES[1:])
def test_converted_shares_are_uniform_in_pairs(shares, rng):
    randomness = rng.integers(0, 0xFFFF, (700_000, (shares - 1) ** 2))
    outputs = run(CONVERT, shares, rng.integers(0, 256, shares), randomness)
    assert all(map(looks_uniform, joint_counts(outputs, 257, 2)))
    assert all(map(looks_uniform, joint_counts(outputs, 257, 1)))


@pytest.mark.parametrize("shares", [2, 3])
def test_majority_is_exactly_uniform(shares):
    masks = 1 << shares * (shares - 1)
    inputs = np.repeat(every(np.arange(8), shares), masks, axis=0)
    outputs = run(MAJORITY, shares, inputs, np.arange(len(inputs))[:, None] % masks)
    ones = np.bitwise_count(np.bitwise_xor.reduce(inputs, axis=1))
    assert (outputs.sum(axis=1) % 2 == (ones >= 2)).all()
    for same_input in outputs.reshape(-1, masks, shares):
        assert all(np.ptp(counts) == 0 for counts in joint_counts(same_input, 2, shares - 1))


def rounding_randomness(shares, count, rng):
    bits = shares * (shares - 1) ** 2 * (8 + (shares - 1).bit_length())
    return rng.integers(0, 1 << 16, (count, -(-bits // 16)))


@pytest.mark.parametrize("shares", SHARES)
def test_rounding_gives_the_bit(shares, rng):
    """Every input for two shares. For more, half of the sums lie at the interval's edges."""
    if shares == 2:
        inputs = every(np.arange(-15, 272), 2)
    else:
        inputs = rng.integers(-15, 272, (400_000, shares))
        edges = rng.choice([64, 65, 192, 193], 200_000)
        inputs[::2, 0] = (edges - inputs[::2, 1:].sum(axis=1)) % 257
    outputs = run(ROUND, shares, inputs, rounding_randomness(shares, len(inputs), rng))
    value = inputs.sum(axis=1) % 257
    assert (outputs.sum(axis=1) % 2 == ((value >= 65) & (value <= 192))).all()


@pytest.mark.parametrize("shares", SHARES)
def test_rounded_shares_are_uniform(shares, rng):
    for inputs in (np.zeros(shares, int), *rng.integers(-15, 272, (3, shares))):
        randomness = rounding_randomness(shares, 50_000, rng)
        counts = joint_counts(run(ROUND, shares, inputs, randomness), 2, shares - 1)
        assert all(map(looks_uniform, counts))
    counts = joint_counts(run(ROUND, shares, inputs, 0 * randomness), 2, shares - 1)
    assert not any(map(looks_uniform, counts))


def test_every_row_order_is_as_likely(rng):
    steps = 8 * 300_000
    positions = np.arange(steps)[:, None] % 8
    orders = run(SHUFFLE, 2, positions, rng.integers(0, 1 << 16, (steps, 1)))[:, 0].reshape(-1, 8)
    assert (np.sort(orders) == np.arange(8)).all()
    _, counts = np.unique(orders @ 8 ** np.arange(8), return_counts=True)
    assert looks_uniform(np.pad(counts, (0, 40320 - len(counts))))
