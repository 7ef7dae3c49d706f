"""Claims about points: k-means, its local search, and linkage by centroids."""

from itertools import combinations

from lemmata import (
    assume,
    centroid,
    centroids,
    choices,
    claim,
    euclidean_distances,
    every,
    farthest_first,
    forall,
    hartigan_stable,
    is_pruning,
    k_center_cost,
    linkage,
    lloyd,
    lloyd_stable,
    log,
    maximum,
    minimum,
    optimal_centres,
    optimal_partitions,
    partitions,
    points,
    proper,
    refinements,
    refines,
    sqrt,
    squared_distances,
    sse,
    strictly_ordered,
)


def optimal_sse(X, k):
    return optimal_partitions(sse, X, k).value


@claim(expect="false")
@forall(X=points(), C=partitions(), D=refinements("C"))
def refining_lowers_sse(X, C, D):
    """A strict refinement has a strictly lower SSE."""
    return sse(X, D) < sse(X, C)


@claim
@forall(X=points(), C=partitions(), D=refinements("C"))
def refining_never_raises_sse(X, C, D):
    """A refinement has no higher SSE."""
    return sse(X, D) <= sse(X, C)


@claim(expect="false")
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def lowering_split_is_proper(X, C, D):
    """A split that lowers the SSE leaves all centroids distinct."""
    assume(sse(X, D) < sse(X, C), "the split lowers the SSE")
    return proper(X, D)


@claim
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def proper_split_lowers(X, C, D):
    """A split that leaves all centroids distinct lowers the SSE."""
    assume(proper(X, D), "D is proper")
    return sse(X, D) < sse(X, C)


@claim(expect="false", min_n=3, max_n=7)
@forall(X=points(dim=1))
def optima_nest_on_a_line(X):
    """Some optimal 3-means clustering refines some optimal 2-means clustering."""
    two, three = optimal_partitions(sse, X, 2), optimal_partitions(sse, X, 3)
    return three.some(lambda D: two.some(lambda C: refines(D, C)))


@claim(min_n=3, max_n=7)
@forall(X=points(dim=1))
def optima_are_intervals_on_a_line(X):
    """In every optimal 3-means clustering, no point lies between two of another cluster."""

    def intervals(C):
        spans = [(X[list(A)].min(), X[list(A)].max()) for A in C]
        return every((b < c) | (d < a) for (a, b), (c, d) in combinations(spans, 2))

    return optimal_partitions(sse, X, 3).every(intervals)


@claim(expect="false", min_n=3)
@forall(X=points(), k=choices(2, 3))
def farthest_first_within_1_99(X, k):
    """Farthest-first traversal is within 1.99 of the optimal k-center cost."""
    D = euclidean_distances(X)
    best = optimal_centres(k_center_cost, D, k).value
    return k_center_cost(D, farthest_first(D, k)) <= 1.99 * best


@claim(min_n=3)
@forall(X=points(), k=choices(2, 3))
def farthest_first_within_2(X, k):
    """Gonzalez's bound, by the triangle inequality."""
    D = euclidean_distances(X)
    best = optimal_centres(k_center_cost, D, k).value
    return k_center_cost(D, farthest_first(D, k)) <= 2 * best


@claim(expect="false", min_n=3, max_n=10)
@forall(X=points(dim=2))
def lloyd_keeps_three_clusters(X):
    """Lloyd's algorithm, started at three of the points, never empties a cluster."""
    return ~lloyd(X, X[:3]).empties_a_cluster


@claim(min_n=3, max_n=10)
@forall(X=points(dim=2))
def lloyd_keeps_two_clusters(X):
    """With two centres it never does: each centroid has a point of its own on its side."""
    return ~lloyd(X, X[:2]).empties_a_cluster


@claim(expect="false", max_n=12)
@forall(X=points(dim=1))
def lloyd_settles_in_six_rounds(X):
    """On a line, Lloyd's algorithm for two centres is done after six rounds."""
    return lloyd_stable(X, lloyd(X, X[:2], rounds=6).clustering)


@claim(max_n=12)
@forall(X=points(dim=1))
def lloyd_settles_in_n_rounds(X):
    """It is done after n rounds: there are n − 1 thresholds, and none comes twice."""
    return lloyd_stable(X, lloyd(X, X[:2], rounds=len(X)).clustering)


