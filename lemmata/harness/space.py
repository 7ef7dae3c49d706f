"""The inputs of one claim, taken together: their shapes, batches and exact cases."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Arithmetic, Array
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.arithmetic.constants import as_data
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.inputs import Discrete, Draw, Impossible, Input, Numeric
from lemmata.harness.language.functions import every
from lemmata.harness.language.values import Number, Proposition, number
from lemmata.harness.plain_strategies import Plain, as_input

Shape: TypeAlias = dict[str, Any]
ATTEMPTS = 60
REUSES = 3
exactly: Any = np.frompyfunc(as_data, 1, 1)


@dataclass(frozen=True)
class Cases:
    """Cases of one shape. Each numeric input has entries × lanes: floats, or one exact lane."""

    n: int
    shape: Shape
    entries: dict[str, Array]

    @property
    def lanes(self) -> int:
        return next((entries.shape[-1] for entries in self.entries.values()), 1)

    @property
    def width(self) -> int:
        return sum(map(len, self.entries.values()))

    def pick(self, lanes: Sequence[int] | Array) -> "Cases":
        return replace(self, entries={k: v.take(lanes, axis=1) for k, v in self.entries.items()})

    def exact(self, lane: int = 0) -> "Cases":
        METER.work += 3000 + 1000 * self.width
        one = self.pick([lane]).entries
        return replace(
            self, entries={k: v if v.dtype == object else exactly(v) for k, v in one.items()}
        )

    @staticmethod
    def joined(parts: "Sequence[Cases]") -> "Cases":
        entries = {
            name: np.hstack([part.entries[name] for part in parts]) for name in parts[0].entries
        }
        return replace(parts[0], entries=entries)

    def floats(self) -> "Cases":
        return replace(self, entries={k: v.astype(float) for k, v in self.entries.items()})


class Space:
    def __init__(self, inputs: Mapping[str, Any]) -> None:
        self.inputs: dict[str, Input] = {}
        for name, kind in inputs.items():
            if not isinstance(kind, st.SearchStrategy):
                hint = f"{kind.__name__}()" if hasattr(kind, "__name__") else f"choices({kind!r})"
                raise InvalidArgument(f"input {name} is not a strategy: did you mean {hint}?")
            checked = as_input(kind)
            checked.check(self.inputs)
            self.inputs[name] = checked
        self.numeric = {k: v for k, v in self.inputs.items() if isinstance(v, Numeric)}
        self.discrete = {k: v for k, v in self.inputs.items() if isinstance(v, Discrete)}
        self.sized = any(kind.sized for kind in self.inputs.values())
        self.plain = any(isinstance(kind, Plain) for kind in self.inputs.values())
        self.finite = not self.plain and all(kind.finite for kind in self.numeric.values())

    def shapes(self, n: int, start: Shape | None = None) -> Iterator[Shape]:
        shape = start or {}
        if len(shape) == len(self.inputs):
            yield shape
            return
        name = list(self.inputs)[len(shape)]
        for option in self.inputs[name].shapes(n, shape):
            METER.work += 3000
            yield from self.shapes(n, {**shape, name: option})

    def random_shape(self, n: int, rng: Generator) -> Shape:
        for _ in range(ATTEMPTS):
            METER.work += 25_000 * len(self.inputs)
            shape: Shape = {}
            try:
                for name, kind in self.inputs.items():
                    shape[name] = kind.random_shape(n, shape, rng)
            except Impossible:
                continue
            return shape
        for shape in self.shapes(n) if n <= 8 else ():
            return shape
        raise Impossible

    def has_size(self, n: int) -> bool:
        try:
            return self.plain or self.random_shape(n, np.random.default_rng(0)) is not None
        except Impossible:
            return False

    def nearby_shape(self, cases: Cases, rng: Generator) -> Cases:
        """The same numbers, with one discrete input changed and those built on it mended."""
        METER.work += 40_000
        changed = rng.choice(list(self.discrete))
        return self._mended(cases, str(changed), rng) or cases

    def _mended(self, cases: Cases, changed: str | None, rng: Generator) -> Cases | None:
        shape, cases = dict(cases.shape), cases.floats()
        try:
            for name, kind in self.discrete.items():
                if name == changed or not kind.contains(shape[name], cases.n, shape):
                    shape[name] = kind.neighbour(shape[name], cases.n, shape, rng)
                if not kind.contains(shape[name], cases.n, shape):
                    shape[name] = kind.random_shape(cases.n, shape, rng)
        except Impossible:
            return None
        return self.repaired(replace(cases, shape=shape), rng)

    def sample(self, n: int, shape: Shape, lanes: int, rng: Generator) -> Cases:
        earlier, entries = dict(shape), {}
        for name, kind in self.numeric.items():
            drawn = kind.sample(shape[name], lanes, earlier, rng)
            entries[name] = earlier[name] = kind.repair(drawn, shape[name], earlier, rng)
            METER.work += 40_000 + 4 * drawn.size
        return Cases(n, shape, entries)

    def samples(self, n: int, lanes: int, rng: Generator) -> Iterator[Cases]:
        """Numbers cost most to make, so those not built on a shape serve several shapes."""
        yield (cases := self.sample(n, self.random_shape(n, rng), lanes, rng))
        dimensions = {name: cases.shape[name] for name in self.numeric}
        if not any(kind.needs for kind in self.numeric.values()) and cases.lanes > 1:
            for _ in range(REUSES):
                shape = self.random_shape(n, rng) | dimensions
                if any(shape[name] is not cases.shape[name] for name in self.discrete):
                    yield (cases := replace(cases, shape=shape))

    def moved(self, cases: Cases, rng: Generator) -> Cases:
        """Each lane changed a little, in one numeric input."""
        names = list(self.numeric)
        name = names[rng.integers(len(names))]
        entries = {k: v.copy() for k, v in cases.entries.items()}
        self.numeric[name].move(entries[name], cases.shape[name], cases.shape | entries, rng)
        METER.work += 40_000 + 40 * cases.lanes
        return self.repaired(replace(cases, entries=entries), rng)

    def repaired(self, cases: Cases, rng: Generator) -> Cases:
        earlier, entries = dict(cases.shape), {}
        for name, kind in self.numeric.items():
            repaired = kind.repair(cases.entries[name], cases.shape[name], earlier, rng)
            entries[name] = earlier[name] = repaired
            METER.work += 15_000 + 2 * repaired.size
        return replace(cases, entries=entries)

    def taken(self, cases: Cases, indices: Sequence[int], rng: Generator) -> Cases | None:
        """Point i of the result is point `indices[i]`: this drops, copies or reorders points."""
        shape, entries, n = dict(cases.shape), {}, len(indices)
        for name, discrete in self.discrete.items():
            shape[name] = discrete.take(shape[name], indices)
        for name, kind in self.numeric.items():
            whole = kind.arranged(cases.entries[name], shape[name], BATCH).data
            array = kind.on_points(whole, indices)
            if not (options := list(kind.shapes(n, shape))):
                return None
            shape[name] = min(options, key=lambda o: abs(sum(o) - sum(array.shape[:-1])))
            entries[name] = kind.entries(_resized(array, shape[name]))
            if n > cases.n:
                kind.cloned(entries[name], shape[name], rng)
        METER.work += 60_000 + 5 * cases.width * cases.lanes
        return self._mended(Cases(n, shape, entries), None, rng)

    def flattened(self, cases: Cases, name: str, rng: Generator) -> Iterator[Cases]:
        """The cases with the last columns of one input cut off, in each allowed way."""
        kind, dimensions = self.numeric[name], cases.shape[name]
        array = kind.arranged(cases.entries[name], dimensions, BATCH).data
        for smaller in kind.shapes(cases.n, cases.shape):
            if sum(smaller) < sum(dimensions):
                entries = cases.entries | {name: kind.entries(_resized(array, smaller))}
                yield self.repaired(Cases(cases.n, cases.shape | {name: smaller}, entries), rng)

    def values(self, cases: Cases, arithmetic: Arithmetic) -> dict[str, Any]:
        """What the predicate is called with."""
        return cases.shape | {
            name: kind.arranged(cases.entries[name], cases.shape[name], arithmetic)
            for name, kind in self.numeric.items()
        }

    def domain(self, values: dict[str, Any]) -> Proposition:
        return every([kind.domain(values[name], values) for name, kind in self.numeric.items()])

    def case(self, n: int, values: Mapping[str, Any]) -> Cases:
        """One exact case from plain values. Raises ValueError unless they fit the inputs."""
        shape, entries = dict(values), {}
        for name, kind in self.numeric.items():
            array = number(values[name])
            if array.shape not in kind.shapes(n, shape):
                raise ValueError(f"{name} has the wrong dimensions for {kind!r} at n = {n}")
            shape[name], entries[name] = array.shape, kind.entries(array.data)
            if (kind.arranged(entries[name], array.shape, EXACT).data != array.data).any():
                raise ValueError(f"{name} is not laid out as {kind!r} requires")
        for name, discrete in self.discrete.items():
            if not discrete.contains(shape[name], n, shape):
                raise ValueError(f"{name} is not one of {discrete!r} at n = {n}")
        return Cases(n, shape, entries)

    def draw(self, draw: Draw, n: int, kept: Sequence[int]) -> dict[str, Any]:
        """Plain values from Hypothesis's choices. One that leaves the next no room is redrawn."""
        for _ in range(ATTEMPTS):
            pairs: dict[str, tuple[Any, Any]] = {}
            with suppress(Impossible):
                for name, kind in self.inputs.items():
                    pairs[name] = kind.draw_kept(draw, n, kept, pairs)
                return {name: part for name, (_, part) in pairs.items()}
        return reject()

    def to_json(self, case: Cases) -> dict[str, Any]:
        return {
            name: self.discrete[name].to_json(value) if name in self.discrete else texts(value)
            for name, value in self.values(case, EXACT).items()
        }

    def from_json(self, n: int, stored: Mapping[str, Any]) -> Cases:
        """Raises ValueError unless the stored inputs fit these."""
        if set(stored) != set(self.inputs):
            raise ValueError(f"its inputs are {', '.join(stored)}, not {', '.join(self.inputs)}")
        try:
            values = {
                name: self.discrete[name].from_json(stored[name])
                if name in self.discrete
                else np.vectorize(Fraction, otypes=[object])(stored[name])
                for name in self.inputs
            }
            return self.case(n, values)
        except (TypeError, ZeroDivisionError) as error:
            raise ValueError(str(error)) from error


def texts(value: Number) -> Any:
    """Exact numbers as nested lists of strings such as "-3/2"."""
    return np.vectorize(str, otypes=[object])(value.concrete()).tolist()


def _resized(array: Array, dimensions: tuple[int, ...]) -> Array:
    """Cut off, or padded with zeros."""
    resized = np.zeros((*dimensions, array.shape[-1]))
    common = tuple(slice(min(pair)) for pair in zip(dimensions, array.shape, strict=False))
    resized[common] = array[common]
    return resized
