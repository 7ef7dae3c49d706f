"""What is to be made true at one shape, as a function of all the entries of its inputs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lemmata.harness.arithmetic.base import Array, NeedsOneCase
from lemmata.harness.claims import Claim
from lemmata.harness.effort import METER
from lemmata.harness.evaluation import conclude, running
from lemmata.harness.language.functions import every
from lemmata.harness.language.run import Run
from lemmata.harness.solving.constraints import NUDGE, Constraints
from lemmata.harness.solving.linearized import Linearized
from lemmata.harness.space import Cases


class Unsolvable(Exception):
    """The predicate does not run on a batch of this shape."""


@dataclass(frozen=True)
class Goal:
    """The domain and the premises; and, if it says so, a witness or a kind of case too.

    Its points are rows of entries, those of one input after those of another.
    """

    claim: Claim
    like: Cases
    """Any cases of its shape."""
    witness: bool = False
    cover: str | None = None

    @cached_property
    def inputs(self) -> Array:
        """The input that each unknown belongs to, by its position."""
        lengths = [len(entries) for entries in self.like.entries.values()]
        return np.repeat(np.arange(len(lengths)), lengths)

    def cases(self, points: Array) -> Cases:
        names = enumerate(self.like.entries)
        return replace(self.like, entries={k: points.T[self.inputs == i] for i, k in names})

    def units(self, points: Array) -> Array:
        """What a step is measured in: the largest entry of the unknown's input, or 1."""
        same_input = self.inputs[:, None] == self.inputs
        units: Array = (np.abs(points)[:, None] * same_input).max(axis=2, initial=1)
        return units

    def constraints(self, points: Array, near: Array) -> Constraints:
        count, unknowns = points.shape
        nudges = NUDGE * np.eye(1 + unknowns, unknowns, -1)[:, None] * self.units(points)
        cases = self.cases((points + nudges).reshape(-1, unknowns))
        METER.work += 100_000 + 8 * nudges.size
        arithmetic, run, claim = Linearized(count, unknowns), Run(self.claim.waived), self.claim
        with running(run):
            try:
                values = claim.space.values(cases, arithmetic)
                wishes = [claim.space.domain(values)]
                conclusion = conclude(claim, values, run)
            except (NeedsOneCase, Exception) as cause:
                raise Unsolvable from cause
            wishes += [premise for _, premise in run.premises]
            wishes += [p for label, p in run.covers if label == self.cover]
            if self.witness:
                wishes.append(~conclusion if claim.quantifier == "forall" else conclusion)
            return arithmetic.constraints(every(wishes).data_in(arithmetic), near)


def points_of(cases: Cases) -> Array:
    return np.concatenate(list(cases.floats().entries.values())).T
