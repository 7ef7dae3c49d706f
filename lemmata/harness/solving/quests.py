"""Where to solve next: at a new shape, at one that has solutions, or beside a known case."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lemmata.harness.effort import METER
from lemmata.harness.evaluation import in_domain
from lemmata.harness.evidence import FLOOR
from lemmata.harness.search import Search
from lemmata.harness.solving.goals import Goal, Unsolvable
from lemmata.harness.solving.projection import Points, project
from lemmata.harness.solving.rounding import COARSE, FINE, height, in_integers, rational_cases
from lemmata.harness.solving.shapes import Tour
from lemmata.harness.space import Cases, Shape

MAX_UNKNOWNS = 100
SCOUTS = 6
"""The points that try a new shape."""
CROWD = 48
"""The points that are rounded together."""
ROUNDING_SECONDS = 1.5
"""A likely witness is rounded for this long, even past the budget."""


def unreached(search: Search) -> str | None:
    """A kind of case that the claim names, and that no case has been of."""
    evidence = search.evidence
    labels = [label for label in evidence.counted().covers if not evidence.exact.covers[label]]
    return labels[search.rng.integers(len(labels))] if labels else None


def is_hollow(search: Search) -> bool:
    return search.evidence.counted().met.total() < FLOOR or unreached(search) is not None


def starts(search: Search, n: int, shape: Shape, count: int) -> Cases:
    """Cases whose entries are of a moderate size, and seldom tie."""
    rng, entries = search.rng, {}
    for name, kind in search.space.numeric.items():
        size = len(kind.positions(shape[name])), count
        jitter = 0 if kind.finite else rng.integers(-32, 33, size) / 64
        entries[name] = rng.choice(np.array(kind.levels, dtype=float), size) + jitter
    cases = search.space.repaired(Cases(n, shape, entries), rng)
    if not 0 < cases.width <= MAX_UNKNOWNS:
        raise Unsolvable
    return cases


@dataclass
class Account:
    gain: int
    """The cases that a way gave, and a few that are taken on trust."""
    work: float = 0


class Quest:
    """The search for a witness, or for any cases that meet the premises."""

    def __init__(self, search: Search, sizes: list[int], known: list[Cases], witness: bool) -> None:
        self.search, self.rng, self.witness = search, search.rng, witness
        self.tour = Tour(search.space, sizes, search.rng)
        self.known = known
        """Cases that meet the premises."""
        self.solved: list[Cases] = []
        """Cases of the shapes at which floats have met the goal."""
        self.accounts: dict[Callable[[], None], Account] = {
            self._vary: Account(9),
            self._revisit: Account(9),
            self._explore: Account(3),
        }

    @property
    def work(self) -> float:
        return sum(account.work for account in self.accounts.values())

    def step(self) -> None:
        """Take the open way that has cost least for the cases that it gave."""
        in_bulk = not self.witness and is_hollow(self.search)
        ways = [self._vary] if in_bulk and self.known and not unreached(self.search) else []
        ways += [self._revisit] if self.solved and (in_bulk or self.witness) else []
        way = min([*ways, self._explore], key=self._price)
        work, known = METER.work, len(self.known)
        with suppress(Unsolvable):
            way()
        self.accounts[way].work += METER.work - work
        self.accounts[way].gain += 0 if self.witness else len(self.known) - known

    def _price(self, way: Callable[[], None]) -> float:
        return self.accounts[way].work / self.accounts[way].gain

    def _explore(self) -> None:
        """A new shape, in the fewest dimensions that will do. A later visit accepts less room."""
        n, shape, visits = self.tour.next()
        goal, points = self._solutions(n, shape, SCOUTS, retreats=min(visits, 3))
        if not len(points):
            return
        for name in self.search.space.numeric:
            for flatter in self.search.space.flattened(goal.like, name, self.rng):
                if len((found := self._solutions(n, flatter.shape, SCOUTS, retreats=2))[1]):
                    goal, points = found
                    break
        self.solved.append(goal.like)
        if self.witness:
            self._round(goal, points.repeated(CROWD), COARSE)
        else:
            self._round(goal, self._shaken(goal, points.repeated(2 * SCOUTS)), COARSE)

    def _revisit(self) -> None:
        """Rational solutions are likeliest at the smallest shapes."""
        self.solved.sort(key=lambda cases: cases.width)
        like = self.solved[int(len(self.solved) * self.rng.random() ** 3)]
        self._round(*self._solutions(like.n, like.shape, CROWD, retreats=1), COARSE)

    def _vary(self) -> None:
        """Rational solutions can be rare. Holding part of a known one keeps what made it so."""
        goal = Goal(self.search.claim, self.known[self.rng.integers(len(self.known))].floats())
        points = Points.at(goal).repeated(CROWD)
        parts = goal.inputs if goal.inputs.any() else np.arange(len(goal.inputs)) % 3
        points.free &= parts != self.rng.integers(parts.max() + 1, size=(CROWD, 1))
        self._round(goal, self._shaken(goal, points), FINE)

    def _solutions(self, n: int, shape: Shape, count: int, retreats: int) -> tuple[Goal, Points]:
        search = self.search
        # An ordinary attempt comes first: it reports a predicate that raises, hangs or branches.
        search.attempt(cases := starts(search, n, shape, count))
        goal = Goal(search.claim, cases, self.witness, None if self.witness else unreached(search))
        points = Points.at(goal)
        arrived = project(goal, points, search.budget, retreats)
        self.tour.note(cases, float(points.miss.min()))
        return goal, points[arrived]

    def _shaken(self, goal: Goal, points: Points) -> Points:
        """Other solutions, near these."""
        noise = self.rng.normal(0, 0.15, points.values.shape)
        points.values += noise * goal.units(points.values) * points.free
        return points[project(goal, points, self.search.budget, retreats=1)]

    def _round(self, goal: Goal, points: Points, grids: Sequence[int]) -> None:
        search, budget, met = self.search, self.search.budget, self.search.evidence.exact.met
        cases = rational_cases(goal, points, grids, budget, self.rng)
        if self.witness:
            found = []
            with budget.share(max(ROUNDING_SECONDS, budget.left)):
                for case in cases:
                    found.append((in_integers(case), case))
            found.sort(key=lambda forms: height(forms[0]))
            cases = (form for forms in found for form in forms)
        for case in cases:
            before = met[case.n]
            if in_domain(search.claim, case):
                search.attempt_exactly(case)
            if met[case.n] > before:
                self.known.append(case)
