"""Points, distances and graphs: what each axiom's words mean for each kind of data."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    connected,
    enhances,
    euclidean_distances,
    maximum,
    minimum,
    number,
    pairs,
    remembered,
    some,
    squared_distances,
    together,
    where,
)
from lemmata.axioms.inputs import RestlessDistances, RestlessGraphs, RestlessPoints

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

    def changes(self, dim: int | None) -> tuple[str, ...]:
        """The ways to enhance. Every enhancing transformation is a sequence of them."""
        return "shrink", "pinch", "stretch"

    def realised(self, X: Number, change: str) -> Number:
        """The data that this kind of change starts from."""
        return X

    @abstractmethod
    def enhanced(self, X: Number, C: Partition, Z: Number, change: str) -> Number:
        """A C-enhancing transformation of the realised X, modelled on Z."""

    def reordered(self, X: Number, order: list[int]) -> Number:
        return X[order][:, order]

    def nudged(self, X: Number) -> Number:
        """Nearly X, with every tie broken."""
        noise = np.triu(_noise(len(X), len(X)), 1)
        return X + X * number(noise + noise.T) / (2**20 * NUDGE)

    def untied(self, X: Number) -> bool:
        entries = list(pairs(self.ranks(X)))
        return len(set(entries)) == len(entries)

    def moderate(self, X: Number) -> Proposition:
        """Floats have digits to spare for it, so no failure is one of cancellation."""
        return _moderate(X, self.least_gap)

    def least_gap(self, X: Number) -> Number:
        return minimum(pairs(X))


@remembered
def _moderate(X: Number, least_gap: Callable[[Number], Number]) -> Proposition:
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


@remembered
def _taxicab(X: Number) -> Number:
    return abs(X[:, None] - X).sum(2)


def _near_a_simplex(D: Number, largest: Number) -> Number:
    """The rows of M·I − D, which lie about √2 (M + D) apart when M is large."""
    return 128 * largest * np.eye(len(D), dtype=int) - D


def _one_pair(C: Partition, Z: Number) -> Any:
    """Marks the pair within a block at which Z is greatest, if there is any."""
    marked = np.zeros(Z.shape, dtype=bool)
    if within := [pair for block in C for pair in combinations(block, 2)]:
        marked[max(within, key=Z.__getitem__)] = True
    return marked | marked.T


def _lowered(X: Number, entries: Proposition, Z: Number) -> Number:
    return number(where(entries, minimum([X, _at_the_scale_of(X, Z)], 0), X))


def _raised(X: Number, entries: Proposition, Z: Number) -> Number:
    return number(where(entries, maximum([X, _at_the_scale_of(X, Z)], 0), X))


def _at_the_scale_of(X: Number, Z: Number) -> Number:
    """Else nearly every change would touch all entries or none. Powers of 2 keep floats exact."""
    ratio = maximum(X) / maximum(Z)
    up, down = (max(0, int(r).bit_length() - 1) for r in (ratio, 1 / ratio))
    return Z * (1 << up) / (1 << down)


class Points(Kind):
    name = "points"

    def inputs(self, dim: int | None) -> Any:
        return RestlessPoints(dim=dim or (1, 2), distinct=True)

    def specimens(self, n: int, dim: int) -> list[Any]:
        line = np.arange(n, dtype=float)[:, None].repeat(dim, axis=1)
        return [line, 2**line]

    def ranks(self, X: Number) -> Number:
        return squared_distances(X)

    def distances(self, X: Number) -> Number:
        return euclidean_distances(X)

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        return _line(C, near, far)[:, None] * np.eye(1, dim, dtype=int)

    def changes(self, dim: int | None) -> tuple[str, ...]:
        """In few dimensions, distances can hardly move one by one. Near a simplex they can."""
        return ("move",) if dim else ("move", *super().changes(dim))

    def realised(self, X: Number, change: str) -> Number:
        return X if change == "move" else _near_a_simplex(D := _taxicab(X), maximum(D))

    def enhanced(self, X: Number, C: Partition, Z: Number, change: str) -> Number:
        if change == "move":
            return self._moved(X, C, Z)
        D, matrices = _taxicab(X), Distances()
        assume(matrices.moderate(D), "the data is of moderate range")
        E = matrices.enhanced(D, C, _taxicab(Z), change)
        slack = maximum(D) * where(together(C), -1, 1) * _off_diagonal(len(D))
        Y = _near_a_simplex(E + slack / 64, maximum(D))
        before = squared_distances(self.realised(X, change))
        assume(enhances(squared_distances(Y), before, C), "the change enhances the partition")
        return Y

    def _moved(self, X: Number, C: Partition, Z: Number) -> Number:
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
        return X + self.least_gap(X) * number(_noise(*X.shape)) / (2**20 * NUDGE)

    def least_gap(self, X: Number) -> Number:
        first, second = np.triu_indices(len(X), 1)
        return minimum(abs(X[first] - X[second]).max(1))


class Distances(Kind):
    name = "distances"

    def inputs(self, dim: int | None) -> Any:
        return RestlessDistances(metric=False)

    def specimens(self, n: int, dim: int) -> list[Any]:
        line = 2.0 ** np.arange(n)
        return [_off_diagonal(n).astype(float), abs(line[:, None] - line)]

    def ranks(self, X: Number) -> Number:
        return X

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        line = _line(C, near, far)
        return abs(line[:, None] - line)

    def enhanced(self, X: Number, C: Partition, Z: Number, change: str) -> Number:
        if change == "pinch":
            return number(where(_one_pair(C, Z), X / 8, X))
        if change == "shrink":
            return _lowered(X, together(C), Z)
        return _raised(X, ~together(C), Z)


class Graphs(Distances):
    """A heavy edge is a short distance."""

    name = "graphs"

    def inputs(self, dim: int | None) -> Any:
        return RestlessGraphs(weighted=True, connected=True)

    def ranks(self, X: Number) -> Number:
        return number(where(_off_diagonal(len(X)), 2 * maximum(X) - X, 0))

    def planted(self, C: Partition, near: Number, far: Number, dim: int) -> Number:
        return number(where(_off_diagonal(C.n), where(together(C), far, near), 0))

    def enhanced(self, X: Number, C: Partition, Z: Number, change: str) -> Number:
        if change == "pinch":
            return number(where(_one_pair(C, Z), X * 8, X))
        W = _raised(X, together(C), Z) if change == "shrink" else _lowered(X, ~together(C), Z)
        assume(connected(W), "the enhanced graph is connected")
        return W

    def untied(self, X: Number) -> bool:
        weights = [weight for weight in pairs(X) if weight]
        return len(set(weights)) == len(weights)

    def least_gap(self, X: Number) -> Number:
        return minimum(where(pairs(X) > 0, pairs(X), maximum(X)))


KINDS: dict[str, Kind] = {kind.name: kind for kind in (Points(), Distances(), Graphs())}
