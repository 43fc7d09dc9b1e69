"""Welch's t-test between two classes of traces, accumulated batch by batch."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]  # a row for each trace, a column for each point
Values = NDArray[np.float64]

THRESHOLD = 4.5


def threshold_for(points: int) -> float:
    """The |t| that any of `points` tests exceeds by chance as rarely as one test exceeds 4.5."""
    normal = NormalDist()
    return -normal.inv_cdf(normal.cdf(-THRESHOLD) / max(points, 1))


def _welch(means: list[Values], variances: list[Values], counts: list[int]) -> Values:
    """|t| at each point that varies. It is infinite where two constant classes differ."""
    difference = np.abs(means[0] - means[1])
    error = np.sqrt(np.maximum(variances[0] / counts[0] + variances[1] / counts[1], 0))
    t: Values = np.where(difference > 1e-6, math.inf, math.nan)
    np.divide(difference, error, out=t, where=error > 1e-9)
    return t


class _Sums:
    """Sums for each class, taken about the mean of its first batch to keep their precision."""

    def __init__(self) -> None:
        self.counts = [0, 0]
        self.origins: dict[int, Samples] = {}
        self.sums: dict[int, list[Values]] = {}

    def _terms(self, x: Samples) -> list[Values]:
        raise NotImplementedError

    def add(self, label: int, samples: Samples) -> None:
        if len(samples) == 0:
            return
        if label not in self.origins:
            self.origins[label] = samples.mean(axis=0)
        terms = self._terms(samples - self.origins[label])
        if label in self.sums:
            for total, term in zip(self.sums[label], terms, strict=True):
                total += term
        else:
            self.sums[label] = terms
        self.counts[label] += len(samples)

    def _moments(self, label: int) -> list[Values]:
        return [total / self.counts[label] for total in self.sums[label]]


class PointTest(_Sums):
    """Compares each point's mean (first order) and variance (second order)."""

    def _terms(self, x: Samples) -> list[Values]:
        square = x * x
        return [p.sum(axis=0).astype(np.float64) for p in (x, square, square * x, square * square)]

    def first_order(self) -> Values:
        moments = [self._moments(label) for label in (0, 1)]
        means = [m[0] + self.origins[label] for label, m in enumerate(moments)]
        return _welch(means, [m[1] - m[0] ** 2 for m in moments], self.counts)

    def second_order(self) -> Values:
        means, variances = [], []
        for label in (0, 1):
            m1, m2, m3, m4 = self._moments(label)
            variance = m2 - m1**2
            means.append(variance)
            variances.append(m4 - 4 * m3 * m1 + 6 * m2 * m1**2 - 3 * m1**4 - variance**2)
        return _welch(means, variances, self.counts)


class PairTest(_Sums):
    """Compares the centred product of every two points (second order)."""

    def _terms(self, x: Samples) -> list[Values]:
        square = x * x
        return [term.astype(np.float64) for term in (x.sum(axis=0), x.T @ x, square.T @ square)]

    def second_order(self) -> Values:
        """One value for each pair. The origins are near enough the means to give the spread."""
        means, variances = [], []
        for label in (0, 1):
            mean, product, squared_product = self._moments(label)
            pairs = np.triu_indices(len(mean), 1)
            means.append((product - np.outer(mean, mean))[pairs])
            variances.append((squared_product - product**2)[pairs])
        return _welch(means, variances, self.counts)
