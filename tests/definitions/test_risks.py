"""Simon's risks and their derivatives, against their literal formulas and SymPy."""

from itertools import product

import numpy as np
import pytest
import sympy
from scipy.spatial.distance import cdist

import lemmata as lm
from tests.definitions.oracles import agrees, computed, decides, fractions, partitions

X = np.array([[0, 0], [3, 4], [1, 0], [-2, 5]])
SQUARES, LENGTHS = cdist(X, X, "sqeuclidean").astype(int), cdist(X, X)
WEIGHTS = np.array([[1, 1, 1, 1], [2, 1, 5, 3]])
C, OTHER = [[0, 1, 3], [2]], [[0, 2], [1, 3]]


def second(D, C, w):
    return sum(w[i] * w[j] * D[i, j] for A in C for i, j in product(A, A)) / 2


def first(D, C, w):
    return sum(second(D, [A], w) / w[A].sum() for A in C)


def centres(C, w):
    return [w[A] @ X[A] / w[A].sum() for A in C]


def kmeans(X, C, w):
    return sum(w[A] @ ((X[A] - z) ** 2).sum(1) for A, z in zip(C, centres(C, w), strict=True))


RISKS = {
    lm.first_risk: (SQUARES, first, SQUARES),
    lm.second_risk: (SQUARES, second, SQUARES),
    lm.kmeans_risk: (X, kmeans, X),
    lm.squared_pair_risk: (X, second, SQUARES),
    lm.mean_distance_risk: (X, first, LENGTHS),
    lm.pair_distance_risk: (X, second, LENGTHS),
}


@pytest.mark.parametrize("risk", RISKS)
def test_risks_of_one_clustering_and_of_several(risk):
    data, formula, matrix = RISKS[risk]
    for form in (list, computed):
        agrees(lambda w, f=form: risk(data, f(C), w), lambda w: formula(matrix, C, w), WEIGHTS)
    several = partitions(4, 2)
    for given in (several, [*map(lm.Partition, several)]):
        agrees(
            lambda w, given=given: risk(data, given, w),
            lambda w: [formula(matrix, D, w) for D in several],
            WEIGHTS,
        )


def test_centres_and_weights_of_blocks():
    agrees(lambda w: lm.centres_of_gravity(X, C, w), lambda w: centres(C, w), WEIGHTS)
    agrees(
        lambda w: lm.cluster_weights(OTHER, w), lambda w: [w[::2].sum(), w[1::2].sum()] * 2, WEIGHTS
    )


def test_minimizers_with_ties():
    line, weights = np.arange(3)[:, None], [[1, 1, 1], [2, 1, 1], [1, 1, 2]]
    left, right, ends = [[0, 1], [2]], [[0], [1, 2]], [[0, 2], [1]]
    for D, truths in ((left, [1, 0, 1]), (right, [1, 1, 0]), (ends, [0, 0, 0])):
        decides(lambda w, D=D: lm.minimizes(lm.kmeans_risk, line, D, w), truths, weights)
    for Cs, truths in (([left], [0, 0, 1]), ([right, left], [1, 0, 0]), ([left, ends], [0, 0, 0])):
        decides(lambda w, Cs=Cs: lm.only_minimizers(lm.kmeans_risk, line, Cs, w), truths, weights)
    assert not lm.only_minimizers(lm.kmeans_risk, line, [left, right, ends], [1, 1, 1])


def test_indefinite_needs_both_signs_strictly():
    spectra = [[-1, 1], [0, 1], [-1, 0], [0, 0], [1, 2], [-2, -1]]
    decides(lm.indefinite, [1, 0, 0, 0, 0, 0], [np.diag(values) for values in spectra])


def by_sympy(function, n, order):
    """The oracle: from a point to the tensor of derivatives there."""
    w = sympy.symbols(f"w:{n}")
    value = np.array(function(np.array(w)))
    ways = [tuple(sorted(way)) for way in product(range(n), repeat=order)]
    taken = {(): sympy.Matrix(value.ravel())}
    for way in sorted({way[:k] for way in ways for k in range(1, order + 1)}):
        taken[way] = taken[way[:-1]].diff(w[way[-1]])

    def at(point):
        values = dict(zip(w, map(sympy.Integer, point), strict=True))
        found = {way: list(taken[way].xreplace(values)) for way in set(ways)}
        return np.array([found[way] for way in ways]).T.reshape([*value.shape, *[n] * order])

    return at


M = np.array([[1, -2, 0], [3, 1, 4]])
FUNCTIONS = {
    "quotient": lambda w: (w[0] * w[1] ** 2 - 3) / (w[0] + w[2]),
    "reflected": lambda w: 2 - 5 / w[0] + 3 * w[1] * (1 + w[2]) / 7,
    "powers": lambda w: -(w[0] ** -2) * w[1] ** 3 + w[2] ** 0 - w[1] ** 1,
    "matrices": lambda w: (M @ w) @ (M * w) @ w,
    "vector": lambda w: w[0] * w[1] + M[1] + w / w.mean(),
    "broadcast": lambda w: (w[0] * w[1] * w[2] + M).sum(0),
    "iterated": lambda w: sum(x * x for x in w) * len(w),
    "constant": lambda w: 4,
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_derivatives_of_each_order(name):
    function, points = FUNCTIONS[name], WEIGHTS[:, :3]
    for order in range(5 if name == "quotient" else 4):
        oracle = by_sympy(function, 3, order)
        agrees(lambda w, k=order: lm.derivative(function, w, order=k), oracle, points)
        agrees(lambda w, k=order: lm.derivatives(function, w, order=4)[k], oracle, points)


@pytest.mark.parametrize("risk", [lm.first_risk, lm.second_risk, lm.kmeans_risk])
@pytest.mark.parametrize("order", [1, 3])
def test_the_decision_function(risk, order):
    # The risk of k-means is the first risk of squared distances.
    data, formula = RISKS[risk][0], second if risk is lm.second_risk else first
    D = fractions(SQUARES)
    agrees(
        lambda w: lm.decision_derivative(risk, data, C, OTHER, w, order),
        by_sympy(lambda w: formula(D, OTHER, w) - formula(D, C, w), 4, order),
        WEIGHTS[1:],
    )


@pytest.mark.parametrize("function", [lm.sqrt, abs, lm.maximum, lambda w: w**0.5, lambda w: w > 1])
def test_what_cannot_be_differentiated_is_refused(function):
    with pytest.raises(TypeError, match="can be differentiated"):
        lm.derivative(function, [1, 2])
