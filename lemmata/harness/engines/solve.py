"""The solve engine: cases that meet equations, which sampling and climbing only come near."""

from contextlib import suppress

import numpy as np

from lemmata.harness.evaluation import UNMET, OffTheBatchPath, screen
from lemmata.harness.search import Search
from lemmata.harness.solving.constraints import CLOSE, NOT_NEGATIVE, ZERO
from lemmata.harness.solving.goals import Goal, Unsolvable, points_of
from lemmata.harness.solving.projection import Points, project
from lemmata.harness.solving.quests import (
    MAX_UNKNOWNS,
    SCOUTS,
    Quest,
    is_hollow,
    starts,
    unreached,
)

GLANCE_SECONDS = 0.1
PROBED_SIZE = 4.4
"""Sizes near this one are cheap, and large enough to show what a claim asks."""


def solve(search: Search) -> None:
    """Hunt for a witness; and where too few cases meet the premises, gather those too."""
    sizes = [n for n in _sizes(search) if n not in search.evidence.settled]
    leads = [case for score, case in search.leads.values() if score > UNMET / 20]
    known = [case for case in (*leads, *search.equalities.values()) if case.n in sizes]
    known = [case for case in known if 0 < case.width <= MAX_UNKNOWNS]
    hunt, gather = (Quest(search, sizes, known, witness) for witness in (True, False))
    appetite = 0.05 if search.claim.expects_witness else 10
    while sizes and search.batched:
        search.budget.check()
        if is_hollow(search):
            gathering = gather.work < appetite * hunt.work
        else:
            # Cases that were hard to gather at one shape are wanted at others too.
            gathering = gather.work > 0 and search.rng.random() < min(appetite, 0.5)
        (gather if gathering else hunt).step()


def solving_share(search: Search) -> float:
    """Large where equations stand in the way. Small where only a tie could be a witness."""
    claim, budget, share, hollow = search.claim, search.budget, 0.0, is_hollow(search)
    sizes = sorted(_sizes(search), key=lambda n: abs(n - PROBED_SIZE))[:2]
    with budget.share(min((0.15 if hollow else 0.01) * budget.left, 2 * GLANCE_SECONDS)):
        for n in sizes * (3 if hollow else 1):
            budget.check()
            with suppress(Unsolvable, OffTheBatchPath):
                cases = starts(search, n, search.space.random_shape(n, search.rng), SCOUTS)
                screen(claim, cases)
                equation, tie = _obstacles(Goal(claim, cases, witness=True))
                if equation:
                    return 0.8 if hollow or claim.expects_witness else 0.3
                if hollow and _is_thin(search, Goal(claim, cases, cover=unreached(search))):
                    return 0.8
                share = 0.08 if tie else share
    glance = max(0.01, GLANCE_SECONDS / max(budget.left, GLANCE_SECONDS))
    return share if claim.expects_witness else min(share, glance)


def _sizes(search: Search) -> list[int]:
    """Those with something to solve for. A size has at least about n unknowns."""
    if not search.batched or search.space.plain or search.space.finite:
        return []
    return [n for n in search.sizes if n <= MAX_UNKNOWNS]


def _obstacles(goal: Goal) -> tuple[bool, bool]:
    """Whether all its cases miss an equation, and whether all miss a weak inequality."""
    values = points_of(goal.like)
    rows = goal.constraints(values, np.zeros(len(values)))
    missed = (rows.demand == ZERO) & (np.abs(rows.slopes).max(axis=2) > 0.01)
    weak = (rows.demand == NOT_NEGATIVE) & (rows.distance < -CLOSE)
    return bool(missed.any(axis=0).all()), bool(weak.any(axis=0).all())


def _is_thin(search: Search, goal: Goal) -> bool:
    """Whether its solutions lie on equations, which inequalities can hide."""
    points = Points.at(goal)
    solutions = points[project(goal, points, search.budget, retreats=0)]
    return len(solutions) > 0 and bool(solutions.equations.any(axis=(1, 2)).all())
