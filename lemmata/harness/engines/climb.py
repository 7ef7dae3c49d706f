"""The climb engine: where ascents start, and how the sizes share the effort."""

from collections.abc import Generator, Iterator
from typing import TypeAlias

import numpy as np

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER
from lemmata.harness.engines.ascent import Ascent, improves
from lemmata.harness.evaluation import UNMET
from lemmata.harness.search import Search
from lemmata.harness.space import Cases

Scored: TypeAlias = tuple[Cases, Array]

HEAD_START = 1e6
"""The work that each size gets before the next larger one starts."""
LOOK_AROUND = 8
"""An ascent looks at the neighbouring sizes' leads once in this many steps."""
CREDIT = 4
"""How far past its share of the effort a size may go to take up the nearest miss."""


def climb(search: Search) -> None:
    """Take turns between the sizes, each weighted by its prospects."""
    sizes = [n for n in search.sizes if n not in search.evidence.exhausted]
    if search.space.plain or not search.space.inputs or not sizes:
        return
    climbers = {n: Climber(search, n) for n in sizes}
    charged = {n: rank * HEAD_START for rank, n in enumerate(sizes)}
    while True:
        n = min(charged, key=charged.__getitem__)
        # The nearest miss of all is carried to the sizes beside it at once.
        best = max(sizes, key=climbers[n].lead)
        beside = (k for k in (best + 1, best - 1) if charged.get(k, np.inf) < CREDIT * charged[n])
        eager = next((k for k in beside if climbers[k].outdone_by(best)), None)
        climber = climbers[eager or n]
        work = METER.work - search.exact_work * search.batched
        climber.borrow(best) if eager else climber.take_turn()
        work = METER.work - search.exact_work * search.batched - work
        charged[climber.n] += max(work, 1e5) / climber.prospects()


class Climber:
    """Endless restarts at one size, a batch at each turn."""

    def __init__(self, search: Search, n: int) -> None:
        self.search, self.n = search, n
        self.restarts = self.fruitless = self.steps = 0
        self.borrowed: dict[int, float] = {}
        self.record = -np.inf
        self.turns = self._turns(None)

    def lead(self, n: int) -> float:
        return self.search.leads[n][0] if n in self.search.leads else -np.inf

    def prospects(self) -> float:
        """High for a size that comes closest; low for one that is stuck, or only repeats cases."""
        search = self.search
        rank = sum(score > self.lead(self.n) for score, _ in search.leads.values())
        closeness = 1 + 0.3 * len(search.sizes) / (1 + rank)
        return closeness * (0.02 + search.novelty[self.n] ** 2) / (1 + self.fruitless)

    def outdone_by(self, source: int) -> bool:
        """Whether that size's lead is as good as ours, and has improved since it was tried here."""
        lead = self.lead(source)
        return improves(lead, self.borrowed.get(source, -np.inf)) and lead > 1.2 * self.lead(self.n)

    def borrow(self, source: int) -> None:
        self.borrowed[source] = self.lead(source)
        if (start := self._from_lead(source)) and start[1].max() > self.record:
            self.turns, self.record = self._turns(start), start[1].max()

    def take_turn(self) -> None:
        self.steps += 1
        sources = filter(self.outdone_by, (self.n - 1, self.n + 1))
        if self.steps % LOOK_AROUND == 1 and (source := next(sources, None)):
            self.borrow(source)
        else:
            next(self.turns)

    def _turns(self, start: Scored | None) -> Iterator[None]:
        search, owed = self.search, 0.0
        while True:
            before = self.lead(self.n)
            if start is None and search.rng.random() < 0.4:
                start = self._from_lead(self.n + int(search.rng.choice([-1, -1, 0, 1])))
            if start is None:
                start, owed = (yield from self._survey(owed)), 0
            # Populations grow with each restart: first quick answers, then thorough ones.
            ascent = Ascent(search, *start, load=min(0.4 * 1.5 ** min(self.restarts, 9), 8))
            while not ascent.stale:
                work = METER.work
                ascent.step()
                owed += (METER.work - work) * (0.5 if search.space.discrete else 0.25)
                self.record = ascent.record
                yield
            # Where margins mislead, sampling deserves more of the effort.
            owed *= 5 if ascent.misled else 1
            self.restarts += 1
            self.fruitless = 0 if improves(self.lead(self.n), before) else self.fruitless + 1
            start, self.record = None, self.lead(self.n)

    def _survey(self, work: float) -> Generator[None, None, Scored]:
        """Sample shapes and families for this much work, and return a promising batch."""
        search, best = self.search, None
        greedy = search.rng.random() < 0.6
        while best is None or work > 0:
            before = METER.work
            lanes = search.lanes(self.n, min(2 + 2 * self.restarts, 12))
            for cases in search.space.samples(self.n, lanes, search.rng):
                scores = search.attempt(cases)
                promise = np.where(scores > -1e-4, -1, scores).max()
                promise = promise if greedy else min(promise, UNMET / 2) + search.rng.random()
                if best is None or promise > best[0]:
                    best = promise, cases, scores
                # A rare premise is best met by numbers that were planted for the shape.
                if (scores < UNMET / 20).mean() > 0.5:
                    break
            work -= METER.work - before
            yield
        return best[1:]

    def _from_lead(self, source: int) -> Scored | None:
        """The nearest miss at that size, with each of several points copied or dropped."""
        search, n = self.search, self.n
        if source not in search.leads:
            return None
        lead, copies = search.leads[source][1].floats(), max(1, search.lanes(n, 1) // source)
        points = search.rng.permutation(source)[: 1 if source == n else 12].tolist()
        by_shape: dict[str, list[Cases]] = {}
        for point in points:
            indices = [i for i in range(source) if source <= n or i != point] + [point] * (
                source < n
            )
            if cases := search.space.taken(lead.pick([0] * copies), indices, search.rng):
                by_shape.setdefault(repr(cases.shape), []).append(cases)
        best = None
        for group in by_shape.values():
            scores = search.attempt(cases := Cases.joined(group))
            if best is None or scores.max() > best[1].max():
                best = cases, scores
        return best
