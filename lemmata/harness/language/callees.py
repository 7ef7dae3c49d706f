"""What a library's function does when an author's code calls it."""

import math
import operator
import random
import statistics
from collections.abc import Callable
from functools import cache, partial, reduce
from types import BuiltinFunctionType, MethodType
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language.arrays import Value, holds_values, numpy_twins
from lemmata.harness.language.floats import (
    FLOATS,
    Constant,
    as_constant,
    exactly,
    in_floats,
    is_constant,
)
from lemmata.harness.language.numpy_twins import FUNCTIONS, METHODS
from lemmata.harness.language.run import current, leave_to_chance
from lemmata.harness.language.values import Number, Proposition, as_value, number

GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
CONSTRUCTORS = (random.Random, np.random.RandomState, np.random.default_rng)
GLOBAL_NUMPY = np.random.rand.__self__  # type: ignore[attr-defined]
ARRAY_METHODS = {*METHODS, *FUNCTIONS, "dot"} - {"ravel", "reshape", "copy", "diagonal"}


def calculate(name: str, a: Any, b: Any) -> Any:
    """`a + b` and the like."""
    # Python lets a subclass of the left operand's type go first, and a Taylor series needs that.
    result = getattr(operator, name)(Number(a.data, EXACT) if type(a) is Constant else a, b)
    if (kind := type(result)) is Number:
        if type(a) is Number:
            return result
        if type(a) is Proposition and (
            type(b) is Proposition or getattr(b, "dtype", 0) == np.bool_
        ):
            return _of_masks(name, a, b, result)
        return result if type(b) is Number else as_constant(result, a, b)
    if kind is int or (name == "pow" and kind in FLOATS and 2 * b != int(2 * b)):
        return result
    if kind is np.ndarray and holds_values(result):
        return as_value(result)
    return exactly(_operation(name), result, a, b)


@cache
def _operation(name: str) -> Callable[..., Any]:
    return lambda a, b: getattr(operator, name)(number(a), number(b))


def _of_masks(name: str, p: Proposition, q: Any, result: Number) -> Any:
    if name == "add" and result.ndim:
        raise TypeError("NumPy reads + between masks as `or`: write `p | q`, or `1 * p + q`")
    return p & q if name == "mul" and result.ndim else result


def stand_in(function: Any) -> Any:
    """The function itself, unless it would round, or draw at random."""
    owner = function.__self__ if type(function) in (BuiltinFunctionType, MethodType) else None
    if isinstance(owner, GENERATORS):
        return partial(_draw, function, owner)
    if type(owner) is np.ndarray and (name := function.__name__) in ARRAY_METHODS:
        return partial(STAND_INS[getattr(np, name)], owner)
    try:
        return STAND_INS.get(function, function)
    except TypeError:  # It is an object that can be called but not hashed.
        return function


def _draw(method: Callable[..., Any], generator: Any, *args: Any, **options: Any) -> Any:
    if run := current.get():
        if method.__name__ == "seed" and any(x is not None for x in (*args, *options.values())):
            run.seeded.append(generator)
        elif not any(generator is seeded for seeded in run.seeded):
            leave_to_chance()
    if method.__name__ == "shuffle" and args and isinstance(args[0], Value):
        order = list(range(len(args[0])))
        method(order, *args[1:], **options)
        args[0].overwritten(args[0][order])
        return None
    return method(*args, **options)


def _generator(constructor: Callable[..., Any], *args: Any, **options: Any) -> Any:
    generator = constructor(*args, **options)
    if (run := current.get()) and any(x is not None for x in (*args, *options.values())):
        run.seeded.append(generator)
    return generator


