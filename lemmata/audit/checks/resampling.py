"""Two estimates against k that need no labels: instability and the gap statistic."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lemmata.audit.checks.kmeans import kmeans, nearest_centre
from lemmata.audit.types import Advance, Floats
from lemmata.definitions.comparison import matching_distance
from lemmata.definitions.partitions import Partition

_MAX_SAMPLE = 1_000
_MAX_EXTENDED = 5_000


@dataclass(frozen=True)
class Estimate:
    k: int
    value: float
    standard_error: float


@dataclass(frozen=True)
class Curve:
    sample_size: int
    resamples: int
    estimates: list[Estimate]
    suggested_k: int | None


def instability(
    points: Floats, max_k: int, resamples: int, rng: np.random.Generator, advance: Advance
) -> Curve:
    """β(k-means, P, m) of von Luxburg and Ben-David, where P draws the points uniformly.

    Two independent samples are clustered, each clustering is extended to the data by nearest
    centre, and the two are compared. The suggestion is the k of least instability, the largest
    if several share it.
    """
    size = min(len(points), _MAX_SAMPLE)
    judges = rng.permutation(points)[:_MAX_EXTENDED]

    def extended(k: int) -> Partition:
        centres, _ = kmeans(rng.choice(points, size), k, rng)
        return Partition.from_labels(nearest_centre(judges, centres).tolist())

    estimates = []
    for k in range(2, max_k + 1):
        pairs = ((extended(k), extended(k)) for _ in range(resamples))
        distances = np.array([float(matching_distance(*pair)) for pair in pairs])
        error = distances.std(ddof=1) / resamples**0.5
        estimates.append(Estimate(k, float(distances.mean()), float(error)))
        advance(k / max_k)
    best = min(reversed(estimates), key=lambda estimate: estimate.value, default=None)
    return Curve(size, resamples, estimates, best.k if best else None)


def gap_statistic(
    points: Floats, max_k: int, resamples: int, rng: np.random.Generator, advance: Advance
) -> Curve:
    """The mean log SSE of uniform points in the same box, less the data's (Tibshirani et al.).

    The suggestion is the least k with gap(k) ≥ gap(k + 1) − error(k + 1).
    """
    sample = rng.permutation(points)[:_MAX_SAMPLE]
    references = rng.uniform(sample.min(axis=0), sample.max(axis=0), (resamples, *sample.shape))
    estimates = []
    # With a centre for each distinct point the SSE is 0, which has no logarithm.
    for k in range(1, min(max_k + 1, len(np.unique(sample, axis=0)))):
        expected = np.log([kmeans(reference, k, rng)[1] for reference in references])
        gap = expected.mean() - np.log(kmeans(sample, k, rng)[1])
        estimates.append(
            Estimate(k, float(gap), float(expected.std() * (1 + 1 / resamples) ** 0.5))
        )
        advance(k / max_k)
    level = (a.k for a, b in pairwise(estimates) if a.value >= b.value - b.standard_error)
    return Curve(len(sample), resamples, estimates, next(level, None))
