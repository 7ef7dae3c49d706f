"""NumPy's functions on Numbers, so that NumPy habits stay exact and on the batch path."""

import operator
from collections.abc import Callable
from functools import partial, partialmethod, reduce
from itertools import accumulate
from math import ceil, floor, prod
from typing import Any

import numpy as np

from lemmata.harness.language import functions
from lemmata.harness.language.arrays import Axis, Value, holds_values, numpy_twins, written_into
from lemmata.harness.language.functions import concatenate, log, sqrt, stack, where
from lemmata.harness.language.values import Number, Operand, as_value, number, proposition


def _method(name: str) -> Callable[..., Any]:
    return lambda x, *args, **options: getattr(number(x), name)(*args, **options)


def _operator(operation: Callable[..., Any], convert: Callable[[Operand], Any]) -> Any:
    return lambda *operands: operation(*map(convert, operands))


def _norm(a: Operand, ord: Any = None, axis: Axis = None, keepdims: bool = False) -> Number:
    x = number(a)
    of_matrix = x.ndim == 2 and axis is None
    if ord in (None, "fro") or (ord == 2 and not of_matrix):
        return sqrt((x * x).sum(axis, keepdims=keepdims))
    if ord == 2:
        return sqrt(functions.eigenvalues(x.T @ x)[-1])
    if ord not in (1, np.inf):
        return number(np.linalg.norm(x.plain(), ord, axis, keepdims))
    if of_matrix:
        return abs(x).sum(0 if ord == 1 else 1).max()
    return (abs(x).sum if ord == 1 else abs(x).max)(axis, keepdims=keepdims)


