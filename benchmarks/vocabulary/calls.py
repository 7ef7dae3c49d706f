"""A typical call of each public definition. The speed benchmark and the tests both run them.

An argument's name says its kind: points X, distances D and E, a graph W, weights w, a partition C.
A label starts with the name of the definition.
"""

import inspect

import numpy as np

import lemmata as lm

METHODS = {"single": "D", "complete": "D", "average": "D", "centroid": "X", "ward": "X"}
TWO_MEANS = lm.GlobalKMeans(2)

WITHOUT_NUMBERS = {"Partition", "all_hierarchies", "all_partitions", "all_samples", "bottom", "top"}
ONE_CASE_AT_A_TIME = {"cluster", "measure", "prunings"}
"""These, and those without numbers, have no batch path."""


def computed(X):
    """A partition that differs from lane to lane: each point goes with its least of x, y and 1."""
    return lm.Assignment(lm.first_least([X[:, 0], X[:, 1], 0 * X[:, 0] + 1]))


def left(X):
    return X[:, 0] <= X[0, 0]


def halves(data):
    return [range(0, len(data), 2), range(1, len(data), 2)]


def with_each_method(name, call):
    on = {
        "D": lambda method: lambda D, C: call(D, method, C),
        "X": lambda method: lambda X, C: call(X, method, C),
    }
    return {f"{name} {method}": on[data](method) for method, data in METHODS.items()}


def all_about(best, holds):
    return best.value, best.first, best.unique, best.some(holds)


def whole(tree):
    return tree.heights, tree.cut(2)


