"""Optima by exhaustion: over partitions, sets of centres, hierarchies or any list of candidates."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, islice, product, zip_longest
from operator import mul
from typing import Any, TypeAlias

import numpy as np

from lemmata.definitions.centres import k_medoid_cost
from lemmata.definitions.cuts import ncut, rcut, within_similarity
from lemmata.definitions.dendrograms import Hierarchy, Merges, as_hierarchy
from lemmata.definitions.graph_measures import dasgupta_cost, merge_cost, modularity
from lemmata.definitions.partitions import (
    MAX_PARTITIONS,
    Assignment,
    Partition,
    all_partitions,
    each_partition,
)
from lemmata.definitions.sse import sse
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import (
    concatenate,
    count,
    every,
    first_least,
    stack,
    where,
)
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

Objective: TypeAlias = Callable[[Any, Any], Operand]

MAX_CANDIDATES = MAX_PARTITIONS
SUMS_OVER_BLOCKS = (sse, ncut, rcut, within_similarity, k_medoid_cost, modularity)


class Optima:
    """The candidates at which `objective(data, candidate)` is least, or greatest.

    Optima may tie, so a claim says whether it speaks of `some` or of `every` one. If the objective
    is undefined for a candidate, no optimum is known, and no answer rests on one.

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
        self.candidates = _Candidates.of(candidates)
        if not self.candidates:
            raise ValueError("there is no candidate to optimise over: is k between 1 and n?")
        self.values = self._values(objective, number(data))
        if self.values.ndim != 1:
            raise TypeError("an objective must return one number, not an array")
        self._maximize = maximize
        self._costs = -self.values if maximize else self.values

    def _values(self, objective: Objective, data: Number) -> Number:
        values: Number = stack(number(objective(data, c)) for c in self.candidates)
        return values

    @cached_property
    def value(self) -> Number:
        """The optimal value."""
        return self.values.max() if self._maximize else self.values.min()

    @property
    def unique(self) -> Proposition:
        """Exactly one candidate is optimal."""
        least = -self.value if self._maximize else self.value
        if len(self.candidates) == 1:
            return least == least
        return every(least < self._least_except(wins, costs) for costs, wins in self._rounds)

    @property
    def count(self) -> Number:
        """How many candidates are optimal."""
        return count(self.values == self.value)

    @property
    def first(self) -> Any:
        """The first optimum in the candidates' order: an Assignment, or else a Number."""
        if not isinstance(self.candidates[0], Partition):
            return self._pick(self.candidates)
        labels = self._pick(self.candidates.labels)
        return Assignment(labels == np.arange(self.candidates.labels.max() + 1)[:, None])

    def some(self, holds: Callable[[Any], Operand]) -> Proposition:
        """Some optimum has this property."""
        return self._some(self._truths(holds))

    def every(self, holds: Callable[[Any], Operand]) -> Proposition:
        """Every optimum has this property."""
        return ~self._some(~self._truths(holds))

    def _truths(self, holds: Callable[[Any], Operand]) -> Proposition | Array:
        """A plain array where the property does not depend on the numbers."""
        listed = [holds(candidate) for candidate in self.candidates]
        if set(map(type, listed)) <= {bool, np.bool_}:
            return np.array(listed)
        if (truths := proposition(listed)).ndim != 1:
            raise TypeError("a property is one proposition, not an array: use every() or some()")
        return truths

    def _some(self, good: Proposition | Array) -> Proposition:
        # Only rivals without the property count, so the margin is how far they are from winning.
        if isinstance(good, np.ndarray) and good.any() and not good.all():
            return self._costs[good].min() <= self._costs[~good].min()
        good = proposition(good)
        rival = self._least_except(good, self._costs)
        return (good & (self._costs <= rival)).any()

    def _least_except(self, left_out: Proposition, costs: Number) -> Number:
        others: Number = where(left_out, self._worst, costs)
        return others.min()

    @cached_property
    def _worst(self) -> Number:
        return self._costs.max()

    @cached_property
    def _rounds(self) -> list[tuple[Number, Proposition]]:
        """The costs and the winner among groups of candidates, and then within the winning group.

        That takes about 2√m comparisons to find the first of m.
        """
        width = math.isqrt(len(self.candidates))
        padding = [self._worst[None]] * (-len(self.candidates) % width)
        groups = concatenate([self._costs, *padding]).reshape(-1, width)
        winner = first_least(leasts := groups.min(1))
        within = where(winner[:, None], groups, 0).sum(0)
        return [(leasts, winner), (within, first_least(within))]

    def _pick(self, rows: Operand) -> Number:
        (_, group), (_, within) = self._rounds
        try:
            table = np.asarray(rows)
        except ValueError:
            raise TypeError("`first` needs Partitions, or numbers of one shape") from None
        padded = np.resize(table, (len(group), len(within) * table[0].size))
        winners = number(padded.T, group.arithmetic) @ number(group)
        picked: Number = where(within[:, None], winners.reshape(len(within), table[0].size), 0)
        return picked.sum(0).reshape(table.shape[1:])


