"""An honest author's ordinary Python and plain NumPy never give a wrong verdict."""

import copy
import math
import random
import statistics
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
import pytest
from hypothesis import strategies as st

from lemmata import (
    assume,
    centroid,
    check,
    claim,
    count,
    derivative,
    entropy,
    every,
    forall,
    partitions,
    points,
    sse,
    total,
    weights,
)
from lemmata.harness.evaluation import decide, screen

ABOVE_ONE = 1 + 1e-20
LOG_2 = np.log(2)
TWICE_LOG_2 = 2 * LOG_2
SHARES = np.ones(3) / 3 + 1e-20
ROTATION = np.array([[np.cos(1), -np.sin(1)], [np.sin(1), np.cos(1)]])
CHANGED = np.ones(2) / 2
CHANGED.fill(7)


def nudged(x):
    return x + 1e-20


cached = lru_cache(lambda x: x + 1e-20)


class Nudger:
    def __init__(self):
        self.made = 1 + 1e-20
        self.grown = 1.0
        self.grown += 1e-20

    def method(self):
        return 1 + 1e-20

    @cached_property
    def derived(self):
        return 1 + 1e-20

    def __add__(self, other):
        return other + 1e-20


def in_a_dictionary(X):
    sums = {0: 1.0}
    sums[int("0")] += 1e-20
    return sums[0] > 1


def orthonormal(X):
    Q = np.zeros((4, 2))
    Q[:3, 0], Q[3:, 1] = 1 / np.sqrt(3), 1
    Y = np.array([[1.0, 0], [1, 0], [1, 0], [0, 1]])
    R = Y / np.sqrt(Y.sum(0))
    return np.all(np.eye(2) == R.T @ R) & np.array_equal(Q, R)


def rows_in_place(X):
    Y = X.copy()
    for row in Y:
        row -= X.mean(0)
    return every(Y.sum(0) == 0)


def changed_by_a_helper(X):
    def accumulate(sums, x):
        sums += x

    sums = np.zeros(2)
    accumulate(sums, X[0])
    np.add(sums, X[1], out=sums)
    np.add.at(sums, [0, 0], 1)
    return every(sums == X[0] + X[1] + [2, 0])


def accumulated(X):
    sums, scale, shift = [np.zeros(2) for _ in X], np.ones(2), np.ones(2)
    for entry, x in zip(sums, X, strict=True):
        entry += x
    scale *= X[0]
    np.add(shift, X[0], out=shift)
    return np.array_equal(sums, X) & every(scale + 1 == shift)


def shuffled(X):
    Y = X.copy()
    np.random.default_rng(3).shuffle(Y)
    np.swapaxes(Y, 0, 1)[1, 0] += 1
    return every(Y.sum(0) == X.sum(0) + np.array([0, 1]))


def views_follow_each_other(X):
    Y = X.copy()
    row, columns, flat, entry = Y[0], Y.T, np.asarray(Y).ravel(), Y[0, 0]
    columns[0] = 5
    flat[1] = 6
    Y[:, None][3] *= 0
    return every(row == [5, 6]) & (Y[2, 0] == 5) & (columns[1, 3] == 0) & (entry == X[0, 0])


def copies_stay_apart(X):
    Y = X.copy()
    parts = [Y.flatten(), Y.T.ravel(), Y[[0, 1]], np.array(Y), copy.deepcopy(Y), +Y, Y**1]
    for part in [*parts, total(Y, [0]), centroid(Y, [0])]:
        part += 1
    return every(Y == X)


def masks(X):
    Y, positive = X.copy(), X[:, 0] > 0
    Y[Y < 0] = 0
    many = count(X > 0, axis=1)
    many[0] = 9
    return every(Y >= 0) & every(positive * positive == positive) & (many >= 9)[0]


def differentiated(X):
    def f(v):
        sums = np.zeros(1)
        sums += v[:1]
        sums += v[:1]
        return sums.sum()

    return derivative(f, X[0])[0] == 2


TRUTHS = [
    lambda X: ABOVE_ONE > 1,
    lambda X: 1.0000000000000002 > 1,
    lambda X: entropy([[0], [1], [2], [3]]) == TWICE_LOG_2,
    lambda X: SHARES.sum() > 1,
    lambda X: CHANGED[0] == 7,
    lambda X: cached(1) > 1,
    lambda X: min(map(nudged, [1, 2])) > 1,
    lambda X: min(Nudger().made, Nudger().grown, Nudger().method(), Nudger().derived) > 1,
    lambda X: Nudger() + 1 > 1,
    lambda X: 0.1 * 3 in [0.3] and 0.3 // 0.1 == 3 and math.floor(0.29 * 100) == 29,
    lambda X: np.mean([0.1, 0.2, 0.3]) == 0.2 == statistics.mean([0.1, 0.2, 0.3]),
    lambda X: math.sqrt(2) ** 2 == 2 == np.sqrt(Fraction(4)),
    lambda X: every(X * (np.array([1.1]) - 1 - np.array([0.1])) == 0),
    lambda X: every(np.ones(1) + 1e-20 > 1) & every(np.cumsum(np.ones(10) / 10)[-1:] == 1),
    lambda X: X[0, 0] < X[0, 0] + math.cos(math.sqrt(2)),
    lambda X: math.exp(1e-20) > 1 and np.exp(-2 * np.log(3)) == 1 / 9,
    lambda X: (np.exp(X) / np.exp(X).sum()).sum() == 1,
    lambda X: np.isclose(sse(X @ ROTATION, [range(4)]), sse(X, [range(4)])),
    lambda X: math.isclose(X.var(0).sum() * 4, sse(X, [range(4)])),
    lambda X: isinstance(X, np.ndarray) and isinstance(X[0, 0], float) and X.dtype == float,
    lambda X: every(np.asarray(X, dtype=float) / 3 * 3 == X),
    lambda X: np.eye(2)[X.argmin(1)].sum() == 4,
    lambda X: np.testing.assert_allclose(X.sum(0), 4 * X.mean(0)) or True,
    lambda X: X[0, 0] - count(X > 0) == -5,
    lambda X: (X[0, 0] > 0) is True,
    lambda X: (1 / (X[0] + [np.inf, 0])).sum() == -0.5,
    in_a_dictionary,
    orthonormal,
    rows_in_place,
    changed_by_a_helper,
    accumulated,
    shuffled,
    views_follow_each_other,
    copies_stay_apart,
    masks,
    differentiated,
]
POINTS = [[1, -2], [4, 3], [-5, 7], [2, 2]]


