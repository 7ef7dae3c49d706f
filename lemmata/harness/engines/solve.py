"""The solve engine: cases that meet equations, which sampling and climbing only come near."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lemmata.harness.effort import METER
from lemmata.harness.evaluation import UNMET, in_domain
from lemmata.harness.evidence import FLOOR
from lemmata.harness.search import Search
from lemmata.harness.solving.constraints import CLOSE, NOT_NEGATIVE, ZERO
from lemmata.harness.solving.goals import Goal, Unsolvable, points_of
from lemmata.harness.solving.projection import Points, project
from lemmata.harness.solving.rounding import COARSE, FINE, height, in_integers, rational_cases
from lemmata.harness.solving.shapes import Tour
from lemmata.harness.space import Cases, Shape

MAX_UNKNOWNS = 100
SCOUTS = 6
"""The points that try a new shape."""
CROWD = 32
"""The points that are rounded together."""
ROUNDING_SECONDS = 1.5
"""A likely witness is rounded for this long, even past the budget."""
GLANCE_SECONDS = 0.1


def solve(search: Search) -> None:
    """Hunt for a witness; and while a pass would be hollow, gather cases too."""
    sizes = [n for n in search.sizes if n not in search.evidence.settled]
    if not sizes:
        return
    known = [case for score, case in search.leads.values() if score > UNMET / 20]
    known = [case for case in (*known, *search.equalities.values()) if case.n in sizes]
    hunt, gather = (Quest(search, sizes, known, witness) for witness in (True, False))
    while _can_solve(search):
        search.budget.check()
        if search.claim.expects_witness:
            (gather if _is_hollow(search) and gather.work < hunt.work / 20 else hunt).step()
        elif _is_hollow(search):
            (gather if gather.work < 10 * hunt.work else hunt).step()
        else:
            # Cases that were hard to gather at one shape are wanted at others too.
            (gather if gather.work and search.rng.random() < 0.5 else hunt).step()


@dataclass
class Account:
    work: float = 0
    gain: int = 0
    """The cases that it gave, after some taken on trust."""


class Quest:
    """The search for a witness, or for any cases that meet the premises."""

    def __init__(self, search: Search, sizes: list[int], known: list[Cases], witness: bool) -> None:
        self.search, self.rng, self.witness = search, search.rng, witness
        self.tour = Tour(search.space, sizes, search.rng)
        self.known = known
        """Cases that meet the premises."""
        self.solved: list[Goal] = []
        """Goals that have been met in floats."""
        self.accounts = {
            self._vary: Account(gain=9),
            self._revisit: Account(gain=9),
            self._explore: Account(gain=3),
        }

    @property
    def work(self) -> float:
        return sum(account.work for account in self.accounts.values())

    def step(self) -> None:
        """Take the way that has cost least for the cases that it gave."""
        ways: list[Callable[[], None]] = [self._revisit] * bool(self.solved) + [self._explore]
        if self.known and not self.witness and not _unreached(self.search):
            ways.insert(0, self._vary)
        if not self.witness and not _is_hollow(self.search):
            ways = [self._explore]
        way = min(ways, key=lambda w: self.accounts[w].work / self.accounts[w].gain)
        work, known = METER.work, len(self.known)
        with suppress(Unsolvable):
            way()
        self.accounts[way].work += METER.work - work
        self.accounts[way].gain += (len(self.known) - known) * (not self.witness)

    def _explore(self) -> None:
        """A new shape. Each later visit to one like it accepts a narrower solution."""
        n, shape, visits = self.tour.next()
        goal, points = self._scouted(n, shape, min(visits, 3))
        if not len(points):
            return
        for name in self.search.space.numeric:
            for flatter in self.search.space.flattened(goal.like, name, self.rng):
                if len((found := self._scouted(n, flatter.shape, 2))[1]):
                    goal, points = found
                    break
        self.solved.append(goal)
        points = points[np.resize(np.arange(len(points)), CROWD if self.witness else 2 * SCOUTS)]
        self._round(goal, points if self.witness else self._shaken(goal, points, 0.1))

    def _scouted(self, n: int, shape: Shape, retreats: int) -> tuple[Goal, Points]:
        goal = self._goal(_starts(self.search, n, shape, SCOUTS))
        points = Points.at(goal)
        return goal, points[project(goal, points, self.search.budget, retreats)]

    def _revisit(self) -> None:
        """A shape that has solutions. Rational ones are likeliest among the smallest."""
        goals = sorted(self.solved, key=lambda goal: goal.like.width)
        like = goals[int(len(goals) * self.rng.random() ** 3)].like
        goal = self._goal(_starts(self.search, like.n, like.shape, 2 * CROWD))
        self._round(goal, self._shaken(goal, Points.at(goal), 0))

    def _vary(self) -> None:
        """Rational solutions can be rare. Holding part of a known one keeps what made it so."""
        goal = self._goal(self.known[self.rng.integers(len(self.known))].floats())
        points = Points.at(goal)[[0] * 2 * CROWD]
        parts = goal.inputs if goal.inputs.any() else np.arange(len(goal.inputs)) % 3
        points.free &= parts != self.rng.integers(parts.max() + 1, size=(len(points), 1))
        self._round(goal, self._shaken(goal, points, 0.2), FINE)

    def _goal(self, like: Cases) -> Goal:
        cover = None if self.witness else _unreached(self.search)
        return Goal(self.search.claim, like, self.witness, cover)

    def _shaken(self, goal: Goal, points: Points, spread: float) -> Points:
        """Solutions near these points, each moved at random first."""
        noise = self.rng.normal(0, spread, points.values.shape)
        points.values += noise * goal.units(points.values) * points.free
        return points[project(goal, points, self.search.budget, retreats=1)]

    def _round(self, goal: Goal, points: Points, grids: Sequence[int] = COARSE) -> None:
        search, met = self.search, self.search.evidence.exact.met
        cases = rational_cases(goal, points, search.budget, self.rng, grids)
        if self.witness:
            found: list[Cases] = []
            with search.budget.share(ROUNDING_SECONDS):
                for case in cases:
                    found.append(case)
            found.sort(key=lambda case: height(in_integers(case)))
            cases = (form for case in found for form in (in_integers(case), case))
        for case in cases:
            before = met[case.n]
            if in_domain(search.claim, case):
                search.attempt_exactly(case)
            self.known += [case] * (met[case.n] > before)


def solving_share(search: Search) -> float:
    """Large where equations stand in the way. Small where only a tie could be a witness."""
    if not _can_solve(search):
        return 0
    claim, budget, share, hollow = search.claim, search.budget, 0.0, _is_hollow(search)
    sizes = sorted(search.sizes, key=lambda n: abs(n - 4.4))[:2]
    with budget.share(min(0.15 * budget.left, 2 * GLANCE_SECONDS)):
        for n in sizes * (3 if hollow else 1):
            with suppress(Unsolvable):
                starts = _starts(search, n, search.space.random_shape(n, search.rng), SCOUTS)
                equation, tie = _obstacles(Goal(claim, starts, witness=True))
                if equation:
                    return 0.8 if hollow or claim.expects_witness else 0.3
                if hollow and _hides_equations(
                    search, Goal(claim, starts, cover=_unreached(search))
                ):
                    return 0.8
                share = 0.08 if tie else share
    return min(share, GLANCE_SECONDS / max(budget.left, GLANCE_SECONDS))


def _obstacles(goal: Goal) -> tuple[bool, bool]:
    """Whether all its cases miss an equation, and whether all miss a weak inequality."""
    values = points_of(goal.like)
    rows = goal.constraints(values, np.zeros(len(values)))
    equation = (rows.demand == ZERO) & (np.abs(rows.slopes).max(axis=2) > 0.01)
    weak = (rows.demand == NOT_NEGATIVE) & (rows.distance < -CLOSE)
    return bool(equation.any(axis=0).all()), bool(weak.any(axis=0).all())


def _hides_equations(search: Search, goal: Goal) -> bool:
    points = Points.at(goal)
    solutions = points[project(goal, points, search.budget, retreats=0)]
    return len(solutions) > 0 and bool(solutions.equations.any(axis=(1, 2)).all())


def _can_solve(search: Search) -> bool:
    return search.batched and not search.space.plain and not search.space.finite


def _unreached(search: Search) -> str | None:
    """A kind of case that the claim names, and that no case has been of."""
    evidence = search.evidence
    labels = [label for label in evidence.counted().covers if not evidence.exact.covers[label]]
    return labels[search.rng.integers(len(labels))] if labels else None


def _is_hollow(search: Search) -> bool:
    return search.evidence.counted().met.total() < FLOOR or _unreached(search) is not None


def _starts(search: Search, n: int, shape: Shape, count: int) -> Cases:
    """Cases whose entries are of a moderate size, and seldom tie."""
    rng, entries = search.rng, {}
    for name, kind in search.space.numeric.items():
        size = len(kind.positions(shape[name])), count
        jitter = 0 if kind.finite else rng.integers(-32, 33, size) / 64
        entries[name] = rng.choice(np.array(kind.levels, dtype=float), size) + jitter
    starts = search.space.repaired(Cases(n, shape, entries), rng)
    # An ordinary attempt comes first: it reports a predicate that raises, hangs or branches.
    search.attempt(starts)
    if not search.batched or not 0 < starts.width <= MAX_UNKNOWNS:
        raise Unsolvable
    return starts
