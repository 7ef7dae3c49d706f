"""The symbolic arithmetic: one run of a predicate stands for all real inputs of a shape.

It mirrors the exact arithmetic, undefined values and infinities included. So a number carries the
formulas that say when it is a real at all, and a truth has one formula for true and one for false.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce
from typing import Any, NoReturn

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic import reals
from lemmata.harness.arithmetic.base import Arithmetic, Array, NeedsOneCase, Relation
from lemmata.harness.arithmetic.constants import scalar
from lemmata.harness.language.run import current
from lemmata.harness.proof.terms import FALSE, ONE, TRUE, ZERO, Formula, Term, Terms, Unprovable

OUT_OF_REACH = {
    "log": "it uses logarithms",
    "exp": "it uses exponentials",
    "root": "it uses eigenvalues",
    "enclosed": "it uses a float constant that stands for no exact number",
}


class Truth:
    """Where neither formula holds, it is undefined."""

    __slots__ = ("false", "true")

    def __init__(self, true: Formula, false: Formula) -> None:
        self.true, self.false = true, false


class Quantity:
    """`value` where `finite` holds, +∞ where `above` does, −∞ where `below`; else undefined.

    Outside `finite` the value means nothing, and no formula built from it depends on it.
    """

    __slots__ = ("above", "below", "finite", "terms", "value")

    def __init__(
        self,
        terms: Terms,
        value: Term,
        finite: Formula = TRUE,
        above: Formula = FALSE,
        below: Formula = FALSE,
    ) -> None:
        self.terms, self.value = terms, value
        self.finite, self.above, self.below = finite, above, below

    def _once(self, operation: Callable[..., Quantity], *operands: Any) -> Quantity:
        """Shapes repeat most of each other's steps."""
        result: Quantity = self.terms.once(operation, self, *operands)
        return result

    def _plus(self, other: Quantity, sign: int) -> Quantity:
        terms = self.terms
        value, finite = terms.add(self.value, other.value, sign), _finite(self, other)
        if self.above == self.below == other.above == other.below == FALSE:
            return Quantity(terms, value, finite)

        def beyond(a: Formula, b: Formula) -> Formula:
            ways = (a, b), (a, other.finite), (self.finite, b)
            return terms.any(terms.both(*way) for way in ways)

        above, below = (other.above, other.below)[::sign]
        return Quantity(terms, value, finite, beyond(self.above, above), beyond(self.below, below))

    def __add__(self, other: Quantity) -> Quantity:
        return self._once(Quantity._plus, other, 1)

    def __sub__(self, other: Quantity) -> Quantity:
        return self._once(Quantity._plus, other, -1)

    def __neg__(self) -> Quantity:
        value = self.terms.add(ZERO, self.value, -1)
        return Quantity(self.terms, value, self.finite, self.below, self.above)

    def _times(self, other: Quantity) -> Quantity:
        return Quantity(self.terms, self.terms.times(self.value, other.value), _finite(self, other))

    def __mul__(self, other: Quantity) -> Quantity:
        return self._once(Quantity._times, other)

    def inverse(self) -> Quantity:
        terms = self.terms
        finite = terms.both(self.finite, -terms.zero(self.value))
        return Quantity(terms, terms.inverse(self.value), finite)

    def sqrt(self) -> Quantity:
        terms = self.terms
        finite = terms.both(self.finite, -terms.negative(self.value))
        return Quantity(terms, terms.sqrt(self.value), finite)

    @property
    def defined(self) -> Formula:
        return self.terms.any((self.finite, self.above, self.below))

    @property
    def is_bounded(self) -> bool:
        return self.above == self.below == FALSE


def _finite(a: Quantity, b: Quantity) -> Formula:
    return a.finite if a.finite == b.finite else a.terms.both(a.finite, b.finite)


def _each(function: Callable[..., Any], *arrays: Any) -> Array:
    result: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return result


