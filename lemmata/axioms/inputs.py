"""Inputs for code that says only yes or no.

It gives a search no slope to climb, so half of all moves start afresh, mostly among many ties.
"""

from typing import Any

from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Dimensions, Earlier
from lemmata.strategies.distances import Distances
from lemmata.strategies.graphs import Graphs
from lemmata.strategies.numbers import Entries
from lemmata.strategies.points import Points


class Restless(Entries):
    grain = 1
    """Each fresh entry is spread over this many integers."""

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        if rng.random() < 0.5:
            super().move(entries, dimensions, earlier, rng)
        else:
            levels = rng.integers(rng.choice([2, 2, 3, 5, 30]), size=entries.shape)
            blur = rng.integers(max(1, self.grain // rng.choice([1, 4])), size=entries.shape)
            entries[...] = (levels + (self.least or 0)) * self.grain + blur


def near_ties(kind: Any) -> Any:
    """The same input, whose fresh starts lie close to ties and not on them."""
    if isinstance(kind, Restless):
        kind = type(kind)(**kind.arguments)
        kind.grain = 32
    return kind


class RestlessPoints(Restless, Points):
    pass


class RestlessDistances(Restless, Distances):
    pass


class RestlessGraphs(Restless, Graphs):
    pass
