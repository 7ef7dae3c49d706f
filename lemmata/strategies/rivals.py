"""Partitions that compete with a given one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lemmata.definitions.partitions import Partition
from lemmata.harness.inputs import Earlier, Input
from lemmata.strategies.discrete import Partitions


class Rivals(Partitions):
    kind = "rivals"

    def __init__(self, of: str) -> None:
        super().__init__(of=of)
        self.needs = (of,)

    def builds_on(self, name: str, other: Input) -> bool:
        return isinstance(other, Partitions)

    def check(self, earlier: Mapping[str, Input]) -> None:
        Input.check(self, earlier)

    def block_counts(self, n: int, earlier: Earlier) -> Sequence[int]:
        k = len(earlier[self.needs[0]])
        return [k] if 1 < k < n else []

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Partition]:
        return (C for C in super().shapes(n, earlier) if earlier[self.needs[0]] != C)

    def chosen(self, n: int, earlier: Earlier, below: Any) -> Partition:
        C = super().chosen(n, earlier, below)
        if earlier[self.needs[0]] != C:
            return C
        # A point of the largest block changes places with one of another block.
        labels, (*_, other, largest) = C.labels.tolist(), sorted(C, key=len)
        labels[largest[0]], labels[other[0]] = labels[other[0]], labels[largest[0]]
        return Partition.from_labels(labels)

    def contains(self, value: Partition, n: int, earlier: Earlier) -> bool:
        return super().contains(value, n, earlier) and value != earlier[self.needs[0]]


def rivals(of: str) -> Input:
    """The other partitions with as many blocks as the input named `of`."""
    return Rivals(of)
