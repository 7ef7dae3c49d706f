"""Centroids and the sum of squared errors."""

import numpy as np

from lemmata.definitions.arrays import as_points
from lemmata.definitions.partitions import (
    Assignment,
    Block,
    Clustering,
    as_block,
    as_clustering,
    blocks_among,
    pair_indices,
    size,
    total,
)
from lemmata.harness.language.functions import concatenate, remembered, stack
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

MAX_TABLE_POINTS = 12


def centroid(X: Operand, block: Block) -> Number:
    """The mean of a block's points; undefined if it has none.

    >>> centroid([[0, 0], [1, 3], [9, 9]], [0, 1])
    [1/2, 3/2]
    """
    return _centroid(X, as_block(block))


@remembered
def _centroid(X: Number, block: Block) -> Number:
    if isinstance(block, tuple) and len(block) == 1:
        return total(X, block)
    return total(X, block) / number(size(block), X.arithmetic)


def centroids(X: Operand, C: Clustering) -> Number:
    """One row for each block: its centroid.

    >>> centroids([[0], [1], [5]], [[0, 1], [2]])
    [[1/2], [5]]
    """
    X = number(X)
    rows: Number = stack(centroid(X, block) for block in blocks_among(C, len(X)))
    return rows


def sse(X: Operand, C: Clustering) -> Number:
    """Σ over blocks A of Σ_{i ∈ A} ‖x_i − centroid(A)‖², the cost of k-means.

    Rebagliati, "Strict Monotonicity of Sum of Squares Error and Normalized Cut in the Lattice of
    Clusterings", equation (1).

    >>> sse([[0], [1], [5]], [[0, 1], [2]])
    1/2
    """
    X = as_points(X)
    return number(sum(_scatter(X, block) for block in blocks_among(C, len(X))))


@remembered
def _scatter(X: Number, block: Block) -> Operand:
    if isinstance(block, tuple) and len(block) < 2:
        return 0
    many_asked_for = len(X) <= MAX_TABLE_POINTS and len(X.memo or ()) > 5 * len(X)
    if many_asked_for and isinstance(block, tuple):
        return _all_scatters(X)[sum(1 << point for point in block)]
    return total(X, block, lambda points: (points - _centroid(X, block)) ** 2).sum()


@remembered
def _all_scatters(X: Number) -> Number:
    """For each subset, as a bit mask: its pairs' squared distances over its size (Huygens).

    An optimum asks for nearly every block, and this takes two additions for each.
    """
    squares, n = squared_distances(X), len(X)
    within, to_later_points = number([0]), number([[0] * n])
    for point in range(n):
        within = concatenate([within, within + to_later_points[:, 0]])
        rest = to_later_points[:, 1:]
        to_later_points = concatenate([rest, rest + squares[point, point + 1 :]])
    scatters: Number = within / np.bitwise_count(np.arange(1 << n)).clip(1)
    return scatters


@remembered
def squared_distances(X: Operand) -> Number:
    """The matrix of squared Euclidean distances.

    >>> squared_distances([[0, 0], [3, 4]])
    [[0, 25], [25, 0]]
    """
    points = as_points(X)
    return squares_to(points, points)


def squares_to(centres: Number, X: Number) -> Number:
    """Centres × points: the squared distance."""
    return ((centres[:, None] - X) ** 2).sum(2)


def distinct(X: Operand) -> Proposition:
    """No two rows are equal.

    >>> distinct([[0, 1], [2, 3], [0, 1]])
    False
    """
    rows = as_points(X)
    first, second = pair_indices(len(rows))
    return (rows[first] != rows[second]).any(1).all()


def proper(X: Operand, C: Clustering) -> Proposition:
    """No two blocks share a centroid (Rebagliati, Definition 1). A single block is proper.

    >>> proper([[-1], [0], [1]], [[0, 2], [1]])
    False
    """
    X, C = as_points(X), as_clustering(C)
    means = centroids(X, C)
    gaps = [((means[j + 1 :] - means[j]) ** 2).sum(1) for j in range(len(means) - 1)]
    if not gaps:
        return proposition(True)
    differ: Proposition = concatenate(gaps).relative_to(((X[0] - X[-1]) ** 2).sum()) > 0
    if isinstance(C, Assignment):
        empty, (first, second) = ~C.member.any(1), pair_indices(len(C.member))
        differ = differ | empty[first] | empty[second]
    return differ.all()
