"""Inputs that are plain data: partitions, refinements, chains and choices."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, permutations
from numbers import Real
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.random import Generator

from lemmata.definitions.partitions import Partition, each_partition, refines
from lemmata.harness.inputs import Discrete, Draw, Earlier, Impossible, Input
from lemmata.strategies.spans import Span, span


def split(C: Partition, extra: int, below: Any) -> Partition:
    """C with `extra` more blocks. `below(m)` chooses an integer from 0 to m − 1."""
    parts = [list(block) for block in C]
    for _ in range(extra):
        splittable = [part for part in parts if len(part) > 1]
        part = splittable[below(len(splittable))]
        parts.append([part.pop(-1 - below(len(part))) for _ in range(1 + below(len(part) - 1))])
    return Partition(sorted(Partition(parts)))


def drawing(draw: Draw) -> Any:
    return lambda m: draw(st.integers(0, m - 1))


class Partitions(Discrete):
    """Partitions that refine a parent: by default, the one with a single block."""

    kind = "partitions"

    def parent(self, n: int, earlier: Earlier) -> Partition:
        return Partition([range(n)])

    def block_counts(self, n: int, earlier: Earlier) -> Sequence[int]:
        return span("k", self.arguments["k"], n)

    def check(self, earlier: Mapping[str, Input]) -> None:
        span("k", self.arguments["k"], 1)

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Partition]:
        return (C for k in self.block_counts(n, earlier) for C in each_partition(n, k))

    def chosen(self, n: int, earlier: Earlier, below: Any) -> Partition:
        if not (counts := self.block_counts(n, earlier)):
            raise Impossible
        parent = self.parent(n, earlier)
        return split(parent, counts[below(len(counts))] - len(parent), below)

    def random_shape(self, n: int, earlier: Earlier, rng: Generator) -> Partition:
        return self.chosen(n, earlier, lambda m: int(m * rng.random()))

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Partition:
        return self.chosen(n, earlier, drawing(draw))

    def contains(self, value: Partition, n: int, earlier: Earlier) -> bool:
        return (
            value.is_partition_of(n)
            and len(value) in self.block_counts(n, earlier)
            and refines(value, self.parent(n, earlier))
        )

    def take(self, value: Partition, indices: Sequence[int]) -> Partition:
        return Partition.from_labels(value.labels[list(indices)].tolist())

    def neighbour(self, value: Partition, n: int, earlier: Earlier, rng: Generator) -> Partition:
        """One point moved, to another block or to one of its own; or two points exchanged."""
        labels, (i, j) = value.labels.tolist(), rng.integers(n, size=2)
        if rng.random() < 0.3:
            labels[i], labels[j] = labels[j], labels[i]
        else:
            labels[i] = n if labels[i] == labels[j] else labels[j]
        return Partition.from_labels(labels)

    def to_json(self, value: Partition) -> Any:
        return [list(block) for block in value]

    def from_json(self, stored: Any) -> Partition:
        if not all(type(i) is int for block in stored for i in block):
            raise ValueError(f"{stored} is not a partition")
        return Partition(sorted(Partition(stored)))


class Refinements(Partitions):
    kind = "refinements"

    def __init__(self, of: str, splits: Span) -> None:
        super().__init__(of=of, splits=splits)
        self.needs = (of,)

    def builds_on(self, name: str, other: Input) -> bool:
        return isinstance(other, Partitions)

    def check(self, earlier: Mapping[str, Input]) -> None:
        span("splits", self.arguments["splits"], 1)
        Input.check(self, earlier)

    def parent(self, n: int, earlier: Earlier) -> Partition:
        parent: Partition = earlier[self.needs[0]]
        return parent

    def block_counts(self, n: int, earlier: Earlier) -> Sequence[int]:
        k = len(self.parent(n, earlier))
        return [k + extra for extra in span("splits", self.arguments["splits"], n - k)]

    def shapes(self, n: int, earlier: Earlier) -> Iterator[Partition]:
        def refined(blocks: Sequence[tuple[int, ...]], k: int) -> Iterator[list[list[int]]]:
            if not blocks:
                yield from [[]] * (k == 0)
                return
            first, *rest = blocks
            for j in range(max(1, k - sum(map(len, rest))), min(len(first), k - len(rest)) + 1):
                for pieces in each_partition(len(first), j):
                    for others in refined(rest, k - j):
                        yield [[first[i] for i in piece] for piece in pieces] + others

        for k in self.block_counts(n, earlier):
            yield from (Partition(sorted(D)) for D in refined(self.parent(n, earlier), k))


class OrderedPartitions(Partitions):
    kind = "ordered_partitions"

    def shapes(self, n: int, earlier: Earlier) -> Iterator[Partition]:
        return (Partition(order) for C in super().shapes(n, earlier) for order in permutations(C))

    def chosen(self, n: int, earlier: Earlier, below: Any) -> Partition:
        blocks = list(super().chosen(n, earlier, below))
        return Partition([blocks.pop(below(len(blocks))) for _ in range(len(blocks))])

    def take(self, value: Partition, indices: Sequence[int]) -> Partition:
        blocks = ([new for new, old in enumerate(indices) if old in block] for block in value)
        return Partition(filter(None, blocks))

    def from_json(self, stored: Any) -> Partition:
        super().from_json(stored)
        return Partition(stored)


class OrderedRefinements(OrderedPartitions, Refinements):
    kind = "ordered_refinements"


class Chains(Discrete):
    kind = "chains"

    def lengths(self, n: int) -> range:
        return span("length", self.arguments["length"], n)

    def check(self, earlier: Mapping[str, Input]) -> None:
        self.lengths(1)

    def shapes(self, n: int, earlier: Earlier) -> Iterator[tuple[Partition, ...]]:
        def extended(chain: tuple[Partition, ...], length: int) -> Iterator[tuple[Partition, ...]]:
            if len(chain) == length:
                yield chain
                return
            kind = Refinements("last", None) if chain else Partitions(k=None)
            for C in kind.shapes(n, {"last": chain[-1]} if chain else {}):
                yield from extended((*chain, C), length)

        return (chain for length in self.lengths(n) for chain in extended((), length))

    def chosen(self, n: int, below: Any) -> tuple[Partition, ...]:
        if not (lengths := self.lengths(n)):
            raise Impossible
        unused, chain = list(range(1, n + 1)), [Partition([range(n)])]
        for k in sorted(
            unused.pop(below(len(unused))) for _ in range(lengths[below(len(lengths))])
        ):
            chain.append(split(chain[-1], k - len(chain[-1]), below))
        return tuple(chain[1:])

    def random_shape(self, n: int, earlier: Earlier, rng: Generator) -> tuple[Partition, ...]:
        return self.chosen(n, lambda m: int(m * rng.random()))

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> tuple[Partition, ...]:
        return self.chosen(n, drawing(draw))

    def contains(self, value: tuple[Partition, ...], n: int, earlier: Earlier) -> bool:
        return (
            len(value) in self.lengths(n)
            and all(C.is_partition_of(n) for C in value)
            and all(len(D) > len(C) and refines(D, C) for C, D in pairwise(value))
        )

    def take(self, value: tuple[Partition, ...], indices: Sequence[int]) -> tuple[Partition, ...]:
        return tuple(dict.fromkeys(ANY_PARTITION.take(C, indices) for C in value))

    def to_json(self, value: tuple[Partition, ...]) -> Any:
        return [ANY_PARTITION.to_json(C) for C in value]

    def from_json(self, stored: Any) -> tuple[Partition, ...]:
        return tuple(map(ANY_PARTITION.from_json, stored))


ANY_PARTITION = Partitions(k=None)


class Choices(Discrete):
    kind = "choices"
    sized = False

    def __init__(self, options: Sequence[Any]) -> None:
        super().__init__()
        self.options = options
        names = [option_name(option) for option in options]
        self.names = [
            name if names.count(name) == 1 else f"{name} #{position}"
            for position, name in enumerate(names)
        ]

    def __repr__(self) -> str:
        return f"choices({', '.join(map(str, self.names))})"

    def check(self, earlier: Mapping[str, Input]) -> None:
        if not self.options:
            raise InvalidArgument("choices() needs at least one option")

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Any]:
        return self.options

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Any:
        return self.options[drawing(draw)(len(self.options))]

    def contains(self, value: Any, n: int, earlier: Earlier) -> bool:
        return any(value is option for option in self.options)

    def to_json(self, value: Any) -> Any:
        return next(
            name for name, option in zip(self.names, self.options, strict=True) if option is value
        )

    def from_json(self, stored: Any) -> Any:
        return self.options[self.names.index(stored)]


def option_name(option: Any) -> str | int:
    """A name that is the same in every run, so that a stored witness finds its option again."""
    if isinstance(option, str | int):
        return option
    name = getattr(option, "__name__", None) or (str if isinstance(option, Real) else repr)(option)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", name)


def partitions(k: Span = None) -> Input:
    """Partitions of the n points into k blocks: a number, an inclusive (low, high), or any."""
    return Partitions(k=k)


def ordered_partitions(k: Span = None) -> Input:
    """Like `partitions`, with the blocks in every order."""
    return OrderedPartitions(k=k)


def refinements(of: str, splits: Span = None) -> Input:
    """Strict refinements of the input named `of`, with `splits` more blocks."""
    return Refinements(of, splits)


def ordered_refinements(of: str, splits: Span = None) -> Input:
    """Like `refinements`, with the blocks in every order."""
    return OrderedRefinements(of, splits)


def chains(length: Span = None) -> Input:
    """Tuples of partitions, each a strict refinement of the one before."""
    return Chains(length=length)


def choices(*options: Any) -> Input:
    """One of these values. They reach the predicate as they are."""
    return Choices(options)
