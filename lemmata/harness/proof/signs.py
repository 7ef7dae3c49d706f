"""Sign certificates: a linear formula that is satisfiable if a nonlinear one is.

A comparison is multiplied out and factored. Where a factor's sign can be read off (its terms all
have one sign, or it is a sum of squares) nothing is lost; elsewhere each monomial is an unknown.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import permutations
from typing import NamedTuple, TypeAlias

import numpy as np
from flint import fmpq

from lemmata.harness.effort import METER
from lemmata.harness.proof.quotients import dominance
from lemmata.harness.proof.rational import Expansion, Polynomial, Quotient, TooLarge
from lemmata.harness.proof.smtlib import is_linear
from lemmata.harness.proof.squares import completed_squares
from lemmata.harness.proof.terms import (
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Formula,
    Rewriting,
    Term,
    Terms,
)

Monomial: TypeAlias = tuple[int, ...]
"""The index of each of its generators, once for each power."""

MAX_MONOMIALS = 100_000
MAX_UNKNOWNS = 300


class Sign(NamedTuple):
    positive: Formula
    negative: Formula

    def times(self, sign: int) -> "Sign":
        return self if sign > 0 else Sign(self.negative, self.positive)


def bounds(terms: Terms, formula: Formula) -> dict[Term, Sign]:
    """The signs of the variables that this formula plainly keeps at or above 0."""
    found = {}
    for f in terms.conjuncts(formula):
        relation, t = terms.nodes[abs(f)][:2]
        if (relation, f > 0) in ((">", True), ("<", False)):
            rest = dict(terms.parts(t)[0])
            offset = rest.pop(ONE, 0)
            if len(rest) == 1 and offset <= 0 and terms.nodes[v := min(rest)][0] == "var":
                if f > 0 or offset:
                    found[v] = Sign(TRUE, FALSE)
                found.setdefault(v, Sign(terms.positive(v), FALSE))
    return found


class Signs(Rewriting):
    """For formulas whose nonlinear comparisons hold no choice. `facts` go with the images."""

    def __init__(self, terms: Terms, formula: Formula, known: dict[Term, Sign]) -> None:
        super().__init__(terms)
        self.known = known
        self.expansion = Expansion(terms, formula, lambda p: self._sign(p).negative == FALSE)
        self.facts: list[Formula] = []
        self.signs: dict[str, Sign] = {}
        self.unknowns: dict[object, Term] = {}

    def rewritten(self, number: int) -> int:
        terms, node = self.terms, self.terms.nodes[number]
        if (
            node[0] not in RELATIONS
            or any(terms.nodes[a][0] in ("if", "min") for a, _ in terms.parts(node[1])[0])
            or is_linear(terms, node[1])
        ):
            return super().rewritten(number)
        try:
            sign = (
                self._dominant_sign(node[1])
                or self._pooled_sign(node[1])
                or self._sign_of_quotient(self.expansion[node[1]])
            )
        except TooLarge:
            sign = self._sign_of_term(self._unknown(node[1]))
        return {">": sign.positive, "<": sign.negative, "=": -terms.either(*sign)}[node[0]]

    def _dominant_sign(self, t: Term) -> Sign | None:
        found = dominance(self.terms, t, self.known)
        return Sign(found[1], FALSE).times(found[0]) if found else None

    def _pooled_sign(self, t: Term) -> Sign | None:
        """Variables ≥ 0 that only ever come summed count as one, which keeps polynomials short."""
        terms, places = self.terms, defaultdict(list)
        for number in terms.below(t):
            is_sum = terms.nodes[number][0] == "sum"
            for atom, c in terms.parts(number)[0] if is_sum else ():
                places[atom].append((number, c))
            for atom in () if is_sum else terms.operands(number):
                places[atom].append((atom, 0))
        pools = defaultdict(list)
        for v in sorted(self.known.keys() & places.keys()):
            pools[tuple(places[v])].append(v)
        dropped = [(v, ZERO) for pool in pools.values() for v in pool[1:]]
        if not dropped or "sqrt" in terms.kinds(t):
            return None
        known = {
            pool[0]: Sign(terms.any(self.known[v].positive for v in pool), FALSE)
            for pool in pools.values()
        }
        pooled = Rewriting(terms, dropped)[t]
        signs = Signs(terms, pooled, known)
        numerator, powers = signs.expansion[pooled]
        factors = [signs._evident(signs._monomials(signs.expansion.factors[f])) for f in powers]
        if not all(sign and sign.negative == FALSE for sign in factors):
            return None
        return signs._evident(signs._monomials(numerator))

    def _sign_of_term(self, t: Term) -> Sign:
        return Sign(self.terms.positive(t), self.terms.negative(t))

    def _unknown(self, key: object) -> Term:
        fresh = self.terms.node("var", "#unknown", (len(self.unknowns),))
        return self.unknowns.setdefault(key, fresh)

    def _product(self, signs: Iterable[Sign]) -> Sign:
        def times(a: Sign, b: Sign) -> Sign:
            alike, unlike = map(terms.both, a, b), map(terms.both, a, b.times(-1))
            return Sign(terms.any(alike), terms.any(unlike))

        terms = self.terms
        return reduce(times, signs, Sign(TRUE, FALSE))

    def _power(self, sign: Sign, power: int) -> Sign:
        return sign if power % 2 else Sign(self.terms.either(*sign), FALSE)

    def _sign_of_quotient(self, x: Quotient) -> Sign:
        # Nothing depends on the sign where a denominator is 0.
        odd = (self.expansion.factors[f] for f, power in x.denominator.items() if power % 2)
        flips = [self._sign(factor).negative for factor in odd]
        return self._product([self._sign(x.numerator), *(Sign(-flip, flip) for flip in flips)])

    def _monomials(self, polynomial: Polynomial) -> dict[Monomial, fmpq]:
        if len(polynomial) > MAX_MONOMIALS:
            raise TooLarge
        METER.work += len(polynomial) * (1000 + 60 * self.expansion.ring.nvars())
        return {
            tuple([i for i, power in enumerate(powers) if power for _ in range(power)]): c
            for powers, c in polynomial.terms()
        }

    def _sign(self, polynomial: Polynomial) -> Sign:
        monomials = self._monomials(polynomial)
        if sign := self._evident(monomials):
            return sign
        constant, powers = self.expansion.factored(polynomial)
        for factor in powers:
            if factor not in self.signs:
                self.signs[factor] = self._irreducible(self.expansion.factors[factor])
        signs = (self._power(self.signs[factor], power) for factor, power in powers.items())
        return self._product(signs).times(1 if constant > 0 else -1)

    def _irreducible(self, polynomial: Polynomial) -> Sign:
        monomials = self._monomials(polynomial)
        sign = self._evident(monomials) or self._quadratic(monomials) or self._apart(monomials)
        if sign:
            return sign
        if len(monomials) > MAX_UNKNOWNS:
            return self._sign_of_term(self._unknown(str(polynomial)))
        multiples = [(self._monomial_as_term(m), c) for m, c in monomials.items()]
        if len(monomials) == 2:
            self.facts += self._monotony(*monomials)
        return self._sign_of_term(self.terms.weighted(multiples))

    def _monotony(self, one: Monomial, other: Monomial) -> Iterator[Formula]:
        """If 0 ≤ a ≤ c and 0 ≤ b ≤ d, then ab ≤ cd; and likewise for three factors."""
        terms, variables = self.terms, self.expansion.variables
        if not 2 <= len(one) == len(other) <= 3 or not variables.keys() >= {*one, *other}:
            return
        for low, high in ((one, other), (other, one)):
            rises = -terms.positive(terms.add(self.unknowns[low], self.unknowns[high], -1))
            for matched in sorted(set(permutations(high))):
                lows, highs = ([variables[i] for i in m] for m in (low, matched))
                gaps = (terms.add(b, a, -1) for a, b in zip(lows, highs, strict=True))
                yield terms.any([rises, *map(terms.negative, [*lows, *gaps])])

    def _generator(self, index: int) -> Sign:
        if (variable := self.expansion.variables.get(index)) is None:
            return Sign(self._sign(self.expansion.radicands[index]).positive, FALSE)
        return self.known.get(variable) or self._sign_of_term(variable)

    def _is_signed(self, index: int) -> bool:
        return (
            index in self.expansion.variables and self.expansion.variables[index] not in self.known
        )

    def _evident(self, monomials: dict[Monomial, fmpq]) -> Sign | None:
        """If no term is negative, the sum is positive just where some term is not 0."""
        if len({c > 0 for c in monomials.values()}) > 1:
            return None
        generators = {i for m in monomials for i in m}
        signed = set(filter(self._is_signed, generators))
        if signed and any(m.count(i) % 2 for m in monomials for i in signed.intersection(m)):
            return None
        nonzero = {i: self.terms.either(*self._generator(i)) for i in generators}
        supports = {frozenset([nonzero[i] for i in m]) - {TRUE} for m in monomials}
        sign = Sign(self.terms.any(map(self.terms.all, _minimal(supports))), FALSE)
        return sign.times(1 if all(c > 0 for c in monomials.values()) else -1)

    def _quadratic(self, monomials: dict[Monomial, fmpq]) -> Sign | None:
        """A semidefinite form is 0 just where each of its completed squares is."""
        generators = sorted({i for m in monomials for i in m})
        if max(map(len, monomials)) != 2 or generators[0] not in self.expansion.variables:
            return None
        axes = [*(self.expansion.variables[i] for i in generators), ONE]
        form = np.full((len(axes), len(axes)), fmpq(0))
        for m, c in monomials.items():
            i, j = [*map(generators.index, m), -1, -1][:2]
            form[i, j] += c / 2
            form[j, i] += c / 2
        if (squares := completed_squares(form)) is None:
            return None
        roots = (self.terms.weighted(zip(axes, v, strict=True)) for v in squares[1])
        return Sign(-self.terms.all(map(self.terms.zero, roots)), FALSE).times(squares[0])

    def _apart(self, monomials: dict[Monomial, fmpq]) -> Sign | None:
        """A sum of parts in separate variables, such as coordinates, that all have one sign."""
        groups: list[set[int]] = []
        for signed in {frozenset(filter(self._is_signed, m)) for m in monomials}:
            joined = set(signed).union(*(group for group in groups if group & signed))
            groups = [*(group for group in groups if not group & signed), joined]
        if len(groups) < 2 or not all(groups):
            return None
        ring, signs = self.expansion.ring, []
        for group in sorted(groups, key=min):
            own = {m: c for m, c in monomials.items() if group.intersection(m)}
            powers = {tuple(map(m.count, range(ring.nvars()))): c for m, c in own.items()}
            signs.append(self._sign(ring.from_dict(powers)))
        total = Sign(*map(self.terms.any, zip(*signs, strict=True)))
        return total if FALSE in total else None

    def _monomial_as_term(self, m: Monomial) -> Term:
        if not m or (len(m) == 1 and m[0] in self.expansion.variables):
            return self.expansion.variables[m[0]] if m else ONE
        if m not in self.unknowns:
            unknown = self._sign_of_term(self._unknown(m))
            sign = self._product(self._power(self._generator(i), m.count(i)) for i in set(m))
            for f, g in zip(unknown, sign, strict=True):
                self.facts += self.terms.either(-f, g), self.terms.either(f, -g)
        return self.unknowns[m]


def _minimal(sets: set[frozenset[int]]) -> Sequence[frozenset[int]]:
    kept: list[frozenset[int]] = []
    for candidate in sorted(sets, key=len):
        if not any(map(candidate.issuperset, kept)):
            kept.append(candidate)
    METER.work += 10 * len(sets) * len(kept)
    return kept
