"""What a search has learnt about one claim, and the verdict that follows."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from lemmata.harness.claims import Claim

Verdict: TypeAlias = Literal["refuted", "witnessed", "survived", "suspect", "inconclusive", "error"]
Json: TypeAlias = dict[str, Any]

FLOOR = 100
"""A pass needs this many distinct cases that meet every premise,"""
EXACT_FLOOR = 10
"""and this many of them decided exactly."""


@dataclass
class Tally:
    """Counts of distinct cases."""

    evaluated: Counter[int] = field(default_factory=Counter)
    """By size, as are the next four."""
    met: Counter[int] = field(default_factory=Counter)
    ties: Counter[int] = field(default_factory=Counter)
    undefined: Counter[int] = field(default_factory=Counter)
    undecided: Counter[int] = field(default_factory=Counter)
    premises: Counter[str] = field(default_factory=Counter)
    covers: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> "Tally":
        for name, counts in vars(other).items():
            getattr(self, name).update(counts)
        return self

    def remove(self, other: "Tally") -> None:
        for name, counts in vars(other).items():
            ours = getattr(self, name)
            ours.subtract(counts & ours)


@dataclass
class Evidence:
    screened: Tally = field(default_factory=Tally)
    """Cases seen in floats alone."""
    exact: Tally = field(default_factory=Tally)
    misjudged: int = 0
    """Cases that met the premises in floats, but not exactly."""
    unchecked: int = 0
    """Apparent violations left unchecked, after others had proved to be rounding."""
    margins: dict[int, float] = field(default_factory=dict)
    """The least margin at each size, ties apart."""
    exhausted: set[int] = field(default_factory=set)
    """Sizes at which every input has been decided exactly, and none is a witness."""
    witness: Json | None = None
    suspect: Json | None = None
    error: Json | None = None
    one_case: str | None = None
    """The line that keeps the predicate off the batch path."""
    left_for_floats: str | None = None
    seconds: float = 0.0
    diagnosis: Json | None = None
    proof: Json | None = None

    @property
    def settled(self) -> set[int]:
        """Sizes that provably hold no witness, by exhaustion or by proof."""
        return self.exhausted | {size["n"] for size in (self.proof or {}).get("sizes", ())}

    def counted(self) -> Tally:
        """Floats count only while the exact checks bear out their reading of the premises."""
        tally = Tally().add(self.exact)
        return tally.add(self.screened) if self.misjudged <= self.exact.met.total() else tally

    def covered_up_to(self, claim: Claim) -> int | None:
        """The largest n up to which there is provably no witness, and not for want of cases."""
        covered = None
        for n in claim.sizes:
            if n not in self.settled:
                break
            covered = n
        met = covered and any(count for n, count in self.exact.met.items() if n <= covered)
        return covered if met else None


def judge(claim: Claim, evidence: Evidence) -> tuple[Verdict, str]:
    """The verdict, and the reason for it in a sentence."""
    if evidence.witness:
        found = "counterexample" if claim.quantifier == "forall" else "example"
        verdict: Verdict = "refuted" if claim.quantifier == "forall" else "witnessed"
        return verdict, f"exact {found} at n = {evidence.witness['n']}"
    if evidence.error:
        return "error", evidence.error["message"]
    if evidence.suspect:
        return "suspect", evidence.suspect["reason"]
    tally = evidence.counted()
    cases, exact = tally.met.total(), evidence.exact.met.total()
    exhausted = set(claim.sizes) <= evidence.exhausted
    if not cases:
        return "inconclusive", _why_no_cases(tally)
    if claim.quantifier == "exists":
        return "inconclusive", f"no example among {'all ' if exhausted else ''}{cases:,} cases"
    if unreached := [label for label in tally.covers if not evidence.exact.covers[label]]:
        return "inconclusive", f"no case reached: {', '.join(unreached)}"
    if exhausted:
        return "survived", f"holds in all {cases:,} cases"
    if set(claim.sizes) <= evidence.settled:
        return "survived", "proved at every size"
    if cases < FLOOR or exact < EXACT_FLOOR:
        needed = f"a pass needs {FLOOR}, and {EXACT_FLOOR} decided exactly"
        return "inconclusive", f"only {cases} cases met the premises, {exact} exactly; {needed}"
    return "survived", f"no counterexample in {cases:,} cases"


def _why_no_cases(tally: Tally) -> str:
    if unmet := [label for label, count in tally.premises.items() if not count]:
        return f"no case met the premise: {unmet[0]}"
    if tally.undecided.total():
        return "no case could be decided exactly"
    return (
        "the claim is undefined in every case" if tally.undefined.total() else "no case was tried"
    )


def is_surprise(claim: Claim, verdict: Verdict) -> bool:
    if verdict in ("refuted", "witnessed"):
        return not claim.expects_witness
    if verdict == "survived":
        return claim.expect == "false"
    if verdict == "inconclusive":
        return not (
            claim.expect == "open" or (claim.quantifier, claim.expect) == ("exists", "false")
        )
    return True
