"""Optima against Python's own `min`, over candidates that SymPy and itertools list."""

from itertools import combinations

import numpy as np
import pytest

import lemmata as lm
from tests.definitions.oracles import (
    agrees,
    labels,
    partitions,
    scatter,
    symmetric,
    tied_points,
)

GRAPHS = symmetric(3, 5, 1, 3)


@pytest.mark.parametrize("maximize", [False, True])
@pytest.mark.parametrize("m", [1, 2, 3, 4, 7, 11])
def test_every_question_about_tied_optima(m, maximize):
    cases = [*np.random.default_rng(m).integers(-2, 3, size=(10, m)), np.zeros(m, dtype=int)]
    properties = [
        lambda x, i: i % 2 == 0,
        lambda x, i: i >= 0,
        lambda x, i: i < 0,
        lambda x, i: x[i - 1] > 0,
    ]

    def ours(x):
        best = lm.Optima(lambda x, i: x[i], x, range(m), maximize=maximize)
        asked = [q(lambda i, p=p: p(x, i)) for p in properties for q in (best.some, best.every)]
        return [best.value, best.first, best.count, *lm.number([best.unique, *asked])]

    def literal(x):
        optima = np.flatnonzero(x == (value := max(x) if maximize else min(x)))
        asked = [q(p(x, i) for i in optima) for p in properties for q in (any, all)]
        return [value, optima[0], len(optima), len(optima) == 1, *asked]

    agrees(ours, literal, cases)


def test_an_undefined_candidate_leaves_the_optimum_unknown():
    best = lm.Optima(lambda x, c: x / c, 1, [1, 0, 2])
    answers = best.value, best.first, best.unique, best.some(bool), best.every(lambda c: c == 2)
    assert set(map(repr, answers)) == {"undefined"}


def test_an_infinite_cost_rules_a_candidate_out():
    best = lm.Optima(lambda x, i: x[i], [np.inf, 3, 2, np.inf, 5], range(5))
    assert (best.value, best.first) == (2, 2)
    assert best.unique
    assert best.every(lambda i: lm.number(i) == 2)


@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_optimal_sse(k):
    def ours(X):
        best = lm.optimal_partitions(lm.sse, X, k)
        return [best.value, best.count, *np.arange(k) @ lm.number(best.first.member)]

    def literal(X):
        costs = sorted((scatter(X, C), labels(C)) for C in partitions(6, k))
        return [costs[0][0], sum(cost == costs[0][0] for cost, _ in costs), *costs[0][1]]

    agrees(ours, literal, tied_points(3, 6))


@pytest.mark.parametrize(
    "objective", [lm.sse, lm.ncut, lm.rcut, lm.within_similarity, lm.k_medoid_cost, lm.modularity]
)
def test_shared_terms_add_up_to_the_objective(objective):
    agrees(
        lambda W: lm.optimal_partitions(objective, W).values,
        lambda W: [float(objective(W, C)) for C in lm.all_partitions(5)],
        GRAPHS[:2],
    )


def test_the_greatest_of_any_objective():
    def inside(W, C):
        return sum(W[i, j] - 2 for A in C for i, j in combinations(A, 2))

    agrees(
        lambda W: lm.optimal_partitions(inside, W, maximize=True).value,
        lambda W: max(inside(W, C) for C in partitions(5)),
        GRAPHS,
    )


@pytest.mark.parametrize("pick", [min, max])
def test_optimal_centres(pick):
    agrees(
        lambda D: lm.optimal_centres(lm.k_median_cost, D, 2, maximize=pick is max).first,
        lambda D: pick(combinations(range(5), 2), key=lambda c: D[list(c)].min(0).sum()),
        GRAPHS,
    )


@pytest.mark.parametrize(("n", "many"), [(1, 1), (2, 1), (3, 3), (4, 15), (5, 105)])
def test_all_hierarchies_are_distinct_binary_trees(n, many):
    trees = lm.all_hierarchies(n)
    assert len(trees) == len({frozenset(frozenset(A + B) for A, B in T) for T in trees}) == many
    assert all(lm.Hierarchy.from_merges((A, B, 0) for A, B in T).n == n for T in trees)


@pytest.mark.parametrize("pick", [min, max])
@pytest.mark.parametrize("objective", [lm.dasgupta_cost, lambda W, T: lm.dasgupta_cost(W, T)])
def test_optimal_hierarchies_against_the_recursion_over_splits(objective, pick):
    def best(W, K):
        splits = [([K[i] for i in A], [K[i] for i in B]) for A, B in partitions(len(K), 2)]
        costs = [len(K) * W[np.ix_(A, B)].sum() + best(W, A) + best(W, B) for A, B in splits]
        return pick(costs, default=0)

    def ours(W):
        optima = lm.optimal_hierarchies(objective, W, maximize=pick is max)
        return [optima.value, lm.dasgupta_cost(W, optima.first)]

    agrees(ours, lambda W: [best(W, range(5))] * 2, GRAPHS[:2])


def test_listed_hierarchies_have_prunings():
    for merges in lm.all_hierarchies(4):
        clusters = {(i,) for i in range(4)} | {tuple(sorted(A + B)) for A, B in merges}
        expected = {C for C in lm.all_partitions(4) if set(C) <= clusters}
        assert set(lm.prunings(merges)) == expected
        assert all(lm.is_pruning(C, merges) for C in expected)


def test_one_point_has_one_hierarchy():
    best = lm.optimal_hierarchies(lm.dasgupta_cost, [[0]])
    assert (best.value, best.first.merges()) == (0, [])


def test_the_limit_on_candidates_counts_them_exactly(monkeypatch):
    monkeypatch.setattr("lemmata.definitions.optima.MAX_CANDIDATES", 15)
    assert len(lm.all_hierarchies.__wrapped__(4)) == 15
    assert lm.Optima(lambda _, c: -c, 0, range(15)).first == 14
    for too_many in (
        lambda: lm.all_hierarchies.__wrapped__(5),
        lambda: lm.Optima(min, 0, range(16)),
    ):
        with pytest.raises(ValueError, match="limit of 15"):
            too_many()
