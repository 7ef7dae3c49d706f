"""Partitions: plain ones, and those that an algorithm computes from the numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from math import inf
from operator import index
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.language.functions import every, implies, where
from lemmata.harness.language.run import current
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

Block: TypeAlias = Any
"""A sequence of indices, or a mask: one truth a point, plain or computed."""
Clustering: TypeAlias = Any
"""A Partition, an Assignment or a list of blocks. Empty blocks are ignored."""

MAX_PARTITIONS = 1_000_000
MAX_PARTITIONED_POINTS = 200


class Partition(tuple[tuple[int, ...], ...]):
    """Blocks of indices. It keeps the order of its blocks, but equality ignores it.

    >>> Partition([[2, 0], [1]]) == [[1], [0, 2]]
    True
    """

    def __new__(cls, blocks: Iterable[Iterable[int]]) -> Partition:
        return super().__new__(cls, (tuple(sorted(map(index, block))) for block in blocks))

    @classmethod
    def from_labels(cls, labels: Iterable[Any]) -> Partition:
        """One block for each distinct label, in order of first appearance."""
        members: dict[Any, list[int]] = {}
        for point, label in enumerate(labels):
            members.setdefault(label, []).append(point)
        return cls(members.values())

    @cached_property
    def n(self) -> int:
        return sum(map(len, self))

    @cached_property
    def reach(self) -> float:
        """The fewest points among which these are disjoint blocks; infinite if there are none."""
        points = {point for block in self for point in block}
        valid = len(points) == self.n and min(points, default=0) >= 0
        return max(points, default=-1) + 1 if valid else inf

    @cached_property
    def labels(self) -> Array:
        """The index of each point's block."""
        if self.reach != self.n:
            raise ValueError(f"{self} is not a partition of the points 0 to {self.n - 1}")
        labels = np.empty(self.n, dtype=int)
        for label, block in enumerate(self):
            labels[list(block)] = label
        labels.flags.writeable = False
        return labels

    def is_partition_of(self, n: int) -> bool:
        return all(self) and self.reach == self.n == n

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple):
            return NotImplemented
        return sorted(self) == sorted(other if isinstance(other, Partition) else Partition(other))

    def __ne__(self, other: object) -> bool:
        return not self == other if isinstance(other, list | tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(sorted(self)))

    def __repr__(self) -> str:
        return str([list(block) for block in self])

    def described(self) -> dict[str, Any]:
        return {"type": "partition", "value": [list(block) for block in self]}


class Assignment:
    """A partition that depends on the numbers: `member[j, i]` says that point i is in slot j.

    Slots may be empty. The vocabulary and `==` take it on the batch path; iterating over it or
    taking its `len` gives the plain partition, one case at a time.

    >>> Assignment([[True, False, True], [False] * 3, [False, True, False]])
    [[0, 2], [1]]
    """

    def __init__(self, member: Operand) -> None:
        self.member = proposition(member)
        if self.member.ndim != 2:
            raise ValueError(f"expected slots × points, not truths of shape {self.member.shape}")

    def plain(self) -> Partition:
        return Partition(np.flatnonzero(row) for row in self.member.plain() if row.any())

    @property
    def n(self) -> int:
        return self.member.shape[1]

    @property
    def labels(self) -> Array:
        return self.plain().labels

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self.plain())

    def __len__(self) -> int:
        return len(self.plain())

    def __getitem__(self, index: int) -> tuple[int, ...]:
        return self.plain()[index]

    def __eq__(self, other: Clustering) -> Proposition:  # type: ignore[override]
        ours, theirs = of_same_points(self, other)
        return every(joined_pairs(ours) == joined_pairs(theirs))

    def __ne__(self, other: Clustering) -> Proposition:  # type: ignore[override]
        return ~self.__eq__(other)

    def __hash__(self) -> int:
        return hash(self.plain())

    def __repr__(self) -> str:
        one_case = self.member.arithmetic is EXACT or current.get()
        return repr(self.plain()) if one_case else "<computed partitions>"

    def described(self) -> dict[str, Any]:
        return self.plain().described() if self.member.concrete().all() else {}


