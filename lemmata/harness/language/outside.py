"""Calling code that works in floats, without letting rounding or chance decide a verdict."""

import math
import pickle
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.exact import undecided
from lemmata.harness.arithmetic.reals import Infinity, Scalar, identity
from lemmata.harness.effort import METER
from lemmata.harness.language.arrays import holds_values
from lemmata.harness.language.run import Indeterminate, Run, current
from lemmata.harness.language.values import number

MAX_SHOWN = 160
MAX_STEPS = 8


class OutsideError(Exception):
    """The code raised. Wrapping it keeps its own `assert` from passing for a claim's conclusion."""


@dataclass
class Call:
    """One call of outside code. Each time it is made, the code gets its own copy of the arrays."""

    function: Callable[..., Any]
    """Its result must be plain data, which `==` can compare."""
    name: Callable[[], str]
    work: float
    arguments: list[Any] = field(default_factory=list)
    keywords: dict[str, Any] = field(default_factory=dict)
    rounded: bool = False
    result: Any = None
    warned: list[str] = field(default_factory=list)

    def make(self, *arguments: Any, **keywords: Any) -> Any:
        """Exact numbers reach the code as floats. The run keeps the call, to question it later."""
        self.arguments = [*map(self._plain, arguments)]
        self.keywords = {key: self._plain(value) for key, value in keywords.items()}
        self.result = self._run()
        if run := current.get():
            run.calls.append(self)
        return self.result

    def _plain(self, argument: Any) -> Any:
        if not (isinstance(argument, Fraction) or holds_values(argument)):
            return argument
        exact = number(argument).concrete()
        METER.work += 10_000 + 1500 * exact.size
        try:
            pairs = [_nearest(x) for x in exact.flat]
        except OverflowError:
            raise _no_float() from None
        floats, is_exact = np.array(pairs, dtype=float).reshape(-1, 2).T
        if not is_exact.all():
            # Floats that merge two numbers, or lose one, are other data.
            sources = {0.0: identity(fmpq(0))}
            for x, value in zip(exact.flat, floats.tolist(), strict=True):
                if math.isnan(value) or sources.setdefault(value, identity(x)) != identity(x):
                    raise _no_float()
            self.rounded, run = True, current.get()
            if run and run.rounding:
                floats = np.where(is_exact, floats, _rounded_otherwise(floats, run.rounding))
        return floats.reshape(exact.shape) if exact.ndim else floats.item()

    def _run(self) -> Any:
        METER.work += self.work
        outer = current.get()
        # Not None, so that the code's arithmetic is left alone; empty, to notice exact numbers.
        inner = Run(arrays_as_floats=True, left_for_floats="")
        tokens = current.set(outer and inner), undecided.set(None)
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                result = self.function(
                    *map(_copied, self.arguments),
                    **{key: _copied(value) for key, value in self.keywords.items()},
                )
        except Exception as error:
            message = f"{self.text()} failed: {type(error).__name__}: {error}"
            raise OutsideError(message).with_traceback(error.__traceback__) from None
        finally:
            current.reset(tokens[0])
            undecided.reset(tokens[1])
        self.warned = list(dict.fromkeys(str(warning.message) for warning in caught))
        if outer and inner.left_for_floats and not outer.left_for_floats:
            outer.left_for_floats = inner.left_for_floats
        return result

    def is_repeatable(self, times: int) -> bool:
        """It gives the same again, and each call leaves the global generators as the last did."""
        states = []
        for turn in range(times):
            try:
                if self._run() != self.result:
                    return False
            except OutsideError:
                return False
            states += [global_random_state()] if turn in (0, times - 1) else []
        return states[0] == states[-1]

    def text(self) -> str:
        given = [*map(_shown, self.arguments)]
        given += [f"{key}={_shown(value)}" for key, value in self.keywords.items()]
        return f"{self.name()} on {', '.join(given)}"

    def step(self) -> dict[str, Any]:
        """What the code was given and what it returned, as a step of a worked check."""
        notes = ["its input was rounded to floats"] * self.rounded
        notes += [f"it warned: {message}" for message in self.warned]
        value = repr(self.result) + "".join(f" ({note})" for note in notes)
        return {"kind": "outside", "line": 0, "text": self.text(), "type": "text", "value": value}


def steps_outside(run: Run) -> list[dict[str, Any]]:
    """The run's first calls, each once."""
    steps = (call.step() for call in run.calls[:MAX_STEPS])
    return list({step["text"]: step for step in steps}.values())


def global_random_state() -> bytes:
    """That of Python's and NumPy's global generators."""
    return pickle.dumps((random.getstate(), np.random.get_state(legacy=False)))


def _nearest(x: Scalar) -> tuple[float, bool]:
    """The nearest float, and whether it is x."""
    if isinstance(x, fmpq):
        p, q = int(x.p), int(x.q)
        return p / q, (p / q).as_integer_ratio() == (p, q)
    return float(x), isinstance(x, Infinity)


def _no_float() -> BaseException:
    return Indeterminate() if current.get() else ValueError("floats cannot hold these numbers")


def _rounded_otherwise(floats: Array, seed: int) -> Array:
    """Each off by 1 to 4,096 units in the last place. Equal entries stay equal."""
    rng = np.random.default_rng(seed)
    sizes, index = np.unique(np.abs(floats), return_inverse=True)
    errors = np.ldexp(rng.choice([-1.0, 1.0], len(sizes)), rng.integers(-52, -39, len(sizes)))
    return np.asarray(floats * (1 + errors[index]))


def _copied(argument: Any) -> Any:
    return argument.copy() if isinstance(argument, np.ndarray) else argument


def _shown(argument: Any) -> str:
    plain = argument.tolist() if isinstance(argument, np.ndarray) else argument
    text = repr(plain).replace(".0,", ",").replace(".0]", "]")
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "…"
