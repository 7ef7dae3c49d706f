"""One population of cases, improving along the margin until it goes stale."""

import numpy as np

from lemmata.harness.arithmetic.attention import Attention
from lemmata.harness.arithmetic.base import TIE, Array
from lemmata.harness.effort import METER
from lemmata.harness.evaluation import UNMET
from lemmata.harness.search import ONE_CASE_LANES, Search
from lemmata.harness.space import Cases

CONVERGED = 1e-8
"""A margin this small is creeping up on a case of equality."""
MISLED = 1e-5
PROGRESS = 0.005


def gap(score: float) -> float:
    """How far a score is from meeting the next premise, or from being a witness."""
    return 0.0 if np.isinf(score) else -score if score > UNMET / 20 else -score % 2


def improves(score: float, on: float) -> bool:
    return score > on + PROGRESS * gap(on)


def plateau(search: Search) -> float:
    """The best score, if several sizes are stuck at it. That marks a trivial kind of case."""
    leads = sorted((score for score, _ in search.leads.values()), reverse=True)
    return leads[0] if len(leads) > 3 and leads[0] - leads[3] < TIE and leads[0] > -1 else 0


class Ascent:
    """Each ascent draws its own temperament, since no one setting suits every claim."""

    def __init__(self, search: Search, cases: Cases, scores: Array, load: float) -> None:
        rng, self.search = search.rng, search
        lanes = search.lanes(cases.n, load * rng.choice([0.3, 1, 1]))
        self.heat = rng.choice([0, 0, 0.03, 0.2])
        self.culled = round(lanes * rng.choice([0.1, 0.3, 0.5, 0.5]))
        self.parents, scored = self.culled, lanes
        if search.following:
            # Few lanes are scored at each step, so the best of them must spread at once.
            self.culled, self.parents, scored = lanes - 1, ONE_CASE_LANES, 2 * ONE_CASE_LANES
        self.patience = (8 + 2 * (cases.width + cases.n) / scored) * 2 ** (rng.geometric(0.6) - 1)
        self.shuns_ties = rng.random() < 0.75
        self.plateau = plateau(search) if search.space.finite else 0
        self.attention = None
        if rng.random() < (0.9 if scores.max() > -TIE else 0.4):
            self.attention = Attention(int(rng.integers(1 << 30)), rng.choice([0, 0.5, 0.8]))
            scores = (
                search.attempt(cases, self.attention)
                if search.batched or search.following
                else scores
            )
        scores = self._judged(scores)
        kept = np.resize(np.argsort(-scores, kind="stable"), lanes)
        self.cases, self.scores = cases.pick(kept), scores[kept]
        self.record, self.idle = float(self.scores.max()), 0

    @property
    def stale(self) -> bool:
        return self.idle >= self.patience or -CONVERGED < self.record < -TIE

    @property
    def misled(self) -> bool:
        """Whether it has only crept up on a case of equality."""
        return self.record > -MISLED

    def step(self) -> None:
        space = self.search.space
        if space.discrete and (not space.numeric or self.search.rng.random() < 0.1):
            self._change_shape()
        else:
            self._move()
        self.idle += 1
        if improves(best := float(self.scores.max()), self.record):
            self.record, self.idle = best, 0

    def _judged(self, scores: Array) -> Array:
        """A tie or a plateau is usually as near as can be, and leads nowhere."""
        if not self.shuns_ties:
            return scores
        return np.where((scores > -TIE) | (np.abs(scores - self.plateau) < TIE), -1.0, scores)

    def _slack(self, lanes: int) -> Array | float:
        noise = self.search.rng.exponential(size=lanes) if self.heat else 0.0
        return noise * float(self.heat * gap(self.record))

    def _change_shape(self) -> None:
        other = self.search.space.nearby_shape(self.cases, self.search.rng)
        theirs = self._judged(self.search.attempt(other, self.attention))
        if theirs.max() >= self.scores.max() - self._slack(1):
            self.cases, self.scores = other, theirs

    def _move(self) -> None:
        """Keep each move that is no worse, and copy the best lanes over the worst."""
        rng, old, lanes = self.search.rng, self.cases, len(self.scores)
        new = self.search.space.moved(old, rng)
        theirs = self._judged(self.search.attempt(new, self.attention))
        accepted = theirs >= self.scores - self._slack(lanes)
        self.scores = np.where(accepted, theirs, self.scores)
        source = np.arange(lanes) + lanes * accepted
        order = np.argsort(self.scores)
        worst = order[: self.culled]
        best = order[lanes - 1 - (rng.random(self.culled) ** 2 * self.parents).astype(int)]
        source[worst], self.scores[worst] = source[best], self.scores[best]
        self.cases = Cases.joined([old, new]).pick(source)
        METER.work += 40_000 + lanes * (20 + old.width)
