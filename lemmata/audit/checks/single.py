"""Single linkage, for every way of breaking ties, without running it.

A cluster is a node of the tree exactly when steps no longer than its gap, the least distance to
an outside point, connect it. If one of those steps must equal the gap, the tie-break decides.
"""

import numpy as np

from lemmata.audit.budget import Budget
from lemmata.audit.checks.survey import Survey, exact_extremes
from lemmata.audit.spaces import Space
from lemmata.audit.types import Indices


def broken_cluster(survey: Survey, budget: Budget, *, ties_break: bool) -> int | None:
    """The first cluster that is no node of the tree, if ties all go against it or all for it."""
    space, clustering = survey.space, survey.clustering
    for cluster, block in enumerate(clustering.blocks):
        distances, outside = survey.nearest_stranger.distance[block], clustering.outside(cluster)
        gap = float(distances.min())
        border = block[distances <= gap + space.error]
        exits = exact_extremes(space, border, outside, budget, farthest=False)
        square = min(square for _, square in exits)
        # Exact squares are whole numbers, so one less means strictly shorter.
        if not _connected(space, block, gap, square - 1 if ties_break else square, budget):
            return cluster
    return None


def _connected(
    space: Space, block: Indices, step: float, exact_square: int, budget: Budget
) -> bool:
    frontier, unreached = block[:1], block[1:]
    while frontier.size and unreached.size:
        reached = np.zeros(len(unreached), dtype=bool)
        for rows, distances in space.strips(frontier, unreached):
            reached |= (distances < step - space.error).any(axis=0)
            close = distances <= step + space.error
            for i in np.flatnonzero(close.any(axis=0) & ~reached):
                squares = space.exact_squares(unreached[[i]], rows[close[:, i]], budget)
                reached[i] = squares.min() <= exact_square
        frontier, unreached = unreached[reached], unreached[~reached]
    return not unreached.size
