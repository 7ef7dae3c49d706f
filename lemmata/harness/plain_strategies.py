"""Any Hypothesis strategy as an input. Unless it has few values, only Hypothesis can search it."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.strategies._internal.lazy import unwrap_strategies
from hypothesis.strategies._internal.misc import BooleansStrategy
from hypothesis.strategies._internal.numbers import IntegersStrategy
from hypothesis.strategies._internal.strategies import SampledFromStrategy

from lemmata.harness.arithmetic.constants import as_data
from lemmata.harness.inputs import Discrete, Draw, Earlier, Input
from lemmata.harness.language.values import Number, number

CONTAINERS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
FEW = 64


def as_input(strategy: st.SearchStrategy[Any]) -> Input:
    if isinstance(strategy, Input):
        return strategy
    strategy.validate()
    values = _values(unwrap_strategies(strategy))[: FEW + 1]  # type: ignore[no-untyped-call]
    is_listed = 0 < len(values) <= FEW and {*map(type, values)} in ({bool}, {int}, {str})
    return Listed(strategy, values) if is_listed else Plain(strategy)


def _values(strategy: st.SearchStrategy[Any]) -> Sequence[Any]:
    """All of them, simplest first, where the strategy plainly lists them."""
    match strategy:
        case BooleansStrategy():
            return False, True
        case IntegersStrategy(start=int(low), end=int(high)) if high - low < FEW:
            return sorted(range(low, high + 1), key=lambda i: (abs(i), i < 0))
        case SampledFromStrategy(_transformations=()):
            return strategy.elements
    return ()


class Listed(Discrete):
    """Every engine can search it, as it would `choices`."""

    kind = "strategy"
    sized = False

    def __init__(self, strategy: st.SearchStrategy[Any], values: Sequence[Any]) -> None:
        super().__init__(strategy=strategy)
        self.strategy, self.values = strategy, list(dict.fromkeys(values))

    def __repr__(self) -> str:
        return repr(self.strategy)

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Any]:
        return self.values

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Any:
        return draw(self.strategy)

    def contains(self, value: Any, n: int, earlier: Earlier) -> bool:
        return type(value) is type(self.values[0]) and value in self.values

    def to_json(self, value: Any) -> Any:
        return value

    def from_json(self, stored: Any) -> Any:
        return stored


class Plain(Discrete):
    kind = "strategy"
    sized = False

    def __init__(self, strategy: st.SearchStrategy[Any]) -> None:
        super().__init__(strategy=strategy)
        self.strategy = strategy

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Any]:
        return ()

    def draw(self, draw: Draw, n: int, earlier: Earlier) -> Any:
        return _exact(draw(self.strategy))

    def contains(self, value: Any, n: int, earlier: Earlier) -> bool:
        return True

    def to_json(self, value: Any) -> Any:
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, list):
            return [self.to_json(item) for item in value]
        if isinstance(value, Number):
            return {"number": np.vectorize(str, otypes=[str])(value.concrete()).tolist()}
        if isinstance(value, Fraction):
            return {"fraction": str(value)}
        if isinstance(value, np.ndarray) and value.dtype.kind in "biu":
            return {"array": value.tolist()}
        if isinstance(value, dict):
            return {"dict": [[self.to_json(k), self.to_json(v)] for k, v in value.items()]}
        for name, container in CONTAINERS.items():
            if isinstance(value, container):
                return {name: [self.to_json(item) for item in value]}
        return {"repr": repr(value)}

    def from_json(self, stored: Any) -> Any:
        if isinstance(stored, list):
            return [self.from_json(item) for item in stored]
        if not isinstance(stored, dict):
            return stored
        ((tag, content),) = stored.items()
        match tag:
            case "number":
                return number(np.vectorize(Fraction, otypes=[object])(content))
            case "fraction":
                return Fraction(content)
            case "array":
                return np.array(content)
            case "dict":
                return dict(self.from_json(content))
            case name if name in CONTAINERS:
                return CONTAINERS[name](self.from_json(content))
        raise ValueError(
            f"{content} was stored as text, and cannot be rebuilt without running code"
        )


def _exact(value: Any) -> Any:
    """Drawn floats are data: the predicate gets each as the exact number that it is."""
    if type(value) in (list, tuple):
        return type(value)(map(_exact, value))
    if type(value) is dict:
        return {key: _exact(item) for key, item in value.items()}
    if isinstance(value, float):
        return number(as_data(value) if math.isfinite(value) else value)
    return number(value) if isinstance(value, np.ndarray) and value.dtype.kind == "f" else value
