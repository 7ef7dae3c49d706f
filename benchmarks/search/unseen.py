"""The third of the benchmark that is neither read nor run while the search is being tuned."""

from lemmata import (
    adjusted_rand_index,
    assume,
    centroid,
    claim,
    dasgupta_cost,
    degrees,
    diameter,
    distances,
    eigenvalues,
    euclidean_distances,
    every,
    forall,
    graphs,
    hartigan_stable,
    k_median_cost,
    laplacian,
    linkage,
    lloyd_stable,
    minimum,
    modularity,
    ncut,
    normalized_laplacian,
    normalized_mutual_information,
    optimal_centres,
    optimal_hierarchies,
    optimal_partitions,
    pairs,
    partitions,
    points,
    rand_distance,
    silhouette,
    sqrt,
    squared_distances,
    sse,
    strictly_ordered,
    together,
)


@claim(expect="false")
@forall(A=partitions(), B=partitions(), C=partitions())
def nmi_is_a_metric(A, B, C):
    """1 − NMI obeys the triangle inequality."""

    def distance(P, Q):
        return 1 - normalized_mutual_information(P, Q)

    return distance(A, C) <= distance(A, B) + distance(B, C)


@claim
@forall(A=partitions(), B=partitions(), C=partitions())
def rand_is_a_metric(A, B, C):
    """The Rand distance does: it is a Hamming distance on pairs."""
    return rand_distance(A, C) <= rand_distance(A, B) + rand_distance(B, C)


@claim(expect="false", max_n=20)
@forall(A=partitions(), B=partitions())
def ari_is_hardly_above_nmi(A, B):
    """ARI exceeds NMI by at most 0.15."""
    return adjusted_rand_index(A, B) <= normalized_mutual_information(A, B) + 0.15


@claim(max_n=20)
@forall(A=partitions(), B=partitions())
def ari_is_at_most_rand(A, B):
    """It never exceeds the Rand index R, being (R − E)/(1 − E) for some 0 ≤ E ≤ 1."""
    return adjusted_rand_index(A, B) <= 1 - rand_distance(A, B)


@claim(expect="false", min_n=3)
@forall(X=points(), C=partitions(k=(2, 3)))
def lloyd_stable_has_a_silhouette(X, C):
    """A clustering that Lloyd's algorithm cannot improve has no negative mean silhouette."""
    assume(lloyd_stable(X, C), "C is Lloyd-stable")
    return silhouette(euclidean_distances(X), C) >= 0


@claim(min_n=3)
@forall(X=points(), C=partitions(k=(2, 3)))
def ordered_has_a_silhouette(X, C):
    """A strictly ordered one has not, since no point scores below 0."""
    assume(strictly_ordered(squared_distances(X), C), "strict ordering")
    return silhouette(euclidean_distances(X), C) >= 0


@claim(expect="false", max_n=10)
@forall(X=points(), C=partitions(k=2), D=partitions(k=2))
def hartigan_within_3(X, C, D):
    """Two clusters that no single move improves have at most thrice the SSE of any other two."""
    assume(hartigan_stable(X, C), "C is Hartigan-stable")
    return sse(X, C) <= 3 * sse(X, D)


@claim(max_n=10)
@forall(X=points(), C=partitions(k=2))
def hartigan_beats_one_cluster(X, C):
    """They have less SSE than one cluster: with equal centroids, some move would gain."""
    assume(hartigan_stable(X, C), "C is Hartigan-stable")
    return sse(X, C) < sse(X, [range(len(X))])


def first_two_stay_together(X):
    return optimal_partitions(sse, X, 2).some(lambda C: together(C)[0, 1])


@claim(expect="false", min_n=3, max_n=9)
@forall(X=points())
def close_pair_stays_together(X):
    """A pair twice as close as any other shares a cluster in some optimal 2-means clustering."""
    squares = pairs(squared_distances(X))
    assume(every(4 * squares[0] <= squares[1:]), "the first two points are close")
    return first_two_stay_together(X)


@claim(min_n=3, max_n=9)
@forall(X=points(distinct=False))
def equal_pair_stays_together(X):
    """Equal points do, since they have the same nearest centroid."""
    assume(every(X[0] == X[1]), "the first two points are equal")
    return first_two_stay_together(X)


