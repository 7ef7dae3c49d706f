"""Z3, held to the budget. Its effort is counted in its own steps, so that results repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

import z3
from flint import fmpq

from lemmata.harness.effort import METER, WORK_PER_SECOND
from lemmata.harness.proof.smtlib import assertion, symbol
from lemmata.harness.proof.terms import TRUE, Formula, Term, Terms

Answer: TypeAlias = Literal["sat", "unsat", "unknown"]

STEPS_PER_SECOND = 2_000_000
CALL_WORK = 300_000
SLICE = 1.0
"""The seconds after which a linear problem stops to look at the budget."""


class Problem:
    """Formulas that are to hold together."""

    def __init__(self, terms: Terms, solver: Any, *, resumable: bool) -> None:
        self.terms, self.solver, self.resumable = terms, solver, resumable

    def add(self, formula: Formula) -> None:
        METER.work += CALL_WORK
        self.solver.add(z3.parse_smt2_string(assertion(self.terms, formula), ctx=self.solver.ctx))

    def check(self, seconds: float = float("inf")) -> Answer:
        """Raises Spent if the budget ends first."""
        budget, answer = self.terms.budget, "unknown"
        while answer == "unknown" and seconds > 0:
            budget.check()
            allowed = min(seconds, budget.left, SLICE if self.resumable else 1000)
            seconds = seconds - allowed if self.resumable else 0
            # Work on algebraic numbers escapes Z3's count, so a clock backs it up.
            by_clock = budget.timed and not self.resumable
            self.solver.set(
                rlimit=0 if by_clock else 1 + int(allowed * STEPS_PER_SECOND),
                timeout=1 + int(1000 * (allowed if by_clock else 1 + 4 * allowed)),
            )
            before = self._steps()
            answer = str(self.solver.check())
            steps = self._steps() - before if answer != "unknown" else allowed * STEPS_PER_SECOND
            METER.work += CALL_WORK + steps * WORK_PER_SECOND / STEPS_PER_SECOND
        return answer  # type: ignore[return-value]

    def _steps(self) -> int:
        statistics = self.solver.statistics()
        known = "rlimit count" in statistics.keys()  # noqa: SIM118
        return int(statistics.get_key_value("rlimit count")) if known else 0

    def model(self, variables: list[Term]) -> list[fmpq]:
        """An irrational value is rounded: a model is only ever a proposal."""
        model, context = self.solver.model(), self.solver.ctx
        found = (model.eval(z3.Real(symbol(self.terms, v), context), True) for v in variables)
        METER.work += 30_000 * len(variables)
        return [fmpq((x.approx(12) if z3.is_algebraic_value(x) else x).as_string()) for x in found]


class Solver:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.context = terms, z3.Context()
        self.backgrounds: dict[Formula, Problem] = {}

    @contextmanager
    def linear(self, formula: Formula, background: Formula = TRUE) -> Iterator[Problem]:
        """What Z3 learns of a background serves the next problem that has it too."""
        if (problem := self.backgrounds.pop(background, None)) is None:
            problem = Problem(self.terms, z3.SimpleSolver(self.context), resumable=True)
            # Ctrl-C is Lemmata's to handle.
            problem.solver.set(ctrl_c=False)
            problem.add(background)
        problem.solver.push()
        problem.add(formula)
        yield problem
        problem.solver.pop()
        self.backgrounds = dict([*self.backgrounds.items(), (background, problem)][-4:])

    def nonlinear(self, formula: Formula) -> Problem:
        problem = Problem(self.terms, z3.SolverFor("QF_NRA", self.context), resumable=False)
        problem.solver.set(ctrl_c=False)
        problem.add(formula)
        return problem
