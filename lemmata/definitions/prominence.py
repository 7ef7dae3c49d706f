"""Three ways to say that a clustering stands out in its distances."""

from functools import lru_cache

import numpy as np

from lemmata.definitions.arrays import as_distances
from lemmata.definitions.cuts import cut
from lemmata.definitions.partitions import (
    Assignment,
    Block,
    Clustering,
    Partition,
    as_partition,
    clustering_of,
    membership,
    pair_indices,
    size,
    together,
)
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import every, implies, where
from lemmata.harness.language.values import Number, Operand, Proposition, number

MAX_SUBSETS = 1 << 14


def average_distance(D: Operand, A: Block, B: Block) -> Number:
    """The mean of d(a, b) over a in A and b in B, which may overlap.

    "Finding meaningful clusters in data", section 5.2.

    >>> average_distance([[0, 1, 4], [1, 0, 3], [4, 3, 0]], [0, 1], [2])
    7/2
    """
    return cut(as_distances(D), A, B) / number(size(A) * size(B))


def _clustered(D: Operand, C: Clustering) -> tuple[Number, Partition | Assignment]:
    matrix = as_distances(D)
    return matrix, clustering_of(C, len(matrix))


def strictly_ordered(D: Operand, C: Clustering) -> Proposition:
    """d(x, y) < d(x, z) whenever y is in x's block and z is not.

    "Finding meaningful clusters in data", Notion 1.

    >>> strictly_ordered([[0, 1, 4], [1, 0, 3], [4, 3, 0]], [[0, 1], [2]])
    True
    """
    D, C = _clustered(D, C)
    if isinstance(C, Assignment):
        same = together(C)
        return every(implies(same[:, :, None] & ~same[:, None], D[:, :, None] < D[:, None]))
    same = C.labels[:, None] == C.labels
    x, y, z = np.nonzero(same[:, :, None] & ~same[:, None])
    return every(D[x, y] < D[x, z])


def attraction_gaps(D: Operand, C: Clustering) -> Number:
    """d_avg(x, C′) − d_avg(x, x's block), for each point x and then each other block C′.

    A point counts in its own block's average. The least gap is the best γ of `attracted`.

    >>> attraction_gaps([[0, 1, 4], [1, 0, 3], [4, 3, 0]], [[0, 1], [2]])
    [7/2, 5/2, 7/2]
    """
    D, C = _clustered(D, as_partition(C))
    return _gaps(D, C).T[~membership(C).plain().T]


def _gaps(D: Number, C: Clustering) -> Number:
    """Blocks × points."""
    member = membership(C)
    averages = number(member) @ D / member.sum(1)[:, None]
    gaps: Number = averages - where(member, averages, 0).sum(0)
    return gaps


def attracted(D: Operand, C: Clustering, gamma: Operand) -> Proposition:
    """γ-average attraction: d_avg(x, x's block) ≤ d_avg(x, C′) − γ for every other block C′.

    "Finding meaningful clusters in data", Notion 2.

    >>> attracted([[0, 1, 4], [1, 0, 3], [4, 3, 0]], [[0, 1], [2]], 2.5)
    True
    """
    D, C = _clustered(D, C)
    if not isinstance(C, Assignment):
        return every(attraction_gaps(D, C) >= gamma)
    return every(implies(C.member.any(1)[:, None] & ~C.member, _gaps(D, C) >= gamma))


def strongly_stable(D: Operand, C: Clustering) -> Proposition:
    """d_avg(A, K∖A) < d_avg(A, A′) for blocks K ≠ K′, ∅ ≠ A ⊊ K and ∅ ≠ A′ ⊆ K′.

    An average over A′ is least at a single point, so only those A′ are compared. A computed
    partition is taken one case at a time. "Finding meaningful clusters in data", Notion 3.

    >>> strongly_stable([[0, 1, 4], [1, 0, 3], [4, 3, 0]], [[0, 1], [2]])
    True
    """
    D, C = _clustered(D, as_partition(C))
    sides = (stability_sides(D, K) for K in C if 1 < len(K) < len(D))
    return every(inner < outer for inner, outer in sides)


def stability_sides(D: Number, K: tuple[int, ...]) -> tuple[Number, Number]:
    """d_avg(A, K∖A) and d_avg(A, z): a row for each ∅ ≠ A ⊊ K, and a column for each z ∉ K."""
    subsets, inside = _proper_subsets(len(K)), np.array(K)
    sizes, (first, second) = subsets.sum(1, keepdims=True), pair_indices(len(K))
    separated = subsets[:, first] ^ subsets[:, second]
    inner = separated @ D[inside[first], inside[second], None] / (sizes * (len(K) - sizes))
    return inner, subsets @ D[inside[:, None], np.setdiff1d(range(len(D)), inside)] / sizes


@lru_cache(maxsize=16)
def _proper_subsets(m: int) -> Array:
    if 2**m > MAX_SUBSETS:
        raise ValueError(
            f"a block of {m} points has more than {MAX_SUBSETS:,} subsets to compare: lower max_n"
        )
    return np.arange(1, 2**m - 1)[:, None] >> np.arange(m) & 1
