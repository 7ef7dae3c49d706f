"""Every way of making an input stays in its domain; the strategies reach ties and shrink well."""

import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis.errors import InvalidArgument
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

import lemmata as lm
from lemmata.harness.space import Space

QUICK = settings(max_examples=25, derandomize=True, deadline=None, database=None)
PATIENT = settings(QUICK, max_examples=2000)
SPACES = {
    "points": {"X": lm.points()},
    "wide points": {"X": lm.wide_points()},
    "graphs": {"W": lm.graphs()},
    "unweighted graphs": {"W": lm.graphs(weighted=False)},
    "any graphs": {"W": lm.graphs(connected=False)},
    "metrics": {"D": lm.distances(metric=True)},
    "enhancements": {"D": lm.distances(), "C": lm.partitions(), "E": lm.enhancements("D", "C")},
    "numbers": {"w": lm.weights(), "t": lm.reals(-0.1, 1 / 3), "M": lm.matrices(symmetric=True)},
    "refinements": {"C": lm.partitions(k=(1, 3)), "D": lm.refinements("C", splits=(1, 2))},
    "orders": {"C": lm.ordered_partitions(), "D": lm.ordered_refinements("C")},
    "chains": {"chain": lm.chains((2, 3)), "f": lm.choices(min, max, 0.5, "text")},
}


def assert_valid(space, case):
    stored = json.loads(json.dumps(space.to_json(case)))
    again = space.from_json(case.n, stored)
    assert space.to_json(again) == stored
    assert space.domain(space.values(again, lm.number(0).arithmetic))


@pytest.mark.parametrize("name", SPACES)
def test_samples_moves_and_resizings_are_valid(name):
    space, rng = Space(SPACES[name]), np.random.default_rng(0)
    for n in [2, 3, 4, 5] * 6:
        cases = space.sample(n, space.random_shape(n, rng), 2, rng)
        assert_valid(space, cases.exact())
        for _ in range(12 if space.numeric else 0):
            cases = space.moved(cases, rng)
        if space.discrete:
            cases = space.nearby_shape(cases, rng)
        for other in (cases, space.taken(cases, [*range(n), 0], rng)):
            assert_valid(space, other.exact(other.lanes - 1))


@pytest.mark.parametrize("name", SPACES)
def test_hypothesis_draws_are_valid(name):
    space = Space(SPACES[name])

    @QUICK
    @given(lm.cases(n=4, **SPACES[name]))
    def draws(values):
        assert_valid(space, space.case(4, values))

    draws()


@pytest.mark.parametrize(
    ("inputs", "many"),
    [
        ({"C": lm.partitions()}, 15),
        ({"C": lm.ordered_partitions()}, 75),
        ({"C": lm.partitions(), "D": lm.refinements("C", splits=1)}, 7 + 18 + 6),
        ({"chain": lm.chains(4)}, 18),
    ],
)
def test_enumeration_and_sampling_reach_every_shape(inputs, many):
    space, rng = Space(inputs), np.random.default_rng(0)
    listed = [repr(shape) for shape in space.shapes(4)]
    assert len(listed) == len(set(listed)) == many
    assert {repr(space.random_shape(4, rng)) for _ in range(2500)} == set(listed)


@QUICK
@given(X=lm.points(), W=lm.graphs(), C=lm.partitions(), D=lm.refinements("C"))
def test_inputs_of_a_users_own_test_share_their_size(X, W, C, D):
    assert len(X) == len(W) == C.n == D.n == len(np.unique(X, axis=0))
    assert nx.is_connected(nx.from_numpy_array(W))
    assert lm.sse(X, D) <= lm.sse(X, C)


def test_an_ambiguous_parent_is_refused():
    @QUICK
    @given(B=lm.partitions(), C=lm.partitions(), D=lm.refinements("C"))
    def ambiguous(B, C, D):
        pass

    with pytest.raises(InvalidArgument, match="cases"):
        ambiguous()


def test_shared_centroids_are_reached_and_shrink(monkeypatch):
    # Hypothesis draws constants from our own source, so any edit would change the examples.
    monkeypatch.setattr(providers, "_get_local_constants", Constants)
    providers.CONSTANTS_CACHE.cache.clear()
    pair = lm.cases(X=lm.points(), C=lm.partitions())
    found = find(pair, lambda case: not lm.proper(case["X"], case["C"]), settings=PATIENT)
    assert sorted(np.diff(np.sort(found["X"][:, 0]))) == [1, 1]
    assert found["X"].shape == (3, 1)


def test_graphs_shrink_to_the_plainest():
    found = find(lm.graphs(), lambda W: np.count_nonzero(W) >= 2 * len(W), settings=PATIENT)
    assert found.tolist() == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
