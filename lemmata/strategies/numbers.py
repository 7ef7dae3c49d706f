"""Single numbers, weight vectors and matrices."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.inputs import Dimensions, Draw, Earlier, Impossible, Input, Numeric
from lemmata.harness.language.functions import every
from lemmata.harness.language.values import Number, Operand, number
from lemmata.strategies import entries as generic
from lemmata.strategies.entries import below
from lemmata.strategies.spans import Span, span

SIGNED_LEVELS = (0, 1, -1, 2, -2, 3, 4, -3, 5)
POSITIVE_LEVELS = (1, 2, 3, 4, 5, 6)


class Entries(Numeric):
    """The defaults of a numeric input: any real entries, sampled and moved in the generic ways."""

    levels: Any = SIGNED_LEVELS
    least: int | None = None
    """The least integer that an entry can be."""

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return True

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        family = generic.signed if self.least is None else generic.positive
        return generic.at_some_scale(family(len(self.positions(dimensions)), lanes, rng), rng)

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        generic.move(entries, rng)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        return generic.made_positive(entries) if self.least else generic.bounded(entries)

    def drawn_entries(self, draw: Draw, dimensions: Dimensions, earlier: Earlier) -> Array:
        count = len(self.positions(dimensions))
        return generic.draw_entries(draw, count, self.least) * generic.draw_scale(draw)

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Any:
        dimensions = draw(st.sampled_from(list(self.shapes(n, earlier))))
        parents = {name: self.parent_entries(earlier[name]) for name in self.needs}
        return self.finished(self.drawn_entries(draw, dimensions, parents), dimensions, parents)

    def restricted(self, value: Array, kept: Sequence[int], earlier: Earlier) -> Array:
        if (part := self.on_points(value, kept)).shape not in self.shapes(len(kept), earlier):
            raise Impossible
        parents = {name: self.parent_entries(earlier[name]) for name in self.needs}
        return self.finished(self.entries(part[..., None]), part.shape, parents)

    def finished(self, entries: Array, dimensions: Dimensions, parents: Earlier) -> Array:
        """One lane of entries as a valid array."""
        entries = self.repair(entries, dimensions, parents, np.random.default_rng(0))
        return np.asarray(np.append(entries[:, 0], 0)[self.layout(dimensions)] + 0.0)

    def parent_entries(self, value: Any) -> Any:
        """An input that this one is built on, as `repair` wants it: laid out like this one."""
        return self.entries(value[..., None]) if isinstance(value, np.ndarray) else value


class Weights(Entries):
    kind = "weights"
    levels = POSITIVE_LEVELS
    least = 1

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [(n,)]

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return every(value > 0)

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        equal = rng.random() < 0.25
        return (
            np.ones((*dimensions, lanes))
            if equal
            else super().sample(dimensions, lanes, earlier, rng)
        )


class Matrices(Entries):
    kind = "matrices"

    @property
    def point_axes(self) -> int:  # type: ignore[override]
        return 2 if self.arguments["columns"] is None else 1

    def check(self, earlier: Mapping[str, Input]) -> None:
        span("columns", self.arguments["columns"], 1)
        if self.arguments["symmetric"] and self.arguments["columns"] is not None:
            raise InvalidArgument("a symmetric matrix is n×n: leave out columns")

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [(n, m) for m in span("columns", self.arguments["columns"] or n, 1000)]

    def layout(self, dimensions: Dimensions) -> Array:
        if not self.arguments["symmetric"]:
            return super().layout(dimensions)
        upper = np.zeros(dimensions, dtype=int)
        upper[np.triu_indices(dimensions[0])] = np.arange(math.comb(dimensions[0] + 1, 2))
        return np.asarray(np.maximum(upper, upper.T))


class Reals(Entries):
    kind = "reals"
    sized = False
    point_axes = 0

    def check(self, earlier: Mapping[str, Input]) -> None:
        try:
            low, high = self.bounds
        except TypeError as error:
            raise InvalidArgument(f"{self!r}: {error}") from None
        if not low <= high:
            raise InvalidArgument(f"{self!r} is empty")

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The extreme floats that surely lie within."""

        def inside(bound: Operand, inwards: int) -> float:
            x = float(number(bound).concrete().item())
            if math.isinf(x):
                return -inwards * generic.LARGEST
            return x if intended(x) is not None else x + inwards * 4e-12 * max(abs(x), 1)

        return inside(self.arguments["low"], 1), inside(self.arguments["high"], -1)

    @cached_property
    def levels(self) -> list[float]:  # type: ignore[override]
        low, high = self.bounds
        simple = [x for x in (0, 1, -1, 2, 0.5, 3) if low <= x <= high]
        bounds = [x for x in (low, high, (low + high) / 2) if abs(x) < generic.LARGEST / 4]
        return list(dict.fromkeys([*bounds[:2], *simple, *bounds]))

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [()]

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return (value >= self.arguments["low"]) & (value <= self.arguments["high"])

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        low, high = self.bounds
        anywhere = super().sample(dimensions, lanes, earlier, rng)
        family = rng.random()
        given = [x for x in earlier.values() if isinstance(x, np.ndarray) and x.size]
        if given and rng.random() < (0.6 if high - low > generic.LARGEST / 2 else 0.1):
            # A threshold matters at the entries that it is compared with, and between them.
            entries = given[rng.integers(len(given))]
            two = np.take_along_axis(entries, below(rng, len(entries), 2, lanes), axis=0)
            return np.asarray(two.mean(axis=0, keepdims=True))
        if family < 0.5 and high - low < generic.LARGEST / 2:
            steps = rng.choice([4, 12, 100, 1 << 15, 1 << 15])
            return np.asarray(low + (high - low) * (below(rng, steps + 1, 1, lanes) / steps))
        if family < 0.75:
            inward = np.ldexp(np.abs(anywhere), -below(rng, 16, lanes))
            near = [
                x for x in (low + inward, high - inward) if np.abs(x).min() < generic.LARGEST / 2
            ]
            anywhere = near[rng.integers(len(near))] if near else anywhere
        return np.where(anywhere < low, np.abs(anywhere), anywhere)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        return np.clip(entries, *self.bounds)

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> float:
        return float(
            draw(st.sampled_from(self.levels) | st.floats(*self.bounds, allow_subnormal=False))
        )


def weights() -> Input:
    """n positive numbers."""
    return Weights()


def matrices(columns: Span = None, symmetric: bool = False) -> Input:
    """Real matrices with n rows, and n columns unless `columns` says otherwise."""
    return Matrices(columns=columns, symmetric=symmetric)


def reals(low: Operand = -math.inf, high: Operand = math.inf) -> Input:
    """One number between the bounds, which are included."""
    return Reals(low=low, high=high)
