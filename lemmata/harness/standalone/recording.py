"""The recording arithmetic: it computes exactly, and keeps the formula behind each value."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Arithmetic, Array, Relation
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.arithmetic.reals import Real
from lemmata.harness.standalone.terms import Graph, Term, Untraceable


def _each(function: Callable[..., Any], *arrays: Array) -> Array:
    result: Array = np.frompyfunc(function, len(arrays), 1)(*arrays)
    return result


def _truth(margin: float) -> bool | None:
    return bool(margin > 0) if margin else None


def _exact(terms: Array) -> Array:
    """The values as the exact arithmetic holds them: truths are margins."""
    margins = {True: 1.0, False: -1.0, None: 0.0}
    return _each(lambda t: margins[t.value] if _is_truth(t) else t.value, terms)


def _is_truth(term: Term) -> bool:
    return isinstance(term.value, bool | None)


class Recording(Arithmetic):
    cost = 0

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.branches: list[Term] = []
        """Truths that Python itself acted on, so that the formulas hold only while they do."""

    def _recorded(self, op: str, values: Array, *operands: Array) -> Array:
        return _each(lambda value, *args: self.graph.make(op, args, value), values, *operands)

    def _like_exact(self, op: str, primitive: Callable[..., Array], *operands: Array) -> Array:
        return self._recorded(op, primitive(*map(_exact, operands)), *operands)

    def concrete(self, data: Array) -> Array:
        for term in data.flat:
            if isinstance(term.value, Real):
                raise Untraceable("the predicate rounds or hashes an irrational number")
            if term.usable and not _is_truth(term):
                term = self.graph.make("==", (term, self.graph.constant(term.value)), True)
            self.branches += [term] * term.usable
        return _exact(data)

    def constant(self, plain: Array) -> Array:
        return _each(self.graph.constant, EXACT.constant(plain))

    def truth(self, margins: Array) -> Array:
        return _each(lambda margin: self.graph.constant(_truth(margin)), margins)

    def compare(self, relation: Relation, a: Array, b: Array, scale: Array | None) -> Array:
        margins = EXACT.compare(relation, _exact(a), _exact(b), None)
        return self._recorded(relation, _each(_truth, margins), a, b)

    def negate(self, p: Array) -> Array:
        return _each(self.graph.negate, p)

    def both(self, p: Array, q: Array) -> Array:
        return _each(self._all, p, q)

    def conjoin(self, ps: Array) -> Array:
        conjunction = np.empty(ps.shape[1:], dtype=object)
        for index in np.ndindex(conjunction.shape):
            conjunction[index] = self._all(*ps[:, *index])
        return conjunction

    def _all(self, *ps: Term) -> Term:
        values = {p.value for p in ps}
        return self.graph.make("and", ps, False not in values and (None not in values or None))

    def at_least(self, k: int, ps: Array) -> Array:
        if not all(p.usable for p in ps.flat):
            return self.truth(EXACT.at_least(k, self.concrete(ps)))
        zero, one, enough = (self.constant(np.array([x])) for x in (0, 1, k))
        return self.compare("<=", enough, self.select(ps, one, zero).sum(0), None)

    def select(self, p: Array, a: Array, b: Array) -> Array:
        return self._like_exact("if", EXACT.select, p, a, b)

    def divide(self, a: Array, b: Array) -> Array:
        return _each(self._unless_zero, self._like_exact("/", EXACT.divide, a, b))

    def _unless_zero(self, quotient: Term) -> Term:
        """0 / x is 0, as long as x is not."""
        if not (quotient.op == "/" and quotient.usable and quotient.args[0].is_constant(0)):
            return quotient
        zero, divisor = quotient.args
        if divisor.op != "constant":
            self.branches.append(self.graph.make("!=", (divisor, zero), True))
        return zero

    def sqrt(self, a: Array) -> Array:
        return self._like_exact("sqrt", EXACT.sqrt, a)

    def log(self, a: Array) -> Array:
        return self._like_exact("log", EXACT.log, a)

    def exp(self, a: Array) -> Array:
        return self._like_exact("exp", EXACT.exp, a)

    def lesser(self, a: Array, b: Array) -> Array:
        return self._like_exact("min", EXACT.lesser, a, b)

    def greater(self, a: Array, b: Array) -> Array:
        return self._like_exact("max", EXACT.greater, a, b)

    def absolute(self, a: Array) -> Array:
        return self._like_exact("abs", EXACT.absolute, a)

    def eigenvalues(self, matrix: Array) -> Array:
        return self._listed("eigenvalues", EXACT.eigenvalues(_exact(matrix)), matrix)

    def eigenvector(self, matrix: Array, index: int) -> Array:
        return self._listed("eigenvector", EXACT.eigenvector(_exact(matrix), index), matrix, index)

    def _listed(self, op: str, values: Array, matrix: Array, *rest: int) -> Array:
        make, constant = self.graph.make, self.graph.constant
        rows = tuple(make("list", tuple(row), []) for row in matrix[..., 0])
        whole = make(op, (make("list", rows, []), *(constant(fmpq(i)) for i in rest)), [])
        positions = self.constant(np.arange(len(values))[:, None])
        return _each(lambda value, i: make("item", (whole, i), value), values, positions)

    def is_zero(self, a: Array) -> bool:
        return False

    def holds_nowhere(self, p: Array) -> bool:
        # Only on a yes does the caller skip work.
        return not any(term.value for term in p.flat) and not (self.concrete(p) > 0).any()
