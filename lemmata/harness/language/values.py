"""Numbers and propositions: arrays with a hidden last axis that runs over cases."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partialmethod
from typing import Any, Self, TypeAlias, cast

import numpy as np
from flint import ctx, fmpq
from numpy.lib.array_utils import normalize_axis_tuple

from lemmata.harness.arithmetic.attention import attention
from lemmata.harness.arithmetic.base import Arithmetic, Array, Relation
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.arithmetic.reals import UNDEFINED, ZERO, Real, ball
from lemmata.harness.effort import METER
from lemmata.harness.language.paths import Path
from lemmata.harness.language.run import Indeterminate, current, leave_for_floats

Operand: TypeAlias = Any
"""A Number or Proposition, a Python or NumPy number or bool, or a nested sequence of them."""
Axis: TypeAlias = int | tuple[int, ...] | None

ALL = slice(None)
numpy_twins: dict[Any, Callable[..., Any]] = {}
"""NumPy's functions, each with ours that does its job."""


class Value:
    __slots__ = ("arithmetic", "data", "memo", "whole")

    def __init__(self, data: Array, arithmetic: Arithmetic) -> None:
        self.data = data
        self.arithmetic = arithmetic
        self.memo: dict[Any, Any] | None = None
        self.whole: tuple[Value, tuple[Any, ...]] | None = None
        """What it was indexed from, and how, so that `A[i][j] = x` changes A."""
        METER.work += 1500 + (arithmetic.cost * data.size if data.base is None else 0)

    def like(self, data: Array) -> Self:
        return type(self)(data, self.arithmetic)

    def data_in(self, arithmetic: Arithmetic) -> Array:
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape[:-1]

    @property
    def ndim(self) -> int:
        return self.data.ndim - 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Self:
        return self.transpose()

    def transpose(self, *axes: int) -> Self:
        order = normalize_axis_tuple(axes or tuple(reversed(range(self.ndim))), self.ndim)
        return self.like(self.data.transpose(*order, self.ndim))

    def reshape(self, *shape: Any) -> Self:
        return self.like(self.data.reshape(*np.ravel(shape).tolist(), self.data.shape[-1]))

    def ravel(self) -> Self:
        return self.like(self.data.reshape(self.size, self.data.shape[-1]))

    flatten = ravel

    def copy(self) -> Self:
        return self.like(self.data[...])

    def along(self, axis: Axis) -> Array:
        """The data with these axes merged into the first, ready to be reduced."""
        if axis is None:
            return self.data.reshape(self.size, self.data.shape[-1])
        if axis == 0 and self.data.ndim > 1:
            return self.data
        axes = normalize_axis_tuple(axis, self.ndim)
        moved = self.data.transpose(*axes, *(a for a in range(self.data.ndim) if a not in axes))
        return moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])

    def concrete(self) -> Array:
        return self.arithmetic.concrete(self.data)[..., 0]

    @property
    def path(self) -> Path | None:
        """What chooses one case, if this is a batch that may branch."""
        return None if self.arithmetic is EXACT or not (run := current.get()) else run.path

    def __len__(self) -> int:
        if self.data.ndim == 1:
            raise TypeError("a single number has no length")
        return len(self.data)

    def __iter__(self) -> Iterator[Self]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> Self:
        keys = key if type(key) is tuple else (key,)
        for axis, index in enumerate(keys):
            if isinstance(index, Value):
                part = self._indexed_by_value(keys, axis)
                break
        else:
            part = self.like(self.data[*keys, ALL])
        part.whole = self, keys
        return part

    def _indexed_by_value(self, keys: tuple[Any, ...], axis: int) -> Self:
        index, before, after = keys[axis], keys[:axis], keys[axis + 1 :]
        if index.arithmetic is EXACT or isinstance(index, Proposition):
            return self[*before, index.as_index(), *after]
        lists = keys[: axis + 1]
        if all(_lines_up(k, index) for k in lists) and all(isinstance(k, slice) for k in after):
            rows = zip(*lists, strict=True)
            return cast(Self, stacked([self[*row, *after] for row in rows]))
        if not all(map(_gives_a_view, keys)):
            return self[*before, index.as_index(), *after]
        # Each case has its own index: pick the matching entry in each.
        arithmetic = index.arithmetic
        options = np.moveaxis(self.data_in(arithmetic), axis, 0)
        positions = np.arange(len(options))
        matches = (index == positions) | (index == positions - len(options))
        arithmetic.require(matches.any().data)
        picked = options[0]
        for match, option in zip(matches.data[1:], options[1:], strict=True):
            picked = arithmetic.select(match, option, picked)
        return type(self)(picked, arithmetic)[*before, *after]

    def __setitem__(self, key: Any, value: Operand) -> None:
        keys = key if type(key) is tuple else (key,)
        convert = number if isinstance(self, Number) else proposition
        if self.whole and all(map(_gives_a_view, self.whole[1])):
            whole, place = self.whole
            changed = whole[place].copy()
            changed[key] = value
            whole[place] = changed
            self.arithmetic, self.data, self.memo = changed.arithmetic, changed.data, None
            return
        self.arithmetic, (old, new) = aligned(self, convert(value))
        lanes = max(old.shape[-1], new.shape[-1])
        self.data, self.memo = np.array(np.broadcast_to(old, (*self.shape, lanes))), None
        self.data[*(k.as_index() if isinstance(k, Value) else k for k in keys), ALL] = new

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        run = current.get()
        if run and not run.arrays_as_floats and (dtype is None or np.dtype(dtype) == object):
            run.gave_arrays = True
            entries = np.empty(self.size, dtype=object)
            for i, entry in enumerate(self.ravel()):
                entries[i] = entry
            return entries.reshape(self.shape)
        return np.asarray(self.plain(), dtype=dtype)

    def item(self) -> Self:
        return self.reshape(())

    def plain(self) -> Array:
        raise NotImplementedError

    def as_index(self) -> Any:
        return self.plain()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if method == "__call__" and ufunc in numpy_twins and set(options) <= {"out"}:
            return numpy_twins[ufunc](*operands)
        plain = (x.plain() if isinstance(x, Value) else x for x in operands)
        return getattr(ufunc, method)(*plain, **options)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        return numpy_twins.get(function, function._implementation)(*args, **options)


