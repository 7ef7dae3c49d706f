"""Comparisons near some points, as linear constraints on a step from each.

Each point has a lane of its own, and one for a nudge of each unknown. So an array of numbers,
arranged as entries × (1 + unknowns) × points, holds their values and their slopes.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.batch import SMALLEST
from lemmata.harness.effort import METER

NUDGE = 1e-7
FLAT = 1e-4
"""A slope this small against the numbers compared may be rounding."""
CLOSE = 1e-10
"""A point this near to a tie is on it."""

# What a row asks of its distance. A TIE asks nothing, but may be a hidden equation.
IDLE, ZERO, POSITIVE, NOT_NEGATIVE, TIE, STEADY = range(6)


class Constraints(NamedTuple):
    """Rows × points. After a step, a row's distance is about `distance + slopes · step`."""

    distance: Array
    slopes: Array
    """With a last axis for the unknowns."""
    demand: Array

    @staticmethod
    def of(gaps: Array, size: Array, *, jointly: bool = False) -> "Constraints":
        """Each gap over its steepness, so that no constraint depends on its units."""
        METER.work += 30_000 + 6 * gaps.size
        slopes = (gaps[:, 1:] - gaps[:, :1]) / NUDGE
        slopes[~np.isfinite(slopes)] = 0
        steepness = np.sqrt((slopes**2).sum(axis=1))
        steepness = steepness.max(axis=0, keepdims=True) if jointly else steepness
        steepness += FLAT * np.where(np.isfinite(size), size, 0).max(axis=0, initial=0) + SMALLEST
        distance = np.clip(gaps[:, 0] / steepness, -1 / FLAT, 1 / FLAT)
        return Constraints(distance, (slopes / steepness[:, None]).mT, np.full(distance.shape, TIE))

    def asking(self, demand: Array, factor: Array) -> "Constraints":
        METER.work += 10_000 + self.slopes.size
        return Constraints(factor * self.distance, factor[..., None] * self.slopes, demand)

    @staticmethod
    def joined(parts: "Iterable[Constraints]", near: Array) -> "Constraints":
        """Without the rows that ask nothing and are not `near` a tie, at any point."""
        distance, slopes, demand = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        demand[(demand == TIE) & ~(np.abs(distance) < near)] = IDLE
        used = demand.any(axis=1)
        METER.work += 30_000 + 2 * slopes.size
        return Constraints(*(np.nan_to_num(part[used]) for part in (distance, slopes, demand)))


def semidefinite(matrix: Array, size: Array, index: int, demand: Array, side: Array) -> Constraints:
    """For `side * matrix[index, index]` to meet the demand as an eigenvalue, all above it must too.

    The matrix is diagonal at each point. Entries that would turn its eigenvectors are held steady.
    """
    n = len(matrix)
    first, second = np.triu_indices(n)
    rows = Constraints.of(matrix[first, second], size, jointly=True)
    values = side * rows.distance[first == second]
    bound = (values >= values[index]) & (demand != TIE)
    short = np.maximum(-values, 0) * bound
    turning = (short[first] + short[second]) / (abs(values[first]) + abs(values[second]) + CLOSE)
    diagonal, both = (first == second)[:, None], bound[first] & bound[second]
    return rows.asking(
        np.where(diagonal, demand, STEADY) * both, np.where(diagonal, side, np.sqrt(2 * turning))
    )
