"""Bad input gets an error that names its cause, and a size that cannot work is refused."""

from itertools import count

import numpy as np
import pytest

import lemmata as lm

X, D, C = [[0, 0], [1, 0], [5, 5]], [[0, 1, 3], [1, 0, 2], [3, 2, 0]], [[0, 1], [2]]
ONE_WAY = [[0, 1], [0, 0]]
FORTY = 1 - np.eye(40, dtype=int)
TWO_MEANS = lm.GlobalKMeans(2)


def balanced(points):
    if len(points) == 1:
        return []
    A, B = points[::2], points[1::2]
    return [*balanced(A), *balanced(B), (A, B)]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lm.sse(X, [0, 0, 1]), "Partition.from_labels"),
        (lambda: lm.sse(X, np.array([0, 0, 1])), "Partition.from_labels"),
        (lambda: lm.sse(X, [[0, 1.5], [2]]), "list of indices"),
        (lambda: lm.sse(X, 2), "list of index lists"),
        (lambda: lm.sse(X, []), "not a partition of 3"),
        (lambda: lm.sse([], [[0]]), "one a row"),
        (lambda: lm.sse([X], [[0]]), "one a row"),
        (lambda: lm.centroid(X, [3]), "not a block of 3"),
        (lambda: lm.boundary(D, [-1]), "not a block of 3"),
        (lambda: lm.volume(D, lm.number([1, 2]) > 1), "mask on 3 points"),
        (lambda: lm.sse(X, [lm.number([1, 2, 3]) > 1, [0, 1]]), "blocks overlap"),
        (lambda: lm.silhouette(D, [lm.number([1, 2, 3]) > 1]), "not a partition of 3"),
        (lambda: lm.Assignment([True, False]), "slots × points"),
        (lambda: lm.together([[0], [2]]), "points 0 to 1"),
        (lambda: lm.refines([[0, 1]], C), "same points"),
        (lambda: lm.pairs(X), "square matrix"),
        (lambda: lm.ncut(X, C), "square matrix of edge weights"),
        (lambda: lm.laplacian(X), "square matrix of edge weights"),
        (lambda: lm.matching_number(ONE_WAY), "symmetric matrix of edge weights"),
        (lambda: lm.least_conductance(ONE_WAY), "symmetric matrix of edge weights"),
        (lambda: lm.fiedler_vector([[0]]), "two vertices"),
        (lambda: lm.sweep_cuts(X), "one number for each point"),
        (lambda: lm.dasgupta_cost(D, [([0], [1])]), "need 2 merges"),
        (lambda: lm.silhouette(X, C), "pass euclidean_distances"),
        (lambda: lm.diameter(D, [[0, 1]]), "not a partition of 3"),
        (lambda: lm.k_center_cost(D, []), "at least one centre"),
        (lambda: lm.k_median_cost(D, X[:2]), "index of a point"),
        (lambda: lm.farthest_first(D, 4), "4 centres among 3"),
        (lambda: lm.lloyd(X, [0, 1]), r"pass X\[indices\]"),
        (lambda: lm.lloyd(X, X, rounds=0), "at least 1"),
        (lambda: lm.optimal_partitions(lm.sse, X, 4), "k between 1 and n"),
        (lambda: lm.optimal_centres(lm.k_center_cost, D, 0), "0 centres among 3"),
        (lambda: lm.Optima(lambda x, c: x, [1, 2], [0]), "one number"),
        (lambda: lm.Optima(lambda x, c: c, 0, [0]).some(lambda c: [True] * 2), "one proposition"),
        (lambda: lm.Optima(lm.sse, X, [C]).first, "needs Partitions"),
        (lambda: lm.all_hierarchies(0), "at least one point"),
        (lambda: lm.first_risk(X, C, [1] * 3), "matrix of distances"),
        (lambda: lm.kmeans_risk(X, C, [1, 1]), "3 weights"),
        (lambda: lm.kmeans_risk(X, [[0, 1]], [1] * 3), "partition of 3"),
        (lambda: lm.normalized_indicator(C, [1, 1]), "3 weights"),
        (lambda: lm.only_minimizers(lm.first_risk, D, [], [1] * 3), "at least one"),
        (lambda: lm.derivative(sum, X), "must be a vector"),
        (lambda: lm.derivative(sum, [1], order=-1), "order must be"),
        (lambda: lm.all_samples(3, 0), "size from 1"),
        (lambda: lm.extension(X, [[0], [0]]), "not a partition"),
        (lambda: TWO_MEANS(X, [0, 0, 0]), "not all 0"),
        (lambda: lm.instability(TWO_MEANS, X, [1], 2), "3 weights"),
        (lambda: lm.instability(lambda X, counts: [[0]], X, [1] * 3, 2), "use extension"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        call()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lm.all_partitions(40), "limit is 1,000,000"),
        (lambda: lm.all_partitions(10**9, 2), "0 to 200 points"),
        (lambda: lm.all_hierarchies(10**9), "more hierarchies"),
        (lambda: lm.optimal_partitions(lm.sse, FORTY, 2), "limit is 1,000,000"),
        (lambda: lm.optimal_centres(lm.k_center_cost, FORTY, 20), "more sets of centres"),
        (lambda: lm.Optima(min, 0, count()), "more candidates"),
        (lambda: lm.minimizes(lm.first_risk, FORTY, [[0], range(1, 40)], [1] * 40), "limit"),
        (lambda: lm.prunings(balanced(range(128))), "1,000,000 prunings"),
        (lambda: lm.least_conductance(FORTY), "limit of 20"),
        (lambda: lm.derivative(sum, [1] * 40, order=4), "at most 1,000,000"),
        (lambda: lm.derivative(sum, [1, 2], order=10**12), "order must be"),
        (lambda: lm.all_samples(40, 40), "limit is 200,000"),
        (lambda: TWO_MEANS(FORTY, [1] * 40), "limit is 1,000,000"),
    ],
)
def test_a_size_that_cannot_work_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
