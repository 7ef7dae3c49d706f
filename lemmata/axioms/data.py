"""Points, distances and graphs: what each axiom's words mean for each kind of data."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    connected,
    distances,
    euclidean_distances,
    every,
    graphs,
    maximum,
    minimum,
    number,
    pairs,
    points,
    remembered,
    some,
    sort,
    squared_distances,
    together,
    where,
)

SPREAD = 2**16
SCALE = 2**20
NUDGE = 2**10
"""Data is nudged by less than one part in this many."""


@cache
def _noise(*shape: int) -> Any:
    """Integers below 2²⁰ in size, in general position."""
    return np.random.default_rng(0).integers(-(2**20), 2**20, shape)


def _off_diagonal(n: int) -> Any:
    return ~np.eye(n, dtype=bool)


class Kind(ABC):
    name: str

    @abstractmethod
    def inputs(self, dim: int | None) -> Any: ...

    @abstractmethod
    def specimens(self, n: int, dim: int) -> list[Any]:
        """Arrays of floats for a first call: with ties, and without."""

    @abstractmethod
    def ranks(self, X: Number) -> Number:
        """A matrix whose entries are in the order of the distances."""

    def distances(self, X: Number) -> Number:
        return self.ranks(X)

    @abstractmethod
    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        """Data in which C's blocks lie `far` apart, and their members `near` to each other."""

    @abstractmethod
    def enhanced(self, X: Number, C: Partition, Z: Number) -> Number:
        """Z, changed as far as it takes to be a C-enhancing transformation of X."""

    def reordered(self, X: Number, order: list[int]) -> Number:
        return X[order][:, order]

    def nudged(self, X: Number) -> Number:
        """Nearly X, with every tie broken."""
        noise = np.triu(_noise(len(X), len(X)), 1)
        return X + X * (noise + noise.T) / (2**20 * NUDGE)

    def untied(self, X: Number) -> Proposition:
        ordered = sort(pairs(self.ranks(X)))
        return every(ordered[:-1] < ordered[1:])

    def moderate(self, X: Number) -> Proposition:
        """Floats have digits to spare for it, so no failure is one of cancellation."""
        return _moderate(X, self.least_gap)

    def least_gap(self, X: Number) -> Number:
        return minimum(pairs(X))


@remembered
def _moderate(X: Number, least_gap: Any) -> Proposition:
    gap = least_gap(X)
    return (maximum(abs(X)) <= SPREAD * gap) & (gap * SCALE >= 1) & (gap <= SCALE)


def _line(C: Partition, near: Number, far: Number) -> Number:
    """Positions on a line: each block a chain with links `near`, and `far` to the next."""
    position, places = number(0), {}
    for block in C:
        for point in block:
            places[point], position = position, position + near
        position = position - near + far
    return number([places[point] for point in range(C.n)])


class Points(Kind):
    name = "points"

    def inputs(self, dim: int | None) -> Any:
        return points(dim=dim or (1, 2))

    def specimens(self, n: int, dim: int) -> list[Any]:
        line = np.arange(n, dtype=float)[:, None].repeat(dim, axis=1)
        return [line, 2**line]

    def ranks(self, X: Number) -> Number:
        return squared_distances(X)

    def distances(self, X: Number) -> Number:
        return euclidean_distances(X)

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        return _line(C, near, far)[:, None] * np.eye(1, dim, dtype=int)

    def enhanced(self, X: Number, C: Partition, Z: Number) -> Number:
        """Each block of Z is halved about its first point, and then the blocks are spread out."""
        old, firsts = squared_distances(X), [C[label][0] for label in C.labels]
        anchors, offsets, new = Z[firsts], Z - Z[firsts], squared_distances(Z)
        for block in map(list, C):
            factor, growth = 1, new[block][:, block]
            while some(growth > factor**2 * old[block][:, block]):
                factor *= 2
            offsets[block] = offsets[block] / factor
        apart = ~pairs(together(C))
        while some(apart & (pairs(squared_distances(anchors + offsets)) < pairs(old))):
            anchors = 2 * anchors
        return anchors + offsets

    def reordered(self, X: Number, order: list[int]) -> Number:
        return X[order]

    def nudged(self, X: Number) -> Number:
        return X + self.least_gap(X) * _noise(*X.shape) / (2**20 * NUDGE)

    def least_gap(self, X: Number) -> Number:
        first, second = np.triu_indices(len(X), 1)
        return minimum(abs(X[first] - X[second]).max(1))


class Distances(Kind):
    name = "distances"

    def inputs(self, dim: int | None) -> Any:
        return distances()

    def specimens(self, n: int, dim: int) -> list[Any]:
        line = 2.0 ** np.arange(n)
        return [_off_diagonal(n).astype(float), abs(line[:, None] - line)]

    def ranks(self, X: Number) -> Number:
        return X

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        line = _line(C, near, far)
        return abs(line[:, None] - line)

    def enhanced(self, X: Number, C: Partition, Z: Number) -> Number:
        return number(where(together(C), minimum([X, Z], 0), maximum([X, Z], 0)))


class Graphs(Distances):
    """A heavy edge is a short distance."""

    name = "graphs"

    def inputs(self, dim: int | None) -> Any:
        return graphs()

    def ranks(self, X: Number) -> Number:
        return number(where(_off_diagonal(len(X)), 2 * maximum(X) - X, 0))

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        return number(where(_off_diagonal(C.n), where(together(C), far, near), 0))

    def enhanced(self, X: Number, C: Partition, Z: Number) -> Number:
        W = -super().enhanced(-X, C, -Z)
        assume(connected(W), "the enhanced graph is connected")
        return W

    def untied(self, X: Number) -> Proposition:
        ordered = sort(pairs(X))
        return every((ordered[:-1] < ordered[1:]) | (ordered[1:] == 0))

    def least_gap(self, X: Number) -> Number:
        return minimum(where(pairs(X) > 0, pairs(X), maximum(X)))


KINDS: dict[str, Kind] = {kind.name: kind for kind in (Points(), Distances(), Graphs())}
