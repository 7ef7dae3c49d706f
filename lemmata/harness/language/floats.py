"""What an author computes in plain floats, before any input is involved, worked out exactly.

A result stays a float, or an array of floats, wherever that stands for the exact value. So it can
still go to any library. Otherwise it becomes a Fraction or a Constant.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.language.arrays import Value
from lemmata.harness.language.run import current
from lemmata.harness.language.values import Number, number

FLOATS = (float, np.float64)


class Constant(Number):
    """Stands in for floats that depend on no input, and so may become floats again."""

    __slots__ = ()

    def plain(self) -> Array:
        return self.concrete().astype(float)

    def changed(self) -> None:
        super().changed()
        self.__class__ = Number  # type: ignore[assignment]


def rounding_is_moot() -> bool:
    run = current.get()
    return run is None or run.left_for_floats is not None


def is_rounded(x: Any) -> bool:
    """Whether it is a float, or an array that holds floats."""
    if type(x) is not np.ndarray:
        return type(x) in FLOATS
    return x.dtype == float or (x.dtype == object and any(type(e) in FLOATS for e in x.flat))


def is_constant(x: Any) -> bool:
    if isinstance(x, list | tuple):
        return all(map(is_constant, x))
    if type(x) is np.ndarray and x.dtype == object:
        return all(map(is_constant, x.flat))
    return type(x) is Constant or not isinstance(x, Value)


def as_constant(result: Any, *operands: Any) -> Any:
    """The result of an operation, as a Constant if its operands are constants."""
    if type(result) is Number and result.arithmetic is EXACT and is_constant(operands):
        return Constant(result.data, EXACT)
    return result


def exactly(function: Callable[..., Any], rounded: Any, *args: Any, **options: Any) -> Any:
    """`function` of these plain arguments, on Numbers. In floats it came to `rounded`."""
    if not is_rounded(rounded) or rounding_is_moot():
        return rounded
    # The charge is flat, so that work does not depend on what is remembered.
    work, token = METER.work + 5000 + 50 * np.size(rounded), current.set(None)
    try:
        exact = _remembered(function, Arguments(args, options, rounded))
    except (TypeError, ValueError, ArithmeticError):
        return rounded  # These floats then count as any others do.
    finally:
        current.reset(token)
        METER.work = work
    return exact.copy() if isinstance(exact, Number | np.ndarray) else exact


class Arguments:
    """Those of one call, as a key."""

    def __init__(self, args: tuple[Any, ...], options: dict[str, Any], rounded: Any) -> None:
        self.args, self.options, self.rounded = args, options, rounded
        self.key = _frozen((args, *options.items()))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: Any) -> bool:
        return bool(self.key == other.key)


def _frozen(x: Any) -> Any:
    if isinstance(x, list | tuple):
        return tuple(map(_frozen, x))
    if isinstance(x, np.ndarray):
        return _frozen(x.tolist()) if x.dtype == object else (x.dtype, x.shape, x.tobytes())
    return (x.shape, *map(str, x.data.flat)) if isinstance(x, Number) else (type(x), x)


@lru_cache(maxsize=1024)
def _remembered(function: Callable[..., Any], call: Arguments) -> Any:
    if function is not number and any(map(_is_inexact_array, call.args)):
        raise ValueError("not exact")
    values = number(function(*call.args, **call.options)).concrete()
    floats = np.array(call.rounded, dtype=float)
    if values.shape != floats.shape:
        raise ValueError("not the same function")
    finite = np.isfinite(floats)
    if all(map(_has_a_float, values[finite])):
        floats[finite] = [int(x.p) / int(x.q) for x in values[finite]]
        return floats if type(call.rounded) is np.ndarray else type(call.rounded)(floats)
    if not values.ndim and isinstance(x := values.item(), fmpq):
        return Fraction(int(x.p), int(x.q))
    return Constant(np.where(finite, values, number(floats).concrete())[..., None], EXACT)


def _is_inexact_array(x: Any) -> bool:
    """Nothing exact can come of such data as a random sample."""
    floats = x[np.isfinite(x)].tolist() if type(x) is np.ndarray and x.dtype == float else ()
    return any(intended(entry) is None for entry in floats)


def _has_a_float(x: Any) -> bool:
    if not isinstance(x, fmpq):
        return False
    p, q = int(x.p), int(x.q)
    return intended(p / q) == Fraction(p, q)


def in_floats(x: Any) -> Any:
    """An argument as Python would have had it."""
    if isinstance(x, list | tuple):
        return tuple(map(in_floats, x))
    if type(x) is np.ndarray and x.dtype == object:
        return x.astype(float)
    return float(x) if type(x) is Fraction else x
