"""Which shape to solve at next. Solving is dear, so a shape like one that has failed can wait."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import prod
from operator import itemgetter
from typing import TypeAlias

from numpy.random import Generator

from lemmata.harness.effort import METER
from lemmata.harness.space import Cases, Shape, Space

Pattern: TypeAlias = tuple[tuple[str, ...], ...]
"""How each point stands to the others. Renaming the points seldom changes it."""

HEAD_START = 4
"""The turns that each size has before the next larger one starts."""
ROOMY = 50
"""The most entries that an input is widened to."""


class Tour:
    """Shapes at random, or grown from near misses: the small, unfamiliar and regular first."""

    def __init__(self, space: Space, sizes: Sequence[int], rng: Generator) -> None:
        self.space, self.sizes, self.rng = space, sizes, rng
        self.visits = Counter[Pattern]()
        self.turns = {n: HEAD_START * rank for rank, n in enumerate(sizes)}
        self.misses: defaultdict[int, list[tuple[float, Cases]]] = defaultdict(list)

    def note(self, cases: Cases, miss: float) -> None:
        """Solving at this shape ended so far from the goal."""
        insort(self.misses[cases.n], (miss, cases.pick([0])), key=itemgetter(0))

    def next(self) -> tuple[int, Shape, int]:
        """A size, a shape, and how many like it came before."""
        n = min(self.sizes, key=self.turns.__getitem__)
        # A pattern costs about n², and small sizes should be covered whole.
        candidates = min(24, 1 + 400 // n**2)
        grow = self.misses[n - 1] and self.rng.random() < 0.6
        shapes = (self._grown(n) if grow else self._random(n) for _ in range(candidates))
        options = {self._pattern(n, shape): shape for shape in shapes}
        pattern = min(options, key=lambda p: len(set(p)) + 3 * self.visits[p])
        visits = self.visits[pattern]
        self.visits[pattern] += 1
        # A size whose shapes repeat leaves its turns to the others.
        self.turns[n] += 1 + 3 * visits
        return n, options[pattern] if visits % 2 else self._widened(n, options[pattern]), visits

    def _random(self, n: int) -> Shape:
        return self.space.random_shape(n, self.rng)

    def _grown(self, n: int) -> Shape:
        """A smaller shape that came close, with one of its points doubled."""
        misses, rng = self.misses[n - 1], self.rng
        _, parent = misses[int(min(len(misses), 20) * rng.random() ** 3)]
        child = self.space.taken(parent, [*range(n - 1), int(rng.integers(n - 1))], rng)
        return child.shape if child else self._random(n)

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
