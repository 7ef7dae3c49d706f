"""One claim's part in one sweep: what to try next, and what to make of each result."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from numpy.random import Generator

from lemmata.harness.claims import MAX_N, Claim
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.proof.proving import OUT_OF_TIME
from lemmata.running.sweeps.combining import extent
from lemmata.running.sweeps.memory import Lead, Memory
from lemmata.running.sweeps.units import Diagnosing, Opening, Proving, Searching, Unit, Widening
from lemmata.running.targets import Address
from lemmata.running.workers import limits

Plan: TypeAlias = tuple[type[Unit], dict[str, Any]]
"""A kind of unit, and the fields that only this kind has."""

SHARES: dict[type[Unit], float] = {Opening: 1, Searching: 4, Widening: 3, Proving: 2, Diagnosing: 1}
WIDEST = 2
"""Sizes go up to this many times `max_n`,"""
PRACTICAL = 20
"""for as long as one unit gets through this many cases of the largest."""
SLOW_CALL = 3
"""Beyond `max_n`, a call that takes this many seconds ends the widening."""
STRETCHED_UNIT = 8.0
"""A unit that was too short for its work is doubled, up to this. A kill loses no more."""
CONVERGED = 1e-6


@dataclass
class Campaign:
    address: Address
    roster: tuple[Address, ...]
    memory: Memory
    stored: list[Json]
    run: str
    opened: bool = False
    is_opening: bool = False
    spent: dict[type[Unit], float] = field(default_factory=lambda: defaultdict(float))
    """Seconds in this sweep, counted as each unit starts."""
    needed: dict[type[Unit], float] = field(default_factory=lambda: defaultdict(float))
    """The least seconds for the next unit of each kind."""
    barred: set[type[Unit]] = field(default_factory=set)
    """The kinds that can get no further in this sweep, and proving while a proof is under way."""
    ceiling: int = MAX_N
    old_error: Json | None = None

    @property
    def claim(self) -> Claim:
        return self.address.claim()

    @property
    def priority(self) -> tuple[bool, float]:
        """Lower goes first. Every claim is opened before any gets more, the least swept first."""
        if not self.opened:
            return False, sum(part.seconds for part in self.memory.counts)
        memory = self.memory
        lacks_cases = not (memory.passed or set(memory.sizes) <= memory.findings.settled)
        unsettled = lacks_cases or self.claim.expects_witness or self.claim.expect == "open"
        weight = 0.25 if memory.findings.witness else 3 if unsettled else 1
        # A claim with only diagnosis left must not take as much as one that may still fail.
        charged = sum(self.spent.values()) + 3 * self.spent[Diagnosing]
        return True, charged / (weight * (1 + 3 * memory.promise))

    def next_unit(self, rng: Generator, seconds: float, left: float) -> Unit | None:
        if not (plans := [plan for plan in self._plans(rng) if plan[0] not in self.barred]):
            return None
        kind, fields = min(plans, key=lambda plan: self.spent[plan[0]] / SHARES[plan[0]])
        seconds = min(max(seconds, self.needed[kind]), STRETCHED_UNIT, left)
        self.opened = True
        self.is_opening |= kind is Opening
        self.spent[kind] += seconds
        if kind is Proving:
            self.barred.add(Proving)
        impatient = seconds + SLOW_CALL, SLOW_CALL
        return kind(
            address=self.address,
            roster=self.roster,
            fingerprint=self.memory.fingerprint,
            seconds=seconds,
            seed=int(rng.integers(1 << 62)),
            limits=impatient if kind is Widening else limits(self.claim, seconds),
            **fields,
        )

    def _plans(self, rng: Generator) -> Iterator[Plan]:
        claim, memory, found = self.claim, self.memory, self.memory.findings
        below = found.witness["n"] if found.witness else MAX_N + 1
        # Even a proved claim needs cases, to show that it is not hollow.
        is_hollow = claim.quantifier == "forall" and memory.verdict()[0] == "inconclusive"
        done = found.exhausted if is_hollow else found.settled
        sizes = [n for n in memory.sizes if n < below and n not in done]
        if not self.opened:
            yield Opening, self._opening(sizes)
            return
        # An opening may exhaust a finite claim, and a unit beside it would count the same cases.
        if found.error or not memory.sizes or (self.is_opening and claim.space.finite):
            return
        # Old leads are often cases of equality, which would draw every search to one place.
        leads = memory.leads if rng.random() < 0.5 else {}
        if sizes:
            yield Searching, {"sizes": sizes, "leads": leads}
        reach = max(memory.reach, claim.max_n)
        top = min(reach + 1, WIDEST * claim.max_n, self.ceiling, below - 1)
        wider = [n for n in range(claim.max_n + 1, top + 1) if n not in done]
        if wider and claim.space.sized and claim.widened(top) is not claim:
            chosen = {wider[-1], *rng.permutation(wider)[:2].tolist()}
            fields: dict[str, Any] = {"sizes": sorted(chosen), "leads": leads}
            # A size with few inputs must be exhausted, or it would be taken for a slow one.
            is_new = claim.space.finite and wider[-1] > reach
            yield Widening, fields | ({"skipped": ("replay",)} if is_new else {})
        unproved = [n for n in claim.widened(reach).sizes if n < below and n not in found.settled]
        if unproved:
            yield Proving, {"top": unproved[-1], "earlier": found.proof}
        if claim.quantifier == "forall" and not (found.witness or is_hollow):
            yield Diagnosing, {}

    def _opening(self, sizes: list[int]) -> dict[str, Any]:
        id, found = self.claim.id, self.memory.findings
        own = [w for w in [found.witness, *self.stored] if w and w["claim"] == id]
        others = [w for w in self.stored if w["claim"] != id]
        if found.error and "inputs" in found.error:
            own.append(found.error | {"claim": id, "domain": repr(self.claim.inputs)})
        self.old_error = found.error
        return {"own": own, "others": others, "sizes": sizes, "is_first": not self.memory.counts}

    def take_back(self, unit: Unit) -> None:
        """The unit was never finished, through no fault of its own."""
        if isinstance(unit, Opening):
            self.opened = self.is_opening = False
        if isinstance(unit, Proving):
            self.barred.remove(Proving)

    def absorb(self, unit: Unit, evidence: Evidence, leads: dict[int, Lead]) -> None:
        memory, error = self.memory, evidence.error
        if isinstance(unit, Opening):
            self.is_opening = False
            self._forget_what_did_not_recur(unit, evidence)
        if error and not unit.blames(self.claim, error):
            self._give_up(unit, error)
            evidence = replace(evidence, error=None)
        elif isinstance(unit, Widening):
            self._note_reach(unit, evidence)
        elif isinstance(unit, Proving) and evidence.proof:
            self._note_proof(unit, evidence.proof)
        elif isinstance(unit, Diagnosing) and evidence.seconds < unit.seconds / 2:
            self.barred.add(Diagnosing)  # It ran out of questions before it ran out of time.
        if isinstance(unit, Searching) and (known := leads.keys() & memory.leads.keys()):
            closer = any(_is_closer(leads[n].score, memory.leads[n].score) for n in known)
            memory.promise = 0.7 * memory.promise + 0.3 * closer
        memory.learn(self.run, evidence, leads)
        if type(unit) is Searching:
            self.needed[Searching] = 0 if memory.passed else 2 * unit.seconds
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

    def _note_reach(self, unit: Widening, evidence: Evidence) -> None:
        top = unit.sizes[-1]
        enough = evidence.counted().evaluated[top] >= PRACTICAL or top in evidence.exhausted
        if enough or not self.claim.space.has_size(top):
            self.memory.reach = max(self.memory.reach, top)
        elif unit.seconds < SLOW_CALL:
            self.needed[Widening] = 2 * unit.seconds
        else:
            self.ceiling = min(self.ceiling, top - 1)

    def _note_proof(self, unit: Proving, proof: Json) -> None:
        """Proving goes on while it gets further, or while a longer unit might."""
        if extent(proof) > extent(unit.earlier):
            self.barred.remove(Proving)
        elif (proof["stopped"] or {}).get("why") == OUT_OF_TIME and unit.seconds < STRETCHED_UNIT:
            self.needed[Proving] = 2 * unit.seconds
            self.barred.remove(Proving)

    def _give_up(self, unit: Unit, error: Json) -> None:
        if isinstance(unit, Searching | Opening):
            n = max(error.get("n", max(unit.sizes, default=0)), self.claim.max_n + 1)
            self.ceiling = min(self.ceiling, n - 1)
            self.memory.barrier = f"at n = {n}, {error['message']}"
        else:
            self.barred.add(type(unit))


def _is_closer(score: float, record: float) -> bool:
    """Scores rise towards 0. Creeping up on a case of equality is no progress."""
    return score < -CONVERGED and score - record > 0.01 * min(1, -record)
