"""Costs and scores of a clustering under a matrix of distances D, and farthest-first traversal."""

import numpy as np

from lemmata.definitions.arrays import as_distances
from lemmata.definitions.partitions import (
    Block,
    Clustering,
    blocks,
    blocks_among,
    clustering_of,
    membership,
    together,
    total,
)
from lemmata.definitions.sse import squared_distances
from lemmata.harness.language.arrays import holds_values
from lemmata.harness.language.functions import argmax, remembered, sqrt, stack, where
from lemmata.harness.language.values import Number, Operand, Proposition, number


@remembered
def euclidean_distances(X: Operand) -> Number:
    """The matrix of Euclidean distances between the rows of X.

    >>> euclidean_distances([[0, 0], [3, 4]])
    [[0, 5], [5, 0]]
    """
    return sqrt(squared_distances(X))


def k_center_cost(D: Operand, centres: Operand) -> Number:
    """max_i min_c D[c, i], where `centres` are indices of points.

    Gonzalez, "Clustering to minimize the maximum intercluster distance".

    >>> k_center_cost([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [1])
    2
    """
    return _to_nearest(D, centres).max()


def k_median_cost(D: Operand, centres: Operand) -> Number:
    """Σ_i min_c D[c, i], where `centres` are indices of points.

    Arya et al., "Local search heuristics for k-median and facility location problems".

    >>> k_median_cost([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [1])
    3
    """
    return _to_nearest(D, centres).sum()


def _to_nearest(D: Operand, centres: Operand) -> Number:
    D = _square(D)
    computed = holds_values(centres)
    centres = number(centres) if computed else list(centres)
    if np.ndim(centres) != 1 or not len(centres):
        raise ValueError("a cost needs at least one centre, each given as the index of a point")
    rows: Number = stack(D[c] for c in centres) if computed else D[centres]
    return rows.min(0)


def k_medoid_cost(D: Operand, C: Clustering) -> Number:
    """Σ over blocks A of min_{m ∈ A} Σ_{i ∈ A} D[i, m]: each block pays for its own best member.

    Kaufman and Rousseeuw, "Finding Groups in Data", chapter 2.

    >>> k_medoid_cost([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [[0, 2], [1]])
    3
    """
    D = _square(D)
    return number(sum(_medoid_cost(D, block) for block in blocks_among(C, len(D))))


@remembered
def _medoid_cost(D: Number, block: Block) -> Number:
    costs = total(D, block)
    if isinstance(block, Proposition):
        return number(where(block, costs, costs.max())).min()
    return costs[list(block)].min()


def diameter(D: Operand, C: Clustering = None) -> Number:
    """The greatest distance between two points of one block of C, or between any two points.

    Gonzalez, "Clustering to minimize the maximum intercluster distance".

    >>> diameter([[0, 1, 3], [1, 0, 2], [3, 2, 0]], [[0, 1], [2]])
    1
    """
    D = _square(D)
    return (D if C is None else number(where(together(clustering_of(C, len(D))), D, 0))).max()


def silhouette(D: Operand, C: Clustering) -> Number:
    """The mean over points of (b − a) / max(a, b), which is undefined for a single block.

    Here a is the point's mean distance to the rest of its block, and b its least mean distance to
    another block. A point that is alone, or has a = b = 0, scores 0.
    Rousseeuw, "Silhouettes: a graphical aid to the interpretation and validation of cluster
    analysis".

    >>> silhouette(euclidean_distances([[0], [1], [4], [5]]), [[0, 1], [2, 3]])
    47/63
    """
    D = _square(D)
    member = membership(C := clustering_of(C, len(D)))
    sums, sizes = stack(total(D, block) for block in blocks(C)), member.sum(1)[:, None]
    fellows = where(member, sizes - 1, 0).sum(0)
    a = where(member, sums, 0).sum(0) / fellows
    b = where(member | (sizes == 0), D.max(), sums / sizes).min(0)
    larger = stack([a, b]).max(0)
    scores: Number = where((fellows > 0) & (larger > 0), (b - a) / larger, 0)
    several = (sizes > 0).sum() > 1
    return scores.mean() / several


def farthest_first(D: Operand, k: int, start: Operand = 0) -> Number:
    """The indices of k centres: `start`, then each time the point farthest from those so far.

    A tie goes to the first point that is not yet a centre.
    Gonzalez, "Clustering to minimize the maximum intercluster distance".

    >>> farthest_first(euclidean_distances([[0], [1], [4], [9]]), 3)
    [0, 3, 2]
    """
    D = _square(D)
    if not 1 <= k <= len(D):
        raise ValueError(f"cannot choose k = {k} centres among {len(D)} points")
    points = np.arange(len(D))
    # A centre's own distance counts as -1, so that it is not chosen again among repeated points.
    reach = D - np.eye(len(D), dtype=int)
    centres, nearest = [number(points)[start]], reach[start]
    for _ in range(k - 1):
        centres.append(argmax(nearest))
        nearest = stack([nearest, reach[centres[-1]]]).min(0)
    chosen: Number = stack(centres)
    return chosen


def _square(D: Operand) -> Number:
    # These formulas have a meaning for distances that differ by direction too.
    return as_distances(D, symmetric=False)
