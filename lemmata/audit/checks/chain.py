"""The objective along nested clusterings with K = 1, 2, …, through the labels if there are any."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.spatial.distance import cdist

from lemmata.audit.checks.kmeans import kmeans, nearest_centre
from lemmata.audit.checks.objectives import Objective
from lemmata.audit.dataset import blocks_of
from lemmata.audit.types import Floats, Indices


@dataclass(frozen=True)
class Link:
    k: int
    value: float
    lower_bound: float
    upper_bound: float


def chain(
    objective: Objective, points: Floats, start: Indices, max_k: int, rng: np.random.Generator
) -> list[Link]:
    """`start` is merged down to one cluster, and split up to max_k or at least twice."""
    coarser = list(_merges(points, start))[::-1]
    finer = islice(_splits(points, start, rng), max(2, max_k - len(coarser) - 1))
    return [
        Link(k, float(objective.value(assignment)), *objective.bounds(k))
        for k, assignment in enumerate([*coarser, start, *finer], start=1)
    ]


def _merges(points: Floats, assignment: Indices) -> Iterator[Indices]:
    """Merge by Ward's rule."""
    while len(blocks := blocks_of(assignment)) > 1:
        means = np.array([points[block].mean(axis=0) for block in blocks])
        inverses = 1 / np.array([len(block) for block in blocks])
        costs = cdist(means, means, "sqeuclidean") / (inverses + inverses[:, None])
        np.fill_diagonal(costs, np.inf)
        a, b = divmod(int(costs.argmin()), len(blocks))
        assignment = assignment.copy()
        assignment[blocks[b]] = assignment[blocks[a][0]]
        yield assignment


def _splits(points: Floats, assignment: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    """Split the most scattered cluster by 2-means."""
    while blocks := [block for block in blocks_of(assignment) if np.ptp(points[block], 0).any()]:
        block = max(blocks, key=lambda block: len(block) * points[block].var(axis=0).sum())
        moved = nearest_centre(points[block], kmeans(points[block], 2, rng)[0]) == 1
        if moved.all() or not moved.any():
            return  # its points differ by rounding alone
        assignment = assignment.copy()
        assignment[block[moved]] = assignment.max() + 1
        yield assignment