def mean_and_medoid_costs(X):
    to_mean = sqrt(((X - centroid(X, range(len(X)))) ** 2).sum(1)).sum()
    return to_mean, minimum(euclidean_distances(X).sum(1))


@claim(expect="false", max_n=30)
@forall(X=points())
def mean_is_a_median_within_1_9(X):
    """The distances to the mean sum to at most 1.9 times those to the medoid."""
    mean, medoid = mean_and_medoid_costs(X)
    return mean <= 1.9 * medoid


@claim(max_n=30)
@forall(X=points())
def mean_is_a_median_within_2(X):
    """They sum to at most twice, by the triangle inequality."""
    mean, medoid = mean_and_medoid_costs(X)
    return mean <= 2 * medoid


def split_at_the_mean(X):
    mean = X.mean()
    low = [i for i in range(len(X)) if X[i, 0] <= mean]
    return [low, [i for i in range(len(X)) if i not in low]]


@claim(expect="false", max_n=12)
@forall(X=points(dim=1))
def mean_split_within_20(X):
    """Splitting at the mean is within 20 of the best threshold. In ordinary Python."""
    order = sorted(range(len(X)), key=lambda i: X[i, 0])
    best = min(sse(X, [order[:at], order[at:]]) for at in range(1, len(X)))
    return sse(X, split_at_the_mean(X)) <= 20 * best


@claim(max_n=12)
@forall(X=points(dim=1))
def mean_split_saves_a_share(X):
    """It saves 2/n of the total SSE: at least 4S²/n of at most 2S², S the deviations above."""
    n = len(X)
    return sse(X, split_at_the_mean(X)) <= (1 - 2 / n) * sse(X, [range(n)])


@claim(expect="false", min_n=3)
@forall(D=distances(metric=True))
def average_lies_between(D):
    """If single and complete linkage give the same two clusters, so does average linkage."""
    single, complete, average = (linkage(D, m).cut(2) for m in ("single", "complete", "average"))
    assume(single == complete, "single and complete linkage agree")
    return average == single


@claim(min_n=3)
@forall(D=distances(metric=True))
def average_finds_separated_clusters(D):
    """It does if single linkage's clusters are farther apart than they are wide."""
    single = linkage(D, "single")
    assume(diameter(D, single.cut(2)) < single.heights[-1], "the clusters are separated")
    return linkage(D, "average").cut(2) == single.cut(2)


def optimal_medians(D, k):
    return optimal_centres(k_median_cost, D, k).value


@claim(expect="false", min_n=3)
@forall(D=distances(metric=True))
def median_costs_are_convex(D):
    """A third median saves no more than the second did."""
    return optimal_medians(D, 1) + optimal_medians(D, 3) >= 2 * optimal_medians(D, 2)


@claim(min_n=3)
@forall(X=points(dim=1))
def median_costs_are_convex_on_a_line(X):
    """On a line it does not, since the costs of intervals have the Monge property."""
    D = abs(X - X.T)
    return optimal_medians(D, 1) + optimal_medians(D, 3) >= 2 * optimal_medians(D, 2)


def swap_stable_cost(D):
    """The cost of the first two points as medians, given that no single swap lowers it."""

    def cost(a, b):
        return minimum([D[a], D[b]], 0).sum()

    swaps = [cost(kept, new) for kept in (0, 1) for new in range(2, len(D))]
    assume(every(cost(0, 1) <= other for other in swaps), "no swap improves")
    return cost(0, 1)


@claim(expect="false", min_n=3, max_n=10)
@forall(D=distances(metric=True))
def swaps_within_1_7(D):
    """Two medians that no single swap improves are within 1.7 of optimal."""
    return swap_stable_cost(D) <= 1.7 * optimal_medians(D, 2)


@claim(min_n=3, max_n=10)
@forall(D=distances(metric=True))
def swaps_within_5(D):
    """They are within 5 (Arya et al.)."""
    return swap_stable_cost(D) <= 5 * optimal_medians(D, 2)


def cost_of_average_linkage(W):
    return dasgupta_cost(W, linkage(W.max() - W, "average"))