class _OptimalPartitions(Optima):
    def _values(self, objective: Objective, data: Number) -> Number:
        if objective not in SUMS_OVER_BLOCKS:
            return super()._values(objective, data)
        return self.candidates.sums(lambda A: objective(data, _alone(A)))


class _OptimalHierarchies(Optima):
    def _values(self, objective: Objective, data: Number) -> Number:
        if objective is not dasgupta_cost:
            return super()._values(objective, data)
        return self.candidates.sums(lambda merge: merge_cost(data, *merge))

    @property
    def first(self) -> Hierarchy:
        left, right = self._pick(self.candidates.sides) > 0
        return Hierarchy(left, right, (left | right).sum(1))


class _Candidates(tuple[Any, ...]):
    """They keep their tables, which every case of one size shares."""

    @classmethod
    def of(cls, candidates: Iterable[Any]) -> "_Candidates":
        if not isinstance(candidates, _Candidates):
            candidates = cls(islice(candidates, MAX_CANDIDATES + 1))
        _require_few(len(candidates), "candidates")
        return candidates

    @cached_property
    def labels(self) -> Array:
        """Partitions × points."""
        return np.array([C.labels for C in self])

    @cached_property
    def sides(self) -> Array:
        """Hierarchies × 2 × merges × points: the two clusters of each merge, as 0 or 1."""
        trees = map(as_hierarchy, self)
        return np.array([[tree.left.plain(), tree.right.plain()] for tree in trees], dtype=int)

    @cached_property
    def _parts(self) -> tuple[list[Any], Array]:
        found: dict[Any, int] = {}
        rows = [[found.setdefault(part, len(found)) for part in whole] or [-1] for whole in self]
        return list(found), np.array([*zip_longest(*rows, fillvalue=-1)])

    def sums(self, term: Callable[[Any], Operand]) -> Number:
        """Each one's sum over its blocks or merges. A term that many share is worked out once."""
        parts, columns = self._parts
        terms = stack([*map(term, parts), 0])
        return number(sum(terms[column] for column in columns))


@lru_cache(maxsize=4096)
def _alone(block: tuple[int, ...]) -> Partition:
    return Partition([block])


@lru_cache(maxsize=64)
def _listed(listing: Callable[..., Iterable[Any]], *size: int | None) -> _Candidates:
    return _Candidates(listing(*size))


def optimal_partitions(
    objective: Objective, data: Operand, k: int | None = None, *, maximize: bool = False
) -> Optima:
    """The optima of `objective(data, C)` over partitions C into k blocks, or into any number.

    >>> best = optimal_partitions(sse, [[0], [1], [5]], 2)
    >>> best.value, best.first, best.every(lambda C: (2,) in C)
    (1/2, [[0, 1], [2]], True)
    """
    candidates = _listed(all_partitions, len(data), k)
    return _OptimalPartitions(objective, data, candidates, maximize=maximize)


def optimal_centres(
    objective: Objective, data: Operand, k: int, *, maximize: bool = False
) -> Optima:
    """The optima of `objective(data, centres)` over ascending tuples of k indices of points.

    For their rows, write `X[list(centres)]`: as in NumPy, `X[centres]` is one entry.

    >>> from lemmata import k_median_cost
    >>> best = optimal_centres(k_median_cost, [[0, 1, 3], [1, 0, 2], [3, 2, 0]], 1)
    >>> best.value, best.first
    (3, [1])
    """
    if not 1 <= k <= len(data):
        raise ValueError(f"cannot choose k = {k} centres among {len(data)} points")
    _require_few(math.comb(len(data), k), "sets of centres")
    return Optima(objective, data, combinations(range(len(data)), k), maximize=maximize)


def optimal_hierarchies(objective: Objective, data: Operand, *, maximize: bool = False) -> Optima:
    """The optima of `objective(data, merges)` over `all_hierarchies`.

    The `first` optimum is a Hierarchy, in which each cluster has its size for a height.

    >>> best = optimal_hierarchies(dasgupta_cost, [[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    >>> best.value, best.first
    (12, Hierarchy([([1], [2], 2), ([0], [1, 2], 3)]))
    """
    candidates = _listed(all_hierarchies, len(data))
    return _OptimalHierarchies(objective, data, candidates, maximize=maximize)


@lru_cache(maxsize=16)
def all_hierarchies(n: int) -> tuple[Merges, ...]:
    """The (2n − 3)!! binary trees on n points, each as the pairs of clusters that it joins.

    >>> all_hierarchies(3)[0]
    (((0,), (1,)), ((0, 1), (2,)))
    """
    if n < 1:
        raise ValueError(f"a hierarchy needs at least one point, not {n}")
    for many in accumulate(range(1, 2 * n - 2, 2), mul):
        _require_few(many, "hierarchies")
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
