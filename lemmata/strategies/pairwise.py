"""Symmetric matrices with a zero diagonal: one entry for each pair of points."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.random import Generator

from lemmata.definitions.partitions import pair_indices
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Dimensions, Earlier
from lemmata.strategies import entries as generic
from lemmata.strategies.entries import below, step_sizes
from lemmata.strategies.numbers import Entries
from lemmata.strategies.points import planted_labels


@cache
def pair_table(n: int) -> Array:
    """The entry that belongs to each pair, and -1 on the diagonal."""
    table, (first, second) = np.full((n, n), -1), pair_indices(n)
    table[first, second] = table[second, first] = np.arange(len(first))
    return table


def by_group(values: Array, labels: Array) -> Array:
    """For each pair, the value that belongs to its two groups. `values` is groups² × lanes."""
    first, second = (labels[ends] for ends in pair_indices(len(labels)))
    return np.asarray(
        values[np.minimum(first, second) * (labels.max() + 1) + np.maximum(first, second)]
    )


def touching(n: int, lanes: int, rng: Generator) -> Array:
    """Pairs × lanes: those at one vertex, or those across a cut."""
    first, second = pair_indices(n)
    side = (
        np.arange(n)[:, None] == below(rng, n, lanes)
        if rng.random() < 0.6
        else below(rng, 2, n, lanes)
    )
    return np.asarray(side[first] != side[second])


def exchange_or_twin(entries: Array, n: int, rng: Generator) -> None:
    """Exchange two vertices, or make one a twin of the other."""
    lanes = np.arange(entries.shape[1])
    a, b, c = below(rng, n, len(lanes)), below(rng, n, len(lanes)), np.arange(n)[:, None]
    third = (c != a) & (c != b)
    lane = np.broadcast_to(lanes, third.shape)[third]
    at_a, at_b = pair_table(n)[c, a][third], pair_table(n)[c, b][third]
    old = entries[at_a, lane]
    entries[at_a, lane] = entries[at_b, lane]
    if rng.random() < 0.4:
        entries[at_b, lane] = old


class Pairwise(Entries):
    point_axes = 2

    def shapes(self, n: int, earlier: Earlier) -> Iterable[Dimensions]:
        return [(n, n)]

    def layout(self, dimensions: Dimensions) -> Array:
        return pair_table(dimensions[0])

    def positive(self, n: int, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        """Independent entries, or entries that follow planted groups."""
        count = n * (n - 1) // 2
        if rng.random() < 0.65:
            return generic.positive(count, lanes, rng)
        labels = planted_labels(n, earlier, rng)
        if rng.random() < 0.4:
            entries = by_group(generic.positive((labels.max() + 1) ** 2, lanes, rng), labels)
            return entries if rng.random() < 0.5 else 8 * entries + below(rng, 8, count, lanes)
        first, second = pair_indices(n)
        raised = (labels[first] == labels[second]) == (rng.random() < 0.5)
        entries = generic.positive(count, lanes, rng)
        entries[raised] += np.rint(entries.max(axis=0, initial=0) * below(rng, 9, lanes) / 4)
        return entries

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        n, lanes, choice = dimensions[0], entries.shape[1], rng.random()
        if choice < 0.8:
            generic.move(entries, rng)
        elif choice < 0.92:
            entries *= 1 + touching(n, lanes, rng) * step_sizes(rng, lanes).clip(-0.75)
        else:
            exchange_or_twin(entries, n, rng)