@claim(expect="false", max_n=6)
@forall(W=graphs())
def average_linkage_within_1_2(W):
    """Average linkage on similarities is within 1.2 of the least Dasgupta cost."""
    return cost_of_average_linkage(W) <= 1.2 * optimal_hierarchies(dasgupta_cost, W).value


@claim(max_n=6)
@forall(W=graphs())
def average_linkage_earns_a_third(W):
    """Its cost is at most (2n + 2)/3 times the total weight (Moseley and Wang)."""
    return cost_of_average_linkage(W) <= (2 * len(W) + 2) / 3 * pairs(W).sum()


@claim(expect="false", max_n=10)
@forall(W=graphs())
def relaxation_within_2_5(W):
    """The least normalized cut in two is at most 2.5 λ₂."""
    return optimal_partitions(ncut, W, 2).value <= 2.5 * eigenvalues(normalized_laplacian(W))[1]


@claim(max_n=10)
@forall(W=graphs())
def relaxation_is_a_lower_bound(W):
    """It is at least λ₂ (Shi and Malik)."""
    return optimal_partitions(ncut, W, 2).value >= eigenvalues(normalized_laplacian(W))[1]


@claim(expect="false", max_n=24)
@forall(W=graphs(weighted=False), C=partitions())
def modularity_of_small_graphs(W, C):
    """A small connected graph has no clustering of modularity above 0.6."""
    return modularity(W, C) <= 0.6


@claim(max_n=24)
@forall(W=graphs(weighted=False), C=partitions())
def modularity_of_k_clusters(W, C):
    """It is at most 1 − 1/k for k clusters, since k shares have squares that sum to 1/k or more."""
    return modularity(W, C) <= 1 - 1 / len(C)


@claim(expect="false", min_n=3)
@forall(X=points())
def ward_is_lloyd_stable(X):
    """Lloyd's algorithm cannot improve Ward's two clusters."""
    return lloyd_stable(X, linkage(X, "ward").cut(2))


@claim(min_n=3)
@forall(X=points())
def optimum_is_lloyd_stable(X):
    """It cannot improve an optimal 2-means clustering."""
    return lloyd_stable(X, optimal_partitions(sse, X, 2).first)


def energy(M):
    """The sum of the eigenvalues' distances from their mean."""
    return abs(eigenvalues(M) - M.trace() / len(M)).sum()


@claim(expect="false", max_n=16)
@forall(W=graphs(weighted=False))
def laplacian_energy_is_greater(W):
    """A graph's Laplacian energy is at least its energy, as Gutman et al. conjectured."""
    return energy(laplacian(W)) >= energy(W)


@claim(max_n=16)
@forall(W=graphs(weighted=False))
def energies_differ_by_the_degrees(W):
    """It falls short by at most Σ |d − mean d|, by Ky Fan's triangle inequality."""
    d = degrees(W)
    return energy(laplacian(W)) + abs(d - d.mean()).sum() >= energy(W)


TASKS = {
    "easy": [
        (nmi_is_a_metric, rand_is_a_metric, 3),
        (lloyd_stable_has_a_silhouette, ordered_has_a_silhouette, 3),
        (ward_is_lloyd_stable, optimum_is_lloyd_stable, 5),
        (average_lies_between, average_finds_separated_clusters, 5),
    ],
    "medium": [
        (median_costs_are_convex, median_costs_are_convex_on_a_line, 5),
        (average_linkage_within_1_2, average_linkage_earns_a_third, 5),
        (laplacian_energy_is_greater, energies_differ_by_the_degrees, 7),
        (close_pair_stays_together, equal_pair_stays_together, 4),
        (hartigan_within_3, hartigan_beats_one_cluster, 5),
        (relaxation_within_2_5, relaxation_is_a_lower_bound, 7),
        (swaps_within_1_7, swaps_within_5, 6),
    ],
    "hard": [
        (ari_is_hardly_above_nmi, ari_is_at_most_rand, 13),
        (mean_is_a_median_within_1_9, mean_is_a_median_within_2, 21),
        (modularity_of_small_graphs, modularity_of_k_clusters, 15),
        (mean_split_within_20, mean_split_saves_a_share, 8),
    ],
}
