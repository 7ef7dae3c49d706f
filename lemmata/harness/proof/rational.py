"""Terms without choices, multiplied out: quotients of polynomials, with square roots reduced."""

from collections import Counter
from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx
from flint.utils.flint_exceptions import DomainError

from lemmata.harness.effort import METER
from lemmata.harness.proof.terms import Term, Terms

Polynomial: TypeAlias = Any

# FLINT cannot be interrupted, so it gets only work that ends soon.
MAX_PRODUCT = 20_000_000
MAX_FACTORED = 3000


class TooLarge(Exception):
    pass


class Quotient(NamedTuple):
    numerator: Polynomial
    denominator: Counter[str]
    """The powers of irreducible factors, by their text."""


class Expansion:
    """Each term's quotient, which equals it wherever it is defined."""

    def __init__(
        self, terms: Terms, formula: int, never_negative: Callable[[Polynomial], bool]
    ) -> None:
        self.terms, self.never_negative = terms, never_negative
        kinds = {number: terms.nodes[number][0] for number in terms.below(formula)}
        variables = [number for number, kind in kinds.items() if kind == "var"]
        # Roots come first in the order, later ones before earlier, so that division reduces them.
        self.spare = spare = 4 * list(kinds.values()).count("sqrt")
        self.ring = fmpq_mpoly_ctx.get(("x", spare + len(variables) + 1), "lex")
        self.variables = dict(enumerate(variables, spare))
        self.radicands: dict[int, Polynomial] = {}
        self.factors: dict[str, Polynomial] = {}
        self.known = {v: Quotient(self.ring.gen(i), Counter()) for i, v in self.variables.items()}

    def __getitem__(self, t: Term) -> Quotient:
        if t not in self.known:
            self.known[t] = self._expanded(t)
            METER.work += 10_000
            self.terms.budget.check()
        return self.known[t]

    def _expanded(self, t: Term) -> Quotient:
        kind, *operands = self.terms.nodes[t]
        if kind == "sum":
            return self._sum([(self[atom], fmpq(c, operands[1])) for atom, c in operands[0]])
        if kind == "one":
            return Quotient(self.ring.constant(1), Counter())
        a, b = self[operands[0]], self[operands[-1]]
        if kind == "*":
            return Quotient(self._times(a.numerator, b.numerator), a.denominator + b.denominator)
        return self._inverse(a) if kind == "/" else self._sqrt(a)

    def _times(self, a: Polynomial, b: Polynomial) -> Polynomial:
        if len(a) * len(b) > MAX_PRODUCT:
            raise TooLarge
        METER.work += 1000 + 15 * len(a) * len(b)
        product = a * b
        degrees = product.degrees() if self.radicands else ()
        for root in sorted(self.radicands):
            if degrees[root] > 1:
                product %= self.ring.gen(root) ** 2 - self.radicands[root]
                degrees = product.degrees()
        return product

    def _multiplied(self, polynomial: Polynomial, powers: Counter[str]) -> Polynomial:
        for factor in powers.elements():
            polynomial = self._times(polynomial, self.factors[factor])
        return polynomial

    def _sum(self, multiples: list[tuple[Quotient, fmpq]]) -> Quotient:
        alike: dict[frozenset[tuple[str, int]], Polynomial] = {}
        for (numerator, powers), c in multiples:
            key = frozenset(powers.items())
            alike[key] = alike.get(key, 0) + numerator * c
            METER.work += 2000 + 20 * len(alike[key])
        total, common = self.ring.constant(0), Counter[str]()
        for key, numerator in alike.items():
            own = Counter(dict(sorted(key)))
            total = self._multiplied(total, own - common) + self._multiplied(
                numerator, common - own
            )
            common |= own
        for factor in list(common.elements()):
            try:
                total /= self.factors[factor]
            except DomainError:
                continue
            common[factor] -= 1
        return Quotient(total, +common)

    def factored(self, polynomial: Polynomial) -> tuple[fmpq, Counter[str]]:
        if len(polynomial) > MAX_FACTORED:
            raise TooLarge
        METER.work += 20_000 + 5000 * len(polynomial)
        constant, factors = polynomial.factor()
        self.factors |= {str(factor): factor for factor, _ in factors}
        return constant, Counter({str(factor): int(power) for factor, power in factors})

    def _inverse(self, x: Quotient) -> Quotient:
        if x.numerator.is_zero():
            return x
        constant, powers = self.factored(x.numerator)
        return Quotient(self._multiplied(self.ring.constant(1 / constant), x.denominator), powers)

    def _sqrt(self, x: Quotient) -> Quotient:
        """Factor by factor where that is allowed, so that √(ab) and √a·√b come out the same."""
        if not all(self.never_negative(self.factors[factor]) for factor in x.denominator):
            raise TooLarge
        radicand = self._multiplied(x.numerator, x.denominator)
        constant, powers = self.factored(radicand)
        if constant <= 0 or not all(self.never_negative(self.factors[f]) for f in powers):
            return Quotient(self._root(radicand), x.denominator)
        primes = (constant.p * constant.q).factor_smooth(12)
        parts = [(self.ring.constant(p), power) for p, power in primes]
        parts += [(self.factors[factor], power) for factor, power in powers.items()]
        root = prod(f ** (k // 2) * (self._root(f) if k % 2 else 1) for f, k in parts)
        return self._sum(
            [(Quotient(self.ring.constant(1) * root, x.denominator), 1 / fmpq(constant.q))]
        )

    def _root(self, radicand: Polynomial) -> Polynomial:
        index = next((i for i, known in self.radicands.items() if known == radicand), None)
        if index is None:
            if (index := self.spare - 1 - len(self.radicands)) < 0:
                raise TooLarge
            self.radicands[index] = radicand
        return self.ring.gen(index)