@claim(expect="false")
@forall(X=points(), C=partitions())
def lloyd_stable_is_hartigan_stable(X, C):
    """If Lloyd's algorithm cannot improve a clustering, neither can moving one point."""
    assume(lloyd_stable(X, C), "C is Lloyd-stable")
    return hartigan_stable(X, C)


@claim
@forall(X=points(), C=partitions())
def hartigan_stable_is_lloyd_stable(X, C):
    """The converse: leaving a cluster saves more than the squared distance, joining costs less."""
    assume(hartigan_stable(X, C), "C is Hartigan-stable")
    return lloyd_stable(X, C)


@claim(expect="false", max_n=10)
@forall(X=points(dim=2))
def ward_within_2_5(X):
    """Ward's two clusters have at most 2.5 times the optimal SSE."""
    return sse(X, linkage(X, "ward").cut(2)) <= 2.5 * optimal_sse(X, 2)


@claim(max_n=10)
@forall(X=points(dim=2))
def ward_last_merge_pays_its_share(X):
    """They have at most (n − 2)/(n − 1) of the total SSE, since Ward's merges grow dearer."""
    n = len(X)
    return sse(X, linkage(X, "ward").cut(2)) <= (n - 2) / (n - 1) * optimal_sse(X, 1)


@claim(expect="false", max_n=7)
@forall(X=points(), C=partitions())
def ward_prunes_strict_ordering(X, C):
    """If each point is nearer to all of its cluster than to the rest, Ward's tree holds C."""
    assume(strictly_ordered(squared_distances(X), C), "strict ordering")
    return is_pruning(C, linkage(X, "ward"))


@claim(max_n=7)
@forall(X=points(), C=partitions())
def complete_prunes_strict_ordering(X, C):
    """Complete linkage's tree does."""
    D = squared_distances(X)
    assume(strictly_ordered(D, C), "strict ordering")
    return is_pruning(C, linkage(D, "complete"))


@claim(expect="false", min_n=3)
@forall(X=points())
def centroid_inversions_are_slight(X):
    """Each merge of centroid linkage is at least 0.87 times as far as the one before."""
    distances = sqrt(linkage(X, "centroid").heights)
    return every(distances[1:] >= 0.87 * distances[:-1])


@claim(min_n=3)
@forall(X=points())
def centroid_inversions_are_bounded(X):
    """It is at least √3/2 times as far, by the Lance–Williams recurrence."""
    squares = linkage(X, "centroid").heights
    return every(squares[1:] >= 3 / 4 * squares[:-1])


@claim(expect="false", min_n=4, max_n=7)
@forall(X=points())
def elbow_curve_is_convex(X):
    """A fourth cluster saves no more SSE than the third did."""
    return optimal_sse(X, 2) + optimal_sse(X, 4) >= 2 * optimal_sse(X, 3)


@claim(min_n=4, max_n=7)
@forall(X=points(dim=1))
def elbow_curve_is_convex_on_a_line(X):
    """On a line it does not, since the costs of intervals have the Monge property."""
    return optimal_sse(X, 2) + optimal_sse(X, 4) >= 2 * optimal_sse(X, 3)


@claim(expect="false")
@forall(X=points())
def few_optima(X):
    """Distinct points have at most n optimal 2-means clusterings."""
    return optimal_partitions(sse, X, 2).count <= len(X)


@claim
@forall(X=points(dim=1))
def few_optima_on_a_line(X):
    """On a line they have fewer than n, since each is given by a threshold."""
    return optimal_partitions(sse, X, 2).count < len(X)


def separated(X, C, factor):
    """Each point is `factor` times as far from the other centroid as from its own."""
    squares = ((X[:, None] - centroids(X, C)) ** 2).sum(2)
    return every(
        factor**2 * squares[list(A), j] <= squares[list(A), 1 - j] for j, A in enumerate(C)
    )


@claim(expect="false", max_n=12)
@forall(X=points(), C=partitions(k=2), D=partitions(k=2))
def threefold_separation_is_optimal(X, C, D):
    """Two clusters, each point thrice as far from the other centroid, are optimal for 2-means."""
    assume(separated(X, C, 3), "C is separated")
    return sse(X, C) <= sse(X, D)


