"""Claims about distances between clusterings."""

from lemmata import (
    adjusted_rand_index,
    claim,
    forall,
    matching_distance,
    partitions,
    rand_distance,
    variation_of_information,
)


@claim(expect="false")
@forall(A=partitions(), B=partitions(), C=partitions())
def ari_is_a_metric(A, B, C):
    """1 − ARI obeys the triangle inequality."""

    def distance(P, Q):
        return 1 - adjusted_rand_index(P, Q)

    return distance(A, C) <= distance(A, B) + distance(B, C)


@claim
@forall(A=partitions(), B=partitions(), C=partitions())
def variation_is_a_metric(A, B, C):
    """Variation of information does (Meilă)."""
    distance = variation_of_information
    return distance(A, C) <= distance(A, B) + distance(B, C)


@claim(expect="false", max_n=20)
@forall(A=partitions(), B=partitions())
def rand_bounds_matching(A, B):
    """The matching distance is at most five times the Rand distance."""
    return matching_distance(A, B) <= 5 * rand_distance(A, B)


@claim(max_n=20)
@forall(A=partitions(), B=partitions())
def matching_bounds_rand(A, B):
    """The Rand distance is at most twice the matching distance: a point is in n − 1 pairs."""
    return rand_distance(A, B) <= 2 * matching_distance(A, B)


TASKS = {
    "easy": [(ari_is_a_metric, variation_is_a_metric, 4)],
    "hard": [(rand_bounds_matching, matching_bounds_rand, 12)],
}
