"""Average attraction: the greatest γ with d_avg(x, C(x)) ≤ d_avg(x, C′) − γ for all x and C′."""

from dataclasses import dataclass

import numpy as np

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.checks.survey import LISTED, Survey


@dataclass(frozen=True)
class Defection:
    point: str
    own_average: float
    other_cluster: str
    other_average: float


@dataclass(frozen=True)
class Attraction:
    holds: bool | None
    """Whether γ > 0; None if near-ties leave it undecided."""
    gamma: float
    undecided_points: int
    margins: list[float]
    """Each point's own γ."""
    worst: list[Defection]
    offenders: list[int]


def average_attraction(survey: Survey) -> Attraction:
    space, clustering = survey.space, survey.clustering
    own_cell = np.arange(space.n), clustering.assignment
    own = survey.averages[own_cell]
    gaps = survey.averages - own[:, None]
    gaps[own_cell] = np.inf
    unsure = abs(gaps) <= space.average_error
    budget = Budget()
    for point, other in np.argwhere(unsure):
        block = clustering.blocks[clustering.assignment[point]]
        try:
            gap = space.margin(np.array([point]), block, clustering.blocks[other], budget)
        except OutOfBudget:
            break
        gaps[point, other], unsure[point, other] = gap, False

    margins, rivals = gaps.min(axis=1), gaps.argmin(axis=1)
    fails = np.asarray(((gaps <= 0) & ~unsure).any(axis=1))
    undecided = int((unsure.any(axis=1) & ~fails).sum())
    offenders = [int(point) for point in margins.argsort(kind="stable") if fails[point]]
    return Attraction(
        holds=None if undecided and not offenders else not offenders,
        gamma=float(margins.min()),
        undecided_points=undecided,
        margins=margins.tolist(),
        worst=[
            Defection(
                survey.describe(point),
                float(own[point]),
                clustering.labels[rivals[point]],
                float(survey.averages[point, rivals[point]]),
            )
            for point in offenders[:LISTED]
        ],
        offenders=offenders,
    )
