"""What the sweeps so far have learnt about one version of one claim."""

from dataclasses import dataclass, field, replace

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import (
    EXACT_FLOOR,
    FLOOR,
    Evidence,
    Json,
    Tally,
    Verdict,
    is_surprise,
    judge,
)
from lemmata.harness.records import record
from lemmata.running.sweeps.combining import combined

SEPARATE_RUNS = 8


@dataclass(frozen=True)
class Lead:
    """A near miss to climb from."""

    score: float
    inputs: Json


@dataclass
class Counts:
    """The work of these runs. Their names keep a merge from counting any run twice."""

    runs: list[str]
    screened: Tally = field(default_factory=Tally)
    exact: Tally = field(default_factory=Tally)
    misjudged: int = 0
    unchecked: int = 0
    seconds: float = 0

    def add(self, other: "Counts | Evidence") -> None:
        self.screened.add(other.screened)
        self.exact.add(other.exact)
        self.misjudged += other.misjudged
        self.unchecked += other.unchecked
        self.seconds += other.seconds


def _summed(parts: list[Counts]) -> Counts:
    total = Counts([run for part in parts for run in part.runs])
    for part in parts:
        total.add(part)
    return total


@dataclass
class Memory:
    fingerprint: str
    declaration: Json
    sizes: list[int]
    """Those that the claim declares."""
    swept: str
    """When a sweep last began on it."""
    findings: Evidence = field(default_factory=Evidence)
    counts: list[Counts] = field(default_factory=list)
    leads: dict[int, Lead] = field(default_factory=dict)
    passed: bool = False
    """Whether one search alone had cases enough for a pass. Different ones may repeat a case."""
    reach: int = 0
    """The largest n beyond the declared sizes at which searching has been practical."""
    barrier: str | None = None
    """What last went wrong beyond the declared sizes."""
    promise: float = 0
    """Near 1 if recent searches have come closer to a witness than any before, else near 0."""

    @property
    def id(self) -> str:
        return str(self.declaration["id"])

    def learn(self, run: str, evidence: Evidence, leads: dict[int, Lead]) -> None:
        if not self.counts or self.counts[-1].runs != [run]:
            if len(self.counts) > SEPARATE_RUNS:
                self.counts[:-SEPARATE_RUNS] = [_summed(self.counts[:-SEPARATE_RUNS])]
            self.counts.append(Counts([run]))
        self.counts[-1].add(evidence)
        self.findings = combined(self.findings, evidence)
        self.leads = _best_leads(self.leads, leads)
        cases, exact = evidence.counted().met.total(), evidence.exact.met.total()
        self.passed |= cases >= FLOOR and exact >= EXACT_FLOOR

    def merged(self, other: "Memory") -> "Memory":
        """Of two versions of the claim, the one that was swept last."""
        latest = max(self, other, key=lambda memory: (memory.swept, memory.fingerprint))
        if self.fingerprint != other.fingerprint:
            return latest
        counts, counted = [], set[str]()
        for part in sorted(self.counts + other.counts, key=lambda c: (-c.seconds, c.runs)):
            if counted.isdisjoint(part.runs):
                counts.append(part)
                counted.update(part.runs)
        findings = combined(self.findings, other.findings)
        # Each sweep tries an old error again, so a later one that lacks it has seen it gone.
        earlier = other if latest is self else self
        if earlier._runs() < latest._runs():
            findings.error = latest.findings.error
        return replace(
            latest,
            findings=findings,
            counts=counts,
            leads=_best_leads(self.leads, other.leads),
            passed=self.passed or other.passed,
            reach=max(self.reach, other.reach),
        )

    def _runs(self) -> set[str]:
        return {run for part in self.counts for run in part.runs}

    def evidence(self) -> Evidence:
        total = vars(_summed(self.counts))
        return replace(self.findings, **{k: v for k, v in total.items() if k != "runs"})

    def record(self) -> Json:
        """Its entry in the results. No code of the claim's is needed."""
        evidence = self.evidence()
        if evidence.witness:
            evidence.diagnosis = None
        seen = [*evidence.counted().evaluated, *evidence.settled, 0]
        top = max(*seen, evidence.witness["n"] if evidence.witness else 0)
        claim = self._stand_in(self.sizes + list(range(self.declaration["max_n"] + 1, top + 1)))
        verdict, reason = self.verdict()
        return (record(claim, evidence) | self.declaration) | {
            "verdict": verdict,
            "reason": reason,
            "surprise": is_surprise(claim, verdict),
            "fingerprint": self.fingerprint,
            "barrier": self.barrier,
        }

    def verdict(self) -> tuple[Verdict, str]:
        """As for one search, except that a total may hold a case more than once."""
        evidence = self.evidence()
        verdict, reason = judge(self._stand_in(self.sizes), evidence)
        cases = evidence.counted().met.total()
        if verdict == "inconclusive" and cases and self.declaration["quantifier"] == "exists":
            return verdict, f"no example among {cases:,} cases"
        if verdict != "survived":
            return verdict, reason
        if set(self.sizes) <= evidence.settled:
            return verdict, "proved at every declared size"
        if self.passed:
            return verdict, reason
        return "inconclusive", f"no single search found {FLOOR} cases that meet the premises"

    def _stand_in(self, sizes: list[int]) -> Claim:
        """As much of the claim as a verdict needs."""
        facts = self.declaration
        claim = Claim(_absent, facts["quantifier"], expect=facts["expect"], name=self.id)
        vars(claim)["sizes"] = sizes
        return claim


def _absent() -> None:
    """The predicate of a claim that is known only from a folder."""


def _best_leads(old: dict[int, Lead], new: dict[int, Lead]) -> dict[int, Lead]:
    return old | {n: lead for n, lead in new.items() if n not in old or lead.score > old[n].score}
