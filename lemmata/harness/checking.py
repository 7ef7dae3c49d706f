"""Checking one claim: run the engines, shrink what they find, and keep the evidence."""

import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lemmata.harness.claims import Claim, InvalidClaim
from lemmata.harness.effort import Budget
from lemmata.harness.engines import ENGINES
from lemmata.harness.evaluation import PredicateError
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.explanation import explain
from lemmata.harness.search import Found, Search
from lemmata.harness.shrinking import shrink
from lemmata.harness.space import Cases

EFFORT = 0.6
"""The default search, in seconds' worth of work."""
PERSISTENCE = 20
"""How much longer it goes on when the claim expects a witness."""


@dataclass(frozen=True)
class Options:
    seed: int = 0
    budget: float | None = None
    """Seconds on the clock for each claim. Without it, effort is counted in units of work."""
    engine: str | None = None

    def __post_init__(self) -> None:
        if self.engine not in (None, *ENGINES):
            raise ValueError(
                f"there is no engine {self.engine!r}: choose from {', '.join(ENGINES)}"
            )


def investigate(
    claim: Claim,
    options: Options,
    stored: Sequence[Json] = (),
    on_witness: Callable[[Json], None] = lambda witness: None,
) -> Evidence:
    """`on_witness` hears of a witness the moment it is confirmed, and again once it is small."""
    started, evidence = time.monotonic(), Evidence()
    try:
        effort = EFFORT * claim.effort * (PERSISTENCE if claim.expects_witness else 1)
        budget = Budget(options.budget or effort, timed=options.budget is not None)
        rng = np.random.default_rng([options.seed, zlib.crc32(claim.id.encode())])
        search = Search(claim, budget, rng, claim.sizes, list(stored), evidence=evidence)
        pursue(search, [options.engine] if options.engine else list(ENGINES), on_witness)
    except InvalidClaim as error:
        evidence.error = {"message": str(error), "declaration": True}
    except PredicateError as error:
        inputs = claim.space.to_json(error.case)
        evidence.error = {
            "message": str(error),
            "n": error.case.n,
            "inputs": inputs,
            "traceback": error.trace,
        }
    evidence.seconds = time.monotonic() - started
    return evidence


def pursue(search: Search, engines: Sequence[str], on_witness: Callable[[Json], None]) -> None:
    """Run these engines in turn, until one finds a witness or the budget is spent."""
    claim, budget = search.claim, search.budget

    def keep(case: Cases, engine: str, *, shrunk: bool) -> None:
        witness = explain(claim, case) | {"claim": claim.id, "engine": engine, "shrunk": shrunk}
        if claim.space.plain:
            witness["domain"] = repr(claim.inputs)
        search.evidence.witness = witness
        on_witness(witness)

    for name in engines:
        engine = ENGINES[name]
        try:
            with budget.share(budget.left * (engine.share(search) if len(engines) > 1 else 1)):
                engine.run(search)
        except Found as found:
            small = [
                w["inputs"] for w in search.stored if w["claim"] == claim.id and w.get("shrunk")
            ]
            keep(found.case, name, shrunk=(shrunk := claim.space.to_json(found.case) in small))
            if not shrunk:
                seconds = max(0.3 * claim.effort, min(3 * budget.used, budget.left / 2))
                keep(shrink(search, found.case, seconds), name, shrunk=True)
            return
        if set(search.sizes) <= search.evidence.exhausted:
            return
