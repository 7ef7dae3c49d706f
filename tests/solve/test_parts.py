import math

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import lemmata as L
from lemmata.harness.effort import Budget
from lemmata.harness.solving.constraints import NOT_NEGATIVE, POSITIVE, ZERO
from lemmata.harness.solving.goals import Goal
from lemmata.harness.solving.projection import Points
from lemmata.harness.solving.rounding import FINE, rational_cases, simple_fraction
from lemmata.harness.solving.shapes import Tour
from lemmata.harness.space import Cases, Space


@given(st.integers(-(10**5), 10**5), st.integers(1, 10**4))
def test_a_fraction_is_recovered_from_its_float(p, q):
    assert simple_fraction(p / q * (1 + 2e-16)) == fmpq(p, q)


@pytest.mark.parametrize("x", [math.sqrt(2), (1 + math.sqrt(5)) / 2, math.inf, math.nan, 1e300])
def test_other_floats_give_no_fraction(x):
    assert simple_fraction(x) is None


def test_constraints_are_those_of_the_nearest_way_to_a_witness():
    @L.forall(x=L.matrices(columns=1))
    def false(x):
        a, b = x[:, 0]
        L.assume((3 * a + 4 * b == 5) | (a == 100))
        L.assume(a > 1 / 4)
        return b < 1

    goal = Goal(false, Cases(2, {"x": (2, 1)}, {"x": np.zeros((2, 1))}), witness=True)
    rows = goal.constraints(np.zeros((1, 2)), np.zeros(1))
    assert rows.demand[:, 0].tolist() == [NOT_NEGATIVE, POSITIVE, ZERO]
    assert rows.distance[:, 0] == pytest.approx([-1, -1 / 4, 1], abs=1e-3)
    assert rows.slopes[:, 0] == pytest.approx(np.array([[0, 1], [1, 0], [-0.6, -0.8]]), abs=1e-3)


def test_no_solutions_round_to_no_cases():
    @L.forall(x=L.reals())
    def anything(x):
        return x < 1

    goal = Goal(anything, Cases(2, {"x": ()}, {"x": np.zeros((1, 0))}))
    budget, rng = Budget(1, timed=False), np.random.default_rng(0)
    assert not list(rational_cases(goal, Points.at(goal), FINE, budget, rng))


def test_a_tour_knows_a_renamed_shape_and_visits_each_kind():
    tour = Tour(Space({"C": L.partitions(k=2)}), [6], np.random.default_rng(0))
    visits = [tour.next() for _ in range(9)]
    kinds = [min(map(len, shape["C"])) for _, shape, _ in visits]
    assert [before for *_, before in visits] == [kinds[:i].count(k) for i, k in enumerate(kinds)]
    assert set(kinds) == {1, 2, 3}


@pytest.mark.parametrize("n", [2, 3, 4, 5])
def test_rivals_are_the_other_partitions_with_as_many_blocks(n):
    space, rng = Space({"C": L.partitions(), "D": L.rivals("C")}), np.random.default_rng(0)
    everything = [C for k in range(1, n + 1) for C in L.all_partitions(n, k)]
    expected = {(C, D) for C in everything for D in everything if len(C) == len(D) and C != D}
    assert {tuple(shape.values()) for shape in space.shapes(n)} == expected
    assert space.has_size(n) == bool(expected)
    for _ in range(100 if expected else 0):
        assert tuple(space.random_shape(n, rng).values()) in expected
