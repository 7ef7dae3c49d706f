"""Data sets: n points in d dimensions."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from lemmata.definitions.partitions import Partition
from lemmata.definitions.sse import distinct
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Dimensions, Draw, Earlier, Input
from lemmata.harness.language.values import Number, Operand
from lemmata.strategies import entries as generic
from lemmata.strategies.entries import below, step_sizes
from lemmata.strategies.numbers import Entries
from lemmata.strategies.spans import Span, span

MAX_DIMENSION = 1000


def planted_labels(n: int, earlier: Earlier, rng: Generator) -> Array:
    """Groups for a planted configuration: an earlier partition's, or random ones."""
    given = [value for value in earlier.values() if isinstance(value, Partition)]
    if given and rng.random() < 0.5:
        return given[rng.integers(len(given))].labels
    return rng.integers(rng.integers(2, 5), size=n)


def scattered(n: int, d: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
    return generic.signed(n * d, lanes, rng).reshape(n, d, lanes)


def spaced(n: int, d: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
    """Gaps along the first axis that tie, or differ by orders of magnitude."""
    X = scattered(n, d, lanes, earlier, rng) * (rng.random() < 0.7)
    gaps = generic.positive(n, lanes, rng)
    position = np.zeros(lanes)
    for point, gap in zip(rng.permutation(n), gaps, strict=True):
        X[point, 0] = position = position + gap
    return X


def planted(n: int, d: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
    labels = planted_labels(n, earlier, rng)
    centres = scattered(labels.max() + 1, d, lanes, earlier, rng)
    spread = np.ldexp(centres, below(rng, 8, lanes))
    return np.asarray(spread[labels] + scattered(n, d, lanes, earlier, rng))


def mirrored(n: int, d: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
    """Symmetric about the origin or about a plane, so that centroids and distances coincide."""
    half = scattered(n // 2, d, lanes, earlier, rng)
    signs = np.where(np.arange(d) <= rng.integers(d), -1.0, 1.0)[:, None]
    on_mirror = scattered(n % 2, d, lanes, earlier, rng) * (signs > 0)
    return np.concatenate([half, half * signs, on_mirror])[rng.permutation(n)]


def with_outliers(n: int, d: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
    X = scattered(n, d, lanes, earlier, rng)
    return np.asarray(np.ldexp(X, below(rng, 8, n, 1, lanes) * (rng.random((n, 1, 1)) < 0.3)))


FAMILIES = [scattered] * 4 + [spaced, planted] * 2 + [mirrored, with_outliers]


def _some_point(X: Array, rng: Generator) -> tuple[Array, slice, Array]:
    """An index that picks one point in each lane. `X[index]` is lanes × d."""
    return below(rng, len(X), X.shape[2]), slice(None), np.arange(X.shape[2])


def _distances_from(X: Array, point: Array) -> Array:
    return np.asarray(np.abs(X - point.T).max(axis=1))


def wander(X: Array, rng: Generator) -> None:
    """Move a point by a share of its distance to another."""
    here, there = _some_point(X, rng), _some_point(X, rng)
    point = X[here]
    reach = np.abs(point - X[there]).max(axis=1) * step_sizes(rng, len(point)) / 8
    X[here] = point + reach[:, None] * (below(rng, 17, *point.shape) - 8)


def relocate(X: Array, rng: Generator) -> None:
    """Put a point on the line through two others: between, opposite, or next to one."""
    a, b = X[_some_point(X, rng)], X[_some_point(X, rng)]
    shares = np.array([0.5, -1, 2, 2.0**-4, -(2.0**-4), 2.0**-9])
    X[_some_point(X, rng)] = a + (b - a) * shares[below(rng, len(shares), len(a), 1)]


def move_group(X: Array, rng: Generator) -> None:
    """Shift, spread or contract all the points within some distance of one."""
    centre = X[_some_point(X, rng)]
    distances = _distances_from(X, centre)
    lanes = X.shape[2]
    inside = (distances <= distances[below(rng, len(X), lanes), np.arange(lanes)])[:, None]
    if rng.random() < 0.4:
        X += inside * (X - centre.T) * step_sizes(rng, lanes).clip(-0.9375)
    else:
        reach = distances.max(axis=0) * step_sizes(rng, lanes) / 16
        X += inside * (reach * (below(rng, 17, *X.shape[1:]) - 8))


def exchange_points(X: Array, rng: Generator) -> None:
    here, there = _some_point(X, rng), _some_point(X, rng)
    X[here], X[there] = X[there], X[here]


def recentre(X: Array, rng: Generator) -> None:
    X -= X[_some_point(X, rng)].T


MOVES = [wander] * 5 + [move_group] * 4 + [relocate] * 2 + [exchange_points, recentre]


class Points(Entries):
    kind = "points"
    qualities: ClassVar = {"distinct": "made of distinct points"}

    def check(self, earlier: Mapping[str, Input]) -> None:
        self.shapes(1, {})

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [(n, d) for d in span("dim", self.arguments["dim"] or 0, MAX_DIMENSION)]

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return distinct(value) if self.arguments["distinct"] else True

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        n, d = dimensions
        X = FAMILIES[int(rng.random() * len(FAMILIES))](n, d, lanes, earlier, rng)
        if rng.random() < 0.03:
            X += 10.0 ** rng.integers(1, 10)
        return generic.at_some_scale(X.reshape(-1, lanes), rng)

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        if rng.random() < 0.45:
            generic.move(entries, rng)
        else:
            MOVES[int(rng.random() * len(MOVES))](entries.reshape(*dimensions, -1), rng)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        """Repeated points move along the first axis, to just beyond all the others."""
        entries = generic.bounded(np.ascontiguousarray(entries))
        if not self.arguments["distinct"]:
            return entries
        X = entries.reshape(*dimensions, -1)
        keys = X[:, 0]
        for axis in range(1, X.shape[1]):
            keys = keys * 0.7390851332 + X[:, axis]
        repeated = np.zeros(keys.shape, dtype=bool)
        for shift in range(1, len(X)):
            repeated[shift:] |= keys[shift:] == keys[:-shift]
        if len(lanes := np.flatnonzero(repeated.any(axis=0))):
            first, repeated = X[:, 0].take(lanes, axis=1), repeated.take(lanes, axis=1)
            top, bottom = first.max(axis=0), first.min(axis=0)
            extent = np.maximum(top - bottom, np.abs(top) * 2.0**-30)
            unit = np.ldexp(1.0, np.frexp(extent)[1] - 4)
            unit = np.where(
                (top == np.rint(top)) & (bottom == np.rint(bottom)), np.ceil(unit), unit
            )
            X[:, 0, lanes] = np.where(repeated, top + unit * repeated.cumsum(axis=0), first)
        return entries

    def origin(self, entries: Array, dimensions: Dimensions) -> Array:
        X = entries.reshape(*dimensions, -1)
        return np.asarray(X - np.sort(X, axis=0)[len(X) // 2]).reshape(entries.shape)

    def cloned(self, entries: Array, dimensions: Dimensions, rng: Generator) -> None:
        X = entries.reshape(*dimensions, -1)
        reach = np.ldexp(_distances_from(X, X[-1].T).max(axis=0), -4 - below(rng, 10, X.shape[2]))
        X[-1] += reach * (below(rng, 17, *X.shape[1:]) - 8)

    def drawn_entries(self, draw: Draw, dimensions: Dimensions, earlier: Earlier) -> Array:
        X = super().drawn_entries(draw, dimensions, earlier).reshape(dimensions)
        if draw(st.integers(0, 3)) == 3:
            half = len(X) // 2
            X[half:] = 0
            X[len(X) - half :] = -X[:half]
        return X.reshape(-1, 1)


class WidePoints(Points):
    def __repr__(self) -> str:
        return "wide_points()"

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [(n, n), (n, n + 1)]


def points(dim: Span = (1, 3), distinct: bool = True) -> Input:
    """n×d arrays, one point a row. `dim` is a number or an inclusive (low, high)."""
    return Points(dim=dim, distinct=distinct)


def wide_points() -> Input:
    """Distinct points in n or n + 1 dimensions, so that they can have full rank."""
    return WidePoints(distinct=True)
