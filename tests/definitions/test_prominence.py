"""Strict ordering, average attraction and strong stability, against their literal definitions."""

from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from lemmata import (
    Assignment,
    Number,
    all_partitions,
    attracted,
    attraction_gaps,
    average_distance,
    concatenate,
    membership,
    strictly_ordered,
    strongly_stable,
)
from lemmata.harness.arithmetic.batch import BATCH

LINE = [[0, 1, 4], [1, 0, 3], [4, 3, 0]]


def mean(D, A, B):
    return Fraction(sum(int(D[a, b]) for a, b in product(A, B)), len(A) * len(B))


def subsets(K):
    return [A for m in range(1, len(K) + 1) for A in combinations(K, m)]


def is_ordered(D, C):
    return all(D[x, y] < D[x, z] for K, L in permutations(C, 2) for x, y, z in product(K, K, L))


def is_attracted(D, C):
    return all(mean(D, [x], K) <= mean(D, [x], L) - 2 for K, L in permutations(C, 2) for x in K)


def is_stable(D, C):
    return all(
        mean(D, A, set(K) - set(A)) < mean(D, A, B)
        for K, L in permutations(C, 2)
        for A, B in product(subsets(K)[:-1], subsets(L))
    )


@pytest.mark.parametrize(
    ("ours", "literal"),
    [
        (strictly_ordered, is_ordered),
        (lambda D, C: attracted(D, C, 2), is_attracted),
        (strongly_stable, is_stable),
    ],
)
def test_agrees_with_the_literal_definition(ours, literal):
    rng, seen = np.random.default_rng(0), []
    for C in all_partitions(5):
        apart = C.labels[:, None] != C.labels
        cases = [squareform(rng.integers(1, 4, size=10)) + gap * apart for gap in [0, 1, 1, 2] * 3]
        expected = [literal(D, C) for D in cases]
        batch = Number(np.stack(cases, axis=-1).astype(float), BATCH)
        assert np.equal(ours(batch, C).data > 0, expected).all()
        assert [bool(ours(D, C)) for D in cases[:3]] == expected[:3]
        with_an_empty_slot = Assignment(concatenate([membership(C), [[False] * 5]]))
        assert [bool(ours(D, with_an_empty_slot)) for D in cases[:3]] == expected[:3]
        seen += expected
    assert 100 < sum(seen) < len(seen) - 100


def test_a_point_counts_in_its_own_average():
    assert average_distance(LINE, [0], [0, 1]) == Fraction(1, 2)
    assert average_distance(LINE, [0, 1], [1, 2]) == Fraction(1 + 4 + 0 + 3, 4)
    assert repr(attraction_gaps(LINE, [[0], [1, 2]])) == "[5/2, -1/2, 5/2]"


def test_a_repeated_point_in_another_block_is_not_strictly_ordered():
    assert not strictly_ordered([[0, 0], [0, 0]], [[0], [1]])


@pytest.mark.parametrize("notion", [strictly_ordered, strongly_stable, attraction_gaps])
def test_bad_input_is_named(notion):
    with pytest.raises(ValueError, match="not a partition of 3"):
        notion(LINE, [[0], [1]])
    with pytest.raises(ValueError, match="matrix of distances"):
        notion([[0], [1], [4]], [[0, 1], [2]])


def test_a_block_with_too_many_subsets_is_refused():
    with pytest.raises(ValueError, match="block of 15 points"):
        strongly_stable(1 - np.eye(16, dtype=int), [range(15), [15]])
