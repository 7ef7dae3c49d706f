"""Exact quotients, roots, logarithms and exponentials, each in the form that lets ties cancel."""

from flint import fmpq, fmpz

from lemmata.harness.arithmetic.reals import (
    ONE,
    UNDEFINED,
    ZERO,
    Atom,
    Infinity,
    Real,
    Scalar,
    atom,
    ball,
    polynomial,
    terms_of,
)
from lemmata.harness.arithmetic.signs import sign
from lemmata.harness.effort import METER


def is_finite(x: Scalar) -> bool:
    return isinstance(x, fmpq | Real | int)


def divide(a: Scalar, b: Scalar) -> Scalar:
    if is_finite(a) and isinstance(b, Infinity):
        return ZERO
    if not (is_finite(a) and is_finite(b)) or sign(b) == 0:
        return UNDEFINED
    if not isinstance(b, Real):
        return a * (ONE / b)
    monomial, lead = min(b.terms.items(), key=lambda term: [a.text() for a in term[0]])
    if isinstance(a, Real) and monomial in a.terms:
        ratio = a.terms[monomial] / lead
        if not isinstance(rest := a - b * ratio, Real) and not rest:
            return ratio
    if len(b.terms) > 1:
        return a * (ONE / lead) * _inverse(b * (ONE / lead))
    for factor in monomial:
        a = a * _inverse_of_atom(factor)
    return a * (ONE / lead)


def _inverse(x: Real) -> Real:
    return atom("inverse", x, lambda: 1 / ball(x), lambda: f"1/({x})")


def _inverse_of_atom(a: Atom) -> Scalar:
    itself = Real({(a,): ONE})
    if a.kind == "inverse":
        return a.argument
    return divide(itself, a.argument) if a.kind == "sqrt" else _inverse(itself)


def sqrt(x: Scalar) -> Scalar:
    if not is_finite(x) or (x_sign := sign(x)) < 0:
        return UNDEFINED
    if x_sign == 0:
        return ZERO
    if isinstance(x, Real):
        return _root(x)
    root: Scalar = fmpq(1, x.q)
    for factor, power in _factors(x.p * x.q):
        root = root * fmpq(factor) ** (power // 2)
        if power % 2:
            root = root * _root(fmpq(factor))
    return root


def _root(x: Scalar) -> Real:
    return atom("sqrt", x, lambda: ball(x).nonnegative_part().sqrt(), lambda: f"sqrt({x})")


def log(x: Scalar) -> Scalar:
    if not is_finite(x) or sign(x) <= 0:
        return UNDEFINED
    if not isinstance(x, Real):
        above = sum((power * _log(fmpq(p)) for p, power in _factors(x.p)), ZERO)
        return above - sum((power * _log(fmpq(p)) for p, power in _factors(x.q)), ZERO)
    if not isinstance(square := x * x, Real):
        return log(square) * fmpq(1, 2)
    return _log(x)


def _log(x: Scalar) -> Real:
    return atom("log", x, lambda: ball(x).log(), lambda: f"log({x})")


def exp(x: Scalar) -> Scalar:
    if not is_finite(x):
        return (x if x.sign > 0 else ZERO) if isinstance(x, Infinity) else UNDEFINED
    factor, terms = ONE, dict(terms_of(x))
    for monomial, c in terms_of(x).items():
        if [a.kind for a in monomial] == ["log"] and c.q == 1 and abs(c) <= 1000:
            base = monomial[0].argument
            for _ in range(abs(int(terms.pop(monomial)))):
                factor = factor * base if c > 0 else divide(factor, base)
    if not isinstance(rest := polynomial(terms), Real) and not rest:
        return factor
    return factor * atom("exp", rest, lambda: ball(rest).exp(), lambda: f"exp({rest})")


def _factors(n: fmpz) -> list[tuple[fmpz, int]]:
    """Prime factors where they come cheaply. A composite left whole costs speed, never truth."""
    METER.work += 5000 if n.bit_length() <= 40 else 60_000
    found: list[tuple[fmpz, int]] = n.factor() if n.bit_length() <= 62 else n.factor_smooth(12)
    return [(p.isqrt(), 2 * power) if p.is_square() else (p, power) for p, power in found]
