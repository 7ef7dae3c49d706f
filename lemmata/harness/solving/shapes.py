"""Which shape to solve at next. Solving is dear, so a shape like one that has failed can wait."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import TypeAlias

from numpy.random import Generator

from lemmata.harness.effort import METER
from lemmata.harness.space import Shape, Space

Pattern: TypeAlias = tuple[tuple[str, ...], ...]
"""How each point stands to the others. Renaming the points seldom changes it."""

CANDIDATES = 8
ROOMY = 50
"""The most entries that an input is widened to."""


class Tour:
    """Random shapes: the small, the unfamiliar and the regular first."""

    def __init__(self, space: Space, sizes: Sequence[int], rng: Generator) -> None:
        self.space, self.sizes, self.rng = space, sizes, rng
        self.visits = Counter[Pattern]()
        self.turns = {n: float(rank) for rank, n in enumerate(sizes)}

    def next(self) -> tuple[int, Shape, int]:
        """A size, a shape, and how many like it came before."""
        n = min(self.sizes, key=self.turns.__getitem__)
        shapes = (self.space.random_shape(n, self.rng) for _ in range(CANDIDATES))
        options = {self._pattern(n, shape): shape for shape in shapes}
        pattern = min(options, key=lambda p: len(set(p)) + 3 * self.visits[p])
        visits = self.visits[pattern]
        self.visits[pattern] += 1
        # A size whose shapes repeat leaves its turns to the others.
        self.turns[n] += 1 + 3 * visits
        return n, options[pattern] if visits % 2 else self._widened(n, options[pattern]), visits

    def _pattern(self, n: int, shape: Shape) -> Pattern:
        discrete, links = self.space.discrete, [list[str]() for _ in range(n)]
        for pair in combinations(range(n), 2):
            link = repr([kind.take(shape[name], pair) for name, kind in discrete.items()])
            for point in pair:
                links[point].append(link)
            METER.work += 1000 + 3000 * len(discrete)
        return tuple(sorted(tuple(sorted(own)) for own in links))

    def _widened(self, n: int, shape: Shape) -> Shape:
        """What can be solved in few dimensions can mostly be solved in more."""
        for name, kind in self.space.numeric.items():
            allowed = list(kind.shapes(n, shape))
            shape[name] = max(
                (d for d in allowed if prod(d) <= ROOMY), key=prod, default=allowed[0]
            )
        return shape
