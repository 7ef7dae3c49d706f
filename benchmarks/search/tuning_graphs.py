"""Claims about graphs: spectra, conductance, modularity and hierarchies."""

import numpy as np

from lemmata import (
    claim,
    cut,
    dasgupta_cost,
    degrees,
    eigenvalues,
    forall,
    graphs,
    laplacian,
    least_conductance,
    matching_number,
    maximum,
    modularity,
    normalized_laplacian,
    optimal_hierarchies,
    optimal_partitions,
    reals,
    sqrt,
    sweep_conductance,
)


def spectral_gap(W):
    return eigenvalues(normalized_laplacian(W))[1]


@claim(expect="false", max_n=14)
@forall(W=graphs(weighted=False))
def cheeger_without_the_root(W):
    """The least conductance is at most 2λ₂ of the normalized Laplacian."""
    return least_conductance(W) <= 2 * spectral_gap(W)


@claim(max_n=14)
@forall(W=graphs(weighted=False))
def cheeger(W):
    """Cheeger's inequality: it is at most √(2λ₂)."""
    return least_conductance(W) <= sqrt(2 * spectral_gap(W))


@claim(expect="false", min_n=3, max_n=30)
@forall(W=graphs(weighted=False))
def radius_plus_matching(W):
    """Aouchiche and Hansen's conjecture λ₁ + μ ≥ √(n − 1) + 1, which Wagner refuted."""
    return eigenvalues(W)[-1] + matching_number(W) >= sqrt(len(W) - 1) + 1


@claim(min_n=3, max_n=30)
@forall(W=graphs(weighted=False))
def radius_times_matching(W):
    """λ₁ √μ ≥ √(n − 1): μ vertices cover a spanning tree, and λ₁² is at least each degree."""
    return eigenvalues(W)[-1] * sqrt(matching_number(W)) >= sqrt(len(W) - 1)


@claim(expect="false", max_n=30)
@forall(W=graphs(weighted=False))
def gap_is_at_least_quadratic(W):
    """No connected graph mixes much more slowly than a path: λ₂ ≥ 2.5/n²."""
    return spectral_gap(W) >= 2.5 / len(W) ** 2


@claim(max_n=30)
@forall(W=graphs(weighted=False))
def gap_is_at_least_cubic(W):
    """λ₂ ≥ 1/(n · vol(V)), from Chung's bound by diameter and volume."""
    return spectral_gap(W) >= 1 / (len(W) * W.sum())


def degrees_and_their_means(W):
    """Each vertex's degree d, and the mean degree m of its neighbours."""
    d = degrees(W)
    return d, W @ d / d


@claim(expect="false", max_n=20)
@forall(W=graphs(weighted=False))
def laplacian_radius_by_mean_degrees(W):
    """The Laplacian's radius is at most max 4m²/(m + d), after Brankov, Hansen and Stevanović."""
    d, m = degrees_and_their_means(W)
    return eigenvalues(laplacian(W))[-1] <= maximum(4 * m**2 / (m + d))


@claim(max_n=20)
@forall(W=graphs(weighted=False))
def merris(W):
    """Merris's bound: it is at most max (d + m)."""
    d, m = degrees_and_their_means(W)
    return eigenvalues(laplacian(W))[-1] <= maximum(d + m)


def strengthened(W, amount):
    """W with more weight between its first two vertices."""
    edge = np.zeros(W.shape, dtype=int)
    edge[0, 1] = edge[1, 0] = 1
    return W + amount * edge


@claim(expect="false")
@forall(W=graphs(), t=reals(0, 1))
def weight_widens_the_gap(W, t):
    """Adding weight to an edge never lowers λ₂ of the normalized Laplacian."""
    return spectral_gap(strengthened(W, t)) >= spectral_gap(W)


@claim
@forall(W=graphs(), t=reals(0, 1))
def weight_raises_connectivity(W, t):
    """For D − W it never does, since it adds a semidefinite matrix."""
    return eigenvalues(laplacian(strengthened(W, t)))[1] >= eigenvalues(laplacian(W))[1]


@claim(expect="false", max_n=12)
@forall(W=graphs(weighted=False))
def sweep_within_1_5(W):
    """The best sweep cut of the Fiedler vector is within 1.5 of the least conductance."""
    return sweep_conductance(W) <= 1.5 * least_conductance(W)


@claim(max_n=12)
@forall(W=graphs(weighted=False))
def sweep_meets_cheeger(W):
    """Its conductance is at most √(2λ₂), which is how Cheeger's inequality is proved."""
    return sweep_conductance(W) <= sqrt(2 * spectral_gap(W))


def best_modularity(W, k):
    return optimal_partitions(modularity, W, k, maximize=True).value


@claim(expect="false", min_n=3, max_n=7)
@forall(W=graphs())
def two_communities_reach_70_percent(W):
    """At most two communities reach 0.7 of the modularity that three can."""
    return maximum([0, best_modularity(W, 2)]) >= 0.7 * best_modularity(W, 3)


@claim(min_n=3, max_n=7)
@forall(W=graphs())
def two_communities_reach_half(W):
    """They reach half of it, by merging communities into two at random."""
    return maximum([0, best_modularity(W, 2)]) >= best_modularity(W, 3) / 2


def sparsity(W, halves):
    A, B = halves
    return cut(W, A, B) / (len(A) * len(B))


@claim(expect="false", max_n=6)
@forall(W=graphs())
def best_tree_starts_near_the_sparsest_cut(W):
    """Some tree of least Dasgupta cost first splits within 1.2 of the sparsest cut."""
    sparsest = optimal_partitions(sparsity, W, 2).value
    best = optimal_hierarchies(dasgupta_cost, W)
    return best.some(lambda tree: sparsity(W, tree[-1]) <= 1.2 * sparsest)


@claim(max_n=6)
@forall(W=graphs())
def best_tree_pays_for_the_sparsest_cut(W):
    """It costs at least n(n − 1) times the least sparsity, which its first split pays."""
    sparsest = optimal_partitions(sparsity, W, 2).value
    return optimal_hierarchies(dasgupta_cost, W).value >= len(W) * (len(W) - 1) * sparsest


TASKS = {
    "easy": [(weight_widens_the_gap, weight_raises_connectivity, 3)],
    "medium": [
        (two_communities_reach_70_percent, two_communities_reach_half, 6),
        (best_tree_starts_near_the_sparsest_cut, best_tree_pays_for_the_sparsest_cut, 4),
        (sweep_within_1_5, sweep_meets_cheeger, 9),
    ],
    "hard": [
        (cheeger_without_the_root, cheeger, 10),
        (radius_plus_matching, radius_times_matching, 18),
        (gap_is_at_least_quadratic, gap_is_at_least_cubic, 20),
        (laplacian_radius_by_mean_degrees, merris, 12),
    ],
}
