"""The loop that every engine feeds: screen in floats, decide exactly, count."""

from dataclasses import dataclass, field

import numpy as np

from lemmata.harness.arithmetic.attention import Attention
from lemmata.harness.arithmetic.base import TIE, TINY, Array
from lemmata.harness.claims import Claim
from lemmata.harness.effort import METER, Budget
from lemmata.harness.evaluation import OffTheBatchPath, Outcome, decide, in_domain, screen
from lemmata.harness.evidence import EXACT_FLOOR, FLOOR, Evidence, Json, Tally
from lemmata.harness.language.paths import Path
from lemmata.harness.repeats import Seen, fingerprints
from lemmata.harness.space import Cases

MAX_LANES = 8192
ONE_CASE_LANES = 4
FOLLOWERS = 128
"""The least lanes of a batch that branches. Up to here, they add little to the time of a run."""
BATCH_OVERHEAD = 250_000
LONG_BATCH = 4e6

# The most of all work that may go to exact checks: of routine cases, and of likely witnesses.
ROUTINE_SHARE = 0.04
BRANCHING_SHARE = 0.15
URGENT_SHARE = 0.6
EARLY_EXACT_WORK = 4e7


class Found(BaseException):
    """A witness is confirmed, so the engine can stop."""

    def __init__(self, case: Cases) -> None:
        self.case = case


