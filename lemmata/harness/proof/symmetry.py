"""Skipping a shape whose formula is one already refuted, with its variables renamed.

Nothing is assumed of the predicate: it runs on every shape, and the formulas are compared.
"""

from lemmata.harness.effort import METER
from lemmata.harness.proof.refuting import Finding, Refuter
from lemmata.harness.proof.terms import Formula, Rewriting

DOMAIN_SECONDS = 3


class Refuted:
    """The formulas of one frame that no input satisfies."""

    def __init__(self, refuter: Refuter) -> None:
        self.refuter, self.formulas = refuter, set[Formula]()
        self.exchanges: list[Rewriting] = []
        self.untested = refuter.frame.exchanges()
        self.credit = 0.0
        """Work spent on solving, less that wasted on renamings that led nowhere."""

    def _keeps_domain(self, exchange: Rewriting) -> bool:
        domain = self.refuter.frame.domain
        return exchange[domain] == domain

    def knows(self, formula: Formula) -> bool:
        if formula in self.formulas:
            return True
        if self.credit <= 0:
            return False
        self.exchanges += filter(self._keeps_domain, self.untested)
        work = METER.work
        for position, exchange in enumerate(self.exchanges):
            if exchange[formula] in self.formulas:
                self.exchanges.insert(0, self.exchanges.pop(position))
                self.formulas.add(formula)
                return True
        self.credit -= METER.work - work
        return False

    def refute(self, formula: Formula, seconds: float = float("inf")) -> Finding:
        work = METER.work
        if (finding := self.refuter.refute(formula, seconds)).method:
            self.formulas.add(formula)
        self.credit += METER.work - work
        return finding