CALLS = {
    # Partitions
    "Assignment": lambda X, C: computed(X) == C,
    "blocks": lambda X: lm.blocks(computed(X)),
    "membership": lambda X: lm.membership(computed(X)),
    "together": lambda X: lm.together(computed(X)),
    "refines": lambda X, C: lm.refines(C, computed(X)),
    "meet": lambda X, C: lm.meet(C, computed(X)),
    "join": lambda X, C: lm.join(C, computed(X)),
    "size": lambda X: lm.size(left(X)),
    "total": lambda X: lm.total(X, left(X)),
    "pairs": lambda D: lm.pairs(D),
    "indicator": lambda X: lm.indicator(computed(X)),
    "normalized_indicator": lambda C, w: lm.normalized_indicator(C, w),
    "block_projection": lambda C, w: lm.block_projection(C, w),
    # Points
    "centroid": lambda X: lm.centroid(X, left(X)),
    "centroids": lambda X, C: lm.centroids(X, C),
    "sse": lambda X, C: lm.sse(X, C),
    "sse computed": lambda X: lm.sse(X, computed(X)),
    "proper": lambda X, C: lm.proper(X, C),
    "distinct": lambda X: lm.distinct(X),
    "squared_distances": lambda X: lm.squared_distances(X),
    "euclidean_distances": lambda X: lm.euclidean_distances(X),
    "lloyd": lambda X: lm.lloyd(X, X[:3]).clustering,
    "LloydRun": lambda X: lm.lloyd(X, X[:3]).empties_a_cluster,
    "lloyd_stable": lambda X, C: lm.lloyd_stable(X, C),
    "hartigan": lambda X, C: lm.hartigan(X, C),
    "hartigan_stable": lambda X, C: lm.hartigan_stable(X, C),
    # Centres
    "k_center_cost": lambda D: lm.k_center_cost(D, [0, 1, 2]),
    "k_median_cost": lambda D: lm.k_median_cost(D, [0, lm.argmax(D[0]), lm.argmax(D[1])]),
    "k_medoid_cost": lambda D, C: lm.k_medoid_cost(D, C),
    "diameter": lambda D, C: lm.diameter(D, C),
    "silhouette": lambda D, C: lm.silhouette(D, C),
    "farthest_first": lambda D: lm.farthest_first(D, 3),
    # Graphs
    "degrees": lambda W: lm.degrees(W),
    "cut": lambda W, C: lm.cut(W, C[0], C[-1]),
    "volume": lambda W, C: lm.volume(W, C[0]),
    "boundary": lambda W, C: lm.boundary(W, C[0]),
    "ncut": lambda W, C: lm.ncut(W, C),
    "ncut computed": lambda W, X: lm.ncut(W, computed(X)),
    "rcut": lambda W, C: lm.rcut(W, C),
    "printed_ncut": lambda W, C: lm.printed_ncut(W, C),
    "printed_rcut": lambda W, C: lm.printed_rcut(W, C),
    "within_similarity": lambda W, C: lm.within_similarity(W, C),
    "laplacian": lambda W: lm.laplacian(W),
    "normalized_laplacian": lambda W: lm.normalized_laplacian(W),
    "connected": lambda W: lm.connected(W),
    "modularity": lambda W, C: lm.modularity(W, C),
    "conductance": lambda W, C: lm.conductance(W, C[0]),
    "least_conductance": lambda W: lm.least_conductance(W),
    "fiedler_vector": lambda W: lm.fiedler_vector(W),
    "sweep_cuts": lambda w: lm.sweep_cuts(w),
    "sweep_conductance": lambda W: lm.sweep_conductance(W),
    "dasgupta_cost": lambda W: lm.dasgupta_cost(W, lm.linkage(-W, "average")),
    "matching_number": lambda W: lm.matching_number(W),
    "correlation_cost": lambda W, C: lm.correlation_cost(W - 1, C),
    # Optima
    "Optima": lambda X: all_about(
        lm.Optima(lambda X, i: X[i] @ X[i], X, range(len(X))), lambda i: i > 1
    ),
    "optimal_partitions sse, k = 3": lambda X: all_about(
        lm.optimal_partitions(lm.sse, X, 3), lambda C: len(C[0]) > 1
    ),
    "optimal_partitions ncut, k = 2": lambda W: all_about(
        lm.optimal_partitions(lm.ncut, W, 2), lambda C: len(C[0]) > 1
    ),
    "optimal_centres k = 3": lambda D: all_about(
        lm.optimal_centres(lm.k_median_cost, D, 3), lambda centres: 0 in centres
    ),
    "optimal_hierarchies": lambda W: lm.optimal_hierarchies(lm.dasgupta_cost, W).value,
    # Hierarchies
    **with_each_method("linkage", lambda data, method, C: whole(lm.linkage(data, method))),
    **with_each_method("always_prunes", lambda *given: lm.always_prunes(*given)),
    **with_each_method("always_reaches", lambda *given: lm.always_reaches(*given)),
    **with_each_method("can_reach", lambda *given: lm.can_reach(*given)),
    "linkage_distance": lambda X: lm.linkage_distance(X, "ward", *halves(X)),
    "Hierarchy cophenetic": lambda D: lm.linkage(D, "average").cophenetic,
    "Hierarchy cut_at": lambda D: lm.linkage(D, "average").cut_at(D[0, 1]),
    "is_pruning": lambda D, C: lm.is_pruning(C, lm.linkage(D, "average")),
    "nestable": lambda X, C: lm.nestable(C, computed(X)),
    "ultrametric": lambda D: lm.ultrametric(D),
    "enhances": lambda E, D, C: lm.enhances(E, D, C),
    "block_distances": lambda C, D, E: lm.block_distances(C, D, E),
    "k_rule": lambda D: lm.k_rule(D, 3),
    "scale_rule": lambda D: lm.scale_rule(D, 0.5),
    "threshold_rule": lambda D: lm.threshold_rule(D, D[0, 1]),
    "average_distance": lambda D, C: lm.average_distance(D, C[0], C[-1]),
    "strictly_ordered": lambda D, C: lm.strictly_ordered(D, C),
    "attraction_gaps": lambda D, C: lm.attraction_gaps(D, C),
    "attracted": lambda D, C: lm.attracted(D, C, 0.5),
    "strongly_stable": lambda D, C: lm.strongly_stable(D, C),
    # Comparing clusterings
    "contingency": lambda X, C, w: lm.contingency(C, computed(X), w),
    "matching_distance": lambda X, C, w: lm.matching_distance(C, computed(X), w),
    "rand_distance": lambda X, C, w: lm.rand_distance(C, computed(X), w),
    "adjusted_rand_index": lambda X, C: lm.adjusted_rand_index(C, computed(X)),
    "entropy": lambda C, w: lm.entropy(C, w),
    "mutual_information": lambda X, C: lm.mutual_information(C, computed(X)),
    "variation_of_information": lambda X, C: lm.variation_of_information(C, computed(X)),
    "normalized_mutual_information": lambda X, C: lm.normalized_mutual_information(C, computed(X)),
    # Risks
    "first_risk": lambda D, C, w: lm.first_risk(D, C, w),
    "second_risk": lambda D, C, w: lm.second_risk(D, C, w),
    "kmeans_risk": lambda X, C, w: lm.kmeans_risk(X, C, w),
    "squared_pair_risk": lambda X, C, w: lm.squared_pair_risk(X, C, w),
    "mean_distance_risk": lambda X, C, w: lm.mean_distance_risk(X, C, w),
    "pair_distance_risk": lambda X, C, w: lm.pair_distance_risk(X, C, w),
    "centres_of_gravity": lambda X, C, w: lm.centres_of_gravity(X, C, w),
    "cluster_weights": lambda C, w: lm.cluster_weights(C, w),
    "minimizes": lambda D, C, w: lm.minimizes(lm.first_risk, D, C, w),
    "only_minimizers": lambda X, C, w: lm.only_minimizers(lm.kmeans_risk, X, [C], w),
    "derivative": lambda X, C, w: lm.derivative(lm.kmeans_risk, X, C, w),
    "derivatives order 2": lambda D, C, w: lm.derivatives(lm.first_risk, D, C, w, order=2),
    "decision_derivative order 2": lambda D, C, w: lm.decision_derivative(
        lm.first_risk, D, C, halves(D), w, 2
    ),
    # Samples
    "sample_probabilities m = 3": lambda w: lm.sample_probabilities(w, 3),
    "extension": lambda X: lm.extension(X, [[0, 1], [2]], np.arange(len(X)) + 1),
    "GlobalKMeans": lambda X: TWO_MEANS(X, np.arange(len(X)) % 3),
    "output_probabilities m = 3": lambda X, w: sum(
        len(C[0]) * p for C, p in lm.output_probabilities(TWO_MEANS, X, w, 3).items()
    ),
    "distance_law m = 3": lambda X, w: lm.distance_law(TWO_MEANS, X, w, 3).deviation_above(0.1),
    "instability m = 3": lambda X, w: lm.instability(TWO_MEANS, X, w, 3),
    "Law": lambda w: lm.Law(w, w / w.sum()).averaged(2).deviation_above(0.5),
    # Linear algebra
    "squared_singular_values": lambda D: lm.squared_singular_values(D),
    "singular_values": lambda X: lm.singular_values(X),
    "independent_rows": lambda W: lm.independent_rows(W),
    "determinant": lambda D: lm.determinant(D),
    "orthonormalized": lambda X: lm.orthonormalized(X),
    "vanishes": lambda D: lm.vanishes(D[0, 1] - D[0, 2], D.max()),
    "is_eigenvector": lambda W: lm.is_eigenvector(W, np.ones(len(W)), W[0].sum()),
    "indefinite": lambda W: lm.indefinite(W + 3 * np.eye(len(W))),
    "interlaces": lambda w, D: lm.interlaces(lm.sort(w[2:]), lm.sort(D[0])),
    "sum_bounds": lambda w: lm.sum_bounds(lm.sort(w), 2, 1),
    "between": lambda w: lm.between(w[0], w[1], w[2]),
}


def arguments(call):
    return tuple(inspect.signature(call).parameters)
