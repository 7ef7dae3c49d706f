"""One claim's part in one sweep: what to try next, and what to make of each result."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from numpy.random import Generator

from lemmata.harness.claims import MAX_N, Claim
from lemmata.harness.evidence import Evidence, Json
from lemmata.running.sweeps.memory import Lead, Memory
from lemmata.running.sweeps.units import Diagnosing, Opening, Searching, Unit, Widening
from lemmata.running.workers import limits

SHARES: dict[type[Unit], float] = {Searching: 4, Widening: 3, Diagnosing: 1}
WIDEST = 2
"""Sizes go up to this many times `max_n`,"""
PRACTICAL = 20
"""for as long as one unit gets through this many cases of the largest."""
SLOW_CALL = 3
"""Beyond `max_n`, a call that takes this many seconds ends the widening."""
CONVERGED = 1e-6


@dataclass
class Campaign:
    claim: Claim
    memory: Memory
    stored: list[Json]
    run: str
    opened: bool = False
    spent: dict[type[Unit], float] = field(default_factory=lambda: defaultdict(float))
    """Seconds in this sweep, counted as each unit starts."""
    abandoned: set[type[Unit]] = field(default_factory=set)
    ceiling: int = MAX_N
    old_error: Json | None = None

    @property
    def priority(self) -> tuple[bool, float]:
        """Lower goes first. Every claim is opened before any gets more, the least swept first."""
        if not self.opened:
            return False, sum(part.seconds for part in self.memory.counts)
        unsettled = self.claim.expects_witness or self.claim.expect == "open"
        weight = 0.25 if self.memory.findings.witness else 3 if unsettled else 1
        return True, sum(self.spent.values()) / (weight * (1 + 3 * self.memory.promise))

    def next_unit(self, rng: Generator, seconds: float, **common: Any) -> Unit | None:
        common |= {"seconds": seconds, "limits": limits(self.claim, seconds)}
        common |= {"seed": int(rng.integers(1 << 62)), "fingerprint": self.memory.fingerprint}
        unit = min(
            (u for u in self._options(rng, common) if type(u) not in self.abandoned),
            key=lambda unit: self.spent[type(unit)] / SHARES.get(type(unit), 1),
            default=None,
        )
        if unit:
            self.opened = True
            self.spent[type(unit)] += unit.seconds
        return unit

    def _options(self, rng: Generator, common: dict[str, Any]) -> Iterator[Unit]:
        claim, memory, found = self.claim, self.memory, self.memory.findings
        below = found.witness["n"] if found.witness else MAX_N + 1
        sizes = [n for n in memory.sizes if n < below and n not in found.exhausted]
        if not self.opened:
            yield self._opening(sizes, common)
            return
        if found.error or not memory.sizes:
            return
        # Old leads are often cases of equality, which would draw every search to one place.
        leads = memory.leads if rng.random() < 0.5 else {}
        if sizes:
            yield Searching(sizes=sizes, leads=leads, **common)
        top = min(max(memory.reach, claim.max_n) + 1, WIDEST * claim.max_n, self.ceiling, below - 1)
        wider = [n for n in range(claim.max_n + 1, top + 1) if n not in found.exhausted]
        if wider and claim.space.sized and claim.widened(top) is not claim:
            chosen = {wider[-1], *rng.permutation(wider)[:2].tolist()}
            impatient: dict[str, Any] = common | {
                "limits": (common["seconds"] + SLOW_CALL, SLOW_CALL)
            }
            yield Widening(sizes=sorted(chosen), leads=leads, **impatient)
        if claim.quantifier == "forall" and memory.passed and not found.witness:
            yield Diagnosing(**common)

    def _opening(self, sizes: list[int], common: dict[str, Any]) -> Opening:
        id, found = self.claim.id, self.memory.findings
        own = [w for w in [found.witness, *self.stored] if w and w["claim"] == id]
        others = [w for w in self.stored if w["claim"] != id]
        if found.error and "inputs" in found.error:
            own.append(found.error | {"claim": id, "domain": repr(self.claim.inputs)})
        self.old_error = found.error
        is_first = not self.memory.counts
        return Opening(own=own, others=others, sizes=sizes, is_first=is_first, **common)

    def absorb(self, unit: Unit, evidence: Evidence, leads: dict[int, Lead]) -> None:
        memory, error = self.memory, evidence.error
        if isinstance(unit, Opening):
            self._forget_what_did_not_recur(unit, evidence)
        if error and (not unit.essential or error.get("n", 0) > self.claim.max_n):
            self._give_up(unit, error)
            evidence = replace(evidence, error=None)
        elif isinstance(unit, Widening):
            tally, top = evidence.counted().evaluated, unit.sizes[-1]
            if tally[top] >= PRACTICAL or not self.claim.space.has_size(top):
                memory.reach = max(memory.reach, top)
            else:
                self.ceiling = min(self.ceiling, top - 1)
        if isinstance(unit, Searching) and (known := leads.keys() & memory.leads.keys()):
            closer = any(_is_closer(leads[n].score, memory.leads[n].score) for n in known)
            memory.promise = 0.7 * memory.promise + 0.3 * closer
        memory.learn(self.run, evidence, leads)
        # A new opening replays the witness, and so shrinks it.
        if evidence.witness and not (evidence.witness["shrunk"] or error):
            self.opened = False

    def _forget_what_did_not_recur(self, unit: Opening, evidence: Evidence) -> None:
        found = self.memory.findings
        if found.error is self.old_error:
            found.error = None
        # A plain strategy's witness cannot always be rebuilt, and the claim has not changed.
        rechecked = found.witness in unit.own and "domain" not in (found.witness or {})
        if rechecked and not evidence.witness and not evidence.error:
            found.witness = None

    def _give_up(self, unit: Unit, error: Json) -> None:
        if isinstance(unit, Searching | Opening):
            n = max(error.get("n", max(unit.sizes, default=0)), self.claim.max_n + 1)
            self.ceiling = min(self.ceiling, n - 1)
            self.memory.barrier = f"at n = {n}, {error['message']}"
        else:
            self.abandoned.add(type(unit))


def _is_closer(score: float, record: float) -> bool:
    """Scores rise towards 0. Creeping up on a case of equality is no progress."""
    return score < -CONVERGED and score - record > 0.01 * min(1, -record)
