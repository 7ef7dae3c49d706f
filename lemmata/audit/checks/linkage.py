"""Which linkages recover the labels, meaning that every cluster is a node of the tree."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.checks.agglomeration import run_linkage
from lemmata.audit.checks.forests import Average, Centroid, Complete, Forest, Ward
from lemmata.audit.checks.single import broken_cluster
from lemmata.audit.checks.survey import Survey
from lemmata.audit.limits import MAX_SQUARE
from lemmata.audit.spaces import Points
from lemmata.audit.types import Advance

_FORESTS: dict[str, type[Forest]] = {
    "complete": Complete,
    "average": Average,
    "centroid": Centroid,
    "ward": Ward,
}


class Recovers(StrEnum):
    """Plain yes and no hold for every way of breaking ties."""

    YES = "yes"
    NO = "no"
    DEPENDS = "depends on ties"
    YES_SO_FAR = "yes, for the tie-breaks tried"
    NO_SO_FAR = "no, for the tie-breaks tried"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Recovery:
    recovers: Recovers
    reason: str
    guaranteed_by: str | None = None
    stray_part: list[int] = field(default_factory=list)
    """The positions of a part of one cluster that was merged with outside points."""


_TOO_CLOSE = Recovery(Recovers.UNDECIDED, "too many near-ties to settle exactly")


def linkage_names(survey: Survey) -> list[str]:
    means = ["centroid", "ward"] if isinstance(survey.space, Points) else []
    return ["single", "complete", "average", *means]


def guaranteed(premise: str) -> Recovery:
    return Recovery(Recovers.YES, f"{premise} guarantees it", premise)


def recovery(survey: Survey, name: str, strictly_ordered: bool, advance: Advance) -> Recovery:
    if strictly_ordered and name in ("single", "complete", "average"):
        return guaranteed("strict ordering")
    if name == "single":
        try:
            return _single(survey, Budget())
        except OutOfBudget:
            return _TOO_CLOSE
    linkage = _FORESTS[name]
    if linkage.reducible and (found := _close_strangers(survey)):
        return found
    if linkage in (Complete, Average) and survey.space.n > MAX_SQUARE:
        return Recovery(Recovers.UNDECIDED, f"it is run on at most {MAX_SQUARE:,} points")

    runs = run_linkage(survey, linkage, advance)
    if runs.wrong_merge is None:
        if not runs.recovered:
            return _TOO_CLOSE
        verdict = Recovers.YES if runs.exhaustive else Recovers.YES_SO_FAR
        return Recovery(verdict, "it completes each cluster before merging it with another")
    verdict = Recovers.NO if runs.exhaustive else Recovers.NO_SO_FAR
    part, other = (
        survey.describe(group.min()) + (f" and {len(group) - 1:,} more" if len(group) > 1 else "")
        for group in runs.wrong_merge
    )
    return Recovery(
        Recovers.DEPENDS if runs.recovered else verdict,
        f"one run merges {part} with {other}",
        stray_part=sorted(runs.wrong_merge[0].tolist()),
    )


def _single(survey: Survey, budget: Budget) -> Recovery:
    labels = survey.clustering.labels
    if (tied := broken_cluster(survey, budget, ties_break=True)) is None:
        return Recovery(Recovers.YES, "each cluster is connected by steps shorter than any way out")
    if (broken := broken_cluster(survey, budget, ties_break=False)) is None:
        return Recovery(
            Recovers.DEPENDS, f"cluster {labels[tied]} needs a step as long as a way out"
        )
    return Recovery(Recovers.NO, f"cluster {labels[broken]} needs a step longer than a way out")


def _close_strangers(survey: Survey) -> Recovery | None:
    """Two strangers nearer to each other than to their friends defeat any reducible linkage.

    The first merge of either costs at most their distance, and a merge with friends costs more.
    """
    friend, stranger = survey.nearest_friend.distance, survey.nearest_stranger
    friend = np.where(np.isinf(friend), 0, friend)  # a point that is alone cannot be cut off
    margins = np.minimum(friend, friend[stranger.point]) - stranger.distance
    point = int(margins.argmax())
    if margins[point] <= survey.space.error:
        return None
    pair = f"{survey.describe(point)} and {survey.describe(stranger.point[point])}"
    return Recovery(Recovers.NO, f"{pair} are nearer to each other than to their own clusters")
