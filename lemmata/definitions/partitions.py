"""Partitions: plain ones, and those that an algorithm computes from the numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.language.functions import every, implies, where
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

Block: TypeAlias = Any
"""A sequence of indices, or a Proposition that says of each point whether it is a member."""
Clustering: TypeAlias = Any
"""A Partition, an Assignment or a list of index lists."""

MAX_PARTITIONS = 1_000_000


class Partition(tuple[tuple[int, ...], ...]):
    """Blocks of indices. It keeps the order of its blocks, but equality ignores it.

    >>> Partition([[2, 0], [1]]) == [[1], [0, 2]]
    True
    """

    def __new__(cls, blocks: Iterable[Iterable[int]]) -> Partition:
        return super().__new__(cls, (tuple(sorted(map(int, block))) for block in blocks))

    @classmethod
    def from_labels(cls, labels: Iterable[Any]) -> Partition:
        """One block for each distinct label, in order of first appearance."""
        members: dict[Any, list[int]] = {}
        for point, label in enumerate(labels):
            members.setdefault(label, []).append(point)
        return cls(members.values())

    @property
    def n(self) -> int:
        return sum(map(len, self))

    @cached_property
    def labels(self) -> Array:
        """The index of each point's block."""
        labels = np.empty(self.n, dtype=int)
        for label, block in enumerate(self):
            labels[list(block)] = label
        labels.flags.writeable = False
        return labels

    def is_partition_of(self, n: int) -> bool:
        return all(self) and sorted(i for block in self for i in block) == list(range(n))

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
    """

    def __init__(self, member: Operand) -> None:
        self.member = proposition(member)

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
        return every(pairs(together(self)) == pairs(together(other)))

    def __ne__(self, other: Clustering) -> Proposition:  # type: ignore[override]
        return ~(self == other)

    def __hash__(self) -> int:
        return hash(self.plain())

    def __repr__(self) -> str:
        return repr(self.plain()) if self.member.arithmetic is EXACT else "<computed partitions>"

    def described(self) -> dict[str, Any]:
        return self.plain().described() if self.member.concrete().all() else {}


def as_partition(C: Clustering) -> Partition:
    if isinstance(C, Assignment):
        return C.plain()
    return C if isinstance(C, Partition) else Partition(C)


def blocks(C: Clustering) -> Sequence[Block]:
    """Its blocks, in the form that `total` and `size` take. A computed one may be empty."""
    return list(C.member) if isinstance(C, Assignment) else as_partition(C)


def as_block(block: Block) -> Block:
    return block if isinstance(block, Proposition | tuple) else tuple(block)


def total(values: Operand, block: Block, of: Callable[[Number], Number] | None = None) -> Number:
    """The sum over a block's points of `of(values)`, where `values` has a row for each point."""
    values = number(values)
    if not isinstance(block, Proposition):
        return of(values[list(block)]).sum(0) if of else values.sum_of_rows(list(block))
    terms = of(values) if of else values
    chosen: Number = where(block.reshape(-1, *[1] * (terms.ndim - 1)), terms, 0)
    return chosen.sum(0)


def size(block: Block) -> Operand:
    return block.sum() if isinstance(block, Proposition) else len(block)


def membership(C: Clustering) -> Proposition:
    """Blocks × points: whether the point is in the block."""
    if isinstance(C, Assignment):
        return C.member
    C = as_partition(C)
    return proposition(C.labels == np.arange(len(C))[:, None])


def together(C: Clustering) -> Proposition:
    """Points × points: whether the two share a block."""
    if isinstance(C, Assignment):
        return (C.member[:, :, None] & C.member[:, None, :]).any(0)
    labels = as_partition(C).labels
    return proposition(labels[:, None] == labels)


def pairs(matrix: Any) -> Any:
    """The entries above the diagonal: one for each pair i < j, in the order of SciPy's `pdist`."""
    return matrix[pair_indices(len(matrix))]


@lru_cache(maxsize=256)
def pair_indices(n: int) -> tuple[Array, ...]:
    return np.triu_indices(n, 1)


def refines(D: Clustering, C: Clustering) -> Operand:
    """Each block of D lies within a block of C. Every partition refines itself.

    >>> refines([[0], [1], [2, 3]], [[0, 1], [2, 3]])
    True
    """
    if isinstance(C, Assignment) or isinstance(D, Assignment):
        return every(implies(pairs(together(D)), pairs(together(C))))
    METER.work += 4000
    labels = as_partition(C).labels.tolist()
    return all(labels[i] == labels[block[0]] for block in as_partition(D) for i in block)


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
    if (many := count_partitions(n, k)) > MAX_PARTITIONS:
        raise ValueError(
            f"{n} points have {many:,} such partitions, and the limit is {MAX_PARTITIONS:,}: lower max_n"
        )
    return tuple(C for j in (range(n + 1) if k is None else [k]) for C in each_partition(n, j))
