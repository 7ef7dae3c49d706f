"""Showing that no input satisfies a formula, by the cheapest method that works."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from flint import fmpq

from lemmata.harness.proof.gram import InnerProducts, NotGram
from lemmata.harness.proof.obligations import Frame
from lemmata.harness.proof.opening import Opening
from lemmata.harness.proof.signs import Signs, bounds
from lemmata.harness.proof.smtlib import is_linear
from lemmata.harness.proof.solver import Answer, Problem, Solver
from lemmata.harness.proof.squares import Floor
from lemmata.harness.proof.terms import FALSE, Formula, Rewriting
from lemmata.harness.proof.unfolding import Unfolding

MAX_CUTS = 30


class Finding(NamedTuple):
    method: str | None = None
    """How the formula was refuted, if it was."""
    model: list[fmpq] | None = None
    """Values of the frame's unknowns that may satisfy it."""


def with_cuts(problem: Problem, floors: Sequence[Floor], seconds: float) -> Answer:
    """Check a linear problem, adding facts about these matrices while its models break them."""
    terms = problem.terms
    parts = [t for floor in floors for row in (*floor.matrix, [floor.least]) for t in row]
    variables = [t for t in terms.below(*parts) if terms.nodes[t][0] == "var"]
    for _ in range(MAX_CUTS):
        if (answer := problem.check(seconds)) != "sat" or not floors:
            return answer
        constants = map(terms.constant, problem.model(variables))
        at_model = Rewriting(terms, zip(variables, constants, strict=True))
        value = np.frompyfunc(lambda t: terms.value(at_model[t]) or fmpq(0), 1, 1)  # noqa: B023
        cuts = [cut for f in floors for cut in f.cuts(value(f.matrix), value(f.least))]
        if not cuts:
            return "sat"
        problem.add(terms.all(cuts))
    return "unknown"


class Refuter:
    """For the formulas of one frame, each read within its domain."""

    def __init__(self, frame: Frame, solver: Solver, gram_answers: dict[Formula, Answer]) -> None:
        self.frame, self.terms, self.solver = frame, frame.terms, solver
        self.gram_answers = gram_answers
        self.unfolding = Unfolding(self.terms)
        self.known = bounds(self.terms, frame.domain)

    @cached_property
    def inner_products(self) -> InnerProducts:
        return InnerProducts(self.terms, self.frame.vectors)

    @cached_property
    def background(self) -> Formula:
        """The linear part of the domain."""
        parts = self.terms.conjuncts(self.frame.domain)
        return self.unfolding[self.terms.all(f for f in parts if is_linear(self.terms, f))]

    @cached_property
    def rest_of_domain(self) -> Formula:
        parts = self.terms.conjuncts(self.frame.domain)
        return self.terms.all(f for f in parts if not is_linear(self.terms, f))

    def refute(self, formula: Formula, seconds: float = float("inf")) -> Finding:
        """`seconds` bounds each call of the solver."""
        terms = self.terms
        if formula == FALSE:
            return Finding("simplification")
        opening = Opening(terms, "eigenvalue")
        formula = terms.both(formula, self.rest_of_domain)
        opened = opening.opened(formula) if "eigenvalue" in terms.kinds(formula) else formula
        if is_linear(terms, opened):
            with self.solver.linear(self.unfolding[opened], self.background) as problem:
                return self._finding(problem, with_cuts(problem, opening.floors, seconds), "linear")
        if self.by_inner_products(formula, seconds) == "unsat":
            return Finding("Gram matrix")
        # A minimum is tried as one unknown first, since its cases multiply with those of others.
        for version in dict.fromkeys((Opening(terms, "min").opened(opened), opened)):
            if self._by_signs(version, seconds) == "unsat":
                return Finding("sign certificates")
        whole = Opening(terms, "sqrt").opened(terms.both(self.frame.domain, opened))
        problem = self.solver.nonlinear(whole)
        return self._finding(problem, problem.check(seconds), "nonlinear")

    def _finding(self, problem: Problem, answer: Answer, method: str) -> Finding:
        if answer == "sat":
            return Finding(model=problem.model(self.frame.unknowns))
        return Finding(method if answer == "unsat" else None)

    def by_inner_products(self, formula: Formula, seconds: float) -> Answer:
        if not self.frame.vectors:
            return "unknown"
        terms, gram = self.terms, self.inner_products
        try:
            domain, image = gram[self.frame.domain], self.unfolding[gram[formula]]
        except NotGram:
            return "unknown"
        if (whole := terms.both(domain, image)) not in self.gram_answers:
            facts = gram.facts(formula, image)
            background = terms.all([domain, *gram.facts(self.frame.domain, domain)])
            with self.solver.linear(terms.all([image, *facts]), background) as problem:
                self.gram_answers[whole] = with_cuts(problem, [gram.floor], seconds)
        return self.gram_answers[whole]

    def _by_signs(self, formula: Formula, seconds: float) -> Answer:
        terms, known = self.terms, bounds(self.terms, formula) | self.known
        unfolded = self.unfolding[formula]
        signs = Signs(terms, unfolded, known)
        if (relaxed := terms.all([signs[unfolded], *signs.facts])) == FALSE:
            return "unsat"
        with self.solver.linear(relaxed, self.background) as problem:
            return problem.check(seconds)