@claim(max_n=12)
@forall(X=points(), C=partitions(k=2), D=partitions(k=2))
def wide_separation_is_optimal(X, C, D):
    """With n + 3 for three they are: one mixed pair costs more than all of C."""
    assume(separated(X, C, len(X) + 3), "C is separated")
    return sse(X, C) <= sse(X, D)


def squared_radii(X):
    return ((X - centroid(X, range(len(X)))) ** 2).sum(1)


@claim(expect="false", max_n=30)
@forall(X=points())
def four_deviations_hold_all(X):
    """No point is more than four root-mean-square radii from the centroid."""
    return maximum(squared_radii(X)) <= 16 * squared_radii(X).mean()


@claim(max_n=30)
@forall(X=points())
def samuelson(X):
    """Samuelson's inequality: none is more than √(n − 1) of them away."""
    return maximum(squared_radii(X)) <= (len(X) - 1) * squared_radii(X).mean()


def expected_seeding_cost(X):
    """Of k-means++ with two centres: the first uniform, the second by squared distance."""
    D = squared_distances(X)
    chance = D / D.sum(1)[:, None] / len(X)
    cost = minimum([D[:, None], D[None]], 0).sum(2)
    return (chance * cost).sum()


@claim(expect="false", min_n=3, max_n=10)
@forall(X=points(), C=partitions(k=2))
def seeding_within_3(X, C):
    """Seeding two centres by k-means++ costs, on average, at most thrice any 2-clustering's SSE."""
    return expected_seeding_cost(X) <= 3 * sse(X, C)


@claim(min_n=3, max_n=10)
@forall(X=points(), C=partitions(k=2))
def seeding_within_logarithm(X, C):
    """Arthur and Vassilvitskii's bound, 8 (ln k + 2)."""
    return expected_seeding_cost(X) <= 8 * (log(2) + 2) * sse(X, C)


@claim(expect="false", max_n=12)
@forall(X=points(dim=1))
def widest_gap_within_2_5(X):
    """Splitting at the widest gap is within 2.5 of the best threshold. In ordinary Python."""
    n = len(X)
    order = sorted(range(n), key=lambda i: X[i, 0])
    widest = max(range(1, n), key=lambda i: X[order[i], 0] - X[order[i - 1], 0])
    costs = {at: sse(X, [order[:at], order[at:]]) for at in range(1, n)}
    return costs[widest] <= 2.5 * min(costs.values())


@claim(max_n=12)
@forall(X=points(dim=1), C=partitions(k=2))
def best_threshold_is_optimal(X, C):
    """No 2-clustering beats the best threshold. In ordinary Python."""
    order = sorted(range(len(X)), key=lambda i: X[i, 0])
    return min(sse(X, [order[:at], order[at:]]) for at in range(1, len(X))) <= sse(X, C)


TASKS = {
    "easy": [
        (refining_lowers_sse, refining_never_raises_sse, 3),
        (optima_nest_on_a_line, optima_are_intervals_on_a_line, 4),
        (lloyd_stable_is_hartigan_stable, hartigan_stable_is_lloyd_stable, 3),
        (lowering_split_is_proper, proper_split_lowers, 4),
        (seeding_within_3, seeding_within_logarithm, 3),
    ],
    "medium": [
        (farthest_first_within_1_99, farthest_first_within_2, 4),
        (lloyd_keeps_three_clusters, lloyd_keeps_two_clusters, 5),
        (ward_prunes_strict_ordering, complete_prunes_strict_ordering, 4),
        (centroid_inversions_are_slight, centroid_inversions_are_bounded, 3),
        (elbow_curve_is_convex, elbow_curve_is_convex_on_a_line, 5),
        (few_optima, few_optima_on_a_line, 4),
        (widest_gap_within_2_5, best_threshold_is_optimal, 6),
        (threefold_separation_is_optimal, wide_separation_is_optimal, 6),
    ],
    "hard": [
        (ward_within_2_5, ward_last_merge_pays_its_share, 8),
        (lloyd_settles_in_six_rounds, lloyd_settles_in_n_rounds, 8),
        (four_deviations_hold_all, samuelson, 18),
    ],
}
