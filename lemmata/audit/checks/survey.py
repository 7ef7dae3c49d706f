"""One pass over all distances, keeping the few numbers a point that the checks need."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lemmata.audit.budget import Budget
from lemmata.audit.dataset import Clustering
from lemmata.audit.spaces import Space
from lemmata.audit.types import Advance, Floats, Indices

LISTED = 20
"""How many offending points a finding describes in full."""


@dataclass(frozen=True)
class Neighbours:
    """For each point, one other point and the distance to it."""

    point: Indices
    distance: Floats


@dataclass(frozen=True)
class Survey:
    """A point's friends share its cluster, and the rest are strangers."""

    names: list[str]
    space: Space
    clustering: Clustering
    nearest_friend: Neighbours
    """At an infinite distance for a point that is alone in its cluster."""
    farthest_friend: Neighbours
    nearest_stranger: Neighbours
    averages: Floats
    """d_avg(point, cluster), n×k. A point counts in its own cluster."""

    def describe(self, point: int) -> str:
        return f"{self.names[point]} ({self.clustering.label_of(point)})"


def survey(names: list[str], space: Space, clustering: Clustering, advance: Advance) -> Survey:
    near, far, stranger = (Neighbours(np.empty(space.n, int), np.empty(space.n)) for _ in range(3))
    averages = np.empty((space.n, len(clustering.labels)))
    # With the columns in cluster order, each cluster is one slice of a strip.
    order = np.concatenate(clustering.blocks)
    starts = np.cumsum(clustering.sizes) - clustering.sizes
    done = 0
    for block, start in zip(clustering.blocks, starts, strict=True):
        for rows, distances in space.strips(block, order):
            averages[rows] = np.add.reduceat(distances, starts, axis=1) / clustering.sizes
            friends = distances[:, start : start + len(block)]
            _record(far, rows, block, friends, friends.argmax(axis=1))
            friends[np.arange(len(rows)), np.searchsorted(block, rows)] = np.inf
            _record(near, rows, block, friends, friends.argmin(axis=1))
            friends[:] = np.inf
            _record(stranger, rows, order, distances, distances.argmin(axis=1))
            done += len(rows)
            advance(done / space.n)
    return Survey(names, space, clustering, near, far, stranger, averages)


def _record(
    found: Neighbours, rows: Indices, columns: Indices, distances: Floats, chosen: Indices
) -> None:
    found.point[rows] = columns[chosen]
    found.distance[rows] = distances[np.arange(len(rows)), chosen]


def exact_extremes(
    space: Space, points: Indices, among: Indices, budget: Budget, *, farthest: bool
) -> Iterator[tuple[int, int]]:
    """For each point, the truly nearest or farthest of some others, and its exact square."""
    sign = -1 if farthest else 1
    for rows, strip in space.strips(points, among):
        for point, distances in zip(rows, sign * strip, strict=True):
            close = among[distances <= distances.min() + space.error]
            squares = space.exact_squares(np.array([point]), close, budget)[0]
            best = (sign * squares).argmin()
            yield int(close[best]), int(squares[best])
