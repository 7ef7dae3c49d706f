"""Distance matrices, and their Γ-enhancing transformations."""

from typing import ClassVar

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from lemmata.definitions.partitions import pair_indices, pairs, together
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Dimensions, Draw, Earlier, Input
from lemmata.harness.language.functions import every, where
from lemmata.harness.language.values import Number, Operand
from lemmata.strategies import entries as generic
from lemmata.strategies.discrete import Partitions
from lemmata.strategies.entries import below
from lemmata.strategies.numbers import POSITIVE_LEVELS
from lemmata.strategies.pairwise import Pairwise, pair_table
from lemmata.strategies.points import FAMILIES


def widen_a_gap(entries: Array, n: int, rng: Generator) -> None:
    """Move the points near one of them away from the rest, or closer. Metrics mostly stay so."""
    lanes, (first, second) = np.arange(entries.shape[1]), pair_indices(n)
    row = pair_table(n)[:, below(rng, n, len(lanes))]
    reach = entries[row, lanes] * (row >= 0)
    near = reach <= reach[below(rng, n, len(lanes)), lanes]
    size = entries[below(rng, len(entries), len(lanes)), lanes]
    entries += (near[first] != near[second]) * (size * generic.step_sizes(rng, len(lanes)))


class Distances(Pairwise):
    kind = "distances"
    qualities: ClassVar = {"metric": "a metric"}
    levels = POSITIVE_LEVELS
    least = 1

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        positive = every(pairs(value) > 0)
        if not self.arguments.get("metric"):
            return positive
        first, second = pair_indices(len(value))
        return positive & every(pairs(value)[:, None] <= value[first] + value[second])

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        n = dimensions[0]
        if rng.random() < (0.5 if self.arguments.get("metric") else 0.75):
            return generic.at_some_scale(self.positive(n, lanes, earlier, rng), rng)
        X = FAMILIES[rng.integers(len(FAMILIES))](n, int(rng.integers(1, 3)), lanes, earlier, rng)
        first, second = pair_indices(n)
        return np.asarray((np.abs(X[first] - X[second]) ** rng.integers(1, 3)).sum(axis=1))

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        if rng.random() < (0.5 if self.arguments.get("metric") else 0.15) and entries.size:
            widen_a_gap(entries, dimensions[0], rng)
        else:
            super().move(entries, dimensions, earlier, rng)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        entries = generic.made_positive(entries)
        if not self.arguments.get("metric") or not entries.size:
            return entries
        # On a grid, sums are exact, so shortest paths obey the triangle inequality exactly.
        grain = np.ldexp(1.0, np.frexp(entries.max(axis=0))[1] - 30)
        table = pair_table(dimensions[0])
        D = (np.ceil(entries / grain) * grain)[table]
        D[table < 0] = 0
        for via in range(len(D)):
            np.minimum(D, D[:, via, None] + D[via], out=D)
        return np.asarray(pairs(D))

    def cloned(self, entries: Array, dimensions: Dimensions, rng: Generator) -> None:
        near = np.ldexp(entries.max(axis=0), -below(rng, 8, entries.shape[1]))
        entries[...] = np.where(entries == 0, near, entries)


class Enhancements(Distances):
    kind = "enhancements"

    def __init__(self, of: str, clustering: str) -> None:
        super().__init__(of=of, clustering=clustering)
        self.needs = (of, clustering)

    def builds_on(self, name: str, other: Input) -> bool:
        return isinstance(other, Distances if name == self.needs[0] else Partitions)

    def parents(self, earlier: Earlier) -> tuple[Array, Array]:
        """The distances to enhance, and which pairs share a block."""
        D, C = (earlier[name] for name in self.needs)
        return D, pairs(C.labels[:, None] == C.labels)[:, None]

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        D, C = (earlier[name] for name in self.needs)
        return super().domain(value, earlier) & every(where(together(C), value <= D, value >= D))

    def stretched(self, factors: Array, earlier: Earlier) -> Array:
        D, inside = self.parents(earlier)
        return np.where(inside, D / factors, D * factors)

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        if rng.random() < 0.3:
            return super().sample(dimensions, lanes, earlier, rng)
        count = len(self.positions(dimensions))
        changed = below(rng, 8, count, lanes) <= rng.integers(8)
        return self.stretched(np.ldexp(1.0, changed * below(rng, 5, count, lanes)), earlier)

    def drawn_entries(self, draw: Draw, dimensions: Dimensions, earlier: Earlier) -> Array:
        factors = st.sampled_from([1.0, 2.0, 4.0, 1024.0])
        drawn = [draw(factors) for _ in self.positions(dimensions)]
        return self.stretched(np.array(drawn).reshape(-1, 1), earlier)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        entries, (D, inside) = generic.made_positive(entries), self.parents(earlier)
        return np.where(inside, np.minimum(entries, D), np.maximum(entries, D))


def distances(metric: bool = False) -> Input:
    """Symmetric matrices, zero on the diagonal and positive elsewhere."""
    return Distances(metric=metric)


def enhancements(of: str, clustering: str) -> Input:
    """Γ-enhancing transformations of the distances named `of`, for the partition `clustering`.

    No distance within a block grows, and none between blocks shrinks.
    """
    return Enhancements(of, clustering)
