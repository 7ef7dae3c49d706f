"""Exact real numbers: polynomials with rational coefficients in irrational *atoms*.

Equal atoms are one object, so most ties cancel term by term. A rational value is always a plain
`fmpq`, never a `Real`. Signs are found in `signs`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import count
from math import prod
from operator import attrgetter
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

from flint import arb, ctx, fmpq

from lemmata.harness.effort import METER

Scalar: TypeAlias = Any
"""An fmpq, a Real, an Infinity or UNDEFINED."""

ZERO, ONE = fmpq(0), fmpq(1)
Kind: TypeAlias = Literal["sqrt", "log", "exp", "inverse", "root", "enclosed"]


@dataclass(eq=False)
class Atom:
    """An irrational number. Its argument holds only atoms with a lower serial."""

    kind: Kind
    argument: Any
    enclose: Callable[[], arb]
    text: Callable[[], str]
    serial: int = field(default_factory=count().__next__)
    balls: dict[int, arb] = field(default_factory=dict)

    def ball(self) -> arb:
        if ctx.prec not in self.balls:
            self.balls[ctx.prec] = self.enclose()
        return self.balls[ctx.prec]


Monomial: TypeAlias = tuple[Atom, ...]
by_age = attrgetter("serial")
_atoms: WeakValueDictionary[Hashable, Atom] = WeakValueDictionary()


def atom(kind: Kind, argument: Any, enclose: Callable[[], arb], text: Callable[[], str]) -> Real:
    """The number `kind(argument)`, the same atom each time."""
    METER.work += 4000
    key = (kind, identity(argument))
    known = _atoms.get(key)
    if known is None:
        known = _atoms[key] = Atom(kind, argument, enclose, text)
    return Real({(known,): ONE})


def identity(x: Any) -> Hashable:
    """Equal for scalars that are written the same way."""
    if isinstance(x, Real):
        return frozenset((monomial, identity(c)) for monomial, c in x.terms.items())
    return (x.p, x.q) if isinstance(x, fmpq) else x


def ball(x: Scalar) -> arb:
    """An enclosure of x at the current precision."""
    if not isinstance(x, Real):
        return arb(x)
    METER.work += 1500 * len(x.terms)
    return sum((prod((a.ball() for a in m), start=arb(c)) for m, c in x.terms.items()), arb(0))


def polynomial(terms: dict[Monomial, fmpq]) -> Scalar:
    terms = {monomial: c for monomial, c in terms.items() if c}
    return Real(terms) if any(terms) else terms.get((), ZERO)


def terms_of(x: Scalar) -> dict[Monomial, fmpq]:
    return x.terms if isinstance(x, Real) else {(): fmpq(x)}


def _product(left: Monomial, right: Monomial) -> tuple[Monomial, Scalar]:
    """Two monomials' product, with each squared root taken out as a factor."""
    atoms: list[Atom] = []
    factor = ONE
    for a in sorted(left + right, key=by_age):
        if a.kind == "sqrt" and atoms and atoms[-1] is a:
            factor = factor * atoms.pop().argument
        else:
            atoms.append(a)
    return tuple(atoms), factor


class Real:
    __slots__ = ("terms",)

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    def __add__(self, other: Scalar) -> Scalar:
        if not isinstance(other, Real | fmpq | int):
            return NotImplemented
        terms = dict(self.terms)
        for monomial, c in terms_of(other).items():
            terms[monomial] = terms.get(monomial, ZERO) + c
        METER.work += 1500 + 200 * len(terms)
        return polynomial(terms)

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, fmpq | int):
            METER.work += 1500 + 300 * len(self.terms)
            return Real({m: c * other for m, c in self.terms.items()}) if other else ZERO
        if not isinstance(other, Real):
            return NotImplemented
        METER.work += 1500 + 2000 * len(self.terms) * len(other.terms)
        terms: dict[Monomial, fmpq] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial, factor = _product(left, right)
                if isinstance(factor, Real):
                    for m, c in terms_of(Real({monomial: a * b}) * factor).items():
                        terms[m] = terms.get(m, ZERO) + c
                else:
                    terms[monomial] = terms.get(monomial, ZERO) + a * b * factor
        return polynomial(terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Scalar:
        return self * -1

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __float__(self) -> float:
        with ctx.workprec(128):
            return float(ball(self))

    def __repr__(self) -> str:
        """The number as a formula, such as `3/2 - 1/4*sqrt(5)`."""
        named = sorted((sorted(a.text() for a in m), c) for m, c in self.terms.items())
        terms = [
            "*".join(factors if factors and c == 1 else [str(c), *factors]) for factors, c in named
        ]
        signed = ["-" + term[3:] if term.startswith("-1*") else term for term in terms]
        return " + ".join(signed).replace("+ -", "- ")


class Undefined:
    """The result of x/0, the root of a negative or an empty minimum. It absorbs everything."""

    def _absorb(self, *_: Scalar) -> Undefined:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _absorb

    def __float__(self) -> float:
        return float("nan")

    def __repr__(self) -> str:
        return "undefined"


UNDEFINED = Undefined()


@dataclass(frozen=True)
class Infinity:
    """A bound beyond every number, for comparing. Multiplying by it is undefined."""

    sign: int

    def __add__(self, other: Scalar) -> Scalar:
        clash = other is UNDEFINED or (isinstance(other, Infinity) and other != self)
        return UNDEFINED if clash else self

    def __neg__(self) -> Infinity:
        return Infinity(-self.sign)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other

    def __mul__(self, other: Scalar) -> Scalar:
        return UNDEFINED

    __radd__ = __add__
    __rmul__ = __mul__

    def __float__(self) -> float:
        return self.sign * float("inf")

    def __repr__(self) -> str:
        return str(float(self))
