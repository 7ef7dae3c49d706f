"""Distances between points, twice: as floats with a known error, and exactly."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from lemmata.audit.budget import Budget
from lemmata.audit.roots import RootSum, mean_of_roots, subtract
from lemmata.audit.types import Floats, Indices, Integers

_STRIP_CELLS = 2_000_000


class Principal(NamedTuple):
    coordinates: Floats
    eigenvalues: Floats
    """The n − 1 that the centred Gram matrix has besides the constant vector's, falling."""
    errors: Floats
    """How far rounding may have moved each eigenvalue."""


class Space(ABC):
    """n points. The numbers as written are ``units / scale``, and ``floats`` rounds them."""

    error: float
    """Floats that differ by more than this order two distances correctly."""
    average_error: float
    """The same for two averages of distances."""
    _square_cost = 1

    def __init__(self, units: Integers, scale: int) -> None:
        self.n = len(units)
        self.units = units
        self.scale = scale
        self.floats: Floats = (units / scale).astype(float)

    @abstractmethod
    def distances(self, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def _exact_squares(self, rows: Indices, columns: Indices) -> Integers: ...

    @property
    @abstractmethod
    def principal(self) -> Principal: ...

    def strips(self, rows: Indices, columns: Indices) -> Iterator[tuple[Indices, Floats]]:
        """The distances, a few rows at a time, so that memory stays small."""
        height = max(1, _STRIP_CELLS // max(1, len(columns)))
        for start in range(0, len(rows), height):
            strip = rows[start : start + height]
            yield strip, self.distances(strip, columns)

    def average(self, rows: Indices, columns: Indices) -> float:
        means = [distances.mean(axis=1) for _, distances in self.strips(rows, columns)]
        return float(np.concatenate(means).mean())

    def exact_squares(self, rows: Indices, columns: Indices, budget: Budget) -> Integers:
        """Squared distances, times scale²."""
        budget.spend(len(rows) * len(columns) * self._square_cost)
        return self._exact_squares(rows, columns)

    def exact_average(self, rows: Indices, columns: Indices, budget: Budget) -> RootSum:
        return mean_of_roots(self.exact_squares(rows, columns, budget))

    def margin(self, rows: Indices, near: Indices, far: Indices, budget: Budget) -> float:
        """d_avg(rows, far) − d_avg(rows, near), with the exact sign."""
        margin = self.average(rows, far) - self.average(rows, near)
        if abs(margin) > self.average_error:
            return margin
        averages = self.exact_average(rows, far, budget), self.exact_average(rows, near, budget)
        return float(subtract(*averages, budget) / self.scale)


class Points(Space):
    """Rows of coordinates under the Euclidean distance."""

    def __init__(self, units: Integers, scale: int) -> None:
        # Moving the origin before rounding keeps a large offset from eating the digits.
        super().__init__(units - units.min(axis=0), scale)
        self.dimension: int = units.shape[1]
        diameter = float(np.linalg.norm(self.floats.max(axis=0)))
        self.error = rounding_error(self.dimension, diameter)
        self.average_error = rounding_error(self.n + self.dimension, diameter)
        fits = self.dimension * self.units.max() ** 2 < 2**63
        self._fast_units = self.units.astype(np.int64) if fits else self.units
        self._square_cost = 1 + self.dimension // (200 if fits else 4)

    def distances(self, rows: Indices, columns: Indices) -> Floats:
        return np.asarray(cdist(self.floats[rows], self.floats[columns]))

    def _exact_squares(self, rows: Indices, columns: Indices) -> Integers:
        others = self._fast_units[columns]
        return np.array([((others - point) ** 2).sum(axis=1) for point in self._fast_units[rows]])

    @cached_property
    def principal(self) -> Principal:
        centred = self.floats - self.floats.mean(axis=0)
        _, singular_values, axes = np.linalg.svd(centred, full_matrices=False)
        roots = np.pad(singular_values, (0, self.n))[: self.n - 1]
        errors = 2 * roots * rounding_error(self.n + self.dimension, roots[0])
        return Principal(centred @ axes.T, roots**2, errors)


class Matrix(Space):
    """Distances given outright."""

    def __init__(self, units: Integers, scale: int) -> None:
        super().__init__(units, scale)
        self.error = rounding_error(1, self.floats.max())
        self.average_error = rounding_error(self.n, self.floats.max())

    def distances(self, rows: Indices, columns: Indices) -> Floats:
        return self.floats[np.ix_(rows, columns)]

    def _exact_squares(self, rows: Indices, columns: Indices) -> Integers:
        return self.units[np.ix_(rows, columns)] ** 2

    @cached_property
    def principal(self) -> Principal:
        """Classical scaling. Distances that are not Euclidean give negative eigenvalues too."""
        squares = self.floats**2
        means = squares.mean(axis=0)
        values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
        values, vectors = values[::-1], vectors[:, ::-1]
        error = rounding_error(self.n, abs(values).max())
        coordinates = vectors[:, values > error] * np.sqrt(values[values > error])
        others = np.delete(values, abs(values).argmin())  # the constant vector's is 0
        return Principal(coordinates, others, np.full(self.n - 1, error))


def rounding_error(operations: int, magnitude: float) -> float:
    """Each operation loses at most eps/2 of the magnitude; the factor leaves room to compare."""
    return float(4 * (operations + 8) * np.finfo(float).eps * magnitude)
