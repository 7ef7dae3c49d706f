"""Moving points to where a goal holds, by damped Gauss–Newton steps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER, Budget
from lemmata.harness.solving.constraints import CLOSE, NOT_NEGATIVE, POSITIVE, STEADY, TIE, ZERO
from lemmata.harness.solving.goals import Goal, points_of

ROOM = 0.07
"""How far inside its strict inequalities a point aims to be, so that it does not degenerate."""
STEPS = 40
PATIENCE = 3
PROGRESS = 0.85


@dataclass
class Points:
    """Each field has a row for each point."""

    values: Array
    free: Array
    """The unknowns that may move."""
    room: Array
    near: Array
    """A tie that is this near counts as an equation."""
    miss: Array
    """How far it was from the goal before its last step, against its room."""
    equations: Array
    """At a solution, JᵀJ for the Jacobian J of its equations."""

    @staticmethod
    def at(goal: Goal) -> "Points":
        """The goal's own cases. An input with finitely many values stays as it is."""
        count, unknowns = (values := points_of(goal.like)).shape
        finite = np.array([kind.finite for kind in goal.claim.space.numeric.values()])
        free, equations = (
            np.tile(~finite[goal.inputs], (count, 1)),
            np.zeros((count, unknowns, unknowns)),
        )
        near, miss = np.zeros((2, count))
        return Points(values, free, np.full(count, ROOM), near, miss, equations)

    def repeated(self, count: int) -> "Points":
        return self[np.arange(count) % len(self)]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: Any) -> "Points":
        return Points(*(field[which] for field in vars(self).values()))

    def __setitem__(self, which: Any, other: "Points") -> None:
        for name, field in vars(self).items():
            field[which] = getattr(other, name)


def project(goal: Goal, points: Points, budget: Budget, retreats: int) -> Array:
    """Move the points in place, and say which have arrived.

    A point that is stuck may settle for a quarter of its room, `retreats` times.
    """
    count = len(points)
    arrived, live = np.zeros(count, dtype=bool), np.arange(count)
    best, idle, least_room = np.full(count, np.inf), np.zeros(count), points.room / 4**retreats
    for _ in range(STEPS):
        # A step costs nearly as much for a few stragglers as for all.
        if len(live) <= arrived.sum() // 5:
            break
        budget.check()
        moving = points[live]
        error, arrived[live] = _advance(goal, moving)
        points[live] = moving
        idle[live] = np.where(error < PROGRESS * best[live], 0, idle[live] + 1)
        best[live] = np.minimum(best[live], error)
        stuck = (idle[live] >= PATIENCE) & ~arrived[live]
        lost = stuck & ((error > 2 * moving.room) | (moving.room <= least_room[live]))
        points.room[live[stuck]] /= 4
        points.near[live[stuck]], best[live[stuck]] = 0, np.inf
        live = live[~arrived[live] & ~lost]
    return arrived


def _advance(goal: Goal, points: Points) -> tuple[Array, Array]:
    """Take one step. Returns how far each point was from the goal, and whether it was there."""
    rows = goal.constraints(points.values, points.near)
    distance, demand = rows.distance.T, rows.demand.T
    slopes = rows.slopes.transpose(1, 0, 2) * points.free[:, None]
    # An inequality among fixed unknowns cannot be given more room than it has.
    room = points.room[:, None] * np.sqrt(np.einsum("pru,pru->pr", slopes, slopes) + 1e-6)
    strict, weak = demand == POSITIVE, demand == NOT_NEGATIVE
    equal = (demand == ZERO) | (demand == TIE)

    need = room * strict - distance
    short = np.abs(need) * (equal | ((strict | weak) & (need > 0)))
    error = np.sqrt((short**2).sum(axis=1))
    points.miss = error / points.room
    there = (short <= np.where(strict, room / 2, CLOSE)).all(axis=1)
    if there.any():
        points.equations[there] = (slopes[there].mT * equal[there, None]) @ slopes[there]

    # Overshooting a weak inequality leads inside it. One that has no inside hides equations,
    # as a sum of squares does, and creeping up on it brings their ties near.
    snapped = points.near > 0
    need += np.minimum(short, room) * (weak & ~snapped[:, None])
    creeping = (error < 0.3 * points.room) & (weak & (short > CLOSE)).any(axis=1)
    points.near = (snapped | creeping) * points.room / 4

    step = _step(slopes, need, equal | (demand == STEADY), (strict | weak) & ~there[:, None])
    points.values += step * goal.units(points.values)
    return error, there


def _step(slopes: Array, need: Array, equations: Array, bounds: Array) -> Array:
    """A short step with `slopes @ step` near `need` in the equations, and no less in the bounds."""
    unknowns, active = slopes.shape[2], equations | (bounds & (need > 0))
    damping = np.minimum((need**2 * active).sum(axis=1), 1) + 1e-12
    for guess in range(4):
        chosen = (slopes * active[..., None]).mT
        normal = chosen @ slopes + damping[:, None, None] * np.eye(unknowns)
        step = np.linalg.solve(normal, chosen @ need[..., None])
        METER.work += 30_000 + slopes.size * (1 + 0.03 * unknowns) + 4 * normal.size
        broken = equations | (bounds & ((slopes @ step)[..., 0] < need))
        if (broken == active).all():
            break
        active = broken | active if guess else broken
    return np.asarray(step / np.maximum(1, 2 * np.abs(step).max(axis=1, keepdims=True)))[..., 0]
