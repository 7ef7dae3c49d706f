"""Distance matrices built to meet a premise, so that none need be filtered out."""

from abc import abstractmethod

import numpy as np
from numpy.random import Generator

from lemmata.definitions.dendrograms import ultrametric
from lemmata.definitions.partitions import Partition, pairs
from lemmata.definitions.prominence import stability_sides, strictly_ordered, strongly_stable
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.inputs import Dimensions, Earlier, Input
from lemmata.harness.language.values import Number, Operand
from lemmata.strategies.discrete import Partitions
from lemmata.strategies.distances import Distances


class Prominent(Distances):
    """Distances in which an earlier partition stands out. Repair raises those between blocks."""

    def __init__(self, clustering: str) -> None:
        super().__init__(clustering=clustering)
        self.needs = (clustering,)

    def builds_on(self, name: str, other: Input) -> bool:
        return isinstance(other, Partitions)

    @abstractmethod
    def shortfall(self, D: Number, K: Array, outside: Array) -> Array:
        """Block × outside × lanes: each distance must grow by more than this."""

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        entries = super().repair(entries, dimensions, earlier, rng)
        C: Partition = earlier[self.needs[0]]
        if not 1 < len(C) < C.n:
            return entries
        D = self.arranged(entries, dimensions, BATCH)
        for block in (block for block in C if len(block) > 1):
            K, outside = np.array(block), np.setdiff1d(range(C.n), block)
            # Whole steps keep small integers so, and the slack outweighs any rounding.
            slack = D.data[np.ix_(K, K)].max(axis=(0, 1)) * 2.0**-30
            step = np.ldexp(0.5, np.frexp(np.maximum(entries.min(axis=0), 2**10 * slack))[1])
            steps = np.floor((self.shortfall(D, K, outside) + slack) / step) + 1
            D.data[np.ix_(K, outside)] += step * np.maximum(steps, 0)
            D.data[np.ix_(outside, K)] = D.data[np.ix_(K, outside)].swapaxes(0, 1)
        return self.entries(D.data)


class OrderedDistances(Prominent):
    def __repr__(self) -> str:
        return f"ordered_distances({self.needs[0]!r})"

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return super().domain(value, earlier) & strictly_ordered(value, earlier[self.needs[0]])

    def shortfall(self, D: Number, K: Array, outside: Array) -> Array:
        return (D[np.ix_(K, K)].max(1, keepdims=True) - D[np.ix_(K, outside)]).data


class StableDistances(Prominent):
    def __repr__(self) -> str:
        return f"stable_distances({self.needs[0]!r})"

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return super().domain(value, earlier) & strongly_stable(value, earlier[self.needs[0]])

    def shortfall(self, D: Number, K: Array, outside: Array) -> Array:
        inner, outer = stability_sides(D, tuple(K))
        return (inner - outer).max(0, keepdims=True).data


class Ultrametrics(Distances):
    def __repr__(self) -> str:
        return "ultrametrics()"

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        return super().domain(value, earlier) & ultrametric(value)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        """Each distance drops to the least, over all paths, of the path's longest step."""
        entries = super().repair(entries, dimensions, earlier, rng)
        D = self.arranged(entries, dimensions, BATCH).data
        for via in range(len(D)):
            np.minimum(D, np.maximum(D[:, via, None], D[via]), out=D)
        return np.asarray(pairs(D))


def ordered_distances(clustering: str) -> Input:
    """The distances under which the partition named `clustering` is strictly ordered."""
    return OrderedDistances(clustering)


def stable_distances(clustering: str) -> Input:
    """The distances under which the partition named `clustering` is strongly stable."""
    return StableDistances(clustering)


def ultrametrics() -> Input:
    """Distances with d(x, y) ≤ max(d(x, z), d(z, y)): those that a hierarchy's heights give."""
    return Ultrametrics()
