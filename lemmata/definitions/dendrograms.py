"""Hierarchies of clusters: their heights, cuts and prunings."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from lemmata.definitions.arrays import as_distances
from lemmata.definitions.lattice import classes
from lemmata.definitions.partitions import (
    MAX_PARTITIONS,
    Assignment,
    Clustering,
    Partition,
    membership,
    pair_indices,
)
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language.functions import every, maximum, stack, where
from lemmata.harness.language.run import current
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

Merges: TypeAlias = tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]
"""A binary hierarchy, as the pairs of clusters that it joins, from the leaves up."""


class Hierarchy:
    """The n − 1 merges that join n points into one cluster, in the order in which they happen.

    Merge s joins the clusters `left[s]` and `right[s]` into `clusters[s]`, at `heights[s]`. Each
    cluster says of each point whether it is a member, so `size`, `total` and `cut` take it.

    >>> tree = Hierarchy.from_merges([([0], [2], 1), ([0, 2], [1], 5)])
    >>> tree.cut(2), tree.cut_at(5), tree.cophenetic
    ([[0, 2], [1]], [[0, 1, 2]], [[0, 5, 1], [5, 0, 5], [1, 5, 0]])
    """

    def __init__(self, left: Operand, right: Operand, heights: Operand) -> None:
        self.left, self.right, self.heights = proposition(left), proposition(right), number(heights)
        self.n = self.left.shape[1]

    @classmethod
    def from_merges(
        cls, merges: Iterable[tuple[Iterable[int], Iterable[int], Operand]]
    ) -> Hierarchy:
        """From each merge's two lists of points and its height."""
        steps = [(frozenset(A), frozenset(B), height) for A, B, height in merges]
        n = len(steps) + 1
        current, sides = {frozenset([i]) for i in range(n)}, np.zeros((2, n - 1, n), dtype=bool)
        for step, (A, B, _) in enumerate(steps):
            if A == B or not {A, B} <= current:
                raise ValueError(
                    f"merge {step} joins {sorted(A)} and {sorted(B)}, which are not two of the "
                    f"clusters of {n} points at that step"
                )
            current ^= {A, B, A | B}
            sides[0, step, list(A)] = sides[1, step, list(B)] = True
        return cls(sides[0], sides[1], [height for _, _, height in steps])

    @cached_property
    def clusters(self) -> Proposition:
        return self.left | self.right

    @cached_property
    def cophenetic(self) -> Number:
        """Points × points: the height of the merge that first puts the two in one cluster."""
        return self._at_joining_merge(self.heights)

    def _at_joining_merge(self, values: Number) -> Number:
        to_the_right = where(self.right, values[:, None], 0)
        one_way: Number = where(self.left[:, :, None], to_the_right[:, None], 0).sum(0)
        return one_way + one_way.T

    def cut(self, k: int) -> Assignment:
        """The k clusters that the first n − k merges leave, in the order of their first points."""
        if not 1 <= operator.index(k) <= self.n:
            raise ValueError(f"cannot cut {self.n} points into {k} clusters")
        merged, unplaced = self.clusters[: self.n - k], proposition(np.ones(self.n, dtype=bool))
        found = []
        for _ in range(k):
            found.append(cluster_of(_first(unplaced), merged))
            unplaced = unplaced & ~found[-1]
        return Assignment(stack(found))

    def cut_at(self, height: Operand) -> Assignment:
        """The clusters when merging stops before the first merge that is higher than this."""
        so_far = stack(maximum(self.heights[: step + 1]) for step in range(self.n - 1))
        # Comparing heights, not merges, keeps near-ties in their order out of the margins.
        return classes(self._at_joining_merge(so_far) <= height)

    def merges(self) -> list[tuple[list[int], list[int], Number]]:
        """Each merge's two lists of points and its height, one case at a time."""
        return [
            (np.flatnonzero(A).tolist(), np.flatnonzero(B).tolist(), height)
            for A, B, height in zip(
                self.left.plain(), self.right.plain(), self.heights, strict=True
            )
        ]

    def __repr__(self) -> str:
        one_case = self.described() or (self.clusters.arithmetic is not EXACT and current.get())
        return f"Hierarchy({self.merges()})" if one_case else "<computed hierarchies>"

    def described(self) -> dict[str, Any]:
        if self.clusters.arithmetic is not EXACT or not self.clusters.concrete().all():
            return {}
        merges = [{"left": A, "right": B, "height": str(h)} for A, B, h in self.merges()]
        return {"type": "hierarchy", "value": merges}


