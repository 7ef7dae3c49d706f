"""Optima by exhaustion: over partitions, sets of centres, hierarchies or any list of candidates."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import combinations, islice, product
from typing import Any, TypeAlias

import numpy as np

from lemmata.definitions.partitions import (
    MAX_PARTITIONS,
    Assignment,
    Partition,
    all_partitions,
    each_partition,
)
from lemmata.harness.language.functions import count, first_least, stack, where
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

Objective: TypeAlias = Callable[[Any, Any], Operand]
Merges: TypeAlias = tuple[tuple[tuple[int, ...], tuple[int, ...]], ...]
"""A binary hierarchy, as the pairs of clusters that it joins, from the leaves up."""

MAX_CANDIDATES = MAX_PARTITIONS


class Optima:
    """The candidates at which `objective(data, candidate)` is least, or greatest.

    Optima may tie, so a claim says whether it speaks of `some` or of `every` one. All is undefined
    in a case where the objective, or the property asked about, is undefined for any candidate.

    >>> best = Optima(lambda x, c: (x - c) ** 2, 2, [0, 1, 3])
    >>> best.value, best.unique, best.some(lambda c: c > 2), best.every(lambda c: c > 2)
    (1, False, True, False)
    """

    def __init__(
        self,
        objective: Objective,
        data: Operand,
        candidates: Iterable[Any],
        *,
        maximize: bool = False,
    ) -> None:
        self.candidates = tuple(islice(candidates, MAX_CANDIDATES + 1))
        _require_few(len(self.candidates), "candidates")
        if not self.candidates:
            raise ValueError("there is no candidate to optimise over: is k between 1 and n?")
        data = number(data)
        self.values: Number = stack(number(objective(data, c)) for c in self.candidates)
        if self.values.ndim != 1:
            raise TypeError("an objective must return one number, not an array")
        self._maximize = maximize
        self._costs = -self.values if maximize else self.values

    @cached_property
    def value(self) -> Number:
        """The optimal value."""
        return self.values.max() if self._maximize else self.values.min()

    @property
    def unique(self) -> Proposition:
        """Exactly one candidate is optimal."""
        least = self._costs.min()
        if len(self.candidates) == 1:
            return least == least
        return least < self._least_except(self._is_first)

    @property
    def count(self) -> Number:
        """How many candidates are optimal."""
        return count(self.values == self.value)

    @property
    def first(self) -> Any:
        """The first optimum in the candidates' order: an Assignment, or else a Number."""
        if not isinstance(self.candidates[0], Partition):
            return self._pick(self.candidates)
        labels = self._pick([C.labels for C in self.candidates])
        return Assignment(labels == np.arange(max(map(len, self.candidates)))[:, None])

    def some(self, holds: Callable[[Any], Operand]) -> Proposition:
        """Some optimum has this property."""
        return self._some(self._truths(holds))

    def every(self, holds: Callable[[Any], Operand]) -> Proposition:
        """Every optimum has this property."""
        return ~self._some(~self._truths(holds))

    def _truths(self, holds: Callable[[Any], Operand]) -> Proposition:
        truths = proposition([holds(candidate) for candidate in self.candidates])
        if truths.ndim != 1:
            raise TypeError("a property is one proposition, not an array: use every() or some()")
        return truths

    def _some(self, good: Proposition) -> Proposition:
        # Only rivals without the property count, so the margin is how far they are from winning.
        return (good & (self._costs <= self._least_except(good))).any()

    def _least_except(self, left_out: Proposition) -> Number:
        others: Number = where(left_out, self._ceiling, self._costs)
        return others.min()

    @cached_property
    def _ceiling(self) -> Number:
        """A cost no lower than any, and clear of them unless all are 0."""
        return 2 * abs(self._costs).max()

    @cached_property
    def _is_first(self) -> Proposition:
        return first_least(self._costs)

    def _pick(self, rows: Operand) -> Number:
        table = np.asarray(rows)
        picked = table.reshape(len(table), -1).T @ number(self._is_first)
        return picked.reshape(table.shape[1:]) if table.ndim > 1 else picked[0]  # type: ignore[no-any-return]


def optimal_partitions(
    objective: Objective, data: Operand, k: int | None = None, *, maximize: bool = False
) -> Optima:
    """The optima of `objective(data, C)` over partitions C into k blocks, or into any number.

    >>> from lemmata import sse
    >>> best = optimal_partitions(sse, [[0], [1], [5]], 2)
    >>> best.value, best.first, best.every(lambda C: (2,) in C)
    (1/2, [[0, 1], [2]], True)
    """
    return Optima(objective, data, all_partitions(len(data), k), maximize=maximize)


def optimal_centres(
    objective: Objective, data: Operand, k: int, *, maximize: bool = False
) -> Optima:
    """The optima of `objective(data, centres)` over ascending tuples of k indices of points.

    >>> best = optimal_centres(lambda D, c: D[c].sum(), [[0, 1, 3], [1, 0, 2], [3, 2, 0]], 1)
    >>> best.value, best.first
    (3, [1])
    """
    _require_few(math.comb(len(data), k), "sets of centres")
    return Optima(objective, data, combinations(range(len(data)), k), maximize=maximize)


def optimal_hierarchies(objective: Objective, data: Operand, *, maximize: bool = False) -> Optima:
    """The optima of `objective(data, merges)` over `all_hierarchies`."""
    return Optima(objective, data, all_hierarchies(len(data)), maximize=maximize)


@lru_cache(maxsize=16)
def all_hierarchies(n: int) -> tuple[Merges, ...]:
    """The (2n − 3)!! binary trees on n points, each as the pairs of clusters that it joins.

    >>> all_hierarchies(3)[0]
    (((0,), (1,)), ((0, 1), (2,)))
    """
    _require_few(math.prod(range(1, 2 * n - 2, 2)), "hierarchies")
    return tuple(_hierarchies(tuple(range(n))))


def _hierarchies(points: tuple[int, ...]) -> Iterator[Merges]:
    if len(points) == 1:
        yield ()
    for halves in each_partition(len(points), 2):
        A, B = (tuple(points[i] for i in half) for half in halves)
        for left, right in product(_hierarchies(A), _hierarchies(B)):
            yield (*left, *right, (A, B))


def _require_few(many: int, what: str) -> None:
    if many > MAX_CANDIDATES:
        raise ValueError(f"there are more {what} than the limit of {MAX_CANDIDATES:,}: lower max_n")
