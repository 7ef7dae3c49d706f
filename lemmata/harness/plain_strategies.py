"""Any Hypothesis strategy as an input. Only the hypothesis engine can search it."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmata.harness.arithmetic.constants import as_data
from lemmata.harness.inputs import Discrete, Draw, Earlier, Input
from lemmata.harness.language.values import Number, number

CONTAINERS = {kind.__name__: kind for kind in (tuple, set, frozenset)}


class Plain(Discrete):
    kind = "strategy"
    sized = False

    def __init__(self, strategy: st.SearchStrategy[Any]) -> None:
        super().__init__(strategy=strategy)
        self.strategy = strategy

    def check(self, earlier: Mapping[str, Input]) -> None:
        self.strategy.validate()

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
