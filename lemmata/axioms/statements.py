"""The axioms. In each, `f(X, k)` is the partition that the algorithm gives when asked for k."""

from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from lemmata import (
    Number,
    Partition,
    Proposition,
    all_partitions,
    assume,
    cluster,
    every,
    linkage_distance,
    lloyd_stable,
    minimum,
    strictly_ordered,
    strongly_stable,
)
from lemmata.axioms.data import Kind
from lemmata.axioms.implementation import Implementation

SEEDS = 12
"""Where this many seeds agree, chance is taken to play no part."""


@dataclass(frozen=True)
class Clusterer:
    implementation: Implementation
    seeds: range = range(1)

    def __repr__(self) -> str:
        return repr(self.implementation)

    def __call__(self, X: Number, k: int | None) -> Partition:
        assume(k is None or k < len(X), "there are more points than clusters")
        assume(self.data.moderate(X), "the data is of moderate range")
        first, *others = (self._once(X, k, seed) for seed in self.seeds)
        if others:
            assume(all(other == first for other in others), "every seed gives the same")
        return first

    def _once(self, X: Number, k: int | None, seed: int) -> Partition:
        asked: dict[str, Any] = {"k": k} if k else {}
        shows_seed = seed or self.implementation.is_randomised
        return cluster(self.implementation, X, **asked, **({"seed": seed} if shows_seed else {}))

    @property
    def data(self) -> Kind:
        return self.implementation.kind

    def with_seed(self, seed: int) -> "Clusterer":
        return replace(self, seeds=range(seed, seed + 1))

    def with_every_seed(self) -> "Clusterer":
        return replace(self, seeds=range(SEEDS)) if self.implementation.is_randomised else self


def repeatability(f: Clusterer, X: Number, k: int | None) -> bool:
    """The partition does not depend on the random seed."""
    return f.with_seed(1)(X, k) == f(X, k)


def number_of_clusters(f: Clusterer, X: Number, k: int) -> bool:
    """Asked for $k$ clusters of more than $k$ distinct points, it returns exactly $k$."""
    return len(f(X, k)) == k


def scale_invariance(f: Clusterer, X: Number, k: int | None, alpha: Number) -> bool:
    r"""Multiplying the data by any $\alpha > 0$ leaves the partition as it is."""
    return f(alpha * X, k) == f(X, k)


def translation_invariance(
    f: Clusterer, X: Number, k: int | None, shift: Number, axis: int
) -> bool:
    """Moving all points by the same vector leaves the partition as it is."""
    d = X.shape[1]
    moved = X + shift * np.eye(d, dtype=int)[axis % d]
    return f(moved, k) == f(X, k)


def order_invariance(f: Clusterer, X: Number, k: int | None, reordering: str) -> bool:
    """Listing the points in another order gives the same clusters."""
    rest = list(range(2, len(X)))
    # Together, these generate every permutation.
    orders = {"swap": [1, 0, *rest], "rotate": [1, *rest, 0], "reverse": [*rest[::-1], 1, 0]}
    order = orders[reordering]
    reordered = f(f.data.reordered(X, order), k)
    mapped_back = Partition([order[i] for i in block] for block in reordered)
    return mapped_back == f(X, k)


def consistency(f: Clusterer, X: Number, k: int | None, Z: Number, change: str) -> Proposition:
    """Shrinking distances within its clusters, and stretching those between, changes nothing."""
    data = f.data.realised(X, change)
    C = f(data, k)
    enhanced = f.data.enhanced(X, C, Z, change)
    return every([f(enhanced, k) == C])  # A bool would steer the search by unrelated branches.


def richness(f: Clusterer, n: int, near: Number, far: Number) -> bool:
    """Each partition of $n$ points is the answer for some data. Where the algorithm is asked for
    $k$ clusters, this is about the partitions into $k$ blocks."""
    dim = f.implementation.dim or 1
    return all(
        f(f.data.planted(C, near, far, dim), k) == C
        for k in f.implementation.counts
        for C in all_partitions(n, k)
    )


def recovers(f: Clusterer, X: Number, C: Partition) -> bool:
    """C is a pruning of its hierarchy; or, if it has none, its answer."""
    if not f.implementation.is_hierarchical:
        return f(X, f.implementation.counts[0] and len(C)) == C
    found = {block for k in range(2, len(X)) for block in f(X, k)}
    return all(len(block) in (1, len(X)) or block in found for block in C)


def strict_ordering(f: Clusterer, C: Partition, X: Number) -> Proposition:
    """It recovers each partition in which every point is nearer to all of its own block than to
    any other point. A hierarchy must have it as a pruning."""
    assume(ordered := strictly_ordered(f.data.ranks(X), C), "C is strictly ordered")
    return ordered & recovers(f, X, C)  # The premise's margin leads the search to close cases.


def strong_stability(f: Clusterer, C: Partition, X: Number) -> Proposition:
    """It recovers each partition in which every part of a block is nearer, on average, to the rest
    of that block than to any part of another. A hierarchy must have it as a pruning."""
    assume(stable := strongly_stable(f.data.distances(X), C), "C is strongly stable")
    return stable & recovers(f, X, C)


def lloyd_fixed_point(f: Clusterer, X: Number, k: int | None) -> Proposition:
    """No point is nearer to another cluster's centroid than to its own."""
    return lloyd_stable(X, f(X, k))


def greedy_merges(f: Clusterer, X: Number, rule: str) -> Proposition | bool:
    """Each of its partitions comes from the one before by merging two closest clusters."""
    n, on_points = len(X), rule in ("centroid", "ward")
    data = X if on_points else f.data.distances(X) if rule == "average" else f.data.ranks(X)
    cuts = [Partition([i] for i in range(n)), *(f(X, k) for k in range(n - 1, 1, -1))]
    legal = []
    for before, after in pairwise(cuts):
        merged = tuple(block for block in before if block not in after)
        if len(merged) != 2 or len(after) != len(before) - 1:
            return False
        costs = {pair: linkage_distance(data, rule, *pair) for pair in combinations(before, 2)}
        legal.append(costs.pop(merged) <= minimum(costs.values()))
    return every(legal)
