"""Claims about distances: linkage, medians and medoids."""

from lemmata import (
    all_partitions,
    assume,
    claim,
    cut,
    diameter,
    distances,
    enhancements,
    every,
    forall,
    is_pruning,
    k_median_cost,
    k_medoid_cost,
    linkage,
    optimal_centres,
    optimal_partitions,
    partitions,
    strongly_stable,
)


@claim(expect="false", max_n=7)
@forall(D=distances(), C=partitions())
def single_prunes_strong_stability(D, C):
    """A strongly stable clustering is a pruning of single linkage's tree."""
    assume(strongly_stable(D, C), "strong stability")
    return is_pruning(C, linkage(D, "single"))


@claim(max_n=7)
@forall(D=distances(), C=partitions())
def average_prunes_strong_stability(D, C):
    """It is a pruning of average linkage's tree (Balcan, Blum and Vempala)."""
    assume(strongly_stable(D, C), "strong stability")
    return is_pruning(C, linkage(D, "average"))


@claim(expect="false", max_n=10)
@forall(D=distances(metric=True), C=partitions(k=(2, 4)))
def complete_within_2_5(D, C):
    """For up to four clusters, complete linkage is within 2.5 of the least diameter."""
    return diameter(D, linkage(D, "complete").cut(len(C))) <= 2.5 * diameter(D, C)


@claim(max_n=10)
@forall(D=distances(metric=True), C=partitions(k=2))
def complete_pair_within_2(D, C):
    """For two it is within 2: a point that joins C's other block early is near to every point."""
    return diameter(D, linkage(D, "complete").cut(2)) <= 2 * diameter(D, C)


def stays_optimal(cost, D, C, E):
    assume(cost(D, C) <= optimal_partitions(cost, D, len(C)).value, "C is optimal for D")
    return every(cost(E, C) <= cost(E, other) for other in all_partitions(len(D), len(C)))


@claim(expect="false", max_n=7)
@forall(D=distances(), C=partitions(k=2), E=enhancements("D", "C"))
def medoids_are_consistent(D, C, E):
    """An optimal 2-medoid clustering stays optimal when its clusters tighten and move apart."""
    return stays_optimal(k_medoid_cost, D, C, E)


@claim(max_n=7)
@forall(D=distances(), C=partitions(k=2), E=enhancements("D", "C"))
def min_sum_is_consistent(D, C, E):
    """For the sum of distances within clusters it does: no rival gains as much."""
    return stays_optimal(lambda D, C: sum(cut(D, A, A) for A in C), D, C, E)


def greedy_medians(D):
    """The costs after the best first centre, and after the best one to add to it."""
    n = len(D)
    first = min(range(n), key=lambda c: k_median_cost(D, [c]))
    return k_median_cost(D, [first]), min(k_median_cost(D, [first, c]) for c in range(n))


@claim(expect="false", max_n=10)
@forall(D=distances(metric=True))
def greedy_medians_within_2_5(D):
    """Choosing two medians greedily is within 2.5 of optimal. In ordinary Python."""
    _, cost = greedy_medians(D)
    return cost <= 2.5 * optimal_centres(k_median_cost, D, 2).value


@claim(max_n=10)
@forall(D=distances(metric=True))
def greedy_medians_save_half(D):
    """The second median closes half the gap to the optimum, since savings are submodular."""
    before, after = greedy_medians(D)
    return 2 * after <= before + optimal_centres(k_median_cost, D, 2).value


TASKS = {
    "easy": [(medoids_are_consistent, min_sum_is_consistent, 5)],
    "medium": [
        (single_prunes_strong_stability, average_prunes_strong_stability, 4),
        (greedy_medians_within_2_5, greedy_medians_save_half, 6),
    ],
    "hard": [(complete_within_2_5, complete_pair_within_2, 8)],
}
