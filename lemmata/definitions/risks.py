"""The risk of a clustering under weights on the points (Simon, "Stability of Clustering").

A risk takes its data, a clustering C and positive weights w. For C it also takes several
partitions with equally many blocks, such as `all_partitions(n, k)`, and then gives a vector.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from lemmata.definitions.arrays import as_distances, as_points, as_weights
from lemmata.definitions.centres import euclidean_distances
from lemmata.definitions.derivatives import derivative
from lemmata.definitions.partitions import (
    Assignment,
    Clustering,
    Partition,
    all_partitions,
    as_clustering,
    as_partition,
    pair_indices,
    pairs,
    together,
)
from lemmata.definitions.sse import squared_distances, squares_to
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import eigenvalues, every
from lemmata.harness.language.values import Number, Operand, Proposition, number

Risk: TypeAlias = Callable[[Operand, Clustering, Operand], Number]


def first_risk(D: Operand, C: Clustering, w: Operand) -> Number:
    r"""$\sum_B \frac{1}{2 S_B} \sum_{i,j \in B} w_i w_j d_{ij}$, where $S_B$ is the block's weight.

    Simon's first risk induced by a dissimilarity matrix.

    >>> first_risk([[0, 6, 9], [6, 0, 9], [9, 9, 0]], [[0, 1], [2]], [1, 2, 1])
    4
    """
    blocks = _Blocks(C, as_distances(D), w)
    return blocks.added(blocks.pair_sums() / blocks.weights())


def second_risk(D: Operand, C: Clustering, w: Operand) -> Number:
    r"""$\sum_B \frac12 \sum_{i,j \in B} w_i w_j d_{ij}$: Simon's second risk.

    >>> second_risk([[0, 6, 9], [6, 0, 9], [9, 9, 0]], [[0, 1], [2]], [1, 2, 1])
    12
    """
    blocks = _Blocks(C, as_distances(D), w)
    return blocks.added(blocks.pair_sums())


def kmeans_risk(X: Operand, C: Clustering, w: Operand) -> Number:
    r"""$\sum_B \sum_{i \in B} w_i \|x_i - z_B\|^2$, where $z_B$ is the block's centre of gravity.

    It equals Simon's risk (1), the first risk of squared distances, which is quicker to compute.

    >>> kmeans_risk([[0], [3], [9]], [[0, 1], [2]], [1, 2, 1])
    6
    """
    blocks = _Blocks(C, as_points(X), w)
    errors = squares_to(blocks.centres(), blocks.data)
    return blocks.added((blocks.member * errors) @ blocks.w)


def squared_pair_risk(X: Operand, C: Clustering, w: Operand) -> Number:
    r"""Simon's risk (2): the second risk of $\|x_i - x_j\|^2$.

    >>> squared_pair_risk([[0], [3], [9]], [[0, 1], [2]], [1, 2, 1])
    18
    """
    return second_risk(squared_distances(X), C, w)


def mean_distance_risk(X: Operand, C: Clustering, w: Operand) -> Number:
    r"""Simon's risk (3): the first risk of $\|x_i - x_j\|$.

    >>> mean_distance_risk([[0], [3], [9]], [[0, 1], [2]], [1, 2, 1])
    2
    """
    return first_risk(euclidean_distances(X), C, w)


def pair_distance_risk(X: Operand, C: Clustering, w: Operand) -> Number:
    r"""Simon's risk (4): the second risk of $\|x_i - x_j\|$.

    >>> pair_distance_risk([[0], [3], [9]], [[0, 1], [2]], [1, 2, 1])
    6
    """
    return second_risk(euclidean_distances(X), C, w)


def centres_of_gravity(X: Operand, C: Clustering, w: Operand) -> Number:
    r"""One row for each block: $z_B = \sum_{i \in B} w_i x_i / S_B$.

    >>> centres_of_gravity([[0], [3], [9]], [[0, 1], [2]], [1, 2, 1])
    [[2], [9]]
    """
    return _Blocks(C, as_points(X), w).centres()


def cluster_weights(C: Clustering, w: Operand) -> Number:
    """For each point, the total weight of its block: Simon's $W(p)$.

    >>> cluster_weights([[0, 1], [2]], [1, 2, 1])
    [3, 3, 1]
    """
    same = together(C)
    return number(same) @ as_weights(w, len(same))


def minimizes(risk: Risk, data: Operand, C: Clustering, w: Operand) -> Proposition:
    """No clustering with as many blocks as C has a lower risk.

    >>> minimizes(kmeans_risk, [[0], [1], [2]], [[0, 1], [2]], [1, 1, 1])
    True
    """
    own, others = _risks_against_the_rest(risk, data, [C], w)
    return every(own <= others)


def only_minimizers(risk: Risk, data: Operand, Cs: list[Clustering], w: Operand) -> Proposition:
    """These clusterings tie, and every other with as many blocks has a higher risk.

    >>> only_minimizers(kmeans_risk, [[0], [1], [2]], [[[0, 1], [2]]], [1, 1, 1])
    False
    """
    own, others = _risks_against_the_rest(risk, data, Cs, w)
    return every(own[1:] == own[0]) & every(own[0] < others)


def _risks_against_the_rest(
    risk: Risk, data: Operand, Cs: list[Clustering], w: Operand
) -> tuple[Number, Number]:
    if not (chosen := [as_partition(C) for C in Cs]):
        raise ValueError("name at least one clustering as a minimizer")
    candidates = all_partitions(len(data), len(chosen[0]))
    positions = _positions(len(data), len(chosen[0]))
    if not all(C in positions for C in chosen):
        raise ValueError(f"{chosen} must partition {len(data)} points into equally many blocks")
    own, risks = [positions[C] for C in chosen], risk(data, candidates, w)
    return risks[own], risks[np.delete(np.arange(len(candidates)), own)]


@lru_cache(maxsize=64)
def _positions(n: int, k: int) -> dict[Partition, int]:
    return {C: position for position, C in enumerate(all_partitions(n, k))}


def decision_derivative(
    risk: Risk, data: Operand, C1: Clustering, C2: Clustering, w: Operand, order: int
) -> Number:
    r"""$\nabla^{order} f(w)$ for Simon's decision function $f = R_{C_2} - R_{C_1}$.

    >>> decision_derivative(kmeans_risk, [[0], [2], [4]], [[0, 1], [2]], [[0], [1, 2]], [1] * 3, 1)
    [-1, 0, 1]
    """
    first, second = (derivative(risk, data, C, w, order=order) for C in (C1, C2))
    return second - first


def indefinite(M: Operand) -> Proposition:
    r"""The form $h^\top M h$ of a symmetric matrix takes both signs.

    >>> indefinite([[0, 1], [1, 0]]), indefinite([[1, 1], [1, 1]])
    (True, False)
    """
    spectrum = eigenvalues(M)
    lowest, highest = spectrum[0], spectrum[-1]
    # Against the spread, the margin says how near the matrix is to semidefinite.
    return (lowest.relative_to(highest) < 0) & (highest.relative_to(lowest) > 0)


class _Blocks:
    """The distinct blocks of one clustering or of several, each worked out once."""

    def __init__(self, C: Clustering, data: Number, w: Operand) -> None:
        self.data, self.w = data, as_weights(w, len(data))
        self.padding: Operand = 0
        several = isinstance(C, list | tuple) and bool(C) and _is_clustering(C[0])
        if not several and isinstance(C := as_clustering(C), Assignment):
            self.member, self.index = number(C.member), np.arange(len(C.member))
            # An empty slot gets weight 1, so that dividing by it leaves its zeros.
            self.padding = number(~C.member.any(1))
        else:
            member, index = distinct_blocks(*map(_key, C if several else [C]))
            self.member = number(member, self.w.arithmetic)
            self.index = index if several else index[0]
        if self.member.shape[1:] != self.w.shape:
            raise ValueError(f"expected a partition of {len(data)} points, not {C}")

    def weights(self) -> Number:
        weights: Number = self.member @ self.w + self.padding
        return weights

    def centres(self) -> Number:
        return (self.member * self.w / self.weights()[:, None]) @ self.data

    def pair_sums(self) -> Number:
        i, j = pair_indices(len(self.w))
        terms: Number = self.w[i] * self.w[j] * pairs(self.data)
        return (self.member[:, i] * self.member[:, j]) @ terms

    def added(self, contributions: Number) -> Number:
        return contributions[self.index].sum(-1)


def _is_clustering(item: Any) -> bool:
    return isinstance(item, list | tuple) and bool(item) and isinstance(item[0], Iterable)


def _key(C: Clustering) -> tuple[Any, ...]:
    """Unlike a Partition, it compares by the order of its blocks."""
    return tuple(as_partition(C))


@lru_cache(maxsize=1024)
def distinct_blocks(*clusterings: tuple[tuple[int, ...], ...]) -> tuple[Array, Array]:
    """Blocks × points, as 0 or 1; and for each clustering, the rows of its blocks."""
    n, k = sum(map(len, clusterings[0])), len(clusterings[0])
    rows: dict[tuple[int, ...], int] = {}
    for C in clusterings:
        if len(C) != k or not Partition(C).is_partition_of(n):
            raise ValueError(f"{Partition(C)} is not a partition of {n} points into {k} blocks")
    index = [[rows.setdefault(block, len(rows)) for block in C] for C in clusterings]
    return np.array([[int(i in block) for i in range(n)] for block in rows]), np.array(index)
