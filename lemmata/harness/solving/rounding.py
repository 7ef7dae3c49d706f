"""From solutions in floats to rational ones: fix some unknowns at simple values, solve the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import floor, gcd, lcm

import numpy as np
from flint import fmpq
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER, Budget
from lemmata.harness.solving.goals import Goal
from lemmata.harness.solving.projection import Points, project
from lemmata.harness.space import Cases

COARSE, FINE = (1, 1, 2, 4, 8), (8, 16, 32)
"""Grids, by the steps to an input's largest entry. On a coarse one, more roots are rational."""
FAILURES = 5
LOOSE = 1e-3
"""An unknown with less than this share of the solutions' tangent space is determined."""
MAX_DENOMINATOR = 10**6
LARGEST = 1e15


def rational_cases(
    goal: Goal, points: Points, grids: Sequence[int], budget: Budget, rng: Generator
) -> Iterator[Cases]:
    """Exact cases that probably meet the goal: at most one near each of these solutions."""
    count, inputs = len(points), len(goal.like.entries)
    steps = rng.choice(grids, (count, inputs))[:, goal.inputs]
    grains = 2 ** np.rint(np.log2(goal.units(points.values) / steps))
    # With one input fixed, the equations are often linear in the next.
    turns = rng.random((count, inputs))[:, goal.inputs]
    strides, failures, live = np.full(count, 3), np.zeros(count), np.arange(count)
    while True:
        trial = points[live]
        _fix_some(goal, trial, grains[live], turns[live], strides[live], rng)
        fixed = trial.free != points.free[live]
        going = fixed.any(axis=1) & (failures[live] < FAILURES)
        yield from filter(None, (_recovered(goal, row) for row in points.values[live[~going]]))
        live, trial, fixed = live[going], trial[going], fixed[going]
        if len(live) <= count // 8:  # The stragglers are not worth their steps.
            return
        solved = project(goal, trial, budget, retreats=1)
        points[live[solved]] = trial[solved]
        failures[live] += ~solved
        strides[live] = np.where(solved, strides[live] + 1, (strides[live] + 1) // 2)
        failed_turn = (turns[live] * fixed).max(axis=1) * ~solved
        grains[live] /= 1 + (turns[live] == failed_turn[:, None])


def _fix_some(
    goal: Goal, points: Points, grains: Array, turns: Array, strides: Array, rng: Generator
) -> None:
    """Put a few unknowns of one input on their grid, by sliding along the solutions."""
    values, each, units = points.values, np.arange(len(points)), goal.units(points.values)
    held = points.equations + np.eye(values.shape[1]) * ~points.free[:, None]
    stiffness, directions = np.linalg.eigh(held)
    tangent = (directions * (stiffness < 1e-8)[:, None]) @ directions.mT
    turn = None
    for stride in range(strides.max(initial=0)):
        METER.work += 50_000 + (3 if stride else 50) * tangent.size
        play = tangent.diagonal(axis1=1, axis2=2)
        loose = (play > LOOSE) & points.free
        turn = (turns * loose).max(axis=1, keepdims=True) if turn is None else turn
        loose &= (turns == turn) & (stride < strides)[:, None]
        which = (loose * play * rng.uniform(0.3, 1, play.shape)).argmax(axis=1)
        at, chosen = (each, which), loose.any(axis=1)
        target = np.rint(values[at] / grains[at]) * grains[at]
        slide = tangent[at] * (chosen / np.maximum(play[at], LOOSE))[:, None]
        values += slide * units * ((target - values[at]) / units[at])[:, None]
        values[at] = np.where(chosen, target, values[at])
        points.free[at] &= ~chosen
        tangent = tangent - slide[:, :, None] * tangent[at][:, None]


def _recovered(goal: Goal, values: Array) -> Cases | None:
    METER.work += 20_000 + 1000 * len(values)
    fractions = []
    for x in values.tolist():
        if (fraction := simple_fraction(x)) is None:
            return None
        fractions.append(fraction)
    return goal.cases(np.array([fractions], dtype=object))


def simple_fraction(x: float) -> fmpq | None:
    """The first convergent that is much nearer to x than its denominator would explain."""
    if not abs(x) < LARGEST:
        return None
    (p, q), (last_p, last_q), rest = (floor(x), 1), (1, 0), x - floor(x)
    while q <= MAX_DENOMINATOR:
        if abs(x - p / q) < min(1e-3 / q**2, 1e-9 * max(1, abs(x))):
            return fmpq(p, q)
        if not rest:
            break
        term, rest = divmod(1 / rest, 1)
        (p, q), (last_p, last_q) = (int(term) * p + last_p, int(term) * q + last_q), (p, q)
    return None


def in_integers(case: Cases) -> Cases:
    """Each input scaled to coprime integers, which a claim may or may not be indifferent to."""

    def scaled(entries: Array) -> Array:
        above, below = (int(x.p) for x in entries.flat), (int(x.q) for x in entries.flat)
        return np.asarray(entries * fmpq(lcm(*below), gcd(*above) or 1))

    return replace(case, entries={name: scaled(rows) for name, rows in case.entries.items()})


def height(case: Cases) -> int:
    """Low for a case that is short to write."""
    return sum(x.height_bits() for entries in case.entries.values() for x in entries.flat)