@dataclass
class Search:
    claim: Claim
    budget: Budget
    rng: np.random.Generator
    sizes: list[int]
    stored: list[Json] = field(default_factory=list)
    """Witnesses from earlier runs, of this claim and of others."""
    leads: dict[int, tuple[float, Cases]] = field(default_factory=dict)
    """The nearest miss at each size, with its score."""
    evidence: Evidence = field(default_factory=Evidence)

    def __post_init__(self) -> None:
        self.space = self.claim.space
        self.seen = Seen()
        self.exact_scores: dict[int, float] = {}
        self.equalities: dict[int, Cases] = {}
        self.novelty = dict.fromkeys(self.sizes, 1.0)
        self.costs: dict[int, tuple[float, float]] = {}
        self.started, self.exact_work = METER.work, 0.0
        self.unrepeatable: str | None = None
        # No two values of a finite input are near enough to branch alike.
        self.can_follow = not self.space.finite
        self.followers: dict[int, float] = {}

    @property
    def batched(self) -> bool:
        return bool(self.space.numeric) and not self.evidence.one_case

    @property
    def following(self) -> bool:
        """Whether the predicate branches, and is screened one path at a time."""
        return self.can_follow and bool(self.evidence.one_case)

    def lanes(self, n: int, load: float) -> int:
        """How many lanes make a batch's arithmetic cost `load` times its fixed overhead."""
        if not self.batched:
            if self.following:
                return int(np.clip(1.5 * self.followers.get(n, 0), FOLLOWERS, 16 * FOLLOWERS))
            return ONE_CASE_LANES if self.space.numeric else 1
        if n not in self.costs:
            return 16
        predicate, per_lane = self.costs[n]
        overhead = BATCH_OVERHEAD + predicate
        lane_work = min(load * overhead, max(LONG_BATCH, overhead * max(1, load / 3)))
        return int(np.clip(lane_work / per_lane, 4, MAX_LANES))

    def attempt(self, cases: Cases, attending: Attention | None = None) -> Array:
        """Try these cases, and return each one's score. Raises Found at a witness."""
        self.budget.check()
        if self.batched:
            try:
                return self._weigh(cases, self._screen(cases, attending))
            except OffTheBatchPath as line:
                self.evidence.one_case = str(line)
        if self.following:
            try:
                return self._attempt_paths(cases, attending)
            except OffTheBatchPath:
                self.can_follow = False
        scores = np.full(cases.lanes, -np.inf)
        for lane in range(min(cases.lanes, 4 * ONE_CASE_LANES)):
            self.budget.check()
            scores[lane] = self.attempt_exactly(cases.exact(lane))
        return scores

    def _attempt_paths(self, cases: Cases, attending: Attention | None) -> Array:
        """Screen the lanes that lie on a few paths. The others score nothing."""
        scores, waiting = np.full(cases.lanes, -np.inf), self.rng.permutation(cases.lanes)
        for _ in range(ONE_CASE_LANES):
            path = Path(len(waiting))
            outcome = screen(self.claim, cases.pick(waiting), path, attending)
            done = waiting[path.followers]
            scores[done] = self._weigh(cases.pick(done), outcome.pick(path.followers))
            if not len(waiting := np.delete(waiting, path.followers)):
                break
            self.budget.check()
        scored = cases.lanes - len(waiting)
        self.followers[cases.n] = 0.7 * self.followers.get(cases.n, scored) + 0.3 * scored
        return scores

    def _weigh(self, cases: Cases, outcome: Outcome) -> Array:
        """Decide the screened cases that are worth it, count the rest, and score them all."""
        fresh = self.seen.fresh(fingerprints(cases))
        self._note_novelty(cases.n, float(np.count_nonzero(fresh)) / len(fresh))
        alarms = outcome.witnesses
        scores = np.where(alarms | (outcome.met & (outcome.margin == 0)), -np.inf, outcome.score)
        try:
            for lane in self._worth_deciding(cases, outcome, fresh):
                fresh[lane] = False
                score = self.attempt_exactly(cases.exact(lane), outcome, lane)
                # The screen's score may be attentive, so the exact one can only lower it.
                scores[lane] = score if alarms[lane] else min(score, scores[lane])
            self.evidence.unchecked += int(np.count_nonzero(alarms & fresh))
        finally:
            self._count(self.evidence.screened, cases, outcome, fresh & ~alarms)
        return scores

    def _screen(self, cases: Cases, attending: Attention | None) -> Outcome:
        """Screen them. Now and then, one lane runs alone too, to tell overhead from lane cost."""
        work = METER.work
        outcome = screen(self.claim, cases, None, attending)
        whole, known = METER.work - work, self.costs.get(cases.n)
        if cases.lanes > 1 and (not known or whole > 2 * (known[0] + known[1] * cases.lanes)):
            screen(self.claim, cases.pick([int(outcome.score.argmax())]))
            single = METER.work - work - whole
            self.costs[cases.n] = (
                single,
                max(whole - single, 0) / (cases.lanes - 1) + 6 * cases.width + 60,
            )
        return outcome

    def _worth_deciding(self, cases: Cases, outcome: Outcome, fresh: Array) -> list[int]:
        """Likely witnesses and unconfirmed kinds of case; and, routinely, ties and any lane at all.

        Floats cannot see a violation that hides in a tie, a cancellation or a branch not taken.
        """
        work = METER.work - self.started
        share = ROUTINE_SHARE if self.batched else BRANCHING_SHARE
        routine = self.exact_work < share * work + min(work / 6, EARLY_EXACT_WORK)
        urgent = self.exact_work < URGENT_SHARE * work
        chosen: list[int] = []

        def choose(among: Array) -> None:
            if len(lanes := np.flatnonzero(among & fresh)):
                chosen.append(int(lanes[self.rng.integers(len(lanes))]))

        if (alarms := outcome.witnesses).any():
            clear = alarms & (outcome.margin < -1e-6)
            if urgent or not self.evidence.unchecked:
                choose(clear)
                choose(alarms & _small_integers(cases))
                fresh_clear = np.where(clear, outcome.margin, 0)
                chosen += [int(fresh_clear.argmin())] if clear.any() else []
            if routine or not self.evidence.unchecked:
                choose(alarms)
        for label, margins in outcome.covers.items():
            if urgent and not self.evidence.exact.covers[label]:
                choose(outcome.met & (margins > 0))
        decided = self.evidence.exact.met.total()
        if urgent and decided < EXACT_FLOOR:
            choose(outcome.met)
        # Where floats misread nearly every case, only exact ones can make up a pass.
        if urgent and decided + self.evidence.screened.met.total() < FLOOR:
            for _ in range(8 if decided else 1):
                choose(alarms | (np.abs(outcome.margin) == TINY))
        if urgent and cases.n not in self.equalities and self.claim.focus:
            choose(outcome.met & (outcome.margin == TINY) & _small_integers(cases))
        if routine:
            choose(np.abs(outcome.margin) < TIE)
            choose(outcome.met if self.rng.random() < 0.7 else fresh)
        return list(dict.fromkeys(chosen))

    def attempt_exactly(self, case: Cases, floats: Outcome | None = None, lane: int = 0) -> float:
        """Decide one exact case, and return its score. Raises Found if it is a witness."""
        key = hash((int(fingerprints(case)[0]), *(str(e.tolist()) for e in case.entries.values())))
        if floats is None:
            self._note_novelty(case.n, float(key not in self.exact_scores))
        if key in self.exact_scores:
            return self.exact_scores[key]
        work = METER.work
        outcome = decide(self.claim, case)
        self.exact_work += METER.work - work
        evidence, score = self.evidence, float(outcome.score[0])
        evidence.left_for_floats = evidence.left_for_floats or outcome.left_for_floats
        unsettled = outcome.undecided and outcome.margin[0] == 0
        seems_to_fail = outcome.witnesses[0] or (unsettled and floats and floats.witnesses[lane])
        # Code that has once been caught at random may repeat itself by luck.
        self.unrepeatable = self.unrepeatable or outcome.unrepeatable
        if self.unrepeatable and (seems_to_fail or outcome.unrepeatable):
            seems_to_fail = unsettled = True
        if seems_to_fail and not in_domain(self.claim, case):
            return -np.inf
        if seems_to_fail or (outcome.met[0] and outcome.margin[0] == 0):
            score = -np.inf
        evidence.misjudged += bool(floats and floats.met[lane] and not outcome.met[0])
        new = floats is not None or self.seen.fresh(fingerprints(case))[0]
        self._count(evidence.exact, case, outcome, np.array([True]))
        if not new:
            self._count(repeat := Tally(), case, outcome, np.array([True]))
            evidence.screened.remove(repeat)
        if outcome.met[0] and outcome.margin[0] == TINY:
            self.equalities.setdefault(case.n, case)
        if seems_to_fail and not (unsettled or outcome.left_for_floats):
            raise Found(case)
        if seems_to_fail:
            self._suspect(case, outcome)
        if len(self.exact_scores) > 1_000_000:
            self.exact_scores.clear()
        self.exact_scores[key] = score
        return score

    def _suspect(self, case: Cases, outcome: Outcome) -> None:
        if self.evidence.suspect is None or case.n < self.evidence.suspect["n"]:
            if self.unrepeatable:
                doubt = f"{self.unrepeatable} is randomised, so nothing would replay: fix its seed"
            elif outcome.left_for_floats:
                doubt = f"the predicate leaves for floats at {outcome.left_for_floats}"
            else:
                doubt = "a comparison is too close to decide exactly"
            inputs, reason = self.space.to_json(case), f"seems to fail, but {doubt}"
            self.evidence.suspect = {"n": case.n, "inputs": inputs, "reason": reason}

    def _note_novelty(self, n: int, share: float) -> None:
        self.novelty[n] = 0.9 * self.novelty.get(n, 1) + 0.1 * share

    def _count(self, tally: Tally, cases: Cases, outcome: Outcome, lanes: Array) -> None:
        def among(which: Array) -> int:
            return int(np.count_nonzero(which & lanes))

        n, margin = cases.n, outcome.margin
        defined = margin != 0
        tally.evaluated[n] += among(lanes)
        tally.met[n] += among(met := outcome.met & defined)
        (tally.undecided if outcome.undecided else tally.undefined)[n] += among(~defined)
        for label, meets in outcome.premises.items():
            tally.premises[label] += among(meets)
        for label, margins in outcome.covers.items():
            tally.covers[label] += among(met & (margins > 0))
        tally.ties[n] += among(met & (tied := np.abs(margin) < TIE))
        METER.work += 30_000 + 5 * len(lanes)

        standing = np.where(lanes & ~tied & ~outcome.witnesses, outcome.score, -np.inf)
        best = int(standing.argmax())
        if standing[best] > self.leads.get(n, (-np.inf,))[0]:
            self.leads[n] = float(standing[best]), cases.pick([best])
            if met[best]:
                self.evidence.margins[n] = float(margin[best])


def _small_integers(cases: Cases) -> Array:
    """The lanes on which floats seldom mistake a tie."""
    entries = np.concatenate(list(cases.entries.values()))
    return np.asarray((entries == np.clip(np.rint(entries), -64, 64)).all(axis=0))