def as_hierarchy(tree: Hierarchy | Merges) -> Hierarchy:
    """Merges without heights go from the smallest cluster up, each at the height of its size."""
    if isinstance(tree, Hierarchy):
        return tree
    sized = ((A, B, len(A) + len(B)) for A, B in tree)
    return Hierarchy.from_merges(sorted(sized, key=operator.itemgetter(2)))


def cluster_of(point: Proposition, clusters: Proposition) -> Proposition:
    """The largest of these nested clusters that holds the one marked point, or the point alone."""
    holds = (clusters & point).any(1)
    return point | (holds[:, None] & clusters).any(0)


def _first(points: Proposition) -> Proposition:
    return points & ~(points & np.tri(len(points), k=-1, dtype=bool)).any(1)


def _none_cross(first: Proposition, second: Proposition) -> Proposition:
    """Each set of the first family and each of the second are disjoint, or one holds the other."""
    if first.shape[1] != second.shape[1]:
        raise ValueError(
            f"cannot compare clusters of {first.shape[1]} and {second.shape[1]} points"
        )
    A, B = first[:, None], second[None]
    return ~((A & B).any(2) & (A & ~B).any(2) & (~A & B).any(2)).any()


def nestable(C: Clustering, D: Clustering) -> Proposition:
    """Some hierarchy has both as prunings: any two of their blocks are disjoint or nested.

    "Finding meaningful clusters in data", Claim 6.

    >>> nestable([[0, 1], [2], [3]], [[0], [1], [2, 3]]), nestable([[0, 1], [2]], [[0], [1, 2]])
    (True, False)
    """
    return _none_cross(membership(C), membership(D))


def is_pruning(C: Clustering, tree: Hierarchy | Merges) -> Proposition:
    """Each block is a single point or one of the hierarchy's clusters, at whatever heights.

    "Finding meaningful clusters in data", Claim 5.

    >>> tree = Hierarchy.from_merges([([0], [1], 1), ([2], [3], 2), ([0, 1], [2, 3], 3)])
    >>> is_pruning([[0], [1], [2, 3]], tree), is_pruning([[0], [1, 2, 3]], tree)
    (True, False)
    """
    return _none_cross(membership(C), as_hierarchy(tree).clusters)


def prunings(tree: Hierarchy | Merges) -> list[Partition]:
    """Every partition for which `is_pruning` holds, one case at a time.

    >>> prunings(Hierarchy.from_merges([([0], [2], 1), ([0, 2], [1], 5)]))
    [[[0, 1, 2]], [[0, 2], [1]], [[0], [1], [2]]]
    """
    merges = as_hierarchy(tree).merges()
    many = [1] * (n := len(merges) + 1)
    for A, B, _ in merges:
        many[min(A + B)] = min(1 + many[A[0]] * many[B[0]], MAX_PARTITIONS + 1)
    if many[0] > MAX_PARTITIONS:
        raise ValueError(f"this hierarchy has more than {MAX_PARTITIONS:,} prunings")
    below: dict[int, list[list[list[int]]]] = {i: [[[i]]] for i in range(n)}
    for A, B, _ in merges:
        left, right = below.pop(A[0]), below.pop(B[0])
        below[min(A + B)] = [[sorted(A + B)], *(P + Q for P in left for Q in right)]
    return [Partition(sorted(P)) for P in below[0]]


def ultrametric(D: Operand) -> Proposition:
    """d(x, y) ≤ max(d(x, z), d(z, y)) for all points, as for the cophenetic distances of a tree.

    >>> ultrametric([[0, 5, 1], [5, 0, 5], [1, 5, 0]])
    True
    """
    first, second = pair_indices(len(D := as_distances(D)))
    direct = D[first, second, None]
    return every((direct <= D[first]) | (direct <= D[second]))
