"""The units of work. Each takes a few seconds, in any process that can load its claim."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from math import inf
from typing import TypeAlias

import numpy as np

from lemmata.harness.checking import gathering
from lemmata.harness.claims import Claim
from lemmata.harness.diagnosis import diagnose
from lemmata.harness.effort import Budget
from lemmata.harness.engines import ENGINES
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.proof.proving import extend
from lemmata.harness.proof.scope import joined
from lemmata.harness.pursuit import pursue
from lemmata.harness.search import Search
from lemmata.harness.store import Refusal
from lemmata.running.sweeps.fingerprint import fingerprint
from lemmata.running.sweeps.memory import Lead
from lemmata.running.targets import Address, BadTarget

Listener: TypeAlias = Callable[[Json], None]


@cache
def fingerprints(roster: tuple[Address, ...]) -> dict[str, str]:
    return {address.id: fingerprint(address.claim()) for address in roster}


@dataclass
class Result:
    evidence: Evidence
    leads: dict[int, Lead] = field(default_factory=dict)


@dataclass(kw_only=True)
class Unit:
    address: Address
    roster: tuple[Address, ...]
    """Every claim of the sweep, so that all are fingerprinted before the first runs."""
    fingerprint: str
    seconds: float
    seed: int
    limits: tuple[float, float]

    def run(self, on_witness: Listener) -> Result | Refusal:
        try:
            is_same = fingerprints(self.roster)[self.address.id] == self.fingerprint
        except (BadTarget, KeyError) as problem:
            return Refusal(f"a worker cannot load the claims: {problem}")
        if not is_same:
            return Refusal(
                f"a worker has another version of {self.address.id}: every machine needs the "
                "same Python, Lemmata and libraries, unchanged during the sweep"
            )
        with gathering(claim := self.address.claim()) as evidence:
            result = Result(evidence)
            self.work(claim, result, on_witness)
        return result

    def work(self, claim: Claim, result: Result, on_witness: Listener) -> None:
        raise NotImplementedError

    def blames(self, claim: Claim, error: Json) -> bool:
        """Whether this failure is an error of the claim's, as `lemmata check` could meet it."""
        return bool(error.get("n", 0) <= claim.max_n)

    def search(self, claim: Claim, sizes: Sequence[int], result: Result) -> Search:
        """A search at those of these sizes at which the inputs exist."""
        claim = claim.widened(max(sizes, default=0))
        budget, rng = Budget(self.seconds, timed=True), np.random.default_rng(self.seed)
        sizes = [n for n in claim.sizes if n in sizes]
        return Search(claim, budget, rng, sizes, evidence=result.evidence)


@dataclass(kw_only=True)
class Opening(Unit):
    """Check the stored cases again, and then search as `lemmata check` would."""

    own: list[Json]
    """The claim's witnesses, and the input of its error."""
    others: list[Json]
    sizes: list[int]
    is_first: bool
    """Whether this version of the claim has never been swept."""

    def work(self, claim: Claim, result: Result, on_witness: Listener) -> None:
        recheck = self.search(claim, [case["n"] for case in self.own], result)
        recheck.budget, recheck.stored = Budget(inf, timed=True), self.own
        pursue(recheck, ["replay"], on_witness)
        if not result.evidence.witness and (search := self.search(claim, self.sizes, result)).sizes:
            search.stored, search.exact_scores = self.others, recheck.exact_scores
            engines = [name for name in ENGINES if self.is_first or name != "enumerate"]
            pursue(search, engines, on_witness)
            result.leads = _leads_of(search)


@dataclass(kw_only=True)
class Searching(Unit):
    sizes: list[int]
    leads: dict[int, Lead]
    skipped: tuple[str, ...] = ("replay", "enumerate")
    """These engines try the same cases whatever the seed."""

    def work(self, claim: Claim, result: Result, on_witness: Listener) -> None:
        if not (search := self.search(claim, self.sizes, result)).sizes:
            return
        for n, lead in self.leads.items():
            with suppress(ValueError):
                search.leads[n] = lead.score, search.space.from_json(n, lead.inputs).floats()
        pursue(search, [name for name in ENGINES if name not in self.skipped], on_witness)
        result.leads = _leads_of(search)


class Widening(Searching):
    """Beyond the declared sizes, where a predicate has every right to be slow or to refuse."""

    def blames(self, claim: Claim, error: Json) -> bool:
        return False


@dataclass(kw_only=True)
class Proving(Unit):
    """Go on from the shape at which the last proof ran out of time."""

    top: int
    earlier: Json | None

    def blames(self, claim: Claim, error: Json) -> bool:
        return "n" in error and super().blames(claim, error)

    def work(self, claim: Claim, result: Result, on_witness: Listener) -> None:
        search, earlier = self.search(claim, range(self.top + 1), result), self.earlier or {}
        search.claim = claim = replace(claim, max_n=self.top)
        proof = extend(search, earlier.get("up_to"), None, on_witness, earlier.get("unfinished"))
        result.evidence.proof = joined(claim, earlier, proof) if earlier else proof


class Diagnosing(Unit):
    def blames(self, claim: Claim, error: Json) -> bool:
        """It runs variants of the claim, which may well fail without a premise."""
        return False

    def work(self, claim: Claim, result: Result, on_witness: Listener) -> None:
        evidence = result.evidence
        evidence.diagnosis = diagnose(claim, self.seconds, self.seed, timed=True)
        if witness := evidence.diagnosis.pop("witness", None):
            evidence.witness = witness
            on_witness(witness)


def _leads_of(search: Search) -> dict[int, Lead]:
    """Only the climb engine starts from leads, and it has no use for a plain strategy's."""
    if search.space.plain or search.evidence.witness:
        return {}
    return {
        n: Lead(score, search.space.to_json(case.exact()))
        for n, (score, case) in search.leads.items()
    }