def _twinned(plain: Callable[..., Any], exact: Callable[..., Any]) -> Callable[..., Any]:
    """`exact` on Numbers. On anything else `plain`, with its floats worked out again."""

    def call(*args: Any, **options: Any) -> Any:
        given = (*args, *options.values())
        if holds_values(given):
            if options.get("dtype") in FLOATS:
                del options["dtype"]
            if isinstance(plain, np.ufunc):
                return as_constant(plain(*map(_gathered, args), **options), *given)
            return as_constant(exact(*map(_gathered, args), **options), *given)
        try:
            rounded = plain(*args, **options)
        except TypeError:  # NumPy takes no root of a Fraction.
            rounded = plain(*in_floats(args), **options)
        return rounded if "out" in options else exactly(exact, rounded, *args, **options)

    return call


def _gathered(x: Any) -> Any:
    return as_value(x) if type(x) is np.ndarray and holds_values(x) else x


def _array(plain: Callable[..., Any], x: Any, dtype: Any = None, **options: Any) -> Any:
    if not holds_values(x) or options.get("ndmin") or dtype is object:
        return plain(x, dtype, **options)
    value = as_value(x)
    if dtype is not None and np.dtype(dtype) != value.dtype:
        return value.astype(dtype)
    value = value.copy() if plain is np.array and value is x else value
    return as_constant(value, x) if value is not x and is_constant(x) else value


def _sum(terms: Any, start: Any = 0) -> Any:
    return reduce(partial(calculate, "add"), terms, start)


def _is_instance(x: Any, kinds: Any) -> bool:
    """A Number passes for what it stands for."""
    if isinstance(x, kinds) or not isinstance(x, Value):
        return isinstance(x, kinds)
    return isinstance(np.zeros(x.shape, x.dtype)[()], kinds)


def _is_close(a: Any, b: Any, *, rel_tol: float = 1e-9, abs_tol: float = 0) -> Any:
    a, b = number(a), number(b)
    return abs(a - b) <= number([rel_tol * abs(a), rel_tol * abs(b), abs_tol]).max()


def _asserting(holds: Callable[..., Any]) -> Callable[..., None]:
    def check(actual: Any, desired: Any, *args: Any, err_msg: str = "", **options: Any) -> None:
        asserting()
        if not holds(number(actual), desired, *args, **options).all():
            raise Failed(err_msg)

    return check


class Failed(AssertionError):
    """An assertion of `numpy.testing`, made by an author."""


def asserting() -> None:
    if run := current.get():
        run.asserted = True


def _seed(*args: Any, **options: Any) -> None:
    _draw(GLOBAL_NUMPY.seed, GLOBAL_NUMPY, *args, **options)


def _log(x: Any, base: Any = None) -> Number:
    return number(x).log() / (1 if base is None else number(base).log())


def _mean(values: Any) -> Any:
    return calculate("truediv", _sum(values := list(values)), len(values))


TWINS: dict[Any, Callable[..., Any]] = {
    **numpy_twins,
    math.sqrt: numpy_twins[np.sqrt],
    math.log: _log,
    math.exp: numpy_twins[np.exp],
    math.log2: numpy_twins[np.log2],
    math.log10: numpy_twins[np.log10],
    math.fabs: numpy_twins[np.absolute],
    math.dist: lambda p, q: np.linalg.norm(number(p) - q),
    math.hypot: lambda *x: np.linalg.norm(number(x)),
    math.isclose: _is_close,
}
VIEWS = (np.reshape, np.ravel, np.transpose, np.diagonal, np.copy, np.zeros_like, np.ones_like)
STAND_INS: dict[Any, Callable[..., Any]] = {
    **{plain: _twinned(plain, exact) for plain, exact in TWINS.items() if plain not in VIEWS},
    **{constructor: partial(_generator, constructor) for constructor in CONSTRUCTORS},
    **{plain: partial(_array, plain) for plain in (np.array, np.asarray)},
    statistics.mean: _mean,
    sum: _sum,
    math.fsum: _sum,
    math.prod: lambda terms, start=1: reduce(partial(calculate, "mul"), terms, start),
    isinstance: _is_instance,
    np.random.seed: _seed,
    np.testing.assert_array_equal: _asserting(operator.eq),
    np.testing.assert_allclose: _asserting(
        lambda a, b, rtol=1e-7, atol=0: np.isclose(a, b, rtol, atol)
    ),
}
