"""The state of a linkage algorithm: its current groups, and what it costs to merge two."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from lemmata.audit.budget import Budget
from lemmata.audit.checks.survey import Survey
from lemmata.audit.roots import RootSum, subtract
from lemmata.audit.types import Floats, Indices

Pair = tuple[int, int]


class Forest(ABC):
    """Groups fill the slots 0 to count − 1, and each remembers its nearest group.

    A merge can leave that memory stale. The remembered cost is then still a lower bound, so it is
    refreshed only once it is among the least.
    """

    reducible = True
    """A merged group is no nearer to a third than the nearer of its parts was."""

    def __init__(self, survey: Survey) -> None:
        self.space = survey.space
        self.error = self.space.error
        self.count = self.space.n
        self.members = [np.array([point]) for point in range(self.count)]
        self.sizes = np.ones(self.count)
        friend, stranger = survey.nearest_friend, survey.nearest_stranger
        self._nearest = np.where(friend.distance < stranger.distance, friend.point, stranger.point)
        self._least = np.minimum(friend.distance, stranger.distance)
        self._stale = np.zeros(self.count, dtype=bool)

    @abstractmethod
    def costs(self, group: int, others: Indices | slice) -> Floats:
        """A new array of costs. Between two single points, the cost is their distance."""

    @abstractmethod
    def _exact_cost(self, a: int, b: int, budget: Budget) -> RootSum:
        """The cost, or any increasing function of it."""

    @abstractmethod
    def _absorb(self, a: int, b: int) -> None:
        """Make the costs of slot a those of the union."""

    @abstractmethod
    def _slotted(self) -> list[NDArray[Any]]:
        """The subclass's arrays that are indexed by slot."""

    def cheapest_pairs(self, budget: Budget) -> list[Pair]:
        """All the pairs whose cost is exactly the least."""
        least = self._least[: self.count]
        while self._stale[first := int(least.argmin())]:
            self._refresh(first)
        limit = least[first] + self.error
        close = np.flatnonzero(least <= limit)
        for group in close[self._stale[close]]:
            self._refresh(group)
        close = close[least[close] <= limit]
        if len(close) == 2:
            return [(int(close[0]), int(close[1]))]

        cheapest: list[Pair] = []
        best: RootSum = {}
        for i, a in enumerate(close[:-1].tolist(), start=1):
            budget.spend(len(close) // 50)
            for b in close[i:][self.costs(a, close[i:]) <= limit].tolist():
                cost = self._exact_cost(a, b, budget)
                excess = subtract(cost, best, budget) if cheapest else -1
                if excess < 0:
                    cheapest, best = [], cost
                if excess <= 0:
                    cheapest.append((a, b))
        return cheapest

    def merge(self, a: int, b: int) -> None:
        """Put the union in slot a < b, and the last group in slot b."""
        self._absorb(a, b)
        self.members[a] = np.concatenate([self.members[a], self.members[b]])
        self.sizes[a] += self.sizes[b]
        self._stale |= (self._nearest == a) | (self._nearest == b)
        self.count -= 1
        self.members[b] = self.members[self.count]
        for array in (self.sizes, self._nearest, self._least, self._stale, *self._slotted()):
            array[b] = array[self.count]
        self._nearest[self._nearest == self.count] = b
        costs = self._refresh(a)
        nearer = np.flatnonzero(costs < self._least[: self.count])
        self._nearest[nearer], self._least[nearer], self._stale[nearer] = a, costs[nearer], False

    def _refresh(self, group: int) -> Floats:
        costs = self.costs(group, slice(self.count))
        costs[group] = np.inf
        nearest = self._nearest[group] = costs.argmin()
        self._least[group], self._stale[group] = costs[nearest], False
        return costs


class _Tabulated(Forest):
    """Holds the costs of all pairs, so it is for small data only."""

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self._table = self.space.distances(np.arange(self.count), np.arange(self.count))

    @abstractmethod
    def _combine(self, a: int, b: int) -> Floats: ...

    def costs(self, group: int, others: Indices | slice) -> Floats:
        return np.array(self._table[group, others])

    def _absorb(self, a: int, b: int) -> None:
        self._table[a] = self._table[:, a] = self._combine(a, b)

    def _slotted(self) -> list[NDArray[Any]]:
        return [self._table, self._table.T]


class Complete(_Tabulated):
    def _combine(self, a: int, b: int) -> Floats:
        return np.asarray(np.maximum(self._table[a], self._table[b]))

    def _exact_cost(self, a: int, b: int, budget: Budget) -> RootSum:
        squares = self.space.exact_squares(self.members[a], self.members[b], budget)
        return {1: Fraction(int(squares.max()))}


class Average(_Tabulated):
    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self.error = self.space.average_error

    def _combine(self, a: int, b: int) -> Floats:
        return np.asarray(np.average(self._table[[a, b]], axis=0, weights=self.sizes[[a, b]]))

    def _exact_cost(self, a: int, b: int, budget: Budget) -> RootSum:
        return self.space.exact_average(self.members[a], self.members[b], budget)


class Centroid(Forest):
    """Needs only each group's mean. That is rounded from an exact sum, so errors do not grow."""

    reducible = False

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self._sums = self.space.units.copy()
        self._means = np.array(self.space.floats, order="C")

    def costs(self, group: int, others: Indices | slice) -> Floats:
        return np.asarray(cdist(self._means[group, None], self._means[others])[0])

    def _exact_cost(self, a: int, b: int, budget: Budget) -> RootSum:
        budget.spend(self._sums.shape[1])
        p, q = len(self.members[a]), len(self.members[b])
        square = ((self._sums[a] * q - self._sums[b] * p) ** 2).sum()
        return {1: Fraction(square, (p * q) ** 2)}

    def _absorb(self, a: int, b: int) -> None:
        self._sums[a] += self._sums[b]
        size = len(self.members[a]) + len(self.members[b])
        self._means[a] = self._sums[a] / (size * self.space.scale)

    def _slotted(self) -> list[NDArray[Any]]:
        return [self._sums, self._means]


class Ward(Centroid):
    """The cost is √(2·ΔSSE), as in SciPy."""

    reducible = True

    def __init__(self, survey: Survey) -> None:
        super().__init__(survey)
        self.error *= self.count**0.5  # the greatest factor that `costs` applies

    def costs(self, group: int, others: Indices | slice) -> Floats:
        p, q = self.sizes[group], self.sizes[others]
        return np.asarray(super().costs(group, others) * np.sqrt(2 * p * q / (p + q)))

    def _exact_cost(self, a: int, b: int, budget: Budget) -> RootSum:
        p, q = len(self.members[a]), len(self.members[b])
        return {1: super()._exact_cost(a, b, budget)[1] * Fraction(p * q, p + q)}
