"""The t-test finds planted leaks of each kind, and nothing else."""

import numpy as np
import pytest

from flow import ttest


def test_each_test_finds_its_own_leak():
    rng = np.random.default_rng(1)
    points, pairs = ttest.PointTest(), ttest.PairTest()
    seen = [[], []]
    for _ in range(5):
        for label in (0, 1):
            x = rng.normal(500, 1, (2000, 5)).astype(np.float32)
            x[:, 0] += 0.2 * label
            x[:, 1] = 500 + (x[:, 1] - 500) * (1 + 0.2 * label)
            x[:, 4] = x[:, 3] if label else 1000 - x[:, 3]
            points.add(label, x)
            pairs.add(label, x)
            seen[label].extend(x[:, 0].tolist())

    assert np.flatnonzero(points.first_order() > 4.5).tolist() == [0]
    assert np.flatnonzero(points.second_order() > 4.5).tolist() == [1]
    assert np.flatnonzero(pairs.second_order() > 4.5).tolist() == [9]
    a, b = np.array(seen)
    welch = abs(a.mean() - b.mean()) / np.sqrt((a.var() + b.var()) / len(a))
    assert points.first_order()[0] == pytest.approx(welch, rel=1e-3)


def test_constant_classes_leak_only_if_they_differ():
    points = ttest.PointTest()
    for label in (0, 1):
        points.add(label, np.tile(np.float32([7, label]), (10, 1)))
    same, different = points.first_order()
    assert np.isnan(same) and different == np.inf


def test_the_threshold_grows_with_the_points():
    assert ttest.threshold_for(1) == pytest.approx(4.5)
    assert 6.5 < ttest.threshold_for(10**6) < 7
