"""Strict ordering: each point is nearer to all of its own cluster than to any other point."""

from dataclasses import dataclass

import numpy as np

from lemmata.audit.checks.survey import LISTED, Survey, exact_extreme
from lemmata.audit.types import Advance


@dataclass(frozen=True)
class Disorder:
    point: str
    farthest_inside: str
    inside_distance: float
    nearest_outside: str
    outside_distance: float


@dataclass(frozen=True)
class Ordering:
    holds: bool
    ordered_points: int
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
    signs = np.sign(margins)
    close_calls = np.flatnonzero(abs(margins) <= space.error).tolist()
    for done, point in enumerate(close_calls):
        cluster = clustering.assignment[point]
        own, others = clustering.blocks[cluster], clustering.outside(cluster)
        friends[point], farthest = exact_extreme(space, point, own, farthest=True)
        strangers[point], nearest = exact_extreme(space, point, others, farthest=False)
        signs[point] = (nearest > farthest) - (nearest < farthest)
        advance(done / len(close_calls))

    offenders = [int(point) for point in margins.argsort(kind="stable") if signs[point] <= 0]
    return Ordering(
        holds=not offenders,
        ordered_points=space.n - len(offenders),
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