def _variance(a: Operand, axis: Axis = None, *, ddof: int = 0, keepdims: bool = False) -> Number:
    x = number(a)
    squares = ((x - x.mean(axis, keepdims=True)) ** 2).sum(axis, keepdims=keepdims)
    return squares / (x.size // squares.size - ddof)


def _median(x: Operand, axis: int | None = None) -> Number:
    x = number(x)
    ordered = functions.sort(x.like(x.along(axis)), 0)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _average(a: Operand, axis: int | None = None, weights: Operand = None) -> Number:
    x = number(a)
    if weights is None:
        return x.mean(axis)
    w = number(weights)
    if w.ndim < x.ndim and axis is not None:
        w = w.reshape([-1 if a == axis % x.ndim else 1 for a in range(x.ndim)])
    return (x * w).sum(axis) / w.sum(axis)


def _cumulative_sum(x: Operand, axis: int | None = None) -> Any:
    x = number(x)
    return stack(accumulate(x.like(x.along(axis))), axis or 0)


def _differences(x: Operand, axis: int = -1) -> Any:
    x = number(x)
    entries = x.like(x.along(axis))
    return stack(entries[1:] - entries[:-1], axis)


def _product(x: Operand, axis: Axis = None) -> Any:
    x = number(x)
    return prod(x.like(x.along(axis)), start=number(1))


def _triangle(keep: Callable[..., Any]) -> Callable[..., Any]:
    return lambda M, k=0: where(keep(np.ones(M.shape, dtype=bool), k), M, 0)


def _pairwise(extreme: Callable[..., Number]) -> Callable[..., Number]:
    return lambda a, b: extreme([number(a), number(b)], 0)


def _close(a: Operand, b: Operand, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    return abs(number(a) - b) <= atol + rtol * abs(number(b))


def _clipped(x: Operand, a_min: Operand = None, a_max: Operand = None) -> Number:
    low = number(x).copy() if a_min is None else functions.maximum([number(x), number(a_min)], 0)
    return low if a_max is None else functions.minimum([low, number(a_max)], 0)


def _covariance(m: Operand, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Number:
    x = number(m) if rowvar or np.ndim(m) == 1 else number(m).T
    x = x - x.mean(-1, keepdims=True)
    return x @ x.T / int(x.shape[-1] - (not bias if ddof is None else ddof))


def _determinant_and_adjugate(matrix: Operand) -> tuple[Number, Number]:
    """By Faddeev and LeVerrier, which needs no pivot."""
    A, identity = number(matrix), np.eye(n := len(matrix), dtype=int)
    M = number(identity)
    for k in range(1, n):
        product = A @ M
        M = product - product.trace() / k * number(identity)
    adjugate = M if n % 2 else -M
    return A[0] @ adjugate[:, 0], adjugate


def _inverse(matrix: Operand) -> Number:
    determinant, adjugate = _determinant_and_adjugate(matrix)
    return adjugate / determinant


def _svd(a: Operand, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    x = number(a)
    if compute_uv:
        return np.linalg.svd(x.plain(), full_matrices)
    return sqrt(functions.eigenvalues(x.T @ x if len(x) > len(x.T) else x @ x.T))[::-1]


def _matrix_power(a: Operand, n: int) -> Number:
    M = _inverse(a) if n < 0 else number(a)
    return reduce(operator.matmul, [M] * (abs(n) - 1), M.copy()) if n else number(np.eye(len(M)))


def _truths(x: Operand) -> Any:
    value = as_value(x)
    return value != 0 if isinstance(value, Number) else value


def _each(function: Callable[[Number], Operand], x: Operand) -> Number:
    x = number(x)
    return number([*map(function, x.ravel())]).reshape(x.shape)


def _rearranged(function: Callable[..., Any], a: Operand, *args: Any, **options: Any) -> Any:
    """For a function that only moves entries about."""
    x = as_value(a)
    args = tuple(i.as_index() if isinstance(i, Value) else i for i in args)
    return x.ravel()[function(np.arange(x.size).reshape(x.shape), *args, **options)]


def _quantile(a: Operand, q: Operand, axis: int | None = None) -> Any:
    x, q = number(a), number(q)
    if q.ndim:
        return stack(_quantile(x, share, axis) for share in q)
    ordered = functions.sort(x.like(x.along(axis)), 0)
    position = q * (len(ordered) - 1)
    low, high = ordered[floor(position)], ordered[ceil(position)]
    return low + (high - low) * (position - floor(position))


def _at_least_1d(x: Operand) -> Any:
    return x if np.ndim(x) else stack([x])


def _bin_counts(x: Operand, weights: Operand = None, minlength: int = 0) -> Any:
    labels = number(x).as_index()
    if weights is None:
        return np.bincount(labels, minlength=minlength)
    return np.eye(max(labels.max() + 1, minlength), dtype=int)[:, labels] @ number(weights)


def _unique(ar: Operand, *args: Any, **options: Any) -> Any:
    if args or options:
        return np.unique(number(ar).plain(), *args, **options)
    ordered = functions.sort(number(ar).ravel())
    return concatenate([ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]]])


def _reduced(method: str, a: Operand, axis: Axis = 0, keepdims: bool = False) -> Any:
    return getattr(number(a), method)(axis, keepdims=keepdims)


def _outer(ufunc: np.ufunc, a: Operand, b: Operand) -> Any:
    a, b = as_value(a), as_value(b)
    return ufunc(a.reshape(*a.shape, *[1] * b.ndim), b)


def _at(ufunc: np.ufunc, target: Any, indices: Any, values: Operand) -> None:
    places = np.arange(target.size).reshape(target.shape)[indices]
    entries = (number(values) + np.zeros(places.shape, dtype=int)).ravel()
    for place, entry in zip(places.ravel(), entries, strict=True):
        index = np.unravel_index(place, target.shape)
        target[index] = ufunc(target[index], entry)


def _fill_diagonal(M: Number, value: Operand) -> None:
    M[np.diag_indices(len(M))] = value


ON_NUMBERS: dict[Any, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.floor_divide: operator.floordiv,
    np.remainder: operator.mod,
    np.reciprocal: lambda x: 1 / x,
    np.fabs: abs,
    np.floor: lambda x: x // 1,
    np.ceil: lambda x: -(-x // 1),
    np.matmul: operator.matmul,
    np.negative: operator.neg,
    np.absolute: abs,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.square: lambda x: x * x,
    np.sqrt: sqrt,
    np.log: log,
    np.exp: functions.exp,
    np.log1p: lambda x: log(1 + x),
    np.log2: lambda x: log(x) / log(2),
    np.log10: lambda x: log(x) / log(10),
    np.hypot: lambda x, y: sqrt(x * x + y * y),
    np.sign: lambda x: where(x > 0, 1, where(x < 0, -1, 0)),
    np.dot: lambda a, b: a @ b if a.ndim and b.ndim else a * b,
    np.outer: lambda a, b: a.ravel()[:, None] * b.ravel(),
    np.array_equal: lambda a, b: a.shape == b.shape and (a == b).all(),
}
ON_PROPOSITIONS: dict[Any, Callable[..., Any]] = {
    np.logical_and: operator.and_,
    np.bitwise_and: operator.and_,
    np.logical_or: operator.or_,
    np.bitwise_or: operator.or_,
    np.logical_xor: operator.xor,
    np.bitwise_xor: operator.xor,
    np.logical_not: operator.invert,
    np.invert: operator.invert,
}
METHODS = ("sum", "mean", "min", "max", "trace", "diagonal", "ravel", "reshape", "copy")

FUNCTIONS = (
    *("argmin", "argmax", "argsort", "var", "std", "prod", "cumsum"),
    *("clip", "nonzero", "round", "repeat", "take"),
)
"""Those of NumPy that are its arrays' methods too."""


def _call_ufunc(_: Value, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
    twin = numpy_twins.get(ufunc if method == "__call__" else getattr(ufunc, method))
    if twin and method != "__call__":
        return twin(*operands, **options)
    (out,) = options.get("out", (None,))
    if twin and set(options) <= {"out", "where"}:
        result = twin(*operands)
        if "where" in options and out is not None:
            result = numpy_twins[np.where](options["where"], result, out)
        return result if out is None else written_into(out, result)
    plain = (x.plain() if isinstance(x, Value) else x for x in operands)
    if isinstance(out, Value):
        return out.overwritten(as_value(ufunc(*plain, **options | {"out": out.plain()})))
    return getattr(ufunc, method)(*plain, **options)


def _call_function(_: Value, function: Any, types: Any, args: Any, options: Any) -> Any:
    result = numpy_twins.get(function, function._implementation)(*args, **options)
    return as_value(result) if type(result) is np.ndarray and holds_values(result) else result


def register() -> None:
    Value.__array_ufunc__ = _call_ufunc  # type: ignore[attr-defined]
    Value.__array_function__ = _call_function  # type: ignore[attr-defined]
    for name in FUNCTIONS:
        setattr(Value, name, partialmethod(getattr(np, name)))
    numpy_twins.update({f: _operator(twin, number) for f, twin in ON_NUMBERS.items()})
    numpy_twins.update({f: _operator(twin, proposition) for f, twin in ON_PROPOSITIONS.items()})
    numpy_twins.update({getattr(np, name): _method(name) for name in METHODS})
    for name in ("stack", "concatenate", "diag", "argmin", "argmax", "sort"):
        numpy_twins[getattr(np, name)] = getattr(functions, name)
    for ufunc in (np.add, np.subtract, np.multiply, np.minimum, np.maximum):
        numpy_twins.update({ufunc.outer: partial(_outer, ufunc), ufunc.at: partial(_at, ufunc)})
    for ufunc, name in ((np.add, "sum"), (np.minimum, "min"), (np.maximum, "max")):
        numpy_twins[ufunc.reduce] = partial(_reduced, name)
    numpy_twins.update(
        {
            np.linalg.matrix_power: _matrix_power,
            np.expand_dims: lambda a, axis: a.reshape(
                np.expand_dims(np.empty(a.shape), axis).shape
            ),
            np.hstack: lambda xs: concatenate(map(_at_least_1d, xs), int(np.ndim(xs[0]) > 1)),
            np.column_stack: lambda xs: concatenate((number(x).reshape(len(x), -1) for x in xs), 1),
            np.bincount: _bin_counts,
            np.unique: _unique,
            np.isfinite: lambda x: abs(x) < np.inf,
            np.amin: _method("min"),
            np.amax: _method("max"),
            np.all: lambda a, *args, **options: _truths(a).all(*args, **options),
            np.any: lambda a, *args, **options: _truths(a).any(*args, **options),
            np.round: lambda a, decimals=0: _each(lambda x: round(x, decimals), a),
            np.quantile: _quantile,
            np.percentile: lambda a, q, axis=None: _quantile(a, number(q) / 100, axis),
            np.repeat: partial(_rearranged, np.repeat),
            np.tile: partial(_rearranged, np.tile),
            np.take: partial(_rearranged, np.take),
            np.delete: partial(_rearranged, np.delete),
            np.roll: partial(_rearranged, np.roll),
            np.count_nonzero: lambda p, axis=None: functions.count(number(p) != 0, axis),
            np.where: lambda p, *options: where(p, *options) if options else np.nonzero(p),
            np.transpose: lambda x, axes=(): x.transpose(*axes),
            np.vstack: lambda xs: concatenate(x if np.ndim(x) > 1 else stack([x]) for x in xs),
            np.minimum: _pairwise(functions.minimum),
            np.maximum: _pairwise(functions.maximum),
            np.linalg.norm: _norm,
            np.linalg.eigvalsh: functions.eigenvalues,
            np.linalg.svd: _svd,
            np.linalg.det: lambda a: _determinant_and_adjugate(a)[0],
            np.linalg.inv: _inverse,
            np.linalg.solve: lambda a, b: _inverse(a) @ b,
            np.argsort: lambda a, axis=-1, kind=None: np.argsort(np.array(a), axis, "stable"),
            np.nonzero: lambda a: np.nonzero((number(a) != 0).plain()),
            np.clip: _clipped,
            np.ptp: lambda a, axis=None: number(a).max(axis) - number(a).min(axis),
            np.cov: _covariance,
            np.var: _variance,
            np.std: lambda *args, **options: sqrt(_variance(*args, **options)),
            np.median: _median,
            np.average: _average,
            np.cumsum: _cumulative_sum,
            np.diff: _differences,
            np.prod: _product,
            np.triu: _triangle(np.triu),
            np.tril: _triangle(np.tril),
            np.isclose: _close,
            np.allclose: lambda *args, **options: _close(*args, **options).all(),
            np.fill_diagonal: _fill_diagonal,
            np.zeros_like: lambda x, dtype=None: number(np.zeros(x.shape, dtype=int)),
            np.ones_like: lambda x, dtype=None: number(np.ones(x.shape, dtype=int)),
        }
    )
