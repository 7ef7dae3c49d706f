"""Inputs for code that says only yes or no.

It gives a search no slope to climb, so half of all moves start afresh, mostly among many ties.
"""

from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Dimensions, Earlier
from lemmata.strategies.distances import Distances
from lemmata.strategies.graphs import Graphs
from lemmata.strategies.numbers import Entries
from lemmata.strategies.points import Points


class Restless(Entries):
    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        if rng.random() < 0.5:
            super().move(entries, dimensions, earlier, rng)
        else:
            levels = rng.choice([2, 2, 3, 5, 30])
            entries[...] = rng.integers(levels, size=entries.shape) + (self.least or 0)


class RestlessPoints(Restless, Points):
    pass


class RestlessDistances(Restless, Distances):
    pass


class RestlessGraphs(Restless, Graphs):
    pass
