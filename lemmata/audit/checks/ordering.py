"""Strict ordering: each point is nearer to all of its own cluster than to any other point."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.checks.survey import LISTED, Survey, exact_extremes
from lemmata.audit.types import Advance

_UNITS = 10_000_000  # more than other checks get, because every point needs its own answer


@dataclass(frozen=True)
class Disorder:
    point: str
    farthest_inside: str
    inside_distance: float
    nearest_outside: str
    outside_distance: float


@dataclass(frozen=True)
class Ordering:
    holds: bool | None
    ordered_points: int
    undecided_points: int
    ordered_by_cluster: list[int]
    ties: int
    """Points that fail only because the two distances are equal."""
    worst: list[Disorder]
    offenders: list[int]
    """Positions in the data, from 0, the worst first."""


def strict_ordering(survey: Survey, advance: Advance) -> Ordering:
    space, clustering = survey.space, survey.clustering
    inside, outside = survey.farthest_friend, survey.nearest_stranger
    friends, strangers = inside.point.copy(), outside.point.copy()
    margins = outside.distance - inside.distance
    signs = np.where(abs(margins) > space.error, np.sign(margins), np.nan)
    budget = Budget(_UNITS)
    with suppress(OutOfBudget):
        for cluster, block in enumerate(clustering.blocks):
            close = block[np.isnan(signs[block])]
            far = exact_extremes(space, close, block, budget, farthest=True)
            near = exact_extremes(space, close, clustering.outside(cluster), budget, farthest=False)
            for point in close:
                (friends[point], farthest), (strangers[point], nearest) = next(far), next(near)
                signs[point] = (nearest > farthest) - (nearest < farthest)
            advance((cluster + 1) / len(clustering.blocks))

    offenders = [int(point) for point in margins.argsort(kind="stable") if signs[point] <= 0]
    undecided = int(np.isnan(signs).sum())
    return Ordering(
        holds=None if undecided and not offenders else not offenders,
        ordered_points=int((signs > 0).sum()),
        undecided_points=undecided,
        ordered_by_cluster=[int((signs[block] > 0).sum()) for block in clustering.blocks],
        ties=int((signs == 0).sum()),
        worst=[
            Disorder(
                survey.describe(point),
                survey.names[friends[point]],
                float(inside.distance[point]),
                survey.describe(strangers[point]),
                float(outside.distance[point]),
            )
            for point in offenders[:LISTED]
        ],
        offenders=offenders,
    )