class Symbolic(Arithmetic):
    cost = 400

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.rational = cache(lambda p, q: Quantity(terms, terms.constant(fmpq(p, q))))
        self.truths = cache(Truth)
        self.negation = cache(lambda p: self.truths(p.false, p.true))
        self.comparison = cache(self._comparison)
        self.refusal: BaseException | None = None
        """What it last raised at the predicate, which a bare `except` may have swallowed."""
        self.faults: list[Formula] = []
        """The inputs at which the exact arithmetic would have raised an error."""

    def _refuse(self, refusal: BaseException) -> NoReturn:
        self.refusal = refusal
        raise refusal

    def concrete(self, data: Array) -> Array:
        self._refuse(NeedsOneCase())

    def require(self, p: Array) -> None:
        run, terms = current.get(), self.terms
        reached = [premise.data_in(self).item().true for _, premise in run.premises] if run else []
        self.faults.append(terms.all([*reached, -terms.all(truth.true for truth in p.flat)]))

    def _constant(self, x: Any) -> Quantity:
        if type(x) is int:
            return self.rational(x, 1)
        x = scalar(x, in_claim=True)
        if isinstance(x, fmpq):
            return self.rational(int(x.p), int(x.q))
        if isinstance(x, reals.Real):
            products = (
                reduce(Quantity.__mul__, map(self._irrational, monomial), self._constant(c))
                for monomial, c in x.terms.items()
            )
            return Quantity(self.terms, reduce(Quantity.__add__, products).value)
        sign = x.sign if isinstance(x, reals.Infinity) else 0
        return Quantity(self.terms, ZERO, FALSE, sign or FALSE, -sign or FALSE)

    def _irrational(self, atom: reals.Atom) -> Quantity:
        if atom.kind in OUT_OF_REACH:
            self._refuse(Unprovable(OUT_OF_REACH[atom.kind]))
        argument = self._constant(atom.argument)
        return argument.sqrt() if atom.kind == "sqrt" else argument.inverse()

    def constant(self, plain: Array) -> Array:
        return _each(self._constant, plain)

    def truth(self, margins: Array) -> Array:
        return _each(
            lambda m: self.truths(TRUE if m > 0 else FALSE, TRUE if m < 0 else FALSE), margins
        )

    def _comparison(self, relation: Relation, a: Quantity, b: Quantity) -> Truth:
        terms = self.terms
        gap, finite = terms.add(a.value, b.value, -1), _finite(a, b)
        holds = -terms.positive(gap) if relation == "<=" else terms.compared(relation[0], gap)
        true, false = terms.both(finite, holds), terms.both(finite, -holds)
        if a.is_bounded and b.is_bounded:
            return self.truths(true, false)
        outcomes = {
            "<": [(a.below, b.finite), (a.below, b.above), (a.finite, b.above)],
            "=": [(a.below, b.below), (a.above, b.above)],
            ">": [(a.finite, b.below), (a.above, b.below), (a.above, b.finite)],
        }
        for outcome, ways in outcomes.items():
            happens = terms.any(terms.both(*way) for way in ways)
            if outcome in relation:
                true = terms.either(true, happens)
            else:
                false = terms.either(false, happens)
        return self.truths(true, -true if a.defined == b.defined == TRUE else false)

    def compare(self, relation: Relation, a: Array, b: Array, scale: Array | None) -> Array:
        return _each(self.comparison, relation, a, b)

    def negate(self, p: Array) -> Array:
        return _each(self.negation, p)

    def _all(self, *ps: Truth) -> Truth:
        trues, unless = [p.true for p in ps], [-p.false for p in ps]
        true = self.terms.all(trues)
        return self.truths(true, -true if trues == unless else -self.terms.all(unless))

    def both(self, p: Array, q: Array) -> Array:
        return _each(self._all, p, q)

    def conjoin(self, ps: Array) -> Array:
        columns = ps.reshape(len(ps), -1).T.tolist()
        return np.array([self._all(*column) for column in columns]).reshape(ps.shape[1:])

    def at_least(self, k: int, ps: Array) -> Array:
        def reach(formulas: list[Formula]) -> Formula:
            if k in (1, len(formulas)):
                return terms.any(formulas) if k == 1 else terms.all(formulas)
            ones = [(terms.choice(f, ONE, ZERO), 1) for f in formulas]
            return -terms.negative(terms.combination([*ones, (ONE, -k)]))

        terms = self.terms
        counted = [
            self.truths(reach([p.true for p in column]), -reach([-p.false for p in column]))
            for column in ps.reshape(len(ps), -1).T
        ]
        return np.array(counted).reshape(ps.shape[1:])

    def _selected(self, p: Truth, a: Any, b: Any) -> Any:
        terms = self.terms

        def picked(f: Formula, g: Formula) -> Formula:
            if f == g:
                return terms.both(terms.either(p.true, p.false), f)
            return terms.either(terms.both(p.true, f), terms.both(p.false, g))

        if TRUE in (p.true, p.false):
            return a if p.true == TRUE else b
        if isinstance(a, Truth):
            return self.truths(picked(a.true, b.true), picked(a.false, b.false))
        # The value of a branch that is never finite is not looked at.
        taken = TRUE if b.finite == FALSE else FALSE if a.finite == FALSE else p.true
        kinds = picked(a.finite, b.finite), picked(a.above, b.above), picked(a.below, b.below)
        return Quantity(terms, terms.choice(taken, a.value, b.value), *kinds)

    def select(self, p: Array, a: Array, b: Array) -> Array:
        return _each(self._selected, p, a, b)

    def _lesser(self, a: Quantity, b: Quantity) -> Quantity:
        if a.is_bounded and b.is_bounded:
            return Quantity(self.terms, self.terms.least((a.value, b.value)), _finite(a, b))
        lesser: Quantity = self._selected(self.comparison("<=", a, b), a, b)
        return lesser

    def lesser(self, a: Array, b: Array) -> Array:
        return _each(self._lesser, a, b)

    def greater(self, a: Array, b: Array) -> Array:
        greatest: Array = -self.lesser(-a, -b)
        return greatest

    def divide(self, a: Array, b: Array) -> Array:
        quotient: Array = a * _each(Quantity.inverse, b)
        return quotient

    def sqrt(self, a: Array) -> Array:
        return _each(Quantity.sqrt, a)

    def log(self, a: Array) -> Array:
        self._refuse(Unprovable(OUT_OF_REACH["log"]))

    def exp(self, a: Array) -> Array:
        self._refuse(Unprovable(OUT_OF_REACH["exp"]))

    def eigenvalues(self, matrix: Array) -> Array:
        terms, entries = self.terms, matrix.ravel()
        mirrored = (matrix - matrix.transpose(1, 0, 2)).ravel()
        finite = terms.all(terms.both(gap.finite, terms.zero(gap.value)) for gap in mirrored)
        lopsided = terms.any(terms.both(gap.finite, -terms.zero(gap.value)) for gap in mirrored)
        self.require(np.array([self.truths(-lopsided, lopsided)]))
        values = (*(entry.value for entry in entries), finite)
        spectrum = [terms.node("eigenvalue", values, index) for index in range(len(matrix))]
        return np.array([Quantity(terms, value, finite) for value in spectrum])[:, None]

    def eigenvector(self, matrix: Array, index: int) -> Array:
        self._refuse(Unprovable("it uses eigenvectors"))

    def matmul(self, a: Array, b: Array) -> Array:
        product: Array = np.matmul(a[..., 0], b[..., 0])[..., None]
        return product if b.shape[-3] else self.constant(product)

    def is_zero(self, a: Array) -> bool:
        return False

    def holds_nowhere(self, p: Array) -> bool:
        return bool(p.item().false == TRUE)
