"""Lloyd's and Hartigan's methods, against scikit-learn and literal versions in fractions."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

import lemmata as lm
from lemmata.definitions import kmeans
from tests.definitions.oracles import (
    agrees,
    computed,
    fractions,
    partitions,
    scatter,
    tied_points,
)

POINTS = tied_points(10, 6, side=5)


def rounds_of_lloyd(X, k, limit):
    X = fractions(X)
    centres, history = X[:k], []
    while len(history) < limit and (len(history) < 2 or history[-1] != history[-2]):
        history.append([((centres - x) ** 2).sum(1).argmin() for x in X])
        members = [X[np.equal(history[-1], j)] for j in range(k)]
        means = [A.sum(0) / len(A) if len(A) else c for A, c in zip(members, centres, strict=True)]
        centres = np.array(means)
    return history, centres


@pytest.mark.parametrize("rounds", [None, 1, 2])
def test_lloyd_with_ties_and_empty_clusters(rounds):
    def ours(X):
        run = lm.lloyd(X, X[:3], rounds)
        slots = np.arange(3) @ lm.number(run.clustering.member)
        return [*slots, *run.centres.ravel(), lm.number(run.empties_a_cluster)]

    def literal(X):
        history, centres = rounds_of_lloyd(X, 3, rounds or 99)
        return [*history[-1], *centres.ravel(), any(len(set(row)) < 3 for row in history)]

    cases = [*POINTS, *tied_points(4, 6, side=2)]
    assert {literal(X)[-1] for X in cases} == {True, False}
    agrees(ours, literal, cases)


def test_lloyd_is_scikit_learns_where_nothing_ties():
    agrees(
        lambda X: lm.lloyd(X, X[:3]).centres,
        lambda X: KMeans(3, init=X[:3], tol=0).fit(X).cluster_centers_,
        tied_points(3, 12, side=1000),
    )


def test_a_run_that_has_not_settled_is_undefined(monkeypatch):
    monkeypatch.setattr(kmeans, "MAX_ROUNDS", 1)
    X = [[0], [1], [4], [5]]
    assert repr(lm.lloyd(X, X[:2]).centres) == "[[undefined], [undefined]]"
    assert repr(lm.sse(X, lm.hartigan(X, [[0], [1, 2, 3]]))) == "undefined"
    assert repr(lm.lloyd(X, [[0], [5]]).centres) == "[[1/2], [9/2]]"


def moved(C, point, slot):
    return [[i for i in A if i != point] + [point] * (j == slot) for j, A in enumerate(C)]


def is_lloyd_stable(X, C):
    X = fractions(X)
    squares = np.array([((X - X[A].sum(0) / len(A)) ** 2).sum(1) for A in C if A])
    return all(squares[j, i] == squares[:, i].min() for j, A in enumerate(C) for i in A)


def is_hartigan_stable(X, C):
    options = (moved(C, i, j) for i in range(len(X)) for j in range(len(C)))
    return min(scatter(X, D) for D in options) == scatter(X, C)


@pytest.mark.parametrize(
    ("ours", "literal"),
    [(lm.lloyd_stable, is_lloyd_stable), (lm.hartigan_stable, is_hartigan_stable)],
)
def test_stability(ours, literal):
    cases = [[[0], [2], [3], [9]], [[0], [1], [2], [9]], [[0], [0], [4], [4]], [[0], [1], [2], [3]]]
    for C in partitions(4, 2) + partitions(4, 3):
        agrees(lambda X, C=C: ours(X, C), lambda X, C=C: literal(X, C), cases)
        agrees(lambda X, C=C: ours(X, computed(C)), lambda X, C=C: literal(X, [*C, []]), cases)


@pytest.mark.parametrize("start", [[[0, 1, 2], [3, 4, 5]], [[0, 4], [1], [2, 3, 5], []]])
def test_hartigan_moves_each_point_where_sse_falls_most(start):
    def literal(X):
        C, before = start, None
        while before != C:
            before = C
            for i in range(len(X)):
                options = [moved(C, i, j) for j in range(len(C))]
                C = min([C, *options], key=lambda D: scatter(X, D))
        return [[i in A for i in range(len(X))] for A in C]

    given = start if all(start) else computed(start[:-1])
    agrees(lambda X: lm.hartigan(X, given).member, literal, POINTS[:6])
