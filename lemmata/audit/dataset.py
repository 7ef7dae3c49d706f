"""A data set, once it has been read."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from lemmata.audit.spaces import Space
from lemmata.audit.types import Indices, Integers


class Kind(StrEnum):
    POINTS = "points"
    DISTANCES = "distances"
    GRAPH = "graph"


@dataclass(frozen=True)
class Clustering:
    labels: list[str]
    assignment: Indices
    """For each point, the index of its label."""

    @cached_property
    def blocks(self) -> list[Indices]:
        return blocks_of(self.assignment)

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.assignment)

    def outside(self, cluster: int) -> Indices:
        return np.flatnonzero(self.assignment != cluster)

    def label_of(self, point: int) -> str:
        return self.labels[int(self.assignment[point])]


@dataclass(frozen=True)
class Edges:
    """Each edge once. The weights share a scale, which no normalized cut depends on."""

    sources: Indices
    targets: Indices
    weights: Integers


@dataclass(frozen=True)
class Dataset:
    kind: Kind
    names: list[str]
    space: Space
    clustering: Clustering | None
    notes: list[str]
    """Every choice made in reading that the user should know of."""
    edges: Edges | None = None


def blocks_of(assignment: Indices) -> list[Indices]:
    return [np.flatnonzero(assignment == cluster) for cluster in np.unique(assignment)]
