"""Distances built to meet a premise: always valid, and not confined to the easy cases."""

import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis.errors import InvalidArgument
from scipy.spatial.distance import squareform

from lemmata import (
    Partition,
    cases,
    ordered_distances,
    pairs,
    partitions,
    stable_distances,
    strictly_ordered,
    strongly_stable,
    ultrametric,
    ultrametrics,
)
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.space import Space

KINDS = [ordered_distances("C"), stable_distances("C"), ultrametrics()]
QUICK = settings(max_examples=40, derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize("kind", KINDS, ids=repr)
def test_samples_and_their_moves_are_valid(kind):
    space, rng = Space({"C": partitions(), "D": kind}), np.random.default_rng(0)
    for n in [1, 2, 3, 4, 5, 6, 7] * 12:
        batch = space.sample(n, space.random_shape(n, rng), 64, rng)
        for _ in range(3):
            assert (space.domain(space.values(batch, BATCH)).data > 0).all()
            batch = space.nearby_shape(space.moved(batch, rng), rng)
        assert space.domain(space.values(batch.exact(), EXACT))


@pytest.mark.parametrize(
    ("kind", "holds"), [*zip(KINDS, [strictly_ordered, strongly_stable, None], strict=True)]
)
def test_repair_changes_just_the_invalid(kind, holds):
    rng, C = np.random.default_rng(1), Partition([[0, 1, 3], [2]])
    entries = rng.integers(1, 4, size=(6, 1000)).astype(float)
    kept = (kind.repair(entries.copy(), (4, 4), {"C": C}, rng) == entries).all(axis=0)
    D = kind.arranged(entries, (4, 4), BATCH)
    assert (kept == ((holds(D, C) if holds else ultrametric(D)).data > 0)).all()
    assert kept.sum() > 5


@QUICK
@given(C=partitions(), D=ordered_distances("C"))
def test_drawn_distances_are_strictly_ordered(C, D):
    assert strictly_ordered(D, C)


@QUICK
@given(C=partitions(), D=stable_distances("C"))
def test_drawn_distances_are_strongly_stable(C, D):
    assert strongly_stable(D, C)


@QUICK
@given(U=ultrametrics())
def test_drawn_ultrametrics_are_ultrametric(U):
    assert ultrametric(U)
    assert (pairs(U) > 0).all()


def test_a_stable_clustering_that_is_not_ordered_is_found_and_shrunk():
    found = find(
        cases(C=partitions(), D=stable_distances("C")),
        lambda case: not strictly_ordered(case["D"], case["C"]),
        settings=settings(QUICK, max_examples=500),
    )
    assert len(found["D"]) == 4
    assert set(squareform(found["D"])) <= {1, 2, 3}


def test_it_needs_its_partition():
    with pytest.raises(InvalidArgument, match=r"ordered_distances\('C'\) needs"):
        Space({"D": ordered_distances("C")})
