"""Numbers and propositions: arrays with a hidden last axis that runs over cases."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Self, TypeAlias, cast
from weakref import ref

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
    __slots__ = ("__weakref__", "arithmetic", "data", "memo", "views", "whole")

    def __init__(self, data: Array, arithmetic: Arithmetic) -> None:
        self.data = data
        self.arithmetic = arithmetic
        self.memo: dict[Any, Any] | None = None
        self.whole: tuple[Value, str, Any] | None = None
        """What it was taken from, by which method and argument: it may be a view of that."""
        self.views: dict[int, ref[Value]] | None = None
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
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(float if isinstance(self, Number) else bool)

    @property
    def T(self) -> Self:
        return self.transpose()

    def transpose(self, *axes: Any) -> Self:
        order = tuple(np.ravel(axes).tolist() if axes else reversed(range(self.ndim)))
        order = normalize_axis_tuple(order, self.ndim)
        return self._part(self.like(self.data.transpose(*order, self.ndim)), "transpose", order)

    def swapaxes(self, first: int, second: int) -> Self:
        order = [*range(self.ndim)]
        order[first], order[second] = order[second], order[first]
        return self.transpose(order)

    def reshape(self, *shape: Any) -> Self:
        part = self.like(self.data.reshape(*np.ravel(shape).tolist(), self.data.shape[-1]))
        return self._part(part, "reshape", part.shape)

    def ravel(self) -> Self:
        size = self.size
        return self._part(self.like(self.data.reshape(size, self.data.shape[-1])), "reshape", size)

    def flatten(self) -> Self:
        return self.like(self.along(None))

    def squeeze(self, axis: Axis = None) -> Self:
        return self.reshape(np.empty(self.shape).squeeze(axis).shape)

    def copy(self) -> Self:
        return self.like(self.data[...])

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def _part(self, part: Self, method: str, argument: Any) -> Self:
        """Data is never written to, so views are kept in step by hand, when an entry is set."""
        if part.data.ndim > 1:
            part.whole = self, method, argument
            if self.views is None:
                self.views = {}
            self.views[id(part)] = ref(part)
        return part

    def _layout(self) -> tuple[Array, bool]:
        """An array that lies in memory as NumPy's would, and whether it is a view."""
        if self.whole:
            whole, method, argument = self.whole
            if method == "__getitem__":
                argument = tuple(map(_any_index, argument))
            if method != "__getitem__" or all(map(_gives_a_view, argument)):
                outer, _ = whole._layout()
                if np.may_share_memory(outer, inner := getattr(outer, method)(argument)):
                    return inner, True
        return np.empty(self.shape, dtype=bool), False

    def changed(self) -> None:
        """Forget what was worked out from the old entries, and let the views follow."""
        self.memo = None
        for view in [view() for view in (self.views or {}).values()]:
            if view is not None and view.whole and view._layout()[1]:
                again = getattr(self, view.whole[1])(view.whole[2])
                view.arithmetic, view.data = again.arithmetic, again.data
                view.changed()

    def overwritten(self, new: Value) -> Value:
        """Itself, with these entries. Truths cannot hold numbers, so those are only returned."""
        if new.dtype != self.dtype:
            return new
        if not (self.whole and self._layout()[1]):
            self.arithmetic, self.data = new.arithmetic, new.data
            self.changed()
            return self
        whole, method, argument = self.whole
        if method == "__getitem__":
            whole[argument] = new
        elif method == "transpose":
            whole.overwritten(new.transpose(np.argsort(argument)))
        else:
            whole.overwritten(new.reshape(whole.shape))
        return self

    def along(self, axis: Axis) -> Array:
        """The data with these axes merged into the first, ready to be reduced."""
        if axis is None:
            return self.data.reshape(self.size, self.data.shape[-1])
        if axis == 0 and self.data.ndim > 1:
            return self.data
        axes = normalize_axis_tuple(axis, self.ndim)
        moved = self.data.transpose(*axes, *(a for a in range(self.data.ndim) if a not in axes))
        return moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])

    def _kept(self, reduced: Self, axis: Axis, keepdims: bool) -> Self:
        if not keepdims:
            return reduced
        axes = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        return reduced.like(np.expand_dims(reduced.data, tuple(axes)))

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
        return self._part(part, "__getitem__", keys)

    def _indexed_by_value(self, keys: tuple[Any, ...], axis: int) -> Self:
        index, before, after = keys[axis], keys[:axis], keys[axis + 1 :]
        if index.arithmetic is EXACT or isinstance(index, Proposition):
            return self[*before, index.as_index(), *after]
        lists = keys[: axis + 1]
        if all(_lines_up(k, index) for k in lists) and all(isinstance(k, slice) for k in after):
            rows = zip(*lists, strict=True)
            return cast(Self, stacked([self[*row, *after] for row in rows]))
        if not all(isinstance(_any_index(k), int | np.integer | slice) for k in keys):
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
        value = number(value) if isinstance(self, Number) else proposition(value)
        if isinstance(key, Proposition) and not value.ndim and key.shape == self.shape[: key.ndim]:
            mask = key.reshape(*key.shape, *[1] * (self.ndim - key.ndim))
            self.overwritten(numpy_twins[np.where](mask, value, self))
            return
        arithmetic, (old, new) = aligned(self, value)
        lanes = max(old.shape[-1], new.shape[-1])
        data = np.array(np.broadcast_to(old, (*self.shape, lanes)))
        data[*(k.as_index() if isinstance(k, Value) else k for k in keys), ALL] = new
        self.overwritten((Number if isinstance(self, Number) else Proposition)(data, arithmetic))

    def fill(self, value: Operand) -> None:
        self[...] = value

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

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        result = numpy_twins.get(function, function._implementation)(*args, **options)
        return as_value(result) if type(result) is np.ndarray and holds_values(result) else result


