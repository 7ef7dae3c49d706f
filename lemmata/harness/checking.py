"""Checking one claim: run the engines, shrink what they find, and keep the evidence."""

import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lemmata.harness.claims import Claim, InvalidClaim
from lemmata.harness.diagnosis import diagnose
from lemmata.harness.effort import Budget
from lemmata.harness.engines import ENGINES
from lemmata.harness.evaluation import PredicateError
from lemmata.harness.evidence import Evidence, Json, judge
from lemmata.harness.proof.proving import extend
from lemmata.harness.pursuit import pursue
from lemmata.harness.search import Search
from lemmata.harness.watch import interrupting_hangs, patience

EFFORT = 0.6
"""The default search, in seconds' worth of work."""
PERSISTENCE = 20
"""How much longer it goes on when the claim expects a witness."""
ROUNDS = (1, 2, 5, 12)
"""While a pass would be hollow, it is tried again with these multiples of the effort.

The last is only for a claim whose premises have been met at all.
"""
DIAGNOSIS = 6
"""How much more effort goes into a diagnosis."""
PROOF_EFFORT = 10
"""The default for a proof, in seconds' worth of work."""


@dataclass(frozen=True)
class Options:
    seed: int = 0
    budget: float | None = None
    """Seconds on the clock for each claim. Without it, effort is counted in units of work."""
    engine: str | None = None
    diagnose: bool = False
    prove: bool = False
    """Follow the search with a proof, which gets most of the budget."""
    export: Path | None = None
    """The folder for the proof's obligations."""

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
    with gathering(claim) as evidence:
        effort = EFFORT * claim.effort * (PERSISTENCE if claim.expects_witness else 1)
        budget = Budget(options.budget or effort, timed=options.budget is not None)
        rng = np.random.default_rng([options.seed, zlib.crc32(claim.id.encode())])
        search = Search(claim, budget, rng, claim.sizes, list(stored), evidence=evidence)
        searching = budget.left
        if options.prove and budget.timed:
            searching = searching / 2 if claim.expects_witness else min(searching / 2, effort)
        for share in ROUNDS[: 1 if budget.timed or claim.expects_witness else None]:
            if share == ROUNDS[-1] and not evidence.exact.met.total():
                break
            with budget.share(share * searching):
                pursue(search, [options.engine] if options.engine else [], on_witness)
            if claim.quantifier == "exists" or judge(claim, evidence)[0] != "inconclusive":
                break
        if options.prove:
            with budget.share(budget.left if budget.timed else PROOF_EFFORT):
                extend(search, None, options.export, on_witness)
        if options.diagnose and claim.quantifier == "forall" and not evidence.witness:
            seconds = options.budget or DIAGNOSIS * effort
            evidence.diagnosis = diagnose(claim, seconds, options.seed, budget.timed)
            if witness := evidence.diagnosis.pop("witness", None):
                on_witness(witness)
                evidence.witness = witness
    return evidence


@contextmanager
def gathering(claim: Claim) -> Iterator[Evidence]:
    """Evidence for the body to fill. It gets the time taken, and any failure of the claim's own."""
    started, evidence = time.monotonic(), Evidence()
    try:
        with interrupting_hangs(patience(claim)):
            yield evidence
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
