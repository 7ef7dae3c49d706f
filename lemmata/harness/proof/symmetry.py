"""Skipping a shape whose formula is one already refuted, with its variables renamed.

Nothing is assumed of the predicate: it runs on every shape, and the formulas are compared. The
shapes only suggest which renaming to try.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, TypeAlias

from lemmata.harness.effort import METER
from lemmata.harness.proof.refuting import Finding, Refuter
from lemmata.harness.proof.terms import Formula, Rewriting
from lemmata.harness.space import Shape

Pair: TypeAlias = tuple[int, int]
Outline: TypeAlias = tuple[int, ...]
"""A number for the value of each discrete input that depends on n."""

DOMAIN_SECONDS = 1


class Refuted:
    """The formulas of one frame that no input satisfies."""

    def __init__(self, refuter: Refuter) -> None:
        self.refuter, self.frame, self.formulas = refuter, refuter.frame, set[Formula]()
        self.kinds = {k: v for k, v in self.frame.claim.space.discrete.items() if v.sized}
        self.numbers: dict[tuple[str, Any], int] = {}
        self.values: list[tuple[str, Any]] = []
        self.outlines: set[Outline] = set()
        self.exchanged = cache(self._exchanged)
        self.credit = 0.0
        """Work spent on solving, less that wasted on renamings that led nowhere."""

    @cached_property
    def exchanges(self) -> dict[Pair, Rewriting]:
        """Those that keep the domain. If (i j) and (j k) do, then so does (i k)."""
        terms, domain = self.frame.terms, self.frame.domain
        orbit, kept = list(range(self.frame.n)), {}
        for (i, j), exchange in self.frame.exchanges():
            if orbit[i] != orbit[j]:
                # An exchange is its own inverse, so one inclusion shows the other.
                leaves = terms.both(domain, -exchange[domain])
                if not self.refuter.refute(leaves, DOMAIN_SECONDS).method:
                    continue
                orbit = [orbit[i] if label == orbit[j] else label for label in orbit]
            kept[i, j] = exchange
        return kept

    def _number(self, name: str, value: Any) -> int:
        # As a plain tuple, a partition is quick to hash, and the order of its blocks counts.
        number = self.numbers.setdefault((name, tuple(value)), len(self.values))
        if number == len(self.values):
            self.values.append((name, value))
        return number

    def _exchanged(self, number: int, i: int, j: int) -> int:
        name, value = self.values[number]
        order = [{i: j, j: i}.get(point, point) for point in range(self.frame.n)]
        METER.work += 10_000
        return self._number(name, self.kinds[name].take(value, order))

    def _promising(self, outline: Outline) -> Iterator[Rewriting]:
        """The exchanges that turn this shape into one met before."""
        for (i, j), exchange in self.exchanges.items():
            METER.work += 1000
            if tuple([self.exchanged(number, i, j) for number in outline]) in self.outlines:
                yield exchange

    def knows(self, formula: Formula, shape: Shape) -> bool:
        outline = tuple([self._number(name, shape[name]) for name in self.kinds])
        if formula not in self.formulas and self.credit > 0:
            promising = self._promising(outline) if self.exchanges else ()
            work = METER.work
            if any(exchange[formula] in self.formulas for exchange in promising):
                self.formulas.add(formula)
            else:
                self.credit -= METER.work - work
        self.outlines.add(outline)
        return formula in self.formulas

    def refute(self, formula: Formula, seconds: float = float("inf")) -> Finding:
        work = METER.work
        if (finding := self.refuter.refute(formula, seconds)).method:
            self.formulas.add(formula)
        self.credit += METER.work - work
        return finding
