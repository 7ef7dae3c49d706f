"""Kleinberg's stopping rules against SciPy, and Γ-enhancing transformations."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lemmata import (
    Number,
    Partition,
    block_distances,
    enhances,
    k_rule,
    linkage,
    scale_rule,
    threshold_rule,
    together,
    ultrametric,
)
from lemmata.harness.arithmetic.batch import BATCH


@pytest.mark.parametrize(
    "rule",
    [
        threshold_rule,
        lambda D, r: scale_rule(D, r / 8),
        lambda D, r: linkage(D, "single").cut_at(r),
    ],
)
def test_rules_merge_up_to_and_at_their_bound(rule):
    lengths = np.random.default_rng(0).integers(1, 9, size=(15, 15))
    lengths[:, 3] = 8
    batch = Number(np.stack([*map(squareform, lengths)], axis=-1).astype(float), BATCH)
    for r in range(4):
        screened = together(rule(batch, r)).data > 0
        for lane, row in enumerate(lengths):
            labels = hierarchy.fcluster(hierarchy.linkage(row, "single"), r, "distance")
            assert rule(squareform(row), r).plain() == Partition.from_labels(labels)
            assert (screened[..., lane] == (labels[:, None] == labels)).all()


def test_k_rule_agrees_with_scipy_where_nothing_ties():
    lengths = np.random.default_rng(1).permutation(28) + 1
    for k in range(1, 8):
        labels = hierarchy.fcluster(hierarchy.linkage(lengths, "single"), k, "maxclust")
        assert k_rule(squareform(lengths), k).plain() == Partition.from_labels(labels)


@pytest.mark.parametrize(
    ("lengths", "expected"),
    [([2, 4, 3], True), ([1, 5, 9], True), ([3, 4, 3], False), ([2, 4, 2], False)],
)
def test_enhancing_shrinks_within_and_stretches_between(lengths, expected):
    D, E, C = squareform([2, 4, 3]), squareform(lengths), [[0, 1], [2]]
    assert bool(enhances(E, D, C)) == expected
    assert (enhances(Number(E[..., None] * 1.0, BATCH), D, C).data > 0).item() == expected


def test_enhancing_needs_the_same_points():
    with pytest.raises(ValueError, match="same points"):
        enhances(squareform([1, 1, 1]), squareform([1]), [[0], [1]])


def test_block_distances_nest():
    D = block_distances([[0, 1], [2], [3]], 1, block_distances([[0, 1, 2], [3]], 2, 3))
    assert (D.plain() == squareform([1, 2, 3, 2, 3, 3])).all()
    assert ultrametric(D)
    assert not ultrametric(squareform([1, 2, 3]))
