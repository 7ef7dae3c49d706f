"""Strong stability: d_avg(A, C∖A) < d_avg(A, A′) for all ∅ ≠ A ⊊ C and ∅ ≠ A′ ⊆ C′.

An average over A′ is least at a single point, so A′ is always one stranger here.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.checks.survey import Survey
from lemmata.audit.types import Advance, Floats, Indices

_MAX_ENUMERATED = 22
_MAX_SUBSET_WORK = 2**31  # subsets × points, shared equally by the clusters
_SWEEPS = 3


@dataclass(frozen=True)
class Violation:
    cluster: str
    subset: list[str]
    stranger: str
    to_rest: float
    to_stranger: float


@dataclass(frozen=True)
class Stability:
    holds: bool | None
    reason: str
    violation: Violation | None = None


def strong_stability(
    survey: Survey, strictly_ordered: bool, hint: Indices | None, advance: Advance
) -> Stability:
    """`hint` is part of a cluster, worth trying as A."""
    if strictly_ordered:
        return Stability(True, "strict ordering implies it")
    clustering, budget = survey.clustering, Budget()
    unbounded = [block for block in clustering.blocks if not _holds_by_bound(survey, block)]
    work_each = _MAX_SUBSET_WORK // max(1, len(unbounded)) // survey.space.n
    largest = min(_MAX_ENUMERATED, work_each.bit_length() - 1)

    def searched() -> Iterator[Indices]:
        for done, block in enumerate(unbounded):
            yield from (_enumerate if len(block) <= largest else _sweep)(survey, block)
            advance((done + 1) / len(unbounded))

    singles = (_most_detached(survey, block) for block in unbounded)
    try:
        for subset in chain(singles, [] if hint is None else [hint], searched()):
            if violation := _violation(survey, subset, budget):
                part = f"a part of cluster {violation.cluster}"
                reason = f"{part} is no nearer to the rest of it than to {violation.stranger}"
                return Stability(False, reason, violation)
    except OutOfBudget:
        return Stability(None, "too many near-ties to settle exactly")
    if any(len(block) > largest for block in unbounded):
        return Stability(None, "no violation was found, but there are too many subsets to try all")
    return Stability(True, "every subset was tried" if unbounded else "a bound covers every subset")


def _violation(survey: Survey, subset: Indices, budget: Budget) -> Violation | None:
    """Decide the inequality for one A and every stranger."""
    space, clustering = survey.space, survey.clustering
    cluster = clustering.assignment[subset[0]]
    rest, strangers = np.setdiff1d(clustering.blocks[cluster], subset), clustering.outside(cluster)
    to_rest = space.average(subset, rest)
    to_strangers = np.concatenate([d.mean(axis=1) for _, d in space.strips(strangers, subset)])
    close = np.flatnonzero(to_strangers <= to_rest + space.average_error)
    for i in close[to_strangers[close].argsort(kind="stable")]:
        if space.margin(subset, rest, strangers[[i]], budget) <= 0:
            return Violation(
                clustering.labels[cluster],
                [survey.names[point] for point in sorted(subset)],
                survey.describe(strangers[i]),
                to_rest,
                float(to_strangers[i]),
            )
    return None


def _sums_inside(survey: Survey, block: Indices) -> Floats:
    return np.asarray(survey.averages[block, survey.clustering.assignment[block]] * len(block))


def _holds_by_bound(survey: Survey, block: Indices) -> bool:
    """A sufficient condition, size by size, from each point's extreme distances.

    A point's average distance to C∖A is at most its greatest in C, and at most its total in C
    over |C∖A|. Its distance to A′ is at least that to its nearest stranger.
    """
    farthest = survey.farthest_friend.distance[block]
    nearest = survey.nearest_stranger.distance[block]
    sums, worst_first = _sums_inside(survey, block), np.sort(farthest - nearest)[::-1]
    for size in range(1, len(block)):
        if worst_first[:size].mean() < -survey.space.average_error:
            return True  # and a larger subset only lowers that mean
        excess = np.minimum(farthest, sums / (len(block) - size)) - nearest
        if np.partition(excess, -size)[-size:].mean() >= -survey.space.average_error:
            return False
    return True


def _most_detached(survey: Survey, block: Indices) -> Indices:
    to_rest = _sums_inside(survey, block) / (len(block) - 1)
    return block[[(survey.nearest_stranger.distance[block] - to_rest).argmin()]]


def _enumerate(survey: Survey, block: Indices) -> Iterator[Indices]:
    """Every subset that floats cannot clear."""
    space, clustering = survey.space, survey.clustering
    inside = space.distances(block, block)
    outside = space.distances(block, clustering.outside(clustering.assignment[block[0]]))
    whole, batch = 2 ** len(block) - 1, 2**20 // space.n
    for start in range(1, whole, batch):
        codes = np.arange(start, min(start + batch, whole))
        chosen = (codes[:, None] >> np.arange(len(block)) & 1).astype(float)
        sizes = chosen.sum(axis=1)
        to_rest = (chosen @ inside * (1 - chosen)).sum(axis=1) / (len(block) - sizes)
        margins = ((chosen @ outside).min(axis=1) - to_rest) / sizes
        close = np.flatnonzero(margins <= space.average_error)
        for i in close[margins[close].argsort(kind="stable")]:
            yield block[chosen[i] > 0]


def _sweep(survey: Survey, block: Indices) -> Iterator[Indices]:
    """Likely subsets: the points nearest to a close stranger, and all but the most remote one."""
    space, sums = survey.space, _sums_inside(survey, block)
    closest_first = block[survey.nearest_stranger.distance[block].argsort(kind="stable")]
    strangers = list(dict.fromkeys(survey.nearest_stranger.point[closest_first]))
    sizes = np.arange(1, len(block))
    for stranger in strangers[:_SWEEPS]:
        to_stranger = space.distances(np.array([stranger]), block)[0]
        order = to_stranger.argsort(kind="stable")
        to_earlier: list[float] = []
        for _, distances in space.strips(block[order], block[order]):
            to_earlier.extend(np.tril(distances, len(to_earlier)).sum(axis=1))
        cuts = np.cumsum(sums[order] - 2 * np.array(to_earlier))[:-1]
        margins = (np.cumsum(to_stranger[order])[:-1] - cuts / (len(block) - sizes)) / sizes
        if margins.min() <= space.average_error:
            yield block[order[: margins.argmin() + 1]]
    yield np.delete(block, sums.argmax())
