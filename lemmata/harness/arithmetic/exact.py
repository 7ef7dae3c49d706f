"""The exact arithmetic: one case, and every verdict."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from flint import ctx, fmpq

from lemmata.harness.arithmetic import irrationals, spectra
from lemmata.harness.arithmetic.base import TINY, Arithmetic, Array, Relation
from lemmata.harness.arithmetic.constants import scalar
from lemmata.harness.arithmetic.reals import (
    UNDEFINED,
    ZERO,
    Infinity,
    Real,
    Scalar,
    atom,
    ball,
    identity,
)
from lemmata.harness.arithmetic.signs import Undecidable, sign
from lemmata.harness.effort import METER

LEAST_GAP = 1e-20  # The margin of the narrowest true gap, which keeps it apart from a tie's.

undecided: ContextVar[list[bool] | None] = ContextVar("undecided", default=None)
"""While a claim runs: one entry for each sign that could not be settled."""


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Scalar
    relation: Relation
    right: Scalar


class Margin(float):
    """A margin that remembers the comparison that decides it."""

    __slots__ = ("because",)
    because: Comparison | None

    @staticmethod
    def of(value: float, because: Comparison | None) -> "Margin":
        margin = Margin(value)
        margin.because = because
        return margin


def reason(margin: float) -> Comparison | None:
    return margin.because if isinstance(margin, Margin) else None


def _or_undecided(function: Callable[..., Any], fallback: Any) -> Callable[..., Any]:
    """Inside a claim, an unsettled sign is noted, and its result is neither true nor false."""

    @wraps(function)
    def guarded(*operands: Any) -> Any:
        try:
            return function(*operands)
        except Undecidable:
            if (notes := undecided.get()) is None:
                raise
            notes.append(True)
            return fallback

    return guarded


def _relative(gap: Scalar, a: Scalar, b: Scalar, scale: Scalar) -> float:
    if isinstance(gap, Infinity):
        return 1.0
    parts = (a, b) if scale is None else (scale, ZERO)
    if isinstance(gap, fmpq) and not any(isinstance(part, Real) for part in parts):
        return abs(float(gap / (abs(parts[0]) + abs(parts[1]))))
    with ctx.workprec(64):
        size = abs(ball(parts[0])).mid() + abs(ball(parts[1])).mid()
        return min(1.0, abs(float(ball(gap).mid() / size))) if size > 0 else LEAST_GAP


def _compare(relation: Relation, a: Scalar, b: Scalar, scale: Scalar) -> float:
    gap = ZERO if isinstance(a, Infinity) and a == b else b - a
    if gap is UNDEFINED:
        return 0.0
    if (direction := sign(gap)) == 0:
        margin = -TINY if relation == "<" else TINY
    else:
        margin = max(LEAST_GAP, _relative(gap, a, b, scale))
        margin *= -1 if relation == "==" else direction
    return Margin.of(margin, Comparison(a, relation, b))


def _both(p: float, q: float) -> float:
    worse = p if p <= q else q
    return Margin.of(p + q, reason(worse)) if p < 0 and q < 0 else worse


def _lesser(a: Scalar, b: Scalar) -> Scalar:
    if a is UNDEFINED or b is UNDEFINED:
        return UNDEFINED
    try:
        return a if (isinstance(a, Infinity) and a == b) or sign(b - a) >= 0 else b
    except Undecidable:
        # Their gap is tiny or 0, and either way `abs(a - b) < 1e-9` can be decided.
        gap = a - b
        size = atom(
            "enclosed", ("abs", identity(gap)), lambda: abs(ball(gap)), lambda: f"abs({gap})"
        )
        return (a + b - size) * fmpq(1, 2)


def _elementwise(function: Callable[..., Any], arity: int, work: float) -> Callable[..., Array]:
    ufunc = np.frompyfunc(function, arity, 1)

    def apply(*operands: Any) -> Array:
        result: Array = ufunc(*operands)
        METER.work += 1000 + work * result.size
        return result

    return staticmethod(apply)


def _spectral(function: Callable[..., Any], matrix: Array, *rest: int) -> Array:
    square = matrix[..., 0]
    defined = all(map(irrationals.is_finite, square.flat))
    result = np.empty((len(square), 1), dtype=object)
    result[:, 0] = _or_undecided(function, UNDEFINED)(square, *rest) if defined else UNDEFINED
    return result


class Exact(Arithmetic):
    cost = 150

    compare = _elementwise(_or_undecided(_compare, 0.0), 4, 4000)
    negate = _elementwise(lambda p: Margin.of(-p, reason(p)), 1, 500)
    both = _elementwise(_both, 2, 400)
    select = _elementwise(lambda p, a, b: a if p > 0 else b if p < 0 else UNDEFINED, 3, 100)
    lesser = _elementwise(_lesser, 2, 900)
    greater = _elementwise(lambda a, b: -_lesser(-a, -b), 2, 1200)
    divide = _elementwise(_or_undecided(irrationals.divide, UNDEFINED), 2, 1500)
    sqrt = _elementwise(_or_undecided(irrationals.sqrt, UNDEFINED), 1, 2000)
    log = _elementwise(_or_undecided(irrationals.log, UNDEFINED), 1, 2000)
    exp = _elementwise(irrationals.exp, 1, 20_000)
    constant = _elementwise(lambda x: scalar(x, in_claim=undecided.get() is not None), 1, 900)

    def concrete(self, data: Array) -> Array:
        return data

    def truth(self, margins: Array) -> Array:
        return margins.astype(object, copy=False)

    def at_least(self, k: int, ps: Array) -> Array:
        margin: Array = np.sort(ps, axis=0)[-k]
        return margin

    def matmul(self, a: Array, b: Array) -> Array:
        product: Array = np.matmul(a[..., 0], b[..., 0])[..., None]
        METER.work += 200 * product.size * b.shape[-3]
        return product if b.shape[-3] else self.constant(product)

    def eigenvalues(self, matrix: Array) -> Array:
        return _spectral(spectra.eigenvalues, matrix)

    def eigenvector(self, matrix: Array, index: int) -> Array:
        return _spectral(spectra.eigenvector, matrix, index)


EXACT = Exact()