def written_into(out: Any, result: Value) -> Any:
    """A plain array may have other names, so it is written to even if it must get floats."""
    if isinstance(out, Value):
        return out.overwritten(result)
    if out.dtype == object:
        out[...] = np.array(result)
    else:
        out[...] = result.plain() if out.dtype.kind == "f" else result.as_index()
    return out


def _gives_a_view(key: Any) -> bool:
    """As in NumPy, integers and slices do, and lists give a copy."""
    return key is None or key is ... or isinstance(key, int | np.integer | slice)


def _any_index(key: Any) -> Any:
    """A computed index gives a view just as a fixed one does."""
    return 0 if isinstance(key, Number) and not key.ndim else key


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


def as_value(x: Operand) -> Any:
    """Truths as a Proposition, and anything else as a Number."""
    first = x
    while (isinstance(first, list | tuple) and first) or (
        isinstance(first, np.ndarray) and first.dtype == object and first.size
    ):
        first = first.flat[0] if isinstance(first, np.ndarray) else first[0]
    is_truth = isinstance(first, bool) or getattr(first, "dtype", None) == np.bool_
    return proposition(x) if is_truth else number(x)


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


def _reflected(operation: Callable[[Any, Any], Number]) -> Callable[[Number, Operand], Number]:
    return lambda self, other: operation(number(other, self.arithmetic), self)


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

    def changed(self) -> None:
        self.terms = ()
        super().changed()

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
            return 1 / self**-power if power < 0 else self.copy() if power else self * 0 + 1
        root = self if power < 4 else self ** (int(power) // 2)
        square = self.like(self.arithmetic.square(root.data))
        return square * self if int(power) % 2 else square

    def __floordiv__(self, other: Operand) -> Number:
        quotient = self / other
        floors = [math.floor(entry) for entry in quotient.ravel()]
        return number(floors).reshape(quotient.shape)

    def __mod__(self, other: Operand) -> Number:
        return self - self // number(other) * number(other)

    __radd__ = __add__
    __rmul__ = __mul__
    __rsub__ = _reflected(operator.sub)
    __rtruediv__ = _reflected(operator.truediv)
    __rfloordiv__ = _reflected(operator.floordiv)
    __rmod__ = _reflected(operator.mod)
    __rmatmul__ = _reflected(operator.matmul)
    __rpow__ = _reflected(operator.pow)

    def __neg__(self) -> Number:
        return Number(-self.data, self.arithmetic, self.terms)

    def __pos__(self) -> Number:
        return self.copy()

    def __abs__(self) -> Number:
        return Number(self.arithmetic.absolute(self.data), self.arithmetic, self.terms)

    def sqrt(self) -> Number:
        return self.like(self.arithmetic.sqrt(self.data))

    def log(self) -> Number:
        return self.like(self.arithmetic.log(self.data))

    def exp(self) -> Number:
        return self.like(self.arithmetic.exp(self.data))

    def relative_to(self, scale: Number) -> Number:
        """The same value. Compared with 0, its margin is measured against `scale`."""
        arithmetic, a, b = self._with(scale)
        return Number(a, arithmetic, (a, b))

    def sum_of_rows(self, rows: Sequence[int]) -> Number:
        """`self[rows].sum(0)`, without copying the rows first."""
        if len(rows) < 2:
            return self.like(self.data[rows[0]]) if len(rows) else self[:0].sum(0)
        total = self.data[rows[0]] + self.data[rows[1]]
        for row in rows[2:]:
            total += self.data[row]
        METER.work += len(rows) * (600 + self.arithmetic.cost * total.size / 2)
        return self.like(total)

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

    def min(self, axis: Axis = None, *, keepdims: bool = False, initial: Operand = None) -> Number:
        least = self._extreme(self.arithmetic.lesser, axis, keepdims)
        return least if initial is None else number([initial, *[least] * bool(self.size)]).min(0)

    def max(self, axis: Axis = None, *, keepdims: bool = False, initial: Operand = None) -> Number:
        most = self._extreme(self.arithmetic.greater, axis, keepdims)
        return most if initial is None else number([initial, *[most] * bool(self.size)]).max(0)

    def sort(self, axis: int = -1) -> None:
        self.overwritten(numpy_twins[np.sort](self, axis))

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

    def __rsub__(self, other: Operand) -> Number:
        return number(other, self.arithmetic) - number(self)

    def __truediv__(self, other: Operand) -> Number:
        return number(self) / number(other, self.arithmetic)

    def __matmul__(self, other: Operand) -> Number:
        return number(self) @ number(other, self.arithmetic)

    __rmul__ = __mul__
    __radd__ = __add__

    def all(self, axis: Axis = None, *, keepdims: bool = False) -> Proposition:
        entries = self.along(axis)
        if not len(entries):
            return proposition(np.ones(entries.shape[1:-1], dtype=bool))
        METER.work += 4000 + self.arithmetic.cost * entries.size
        conjunction = entries[0] if len(entries) == 1 else self.arithmetic.conjoin(entries)
        return self._kept(Proposition(conjunction, self.arithmetic), axis, keepdims)

    def any(self, axis: Axis = None, *, keepdims: bool = False) -> Proposition:
        return ~(~self).all(axis, keepdims=keepdims)

    def sum(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        return number(self).sum(axis, keepdims=keepdims)

    def mean(self, axis: Axis = None, *, keepdims: bool = False) -> Number:
        return number(self).mean(axis, keepdims=keepdims)

    def astype(self, dtype: Any) -> Proposition | Number:
        return self.copy() if np.dtype(dtype) == bool else number(self)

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