def as_block(block: Block) -> Block:
    """A tuple of indices, or a Proposition."""
    if isinstance(block, tuple | Proposition):
        return block
    try:
        members = list(block)
        if members and isinstance(members[0], bool | np.bool_):
            return tuple(np.flatnonzero(members).tolist())
        if members and isinstance(members[0], Proposition):
            return proposition(members)
        return tuple(map(index, members))
    except TypeError:
        raise TypeError(
            f"a block is a list of indices, not {block!r}: "
            "for one label a point, pass Partition.from_labels(labels)"
        ) from None


def as_clustering(C: Clustering) -> Partition | Assignment:
    if isinstance(C, Assignment) or (isinstance(C, Partition) and all(C)):
        return C
    if not isinstance(C, Iterable):
        raise TypeError(f"a partition is a list of index lists, not {C!r}")
    listed = [as_block(block) for block in C]
    if masks := [block for block in listed if isinstance(block, Proposition)]:
        computed = Assignment([_as_mask(block, len(masks[0])) for block in listed])
        if (_known(computed.member).sum(0) > 1).any():
            raise ValueError(f"{computed} is not a partition: its blocks overlap")
        return computed
    return Partition(filter(None, listed))


def _known(truths: Proposition) -> Array:
    """Where they are known to hold. Only an exact case knows, and only it gives a verdict."""
    exact = truths.arithmetic is EXACT
    return truths.concrete() > 0 if exact else np.zeros(truths.shape, dtype=bool)


def _as_mask(block: Block, n: int) -> Proposition:
    block = _among(block, n)
    return block if isinstance(block, Proposition) else proposition(np.isin(range(n), block))


def as_partition(C: Clustering) -> Partition:
    """The plain partition. A computed one gives it one case at a time."""
    C = as_clustering(C)
    return C.plain() if isinstance(C, Assignment) else C


def clustering_of(C: Clustering, n: int) -> Partition | Assignment:
    """Raises ValueError unless C holds each of n points once."""
    clustering = as_clustering(C)
    if not _covers(clustering, n):
        raise ValueError(f"{clustering} is not a partition of {n} points, numbered from 0")
    return clustering


def of_same_points(C: Clustering, D: Clustering) -> tuple[Any, Any]:
    C, D = as_clustering(C), as_clustering(D)
    if not (_covers(C, C.n) and _covers(D, C.n)):
        raise ValueError(f"{C} and {D} are not partitions of the same points, numbered from 0")
    return C, D


def _covers(C: Partition | Assignment, n: int) -> bool:
    if isinstance(C, Partition):
        return C.is_partition_of(n)
    return C.n == n and not _known(~C.member).all(0).any()


def blocks(C: Clustering) -> Sequence[Block]:
    """Its blocks, in the form that `total` and `size` take. A computed one may be empty.

    >>> blocks([[2, 0], [1]])
    [[0, 2], [1]]
    """
    C = as_clustering(C)
    return list(C.member) if isinstance(C, Assignment) else C


def blocks_among(C: Clustering, n: int) -> Sequence[Block]:
    """The `blocks` of a sum over blocks, which may leave some of the n points out."""
    C = as_clustering(C)
    if not (C.n == n if isinstance(C, Assignment) else 0 < C.reach <= n):
        raise ValueError(f"{C} is not a partition of {n} points, numbered from 0")
    return blocks(C)


def _among(block: Block, n: int) -> Block:
    if isinstance(block, Proposition):
        if block.shape != (n,):
            raise ValueError(f"a mask on {n} points has {n} truths, not shape {block.shape}")
    elif block and not (min(block) >= 0 and max(block) < n):
        raise ValueError(f"{list(block)} is not a block of {n} points, numbered from 0")
    return block


def complement(block: Block, n: int) -> Block:
    if isinstance(block, Proposition):
        return ~block
    return tuple(point for point in range(n) if point not in block)


def total(values: Operand, block: Block, of: Callable[[Number], Number] | None = None) -> Number:
    """The sum over a block's points of `of(values)`, where `values` has a row for each point.

    >>> total([1, 2, 4], [0, 2]), total([1, 2, 4], [False, True, True], lambda x: x**2)
    (5, 20)
    """
    values = number(values)
    block = _among(as_block(block), len(values))
    if not isinstance(block, Proposition):
        return of(values[list(block)]).sum(0) if of else values.sum_of_rows(block)
    terms = of(values) if of else values
    chosen: Number = where(block.reshape(-1, *[1] * (terms.ndim - 1)), terms, 0)
    return chosen.sum(0)


