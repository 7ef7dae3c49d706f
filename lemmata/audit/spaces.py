"""Distances between points, twice: as floats with a known error, and exactly."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from lemmata.audit.budget import Budget
from lemmata.audit.roots import RootSum, mean_of_roots, subtract
from lemmata.audit.types import Floats, Indices, Integers

_STRIP_CELLS = 2_000_000


class Space(ABC):
    """n points. The numbers as written are ``units / scale``, and ``floats`` rounds them."""

    error: float
    """Floats that differ by more than this order two distances, or two averages, correctly."""

    def __init__(self, units: Integers, scale: int) -> None:
        self.n = len(units)
        self.units = units
        self.scale = scale
        self.floats: Floats = (units / scale).astype(float)

    @abstractmethod
    def distances(self, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def exact_squares(self, rows: Indices, columns: Indices) -> Integers:
        """Squared distances, times scale²."""

    @property
    @abstractmethod
    def principal(self) -> tuple[Floats, Floats]:
        """Principal coordinates, and the n − 1 eigenvalues of the centred Gram matrix, falling."""

    def strips(self, rows: Indices, columns: Indices) -> Iterator[tuple[Indices, Floats]]:
        """The distances, a few rows at a time, so that memory stays small."""
        height = max(1, _STRIP_CELLS // max(1, len(columns)))
        for start in range(0, len(rows), height):
            strip = rows[start : start + height]
            yield strip, self.distances(strip, columns)

    def average(self, rows: Indices, columns: Indices) -> float:
        means = [distances.mean(axis=1) for _, distances in self.strips(rows, columns)]
        return float(np.concatenate(means).mean())

    def exact_average(self, rows: Indices, columns: Indices, budget: Budget) -> RootSum:
        budget.spend(len(rows) * len(columns))
        return mean_of_roots(self.exact_squares(rows, columns))

    def margin(self, rows: Indices, near: Indices, far: Indices, budget: Budget) -> float:
        """d_avg(rows, far) − d_avg(rows, near), with the exact sign."""
        margin = self.average(rows, far) - self.average(rows, near)
        if abs(margin) > self.error:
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
        self.error = _rounding_error(self.n + self.dimension, diameter)
        fits = self.dimension * self.units.max() ** 2 < 2**63
        self._fast_units = self.units.astype(np.int64) if fits else self.units

    def distances(self, rows: Indices, columns: Indices) -> Floats:
        return np.asarray(cdist(self.floats[rows], self.floats[columns]))

    def exact_squares(self, rows: Indices, columns: Indices) -> Integers:
        others = self._fast_units[columns]
        return np.array([((others - point) ** 2).sum(axis=1) for point in self._fast_units[rows]])

    @cached_property
    def principal(self) -> tuple[Floats, Floats]:
        centred = self.floats - self.floats.mean(axis=0)
        _, singular_values, axes = np.linalg.svd(centred, full_matrices=False)
        return centred @ axes.T, np.pad(singular_values**2, (0, self.n))[: self.n - 1]


class Matrix(Space):
    """Distances given outright."""

    def __init__(self, units: Integers, scale: int) -> None:
        super().__init__(units, scale)
        self.error = _rounding_error(self.n, float(self.floats.max()))

    def distances(self, rows: Indices, columns: Indices) -> Floats:
        return self.floats[np.ix_(rows, columns)]

    def exact_squares(self, rows: Indices, columns: Indices) -> Integers:
        return self.units[np.ix_(rows, columns)] ** 2

    @cached_property
    def principal(self) -> tuple[Floats, Floats]:
        """Classical scaling. Distances that are not Euclidean give negative eigenvalues too."""
        squares = self.floats**2
        means = squares.mean(axis=0)
        values, vectors = np.linalg.eigh((means + means[:, None] - means.mean() - squares) / 2)
        values, vectors = values[::-1], vectors[:, ::-1]
        kept = values > _rounding_error(self.n, values[0])
        # Centring gives the constant vector the eigenvalue 0, which belongs to no clustering.
        return vectors[:, kept] * np.sqrt(values[kept]), np.delete(values, abs(values).argmin())


def _rounding_error(operations: int, magnitude: float) -> float:
    """Each operation loses at most eps/2 of the magnitude; the factor leaves room to compare."""
    return float(8 * (operations + 8) * np.finfo(float).eps * magnitude)
