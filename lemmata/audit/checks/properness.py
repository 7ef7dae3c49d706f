"""Whether the clustering is proper: no two of its clusters have the same centroid."""

from dataclasses import dataclass
from itertools import combinations

from lemmata.audit.dataset import Clustering
from lemmata.audit.spaces import Points
from lemmata.definitions.sse import centroids, proper


@dataclass(frozen=True)
class Properness:
    holds: bool
    same_centroid: list[tuple[str, str]]


def properness(points: Points, clustering: Clustering) -> Properness:
    blocks = [block.tolist() for block in clustering.blocks]
    if proper(points.units, blocks):
        return Properness(True, [])
    means = zip(clustering.labels, centroids(points.units, blocks), strict=True)
    return Properness(
        False, [(a, b) for (a, x), (b, y) in combinations(means, 2) if (x == y).all()]
    )
