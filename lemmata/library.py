"""Checking a claim from Python."""

from lemmata.harness.checking import Options, investigate
from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.records import record


def check(
    claim: Claim, *, seed: int = 0, budget: float | None = None, engine: str | None = None
) -> Json:
    """Search afresh, and return the claim's entry as it would stand in `results.json`."""
    return record(claim, investigate(claim, Options(seed, budget, engine)))
