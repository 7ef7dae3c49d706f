"""What a plain Python number means, exactly."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Rational
from typing import Any

import numpy as np
from flint import arb, fmpq

from lemmata.harness.arithmetic.reals import UNDEFINED, Infinity, Real, Scalar, Undefined, atom

DIGITS = 12
DENOMINATOR = 10_000
UNCERTAINTY = 2.0**-40


@lru_cache(maxsize=4096)
def intended(x: float) -> Fraction | None:
    """The short decimal or simple fraction that a finite float stands for, if there is one."""
    if float(decimal := f"{x:.{DIGITS}g}") == x:
        return Fraction(decimal)
    if x.is_integer() and abs(x) <= 2**53:
        return Fraction(x)
    if abs(x) >= DENOMINATOR:
        return None
    # A fraction this close is a convergent of the continued fraction.
    before, denominator, rest = 0, 1, x % 1
    while denominator <= DENOMINATOR:
        numerator = round(x * denominator)
        if abs(numerator / denominator - x) <= 4 * math.ulp(x):
            return Fraction(numerator, denominator) if numerator else None
        if rest < 1e-9:
            break
        whole, rest = divmod(1 / rest, 1)
        before, denominator = denominator, int(whole) * denominator + before
    return None


def as_data(x: float) -> fmpq:
    """A finite float given as data: what it stands for, or else its own binary value."""
    if abs(x) <= 2**33 and (x * 2**20).is_integer():
        return fmpq(*x.as_integer_ratio())
    return fmpq(*(intended(x) or x).as_integer_ratio())


def as_constant(x: float) -> Scalar:
    """A finite float written or computed in a claim: what it stands for, or else a small ball."""
    if (meant := intended(x)) is not None:
        return fmpq(*meant.as_integer_ratio())
    radius = UNCERTAINTY * max(abs(x), 1)
    return atom("enclosed", x, lambda: arb(x, radius), lambda: repr(x))


def scalar(x: Any, *, in_claim: bool) -> Scalar:
    if isinstance(x, fmpq | Real | Infinity | Undefined):
        return x
    if isinstance(x, Integral | np.bool_):
        return fmpq(int(x))
    if isinstance(x, Rational):
        return fmpq(int(x.numerator), int(x.denominator))
    if isinstance(x, Decimal):
        return fmpq(*x.as_integer_ratio())
    if not isinstance(x, float | np.floating):
        raise TypeError(f"expected a number, got {x!r}")
    if not math.isfinite(x):
        return UNDEFINED if math.isnan(x) else Infinity(1 if x > 0 else -1)
    return as_constant(float(x)) if in_claim else as_data(float(x))
