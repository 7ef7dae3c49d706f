"""What the harness needs from a kind of input.

A case has a *shape* (n, dimensions, partitions, choices), which is plain data, and *entries*: the
free numbers of its numeric inputs. `earlier` always maps the names of the inputs declared before
this one to their shapes, entries or values.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, TypeAlias

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Arithmetic, Array
from lemmata.harness.language.values import Number, Operand

Earlier: TypeAlias = Mapping[str, Any]
Dimensions: TypeAlias = tuple[int, ...]
Draw: TypeAlias = Any
"""Hypothesis's `draw`: a strategy in, a value out."""


@st.composite
def kept_points(draw: Draw, sizes: Sequence[int]) -> tuple[int, list[int]]:
    """A size, and which of its points to keep, so that shrinking can drop one from every input."""
    kept = list(range(n := draw(st.sampled_from(sizes))))
    for point in range(n):
        if draw(st.sampled_from(range(8))) == 0 and len(kept) - 1 in sizes:
            kept.remove(point)
    return n, kept


SHARED_POINTS = st.shared(kept_points(range(2, 9)), key="lemmata.n")


class Impossible(Exception):
    """No value of this input exists at this size, given the earlier inputs."""


class Input(st.SearchStrategy[Any], ABC):
    """A kind of input. It is a Hypothesis strategy too; those in one test share their size."""

    kind: str
    """What reports call it, and how they know to draw it."""
    needs: tuple[str, ...] = ()
    """The names of the inputs that it is built on."""
    sized = True
    """Whether it depends on n."""
    qualities: ClassVar[dict[str, str]] = {}
    """Options that build a premise into it, each with the words for that premise."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__()
        self.arguments = arguments

    def __repr__(self) -> str:
        return f"{self.kind}({', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})"

    def check(self, earlier: Mapping[str, "Input"]) -> None:
        """Raise InvalidArgument if it is declared wrongly."""
        for name in self.needs:
            if name not in earlier or not self.builds_on(name, earlier[name]):
                raise InvalidArgument(f"{self!r} needs a suitable input named {name} before it")

    def builds_on(self, name: str, other: "Input") -> bool:
        """Whether `other` could be the input that this one calls `name`."""
        return False

    def relaxations(self) -> dict[str, "Input"]:
        """For each quality that its values are built to have: the input without it."""
        return {
            quality: type(self)(**self.arguments | {option: False})
            for option, quality in self.qualities.items()
            if self.arguments.get(option)
        }

    @abstractmethod
    def shapes(self, n: int, earlier: Earlier) -> Iterable[Any]:
        """Every shape, simplest first."""

    def random_shape(self, n: int, earlier: Earlier, rng: Generator) -> Any:
        if not (shapes := list(self.shapes(n, earlier))):
            raise Impossible
        return shapes[rng.integers(len(shapes))]

    @abstractmethod
    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Any:
        """A value from Hypothesis's choices. Numbers come as a float array."""

    @abstractmethod
    def restricted(self, value: Any, kept: Sequence[int], earlier: Earlier) -> Any:
        """A drawn value on these points alone. Raises Impossible if that is not a valid one."""

    def draw_kept(
        self, draw: Draw, n: int, kept: Sequence[int], earlier: Earlier
    ) -> tuple[Any, Any]:
        """A value on n points, and the same on the kept ones. `earlier` holds such pairs."""
        whole = self.draw(draw, n, {name: pair[0] for name, pair in earlier.items()})
        if len(kept) == n or not self.sized:
            return whole, whole
        parts = {name: pair[1] for name, pair in earlier.items()}
        try:
            return whole, self.restricted(whole, kept, parts)
        except Impossible:
            return whole, self.draw(draw, len(kept), parts)

    def do_draw(self, data: Any) -> Any:
        # A @given test does not tell its strategies their names, so parents are found by kind.
        drawn: list[tuple[Input, Any]] = vars(data).setdefault("lemmata_inputs", [])
        parents = {}
        for name in self.needs:
            candidates = [pair for pair in drawn if self.builds_on(name, pair[0])]
            if len(candidates) != 1:
                raise InvalidArgument(
                    f"{self!r} cannot tell which earlier argument is {name}: "
                    "name the inputs together, as in cases(C=partitions(), D=refinements('C'))"
                )
            parents[name] = candidates[0]
        self.check({name: parent for name, (parent, _) in parents.items()})
        earlier = {name: value for name, (_, value) in parents.items()}
        try:
            n, kept = data.draw(SHARED_POINTS)
            pair = self.draw_kept(data.draw, n, kept, earlier)
        except Impossible:
            reject()
        drawn.append((self, pair))
        return pair[1]


