"""Agglomerative clustering: five distances between clusters, and the hierarchies they build."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, groupby
from typing import Any, TypeAlias

import numpy as np

from lemmata.definitions.arrays import as_distances
from lemmata.definitions.dendrograms import Hierarchy, cluster_of
from lemmata.definitions.partitions import as_block, pair_indices, pairs
from lemmata.definitions.sse import squared_distances
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import (
    concatenate,
    first_least,
    maximum,
    minimum,
    remembered,
    where,
)
from lemmata.harness.language.values import Number, Operand, number, proposition

Merge: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]
"""Two disjoint sets of points, each ascending, the one with the first point first."""


def _squared_distances(X: Operand) -> Number:
    # To SciPy's `linkage` a vector is a list of distances, so it is not taken for points here.
    if (points := number(X)).ndim != 2:
        raise ValueError(f"expected points, one a row, not an array of shape {points.shape}")
    return squared_distances(points)


@dataclass(frozen=True)
class Method:
    between_points: Callable[[Operand], Number]
    update: Callable[[Number, Number, Number, Any, Any, Any], Number]
    """Lance and Williams' recurrence: d(A ∪ B, C) from d(A, C), d(B, C), d(A, B), |A|, |B|, |C|."""


METHODS = {
    "single": Method(as_distances, lambda ac, bc, ab, a, b, c: minimum([ac, bc], 0)),
    "complete": Method(as_distances, lambda ac, bc, ab, a, b, c: maximum([ac, bc], 0)),
    "average": Method(as_distances, lambda ac, bc, ab, a, b, c: (ac * a + bc * b) / (a + b)),
    "centroid": Method(
        _squared_distances,
        lambda ac, bc, ab, a, b, c: (ac * a + bc * b - ab * a * b / (a + b)) / (a + b),
    ),
    "ward": Method(
        lambda X: _squared_distances(X) / 2,
        lambda ac, bc, ab, a, b, c: (ac * (a + c) + bc * (b + c) - ab * c) / (a + b + c),
    ),
}


def between_points(data: Operand, method: str) -> Number:
    """Points × points: the height at which the two would merge."""
    if not isinstance(method, str) or method not in METHODS:
        raise ValueError(f"there is no linkage {method!r}: choose from {', '.join(METHODS)}")
    return METHODS[method].between_points(data)


def linkage(data: Operand, method: str) -> Hierarchy:
    """Start from single points, and keep merging the two closest clusters A and B.

    | method | data | the height of a merge |
    |---|---|---|
    | "single" | distances | the least d(a, b) |
    | "complete" | distances | the greatest d(a, b) |
    | "average" | distances | the mean d(a, b) |
    | "centroid" | points | ‖mean(A) − mean(B)‖² |
    | "ward" | points | ‖mean(A) − mean(B)‖² · #A·#B / (#A + #B), the rise in SSE |

    Ties go by the order (0, 1), (0, 2), …, (1, 2), … on pairs of points. Single linkage takes the
    first pair at the least distance; the others name each cluster by its first point.
    `always_prunes`, `always_reaches` and `can_reach` cover every way of breaking ties.
    "Finding meaningful clusters in data", section 5.2.

    >>> linkage([[0], [2], [7]], "ward")
    Hierarchy([([0], [1], 2), ([0, 1], [2], 24)])
    """
    return _linkage(data, method)


@remembered
def _linkage(data: Number, name: str) -> Hierarchy:
    costs, n, method = pairs(between_points(data, name)), len(data), METHODS[name]
    (first, second), upper = pair_indices(n), _upper_table(n)
    left = right = proposition(np.zeros((0, n), dtype=bool))
    heights, sizes = [], number(np.ones(n, dtype=int))
    live = proposition(np.ones(len(first), dtype=bool))
    for step in range(n - 1):
        # Above every cost, at any scale; and undefined if one is infinite.
        ceiling = 3 * abs(top := costs.max()) - top + 1
        candidates = where(live, costs, ceiling)
        heights.append(candidates.min())
        chosen = concatenate([first_least(candidates), [False]])[upper]
        i, j, earlier = chosen.any(1), chosen.any(0), left | right
        A, B = cluster_of(i, earlier), cluster_of(j, earlier)
        left, right = concatenate([left, A[None]]), concatenate([right, B[None]])
        if name == "single":
            # Kleinberg's k-cluster rule is consistent only if ties go by the closest points.
            merged = A | B
            live = live & ~(merged[first] & merged[second])
        elif step < n - 2:
            # From here on, point i stands for the merged cluster, and point j for nothing.
            at_i, at_j, table = number(i), number(j), costs[np.maximum(upper, upper.T)]
            a, b = at_i @ sizes, at_j @ sizes
            row = method.update(at_i @ table, at_j @ table, heights[-1], a, b, sizes)
            costs = where(i[first], row[second], where(i[second], row[first], costs))
            sizes = sizes + at_i * b
        if name != "single":
            live = live & ~j[first] & ~j[second]
    return Hierarchy(left, right, heights)


@lru_cache(maxsize=256)
def _upper_table(n: int) -> Array:
    """Where each pair i < j stands in `pairs`, and −1 for i ≥ j."""
    table = np.full((n, n), -1)
    table[pair_indices(n)] = np.arange(n * (n - 1) // 2)
    return table


def linkage_distance(data: Operand, method: str, A: Iterable[int], B: Iterable[int]) -> Number:
    """The height at which `linkage(data, method)` would merge two disjoint lists of points.

    >>> linkage_distance([[0], [2], [7]], "centroid", [0, 1], [2])
    36
    """
    one, other = (tuple(sorted(as_block(points))) for points in (A, B))
    points = set(one + other)
    if not (one and other and len(points) == len(one + other) and points <= set(range(len(data)))):
        raise ValueError(
            f"{one} and {other} are not disjoint, non-empty sets of {len(data)} points"
        )
    return MergeCosts(len(data), [_merge(one, other)])(between_points(data, method), method)[0]


def _merge(A: tuple[int, ...], B: tuple[int, ...]) -> Merge:
    return (A, B) if A < B else (B, A)


class MergeCosts:
    """The heights of many given merges at once. They are linear in the data for average linkage."""

    def __init__(self, n: int, merges: Sequence[Merge]) -> None:
        parts: dict[Merge, tuple[list[Merge], tuple[int, int, int]]] = {}
        pending = list(merges)
        while pending:
            smaller, larger = sorted(merge := pending.pop(), key=len)
            if len(larger) > 1 and merge not in parts:
                A, B, C = larger[: len(larger) // 2], larger[len(larger) // 2 :], smaller
                parts[merge] = [_merge(A, C), _merge(B, C), (A, B)], (len(A), len(B), len(C))
                pending += parts[merge][0]

        def points_in(merge: Merge) -> int:
            return sum(map(len, merge))

        ordered = sorted(parts, key=points_in)
        singles = [((i,), (j,)) for i, j in combinations(range(n), 2)]
        position = {merge: at for at, merge in enumerate([*singles, *ordered])}
        self.rounds = [
            np.array([[*map(position.get, parts[m][0]), *parts[m][1]] for m in group]).T
            for _, group in groupby(ordered, key=points_in)
        ]
        self.wanted = np.array([position[merge] for merge in merges], dtype=int)

    def __call__(self, between: Number, name: str) -> Number:
        """From the matrix of `between_points`."""
        method = METHODS[name]
        costs: Number = pairs(between)
        for ac, bc, ab, *sizes in self.rounds:
            costs = concatenate([costs, method.update(costs[ac], costs[bc], costs[ab], *sizes)])
        return costs[self.wanted]
