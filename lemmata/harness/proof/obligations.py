"""A claim at one shape, as a formula: the inputs at which it is not known to hold."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import combinations
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Array, NeedsOneCase
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.claims import Claim
from lemmata.harness.effort import METER
from lemmata.harness.evaluation import conclude, running
from lemmata.harness.inputs import Dimensions
from lemmata.harness.language.run import Run, authors_line
from lemmata.harness.language.values import Number, Operand, proposition
from lemmata.harness.proof.symbolic import Quantity, Symbolic, Truth
from lemmata.harness.proof.terms import FALSE, Formula, Rewriting, Term, Unprovable
from lemmata.harness.space import Cases, Shape

RUN_WORK = 20_000


class Obligation(NamedTuple):
    """Both are read within the frame's domain."""

    premises: Formula
    """Every premise is true."""
    escape: Formula
    """A witness, an input that leaves the claim undefined, or one at which the predicate raises."""


class Frame:
    """Variables for the numeric inputs, at one size and one choice of their dimensions.

    Inputs that have `fixed` entries get those instead.
    """

    def __init__(
        self,
        claim: Claim,
        symbolic: Symbolic,
        n: int,
        dimensions: Mapping[str, Dimensions],
        fixed: Mapping[str, Array] | None = None,
    ) -> None:
        self.claim, self.symbolic, self.terms, self.n = claim, symbolic, symbolic.terms, n
        self.kinds, self.dimensions, self.fixed = claim.space.numeric, dimensions, dict(fixed or {})
        self.variables = {
            name: [self._variable(name, at) for at in kind.positions(dimensions[name])]
            for name, kind in self.kinds.items()
            if name not in self.fixed
        }
        self.unknowns = [v for variables in self.variables.values() for v in variables]
        self._arrange()
        with self._faithfully(Run()):
            self.domain = self._domain(self.values, dependent=False)

    def _variable(self, name: str, position: int) -> Term:
        index = np.unravel_index(position, self.dimensions[name])
        return self.terms.node("var", name, tuple(map(int, index)))

    def _arrange(self) -> None:
        """Shapes share these Numbers, and so whatever is remembered about them."""
        self.values: dict[str, Number] = {}
        for name, kind in self.kinds.items():
            quantities = [Quantity(self.terms, v) for v in self.variables.get(name, ())]
            entries = self.fixed.get(name, np.array(quantities, dtype=object)[:, None])
            arithmetic = EXACT if name in self.fixed else self.symbolic
            self.values[name] = kind.arranged(entries, self.dimensions[name], arithmetic)
        self.pristine = [(value, value.data) for value in self.values.values()]

    def _truth(self, p: Operand) -> Truth:
        truth: Truth = proposition(p).data_in(self.symbolic).item()
        return truth

    @contextmanager
    def _faithfully(self, run: Run) -> Iterator[None]:
        """Raises Unprovable unless the body's formulas say what the exact arithmetic would."""
        self.symbolic.refusal = None
        try:
            with running(run) as undecided:
                yield
            if self.symbolic.refusal:
                raise self.symbolic.refusal
        except RecursionError:
            raise
        except (NeedsOneCase, Exception) as cause:
            line = authors_line(reversed(list(walk_tb(cause.__traceback__))))
            raise Unprovable(f"it runs one case at a time ({line})") from None
        if run.left_for_floats:
            raise Unprovable(f"it leaves for floats ({run.left_for_floats})")
        if undecided:
            raise Unprovable("a comparison of constants is too close to decide")

    def _domain(self, values: dict[str, Any], *, dependent: bool) -> Formula:
        """Of the inputs that are built on others, or of the rest."""
        return self.terms.all(
            self._truth(kind.domain(values[name], {need: values[need] for need in kind.needs})).true
            for name, kind in self.kinds.items()
            if bool(kind.needs) == dependent
        )

    def obligation(self, shape: Shape) -> Obligation:
        METER.work += RUN_WORK
        faults = self.symbolic.faults
        # A remembered result would hide its fault from this shape.
        if set(faults) - {FALSE} or any(value.data is not data for value, data in self.pristine):
            self._arrange()
        faults.clear()
        terms, values = self.terms, shape | self.values
        with self._faithfully(run := Run(self.claim.waived)):
            domain = self._domain(values, dependent=True)
            conclusion = self._truth(conclude(self.claim, values, run))
            premises = [self._truth(premise) for _, premise in run.premises]
        # A bare `except` may have swallowed the end of the budget, or of the room for terms.
        terms.check()
        as_claimed = conclusion.true if self.claim.quantifier == "forall" else conclusion.false
        fails = terms.all([-as_claimed, *(-premise.false for premise in premises)])
        return Obligation(
            terms.all([domain, *(premise.true for premise in premises)]),
            terms.both(domain, terms.any([fails, *faults]) if faults else fails),
        )

    def case(self, shape: Shape, model: list[fmpq]) -> Cases:
        """The exact case in which the unknowns have these values."""
        values = dict(zip(self.unknowns, model, strict=True))
        found = {
            name: np.array([values[v] for v in variables], dtype=object)[:, None]
            for name, variables in self.variables.items()
        }
        return Cases(self.n, shape, {name: (self.fixed | found)[name] for name in self.kinds})

    def _table(self, name: str) -> Array:
        """The variable at each position of an input, and 0 where there is none."""
        layout = self.kinds[name].layout(self.dimensions[name])
        return np.asarray(np.array([*self.variables[name], 0])[layout])

    @cached_property
    def vectors(self) -> list[list[Term]]:
        """The rows of the first input that has a vector for each point."""
        for name in self.variables:
            if self.kinds[name].point_axes == 1 and len(self.dimensions[name]) == 2:
                return self._table(name).tolist() if self._table(name).all() else []
        return []

    def exchanges(self) -> Iterator[tuple[tuple[int, int], Rewriting]]:
        """For each two points, the renaming of variables that exchanges them."""
        for i, j in sorted(combinations(range(self.n), 2), key=lambda pair: pair[1] - pair[0]):
            order: list[Any] = [{i: j, j: i}.get(point, point) for point in range(self.n)]
            renaming: dict[Term, Term] = {}
            for name in self.variables:
                before = after = self._table(name)
                for axis in range(self.kinds[name].point_axes):
                    after = after.take(order, axis=axis)
                renaming |= dict(zip(before.ravel().tolist(), after.ravel().tolist(), strict=True))
            renaming.pop(0, None)
            if sorted(renaming) == sorted(renaming.values()):
                yield (i, j), Rewriting(self.terms, renaming.items())