@pytest.mark.parametrize("predicate", TRUTHS)
def test_it_is_exactly_true(predicate):
    statement = forall(X=points(dim=2))(predicate)
    outcome = decide(statement, statement.space.case(4, {"X": POINTS}))
    assert (outcome.margin[0] > 0, outcome.left_for_floats) == (True, None)


@pytest.mark.parametrize("predicate", [p for p in TRUTHS if p.__name__ != "<lambda>"])
def test_it_is_on_the_batch_path(predicate):
    statement = forall(X=points(dim=2))(predicate)
    cases = statement.space.case(4, {"X": POINTS}).floats().pick([0, 0, 0])
    assert (screen(statement, cases).margin > 0).all()


def test_outside_a_claim_an_authors_class_still_rounds():
    test_it_is_exactly_true(lambda X: Nudger().made > 1)
    assert Nudger().made == 1


def result(predicate, **inputs):
    return check(claim(max_n=3, effort=0.05)(forall(**inputs)(predicate)))


@pytest.mark.parametrize(
    "draw",
    [
        lambda: random.random(),
        lambda: np.random.rand(),
        lambda: np.random.default_rng().random(),
    ],
)
def test_chance_neither_refutes_nor_proves(draw):
    found = result(lambda C: draw() > 2, C=partitions())
    assert found["verdict"] == "suspect"
    assert "randomised" in found["reason"]
    assert result(lambda C: draw() < 2, C=partitions())["proved_up_to"] is None


def test_a_generator_that_the_predicate_seeds_is_no_chance():
    found = result(lambda w: w[np.random.default_rng(0).integers(2)] < 1, w=weights())
    assert found["verdict"] == "refuted"


def test_state_between_calls_is_an_error():
    calls, costs = [], {}

    def counting(C):
        calls.append(C)
        return len(calls) != 1

    def caching(w):
        return costs.setdefault(len(w), w.sum()) == w.sum()

    assert "another answer on the same input" in result(counting, C=partitions())["reason"]
    assert "kept from another case" in result(caching, w=weights())["reason"]


def test_a_plain_array_with_another_name_gets_floats_and_proves_nothing():
    def add(array, x):
        array += x

    def unchanged(w):
        ones = np.ones(2)
        add(ones, w[0])
        return ones[0] == 1

    found = result(unchanged, w=weights())
    assert found["verdict"] == "suspect"
    assert "array += x" in found["reason"]


def test_a_strategy_with_few_values_is_searched_as_a_choice():
    few = {"k": st.integers(1, 5), "flag": st.booleans(), "word": st.sampled_from("ab")}
    found = result(lambda k, flag, word: k + flag > len(word) - 1, **few)
    assert (found["verdict"], found["cases"]) == ("survived", 20)
    found = result(lambda k, w: k * w[0] != 4 * w[0], k=few["k"], w=weights())
    assert found["witness"]["inputs"] == {"k": 4, "w": ["1", "1"]}
    odd = st.sampled_from([1, 2, 3]).filter(lambda k: k % 2)
    assert result(lambda k: k != 2, k=odd)["verdict"] != "refuted"


def test_a_predicate_cannot_change_its_witness():
    found = result(lambda xs: xs.pop() < 5, xs=st.lists(st.integers(0, 9), min_size=1))
    assert found["witness"]["inputs"] == {"xs": [5]}


def test_a_bare_except_hides_neither_a_premise_nor_a_branch():
    def guarded(w):
        try:
            assume(w[0] > 1, "large")
            return bool(w[0] < 3)
        except:  # noqa: E722
            return True

    found = result(guarded, w=weights())
    assert found["verdict"] == "refuted"
    assert "bool(w[0] < 3)" in found["one_case"]


def test_an_assertion_in_a_helper_is_a_conclusion():
    def at_least(x, low):
        assert x >= low

    assert result(lambda w: at_least(w[0], 0), w=weights())["verdict"] == "survived"
    assert result(lambda w: at_least(w[0], 1), w=weights())["verdict"] == "refuted"
    found = result(lambda w: np.testing.assert_allclose(w[0], w[1]), w=weights())
    assert found["verdict"] == "refuted"


def test_a_sum_of_masks_is_refused():
    assert "p | q" in result(lambda w: every((w > 1) + (w > 2) < 2), w=weights())["reason"]


def test_the_line_named_is_never_generated_code():
    @dataclass(order=True)
    class Edge:
        length: object

    found = result(lambda w: sorted(map(Edge, w))[0].length > 0, w=weights())
    assert "sorted(map(Edge, w))" in found["one_case"]
