"""Numbers and propositions, and how plain Python values become them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx, fmpq

from lemmata.harness.arithmetic.attention import attention
from lemmata.harness.arithmetic.base import Arithmetic, Array, Relation
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.arithmetic.reals import UNDEFINED, ZERO, Real, ball
from lemmata.harness.effort import METER
from lemmata.harness.language.arrays import (
    ALL,
    Axis,
    Value,
    aligned,
    holds_values,
    numpy_twins,
    stacked,
)
from lemmata.harness.language.arrays import Operand as Operand
from lemmata.harness.language.run import Indeterminate, current, leave_for_floats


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
    dtype = np.dtype(float)

    def __init__(self, data: Array, arithmetic: Arithmetic, terms: tuple[Array, ...] = ()) -> None:
        Value.__init__(self, data, arithmetic)
        # The operands of the last subtraction give `a - b <= 0` the margin of `a <= b`.
        self.terms = terms
        # And `a <= minimum(b)` can have that of `every(a <= b)`, where a tie hides no runner-up.
        self.extreme_of: dict[str, Array] = {}

    def converted(self, x: Operand) -> Number:
        return number(x)

    def made_of(self, data: Array, arithmetic: Arithmetic) -> Number:
        return Number(data, arithmetic)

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
    dtype = np.dtype(bool)

    def converted(self, x: Operand) -> Proposition:
        return proposition(x)

    def made_of(self, data: Array, arithmetic: Arithmetic) -> Proposition:
        return Proposition(data, arithmetic)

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
