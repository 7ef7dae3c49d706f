"""The climb engine: sample many families, then improve the best lanes along the margin."""

from collections.abc import Generator, Iterator
from itertools import count
from typing import TypeAlias

import numpy as np

from lemmata.harness.arithmetic.base import TIE, Array
from lemmata.harness.effort import METER
from lemmata.harness.evaluation import UNMET
from lemmata.harness.search import Search
from lemmata.harness.space import Cases

Scored: TypeAlias = tuple[Cases, Array]

HEAD_START = 3e6
"""The work that each size gets before the next larger one starts."""
CONVERGED = 1e-8


def climb(search: Search) -> None:
    """Take turns between the sizes. Promising ones get more, and those that only repeat, less."""
    sizes = [n for n in search.sizes if n not in search.evidence.exhausted]
    if search.space.plain or not sizes:
        return
    climbers = {n: _climber(search, n) for n in sizes}
    charged = {n: rank * HEAD_START / len(sizes) for rank, n in enumerate(sizes)}
    while True:
        n, work = min(charged, key=charged.__getitem__), METER.work
        next(climbers[n])
        best = search.leads[n][0] if n in search.leads else -np.inf
        rank = sum(score > best for score, _ in search.leads.values())
        weight = (1 + 0.2 * len(sizes) / (1 + rank)) * (0.02 + search.novelty[n] ** 2)
        charged[n] += (METER.work - work) / weight


def _climber(search: Search, n: int) -> Iterator[None]:
    """Endless restarts at one size. It yields after each batch."""
    surveying = 0.0
    for restart in count():
        start = None
        if search.rng.random() < 0.4:
            start = yield from _from_lead(search, n)
        if start is None:
            start = yield from _survey(search, n, surveying)
            surveying = 0
        work = METER.work
        yield from _ascend(search, *start, load=min(0.3 * 1.6 ** min(restart, 9), 6))
        surveying += (METER.work - work) / 2


def _survey(search: Search, n: int, work: float) -> Generator[None, None, Scored]:
    """Sample shapes and families for this much work, and return a promising batch."""
    greedy, best = search.rng.random() < 0.6, None
    while best is None or work > 0:
        before = METER.work
        shape = search.space.random_shape(n, search.rng)
        cases = search.space.sample(n, shape, search.lanes(n, 12), search.rng)
        scores = search.attempt(cases)
        # Ties and near-ties are usually cases of equality, which lead nowhere.
        promise = np.where(scores > -1e-4, -1, scores).max()
        promise = promise if greedy else min(promise, UNMET / 2) + search.rng.random()
        if best is None or promise > best[0]:
            best = promise, cases, scores
        work -= METER.work - before
        yield
    return best[1:]


def _from_lead(search: Search, n: int) -> Generator[None, None, Scored | None]:
    """The nearest miss at a neighbouring size, with a point added or dropped; or at this size."""
    rng = search.rng
    source = n + int(rng.choice([-1, -1, 1, 0]))
    if source not in search.leads:
        return None
    lead, best = search.leads[source][1].floats(), None
    lanes = max(1, search.lanes(n, 0.3) // 2)
    for point in rng.permutation(source)[: 1 if source == n else 6].tolist():
        indices = [i for i in range(source) if source <= n or i != point] + [point] * (source < n)
        cases = search.space.taken(lead.pick([0] * lanes), indices, rng)
        if cases is not None:
            scores = search.attempt(cases)
            if best is None or scores.max() > best[1].max():
                best = cases, scores
            yield
    return best


def _ascend(search: Search, cases: Cases, scores: Array, load: float) -> Iterator[None]:
    """Move, keep what is no worse, and copy the best lanes over the worst, until it goes stale."""
    rng, space = search.rng, search.space
    lanes = search.lanes(cases.n, load * rng.choice([0.3, 1, 1]))
    heat = rng.choice([0, 0, 0.03, 0.2])
    culled = int(lanes * rng.choice([0.05, 0.3, 0.5]))
    patience = (12 + 8 * (cases.width + cases.n) / lanes) * 2 ** rng.geometric(0.6) / 2
    ties_lead_nowhere = rng.random() < 0.7

    def judged(scores: Array) -> Array:
        return np.where(scores > -TIE, -1.0, scores) if ties_lead_nowhere else scores

    kept = np.resize(np.argsort(-judged(scores), kind="stable"), lanes)
    cases, scores = cases.pick(kept), judged(scores)[kept]
    record, stale = scores.max(), 0
    while stale < patience and not -CONVERGED < record < -TIE:
        stale += 1
        if space.discrete and (not space.numeric or rng.random() < 0.1):
            other = space.nearby_shape(cases, rng)
            theirs = judged(search.attempt(other))
            if theirs.max() >= scores.max() - heat * rng.exponential() * _gap(scores.max()):
                cases, scores = other, theirs
        elif space.numeric:
            moved = space.moved(cases, rng)
            theirs = judged(search.attempt(moved))
            slack = heat * rng.exponential(size=lanes) * _gap(record) if heat else 0
            cases, scores = _survivors(
                cases, scores, moved, theirs, theirs >= scores - slack, culled, rng
            )
        else:
            search.attempt(cases)
        if scores.max() > record + 0.003 * _gap(record):
            record, stale = scores.max(), 0
        yield


def _gap(score: float) -> float:
    """How far a score is from meeting the next premise, or from being a witness."""
    return 0.0 if np.isinf(score) else -score if score > UNMET / 10 else -score % 2


def _survivors(
    old: Cases,
    old_scores: Array,
    new: Cases,
    new_scores: Array,
    accepted: Array,
    culled: int,
    rng: np.random.Generator,
) -> Scored:
    scores = np.where(accepted, new_scores, old_scores)
    lanes = len(scores)
    source = np.arange(lanes) + lanes * accepted
    if culled:
        order = np.argsort(scores)
        parents = order[lanes - 1 - (rng.random(culled) ** 2 * culled).astype(int)]
        source[order[:culled]], scores[order[:culled]] = source[parents], scores[parents]
    entries = {
        name: np.concatenate([rows, new.entries[name]], axis=1).take(source, axis=1)
        for name, rows in old.entries.items()
    }
    METER.work += 40_000 + lanes * (30 + 2 * old.width)
    return Cases(old.n, old.shape, entries), scores