class Discrete(Input):
    """An input with finitely many values at each size. Its shape is its value."""

    @abstractmethod
    def contains(self, value: Any, n: int, earlier: Earlier) -> bool: ...

    @abstractmethod
    def to_json(self, value: Any) -> Any: ...

    @abstractmethod
    def from_json(self, stored: Any) -> Any:
        """Raises ValueError or TypeError if it is not a value of this kind."""

    def take(self, value: Any, indices: Sequence[int]) -> Any:
        """The value when point i of the new case is point `indices[i]` of the old."""
        return value

    def restricted(self, value: Any, kept: Sequence[int], earlier: Earlier) -> Any:
        if not self.contains(part := self.take(value, kept), len(kept), earlier):
            raise Impossible
        return part

    def neighbour(self, value: Any, n: int, earlier: Earlier, rng: Generator) -> Any:
        """A similar value. It need not be valid, and `value` may have stopped being so."""
        return self.random_shape(n, earlier, rng)


class Numeric(Input):
    """An array of reals. Its shape is its dimensions; a batch of it is entries × lanes."""

    levels: Sequence[float]
    """Small values for an entry, simplest first."""
    finite = False
    """Whether the levels are all the values that there are."""
    point_axes = 1
    """How many of its leading axes run over the n points."""

    def layout(self, dimensions: Dimensions) -> Array:
        """Which entry stands at each position of the array; -1 for a fixed zero."""
        return np.arange(np.prod(dimensions, dtype=int)).reshape(dimensions)

    @abstractmethod
    def domain(self, value: Number, earlier: Earlier) -> Operand:
        """The proposition that this array, laid out rightly, is an input of this kind."""

    @abstractmethod
    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        """Entries from one family of many, chosen at random."""

    @abstractmethod
    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        """Change each lane a little, in place."""

    @abstractmethod
    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        """Nearby entries that lie in the domain. It may work in place."""

    def specimens(self, dimensions: Dimensions) -> Array | None:
        """Entries that enumeration should try first."""
        return None

    def origin(self, entries: Array, dimensions: Dimensions) -> Array:
        """The entries moved to a standard position, which a small witness probably has."""
        return entries

    def cloned(self, entries: Array, dimensions: Dimensions, rng: Generator) -> None:
        """The last point has just been made as a copy of another: vary it, in place."""

    def on_points(self, array: Array, indices: Sequence[int]) -> Array:
        for axis in range(self.point_axes):
            array = array.take(indices, axis=axis)
        return array

    def positions(self, dimensions: Dimensions) -> Array:
        """Where each entry first stands in the flattened array."""
        return _positions(self, dimensions)

    def arranged(self, entries: Array, dimensions: Dimensions, arithmetic: Arithmetic) -> Number:
        layout, lanes = self.layout(dimensions), entries.shape[-1]
        if len(entries) == layout.size:
            return Number(entries.reshape(*dimensions, lanes), arithmetic)
        zero = arithmetic.constant(np.zeros(lanes, dtype=int))
        array = entries[layout] if len(entries) else np.empty((*dimensions, lanes), zero.dtype)
        array[layout < 0] = zero
        return Number(array, arithmetic)

    def entries(self, array: Array) -> Array:
        """The inverse of `arranged`, for an array with a lane axis."""
        entries: Array = array.reshape(-1, array.shape[-1])[self.positions(array.shape[:-1])]
        return entries


@cache
def _positions(kind: Numeric, dimensions: Dimensions) -> Array:
    entry, position = np.unique(kind.layout(dimensions), return_index=True)
    return np.asarray(position[entry >= 0])
