"""Simon's risk functions: centres of gravity, Voronoi cells and homogeneity.

The slides' weights sum to 1. Here they are any positive numbers: the risks are homogeneous, so
no statement depends on the total.
"""

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    centres_of_gravity,
    claim,
    every,
    first_risk,
    forall,
    kmeans_risk,
    matrices,
    mean_distance_risk,
    membership,
    minimizes,
    pair_distance_risk,
    partitions,
    points,
    reals,
    some,
    squared_distances,
    squared_pair_risk,
    weights,
)

SLIDES = "Simon, Stability of Clustering"
EXERCISE = f"{SLIDES}: the exercise on the k-means risk"


def distances_to_centres(X: Number, C: Partition, w: Number) -> tuple[Number, Number]:
    """Squared: from each point to its own centre, and from each centre to each point."""
    squares = ((centres_of_gravity(X, C, w)[:, None] - X) ** 2).sum(2)
    return squares[C.labels, range(len(X))], squares


@claim(source=EXERCISE, standing="text", max_n=6)
@forall(X=points(), w=weights(), C=partitions(), Z=matrices(columns=3))
def centroid_is_best(X: Number, w: Number, C: Partition, Z: Number) -> Proposition:
    """For a fixed clustering, any centres but the centres of gravity give a higher risk.

    The other centres are the leading rows and columns of $Z$.
    """
    centres = Z[: len(C), : X.shape[1]]
    assume(some(centres != centres_of_gravity(X, C, w)), "some centre is not the centre of gravity")
    return kmeans_risk(X, C, w) < w @ ((X - centres[C.labels]) ** 2).sum(1)


@claim(source=EXERCISE, standing="text", uses=["risk.centroid_is_best"], max_n=6)
@forall(X=points(), w=weights(), C=partitions())
def optimum_is_voronoi(X: Number, w: Number, C: Partition) -> Proposition:
    """In an optimal $k$-means clustering, no point is nearer to another centre than to its own."""
    assume(minimizes(first_risk, squared_distances(X), C, w), "C is optimal")
    to_own, to_each = distances_to_centres(X, C, w)
    return every(membership(C) | (to_own <= to_each))


@claim(source=EXERCISE, standing="text", uses=["risk.centroid_is_best"], max_n=6)
@forall(X=points(), w=weights(), C=partitions())
def optimum_has_no_ties(X: Number, w: Number, C: Partition) -> Proposition:
    """In an optimal $k$-means clustering, each point's own centre is its only nearest one."""
    assume(minimizes(first_risk, squared_distances(X), C, w), "C is optimal")
    to_own, to_each = distances_to_centres(X, C, w)
    return every(membership(C) | (to_own < to_each))


@claim(
    expect="false",
    source=EXERCISE,
    standing="reading",
    reading='Optima and Voronoi partitions "coincide" in both directions. The slides mean one: '
    "they go on to speak of local optima.",
    repair="risk.optimum_is_voronoi",
    max_n=6,
)
@forall(X=points(), w=weights(), C=partitions())
def voronoi_is_optimal(X: Number, w: Number, C: Partition) -> Proposition:
    """A clustering that is the Voronoi partition of its own centres is optimal for $k$-means."""
    to_own, to_each = distances_to_centres(X, C, w)
    assume(every(membership(C) | (to_own < to_each)), "each point is nearest to its own centre")
    return minimizes(first_risk, squared_distances(X), C, w)


@claim(source=f"{SLIDES}: an alternative representation", standing="text", max_n=6)
@forall(X=points(), w=weights(), C=partitions())
def pairwise_form(X: Number, w: Number, C: Partition) -> Proposition:
    r"""The $k$-means risk is the first risk of the squared distances.

    A cluster $B$ of weight $S$ contributes $\frac{1}{2S} \sum_{i,j \in B} w_i w_j \|x_i - x_j\|^2$.
    """
    return kmeans_risk(X, C, w) == first_risk(squared_distances(X), C, w)


@claim(source=f"{SLIDES}: risks (1) to (4)", standing="text", max_n=5)
@forall(X=points(), w=weights(), C=partitions(), t=reals(0))
def homogeneous(X: Number, w: Number, C: Partition, t: Number) -> Proposition:
    """Risks (1) and (3) are homogeneous of degree 1 in the weights, and (2) and (4) of degree 2."""
    assume(t > 0, "t is positive")
    degrees = {kmeans_risk: 1, squared_pair_risk: 2, mean_distance_risk: 1, pair_distance_risk: 2}
    return every(R(X, C, t * w) == t**degree * R(X, C, w) for R, degree in degrees.items())