def _gives_a_view(key: Any) -> bool:
    """As in NumPy, integers and slices do, and lists give a copy."""
    return isinstance(key, int | np.integer | slice) or (isinstance(key, Number) and not key.ndim)


def _lines_up(key: Any, index: Value) -> bool:
    integers = isinstance(key, Number) or np.asarray(key).dtype.kind == "i"
    return integers and np.shape(key) == index.shape == (max(index.size, 1),)


def aligned(*values: Value) -> tuple[Arithmetic, list[Array]]:
    """The values' data in one arithmetic. Exact values are constants to the other arithmetics."""
    arithmetic = next((v.arithmetic for v in values if v.arithmetic is not EXACT), EXACT)
    return arithmetic, [v.data_in(arithmetic) for v in values]


def stacked(values: list[Any]) -> Any:
    arithmetic, arrays = aligned(*values)
    if any(array.shape != arrays[0].shape for array in arrays):
        arrays = list(np.broadcast_arrays(*arrays))
    kind = Number if isinstance(values[0], Number) else Proposition
    return kind(np.array(arrays), arithmetic)


def holds_values(x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return x.dtype == object and any(isinstance(entry, Value) for entry in x.flat)
    return isinstance(x, Value) or (isinstance(x, list | tuple) and any(map(holds_values, x)))


def _integer(x: int, arithmetic: Arithmetic) -> Array:
    return (
        np.array([fmpq(x)], dtype=object)
        if arithmetic is EXACT
        else arithmetic.constant(np.array([x]))
    )


def number(x: Operand, arithmetic: Arithmetic | None = None) -> Number:
    """Any number, array or nested list as a Number. A proposition counts as 1 or 0."""
    if isinstance(x, Number):
        return x
    arithmetic = arithmetic or (run.constants if (run := current.get()) else EXACT)
    if type(x) is int:
        return Number(_integer(x, arithmetic), arithmetic)
    if isinstance(x, Proposition):
        one, zero = _integer(1, x.arithmetic), _integer(0, x.arithmetic)
        return Number(x.arithmetic.select(x.data, one, zero), x.arithmetic)
    if holds_values(x):
        items = x.tolist() if isinstance(x, np.ndarray) else x
        return items if isinstance(items, Number) else stacked([number(item) for item in items])
    if x is None or isinstance(x, str):
        raise TypeError(f"expected a number, got {x!r}")
    return Number(arithmetic.constant(np.asarray(x)[..., None]), arithmetic)


def proposition(p: Operand) -> Proposition:
    if isinstance(p, Proposition):
        return p
    if not isinstance(p, Number) and holds_values(p):
        items = p.tolist() if isinstance(p, np.ndarray) else p
        truth = items if isinstance(items, Value) else stacked([*map(proposition, items)])
        return proposition(truth)
    if isinstance(p, Number) or ((truths := np.asarray(p)).dtype != bool and truths.size):
        hint = " (`~True` is -2: write `not p` for a Python bool)" if isinstance(p, int) else ""
        what = "a number" if isinstance(p, Number) else repr(p)
        raise TypeError(f"expected a proposition, such as a comparison, but got {what}{hint}")
    return Proposition(EXACT.truth(np.where(truths, 1.0, -1.0)[..., None]), EXACT)


class Number(Value):
    """An array of reals, exact whenever a verdict depends on it."""

    __slots__ = ("extreme_of", "terms")

    def __init__(self, data: Array, arithmetic: Arithmetic, terms: tuple[Array, ...] = ()) -> None:
        Value.__init__(self, data, arithmetic)
        # The operands of the last subtraction give `a - b <= 0` the margin of `a <= b`.
        self.terms = terms
        # And `a <= minimum(b)` can have that of `every(a <= b)`, where a tie hides no runner-up.
        self.extreme_of: dict[str, Array] = {}

    def data_in(self, arithmetic: Arithmetic) -> Array:
        return self.data if arithmetic is self.arithmetic else arithmetic.constant(self.data)

    def _with(self, other: Operand) -> tuple[Arithmetic, Array, Array]:
        if type(other) is Number and other.arithmetic is self.arithmetic:
            return self.arithmetic, self.data, other.data
        other = number(other, self.arithmetic)
        arithmetic = self.arithmetic if other.arithmetic is EXACT else other.arithmetic
        return arithmetic, self.data_in(arithmetic), other.data_in(arithmetic)

    def __add__(self, other: Operand) -> Number:
        if type(other) is int and other == 0:
            return self.copy()
        arithmetic, a, b = self._with(other)
        return Number(a + b, arithmetic, (a, b))

    def __sub__(self, other: Operand) -> Number:
        arithmetic, a, b = self._with(other)
        return Number(a - b, arithmetic, (a, b))

    def __mul__(self, other: Operand) -> Number:
        arithmetic, a, b = self._with(other)
        return Number(a * b, arithmetic)

    def __truediv__(self, other: Operand) -> Number:
        arithmetic, a, b = self._with(other)
        return Number(arithmetic.divide(a, b), arithmetic)

    def __matmul__(self, other: Operand) -> Number:
        arithmetic, a, b = self._with(other)
        left, right = a[None] if a.ndim == 2 else a, b[:, None] if b.ndim == 2 else b
        if min(a.ndim, b.ndim) < 2 or left.shape[-2] != right.shape[-3]:
            raise ValueError(f"cannot multiply shapes {a.shape[:-1]} and {b.shape[:-1]} with @")
        product = arithmetic.matmul(left, right)
        rows, columns = (0 if x.ndim == 2 else ALL for x in (a, b))
        return Number(product[..., rows, columns, :], arithmetic)

    def __pow__(self, exponent: Operand) -> Number:
        power = exponent if type(exponent) is int else number(exponent).concrete()[()]
        if not isinstance(power, int | fmpq) or int(power.denominator).bit_count() != 1:
            return number(self.plain() ** number(exponent).plain())
        if power.denominator > 1:
            return self.sqrt() ** (2 * power)
        if power < 2:
            return 1 / self**-power if power < 0 else self if power else self * 0 + 1
        root = self if power < 4 else self ** (int(power) // 2)
        square = self.like(self.arithmetic.square(root.data))
        return square * self if int(power) % 2 else square

    def __floordiv__(self, other: Operand) -> Number:
        quotient = self / other
        floors = [math.floor(entry) for entry in quotient.ravel()]
        return number(floors).reshape(quotient.shape)

    def __mod__(self, other: Operand) -> Number:
        return self - self // number(other) * number(other)

    def _reflected(self, operation: Callable[[Any, Any], Number], other: Operand) -> Number:
        return operation(number(other, self.arithmetic), self)

    __radd__ = __add__
    __rmul__ = __mul__
    __rsub__ = partialmethod(_reflected, operator.sub)
    __rmatmul__ = partialmethod(_reflected, operator.matmul)
    __rpow__ = partialmethod(_reflected, operator.pow)

    def __rtruediv__(self, other: Operand) -> Number:
        return self._reflected(operator.truediv, other)

    def __neg__(self) -> Number:
        return Number(-self.data, self.arithmetic, self.terms)

    def __pos__(self) -> Number:
        return self

    def __abs__(self) -> Number:
        return Number(self.arithmetic.absolute(self.data), self.arithmetic, self.terms)

    def sqrt(self) -> Number:
        return self.like(self.arithmetic.sqrt(self.data))

    def log(self) -> Number:
        return self.like(self.arithmetic.log(self.data))

    def relative_to(self, scale: Number) -> Number:
        """The same value. Compared with 0, its margin is measured against `scale`."""
        arithmetic, a, b = self._with(scale)
        return Number(a, arithmetic, (a, b))

    def sum_of_rows(self, rows: Sequence[int]) -> Number:
        """`self[rows].sum(0)`, without copying the rows first."""
        if len(rows) < 2:
            return self[rows[0]] if len(rows) else self[:0].sum(0)
        total = self.data[rows[0]] + self.data[rows[1]]
        for row in rows[2:]:
            total += self.data[row]
        METER.work += len(rows) * (600 + self.arithmetic.cost * total.size / 2)
        return self.like(total)

    def _kept(self, reduced: Number, axis: Axis, keepdims: bool) -> Number:
        if not keepdims:
            return reduced
        axes = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        return self.like(np.expand_dims(reduced.data, tuple(axes)))

    def sum(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        entries = self.along(axis)
        METER.work += 1500 + self.arithmetic.cost * entries.size / 2
        if not len(entries):
            return number(np.zeros(entries.shape[1:-1], dtype=int))
        total = entries[0] if len(entries) == 1 else np.add.reduce(entries)
        return self._kept(self.like(total), axis, keepdims)

    def mean(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        total = self.sum(axis, keepdims=keepdims)
        return total / (self.size // max(total.size, 1))

    def _extreme(self, better: Callable[[Array, Array], Array], axis: Axis, keep: bool) -> Number:
        entries = self.along(axis)
        if not len(entries):
            return number(np.full(entries.shape[1:-1], UNDEFINED))
        METER.work += self.arithmetic.cost * entries.size
        candidates = entries
        while len(entries) > 1:
            half = (len(entries) + 1) // 2
            entries = better(entries[:half], entries[-half:])
        extreme = self.like(entries[0])
        if attention.get() and not extreme.ndim and self.arithmetic is not EXACT:
            extreme.extreme_of = {better.__name__: candidates}
        return self._kept(extreme, axis, keep)

    def min(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        return self._extreme(self.arithmetic.lesser, axis, keepdims)

    def max(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        return self._extreme(self.arithmetic.greater, axis, keepdims)

    def dot(self, other: Operand) -> Number:
        return self @ number(other)

    def diagonal(self) -> Number:
        return self[(np.arange(min(self.shape[:2])),) * 2]

    def trace(self) -> Number:
        return self.diagonal().sum(0)

    def _compare(self, relation: Relation, other: Operand, flip: bool = False) -> Proposition:
        other = number(other, self.arithmetic)
        arithmetic, a, b = self._with(other)
        scale = None
        for side, rest in ((self, b), (other, a)):
            if side.terms and side.arithmetic is arithmetic and arithmetic.is_zero(rest):
                scale = arithmetic.absolute(side.terms[0]) + arithmetic.absolute(side.terms[1])
        a, b = (b, a) if flip else (a, b)
        if (self.extreme_of or other.extreme_of) and a.ndim == b.ndim == 1:
            low, high = (other, self) if flip else (self, other)
            if relation == "==":
                return (low <= high) & (high <= low)
            b = high.extreme_of.get("lesser", b)
            a = low.extreme_of.get("greater", a) if b.ndim == 1 else a
            return Proposition(arithmetic.compare(relation, a, b, scale), arithmetic).all()
        return Proposition(arithmetic.compare(relation, a, b, scale), arithmetic)

    def __lt__(self, other: Operand) -> Proposition:
        return self._compare("<", other)

    def __le__(self, other: Operand) -> Proposition:
        return self._compare("<=", other)

    def __gt__(self, other: Operand) -> Proposition:
        return self._compare("<", other, flip=True)

    def __ge__(self, other: Operand) -> Proposition:
        return self._compare("<=", other, flip=True)

    def __eq__(self, other: Operand) -> Proposition:  # type: ignore[override]
        if other is None or isinstance(other, str):
            return proposition(False)
        return self._compare("==", other)

    def __ne__(self, other: Operand) -> Proposition:  # type: ignore[override]
        return ~self.__eq__(other)

    def __bool__(self) -> bool:
        entry = self.concrete().item() if self.size == 1 and not self.path else None
        return bool(entry) if isinstance(entry, fmpq) else bool(self != 0)

    def __hash__(self) -> int:
        # Equal irrationals may be written differently, so they hash by their leading digits.
        x = self.concrete().item()
        return hash(
            Fraction(int(x.p), int(x.q)) if isinstance(x, fmpq) else float(f"{float(x):.9g}")
        )

    def __floor__(self) -> int:
        if self.path:
            return int(self.path.follow(np.floor(self.data)).item())
        x = self.concrete().item()
        if isinstance(x, fmpq):
            return int(x.floor())
        with ctx.workprec(256):
            mantissa, exponent = ball(x if isinstance(x, Real) else ZERO).mid().man_exp()
        guess = int((mantissa * fmpq(2) ** int(exponent)).floor())
        return guess - 1 if self < guess else guess + 1 if self >= guess + 1 else guess

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self, digits: int | None = None) -> int | Number:
        if digits is not None:
            return number(round(self * Fraction(10) ** digits) / Fraction(10) ** digits)
        nearest = math.floor(self + Fraction(1, 2))
        return nearest - nearest % 2 if 2 * (nearest - self) == 1 else nearest

    def __index__(self) -> int:
        if self.path and not self.ndim:
            return math.floor(self)
        x = self.concrete()[()]
        if not (isinstance(x, fmpq) and x.q == 1):
            raise TypeError(f"an index must be an integer, not {x}")
        return int(x.p)

    def as_index(self) -> Any:
        return np.array([i.__index__() for i in self.ravel()], dtype=int).reshape(self.shape)[()]

    def plain(self) -> Array:
        floats = self.concrete().astype(float)
        leave_for_floats()
        return floats

    def __float__(self) -> float:
        return float(self.plain().item())

    def astype(self, dtype: Any) -> Any:
        if np.dtype(dtype).kind in "iu":
            return np.array([*map(int, self.ravel())], dtype=dtype).reshape(self.shape)
        return self != 0 if np.dtype(dtype) == bool else self.copy()

    def tolist(self) -> Any:
        return [entry.tolist() for entry in self] if self.ndim else self

    def __format__(self, spec: str) -> str:
        return format(float(self.concrete().item()), spec) if spec else repr(self)

    def __repr__(self) -> str:
        # A predicate may act on the text, so there it must be the text of one case.
        exact = self.arithmetic is EXACT or current.get()
        return str(self.concrete().tolist()) if exact else f"<numbers of shape {self.shape}>"


class Proposition(Value):
    """An array of truths, each true, false or undefined."""

    __slots__ = ()

    def data_in(self, arithmetic: Arithmetic) -> Array:
        return self.data if arithmetic is self.arithmetic else arithmetic.truth(self.data)

    def __invert__(self) -> Proposition:
        return Proposition(self.arithmetic.negate(self.data), self.arithmetic)

    def __and__(self, other: Operand) -> Proposition:
        arithmetic, (p, q) = aligned(self, proposition(other))
        return Proposition(arithmetic.both(p, q), arithmetic)

    def __or__(self, other: Operand) -> Proposition:
        return ~(~self & ~proposition(other))

    def __eq__(self, other: Operand) -> Proposition:  # type: ignore[override]
        other = proposition(other)
        return (self & other) | (~self & ~other)  # type: ignore[no-any-return]

    def __ne__(self, other: Operand) -> Proposition:  # type: ignore[override]
        return ~self.__eq__(other)

    __rand__ = __and__
    __ror__ = __or__
    __xor__ = __rxor__ = __ne__

    def __mul__(self, other: Operand) -> Number:
        return number(self) * number(other, self.arithmetic)

    def __add__(self, other: Operand) -> Number:
        return number(self) + number(other, self.arithmetic)

    __rmul__ = __mul__
    __radd__ = __add__

    def all(self, axis: Axis = None) -> Proposition:
        entries = self.along(axis)
        if not len(entries):
            return proposition(np.ones(entries.shape[1:-1], dtype=bool))
        METER.work += 4000 + self.arithmetic.cost * entries.size
        conjunction = entries[0] if len(entries) == 1 else self.arithmetic.conjoin(entries)
        return Proposition(conjunction, self.arithmetic)

    def any(self, axis: Axis = None) -> Proposition:
        return ~(~self).all(axis)

    def sum(self, axis: Axis = None) -> Number:
        return number(self).sum(axis)

    def mean(self, axis: Axis = None) -> Number:
        return number(self).mean(axis)

    def astype(self, dtype: Any) -> Proposition | Number:
        return self if np.dtype(dtype) == bool else number(self)

    def plain(self) -> Array:
        path = self.path
        margins = path.follow(np.sign(self.data)) if path else self.concrete().astype(float)
        if not margins.all():
            raise Indeterminate if current.get() else ValueError("this comparison is undefined")
        return np.asarray(margins > 0)

    def __bool__(self) -> bool:
        if self.data.ndim > 1 and self.size != 1:
            raise ValueError("an array of propositions is not one truth: use every() or some()")
        path = self.path
        sign = (path.follow(np.sign(self.data)) if path else self.concrete()).item()
        if sign and (run := current.get()):
            run.branches.append((sign > 0, self.data.ravel() if path else sign))
        return bool(sign > 0 if sign else self.plain())

    def __hash__(self) -> int:
        return hash(bool(self))

    def __int__(self) -> int:
        return int(bool(self))

    def __repr__(self) -> str:
        if self.arithmetic is not EXACT and not current.get():
            return f"<propositions of shape {self.shape}>"
        words = np.array(["undefined", "True", "False"])
        return str(words[np.sign(self.concrete().astype(float)).astype(int)])
