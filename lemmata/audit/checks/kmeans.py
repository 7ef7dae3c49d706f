"""k-means in floats, for the estimates. No yes or no of an audit rests on it."""

import numpy as np
from scipy.spatial.distance import cdist

from lemmata.audit.types import Floats, Indices

_RESTARTS = 4
_MAX_STEPS = 30


def kmeans(points: Floats, k: int, rng: np.random.Generator) -> tuple[Floats, float]:
    """The centres and the SSE of the best of a few runs of Lloyd's algorithm."""
    runs = (_lloyd(points, _seeds(points, k, rng)) for _ in range(_RESTARTS))
    return min(runs, key=lambda run: run[1])


def nearest_centre(points: Floats, centres: Floats) -> Indices:
    return np.asarray(_squares(points, centres).argmin(axis=0))


def _squares(points: Floats, centres: Floats) -> Floats:
    return np.asarray(cdist(centres, points, "sqeuclidean"))


def _seeds(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++. It gives fewer than k seeds if there are fewer distinct points."""
    chosen = [int(rng.integers(len(points)))]
    squares = _squares(points, points[chosen])[0]
    while len(chosen) < k and squares.any():
        cumulative = squares.cumsum()
        candidates = cumulative.searchsorted(rng.random(4) * cumulative[-1])
        outcomes = np.minimum(squares, _squares(points, points[candidates]))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squares = outcomes[best]
    return points[chosen]


def _lloyd(points: Floats, centres: Floats) -> tuple[Floats, float]:
    previous = None
    for _ in range(_MAX_STEPS):
        assignment = nearest_centre(points, centres)
        if previous is not None and (assignment == previous).all():
            break
        membership = assignment == np.arange(len(centres))[:, None]
        sizes = membership.sum(axis=1, keepdims=True)
        centres = np.where(sizes, membership @ points / np.maximum(sizes, 1), centres)
        previous = assignment
    return centres, float(_squares(points, centres).min(axis=0).sum())
