"""Costs under a matrix of distances, against scikit-learn, SciPy and their literal formulas."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

import lemmata as lm
from tests.definitions.oracles import agrees, computed, labels, symmetric, tied_points

POINTS = np.concatenate([tied_points(5, 6, side=3), np.zeros((1, 6, 2), dtype=int)])
DISTANCES = [*symmetric(3, 6, 1, 9), *(cdist(X, X, "cityblock").astype(int) for X in POINTS)]
CLUSTERINGS = [[[0, 2, 5], [1, 3, 4]], [[3], [0, 1], [2, 4, 5]], [[0], [1], [2], [3], [4, 5]]]


def test_euclidean_distances():
    agrees(lm.euclidean_distances, lambda X: cdist(X, X), POINTS)


@pytest.mark.parametrize("centres", [[4], (0, 3), range(6)])
@pytest.mark.parametrize("form", [list, lm.number])
def test_costs_of_centres(centres, form):
    def nearest(D):
        return [min(D[c, i] for c in centres) for i in range(6)]

    given = form(list(centres))
    agrees(lambda D: lm.k_center_cost(D, given), lambda D: max(nearest(D)), DISTANCES)
    agrees(lambda D: lm.k_median_cost(D, given), lambda D: sum(nearest(D)), DISTANCES)


ORACLES = {
    lm.k_medoid_cost: lambda D, C: sum(min(D[A, m].sum() for m in A) for A in C),
    lm.diameter: lambda D, C: max(D[i, j] for A in C for i in A for j in A),
    lm.silhouette: lambda D, C: silhouette_score(D, labels(C), metric="precomputed"),
}


@pytest.mark.parametrize("cost", ORACLES)
@pytest.mark.parametrize("form", [list, computed])
def test_costs_of_clusterings(cost, form):
    for C in CLUSTERINGS:
        agrees(lambda D, C=C: cost(D, form(C)), lambda D, C=C: ORACLES[cost](D, C), DISTANCES)


def test_the_diameter_of_all_points():
    agrees(lm.diameter, np.max, DISTANCES)


@pytest.mark.parametrize("form", [list, computed])
def test_silhouette_at_the_ends_of_the_lattice(form):
    agrees(lambda D: lm.silhouette(D, form(lm.top(6))), lambda _: np.nan, DISTANCES[:2])
    agrees(lambda D: lm.silhouette(D, form(lm.bottom(6))), lambda _: 0, DISTANCES[:2])


@pytest.mark.parametrize(("k", "start"), [(1, 2), (3, 0), (6, 4)])
def test_farthest_first_takes_the_first_of_the_farthest(k, start):
    def traversal(D):
        chosen = [start]
        while len(chosen) < k:
            rest = [i for i in range(6) if i not in chosen]
            chosen.append(max(rest, key=lambda i: D[chosen, i].min()))
        return chosen

    agrees(lambda D: lm.farthest_first(D, k, start), traversal, DISTANCES)