def size(block: Block) -> Operand:
    """How many points a block has. Unlike `len`, it takes a computed block.

    >>> size([0, 2]), size(number([5, -1, 3]) > 0)
    (2, 2)
    """
    block = as_block(block)
    return block.sum() if isinstance(block, Proposition) else len(block)


def membership(C: Clustering) -> Proposition:
    """Blocks × points: whether the point is in the block.

    >>> number(membership([[0, 2], [1]]))
    [[1, 0, 1], [0, 1, 0]]
    """
    C = as_clustering(C)
    if isinstance(C, Assignment):
        return C.member
    return proposition(C.labels == np.arange(len(C))[:, None])


def together(C: Clustering) -> Proposition:
    """Points × points: whether the two share a block.

    >>> number(together([[0, 2], [1]]))
    [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
    """
    C = as_clustering(C)
    if isinstance(C, Assignment):
        return (C.member[:, :, None] & C.member[:, None, :]).any(0)
    return proposition(C.labels[:, None] == C.labels)


def joined_pairs(C: Partition | Assignment) -> Proposition:
    """`pairs(together(C))`, for half of the work."""
    first, second = pair_indices(C.n)
    if isinstance(C, Assignment):
        return (C.member[:, first] & C.member[:, second]).any(0)
    return proposition(C.labels[first] == C.labels[second])


def pairs(matrix: Any) -> Any:
    """The entries above the diagonal: one for each pair i < j, in the order of SciPy's `pdist`.

    >>> pairs([[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    [1, 2, 3]
    """
    if not isinstance(matrix, Proposition | np.ndarray):
        matrix = number(matrix)
    if matrix.ndim < 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"only a square matrix has pairs, not one of shape {matrix.shape}")
    return matrix[pair_indices(len(matrix))]


@lru_cache(maxsize=256)
def pair_indices(n: int) -> tuple[Array, ...]:
    return np.triu_indices(n, 1)


def refines(D: Clustering, C: Clustering) -> Operand:
    """Each block of D lies within a block of C. Every partition refines itself.

    >>> refines([[0], [1], [2, 3]], [[0, 1], [2, 3]])
    True
    """
    D, C = of_same_points(D, C)
    if isinstance(C, Assignment) or isinstance(D, Assignment):
        return every(implies(joined_pairs(D), joined_pairs(C)))
    METER.work += 4000
    labels = C.labels.tolist()
    return all(labels[i] == labels[block[0]] for block in D for i in block)


def count_partitions(n: int, k: int | None = None) -> int:
    return int(fmpz.bell_number(n) if k is None else fmpz.stirling_s2(n, k) if k >= 0 else 0)


def each_partition(n: int, k: int) -> Iterator[Partition]:
    def extend(start: list[list[int]], point: int) -> Iterator[Partition]:
        if point == n:
            yield Partition(start)
            return
        for block in start if n - point > k - len(start) else ():
            block.append(point)
            yield from extend(start, point + 1)
            block.pop()
        if len(start) < k:
            yield from extend([*start, [point]], point + 1)

    return extend([], 0) if 0 <= k <= n else iter(())


@lru_cache(maxsize=64)
def all_partitions(n: int, k: int | None = None) -> tuple[Partition, ...]:
    """The partitions of n points into k blocks, or into any number.

    >>> all_partitions(3, 2)
    ([[0, 1], [2]], [[0, 2], [1]], [[0], [1, 2]])
    """
    if not 0 <= n <= MAX_PARTITIONED_POINTS:
        raise ValueError(f"partitions are listed for 0 to {MAX_PARTITIONED_POINTS} points, not {n}")
    if (many := count_partitions(n, k)) > MAX_PARTITIONS:
        raise ValueError(
            f"{n} points have {many:,} such partitions, and the limit is {MAX_PARTITIONS:,}: "
            "lower max_n"
        )
    return tuple(C for j in (range(n + 1) if k is None else [k]) for C in each_partition(n, j))
