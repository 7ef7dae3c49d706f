"""SSE and NCut of a clustering, and the range that the spectrum leaves them.

These agree with `lemmata.definitions`, but use sums and edge lists to suit large data.
"""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import laplacian

from lemmata.audit.dataset import Dataset, Edges, blocks_of
from lemmata.audit.spaces import Points, Space, rounding_error
from lemmata.audit.types import Floats, Indices, Integers


class Objective(ABC):
    name: str
    spectrum: Floats
    """n − 1 eigenvalues, rising. The objective is the trace of their matrix on a subspace."""
    errors: Floats

    def __init__(self) -> None:
        self._shares: dict[bytes, Fraction] = {}

    @abstractmethod
    def share(self, block: Indices) -> Fraction:
        """One cluster's term of the sum, exactly."""

    @abstractmethod
    def rank(self, k: int) -> int:
        """The dimension of that subspace for k clusters."""

    def value(self, assignment: Indices) -> Fraction:
        total = Fraction(0)
        for block in blocks_of(assignment):
            # Neighbours in a chain differ by one split, and share their other clusters.
            if (key := block.tobytes()) not in self._shares:
                self._shares[key] = self.share(block)
            total += self._shares[key]
        return total

    def bounds(self, k: int) -> tuple[float, float]:
        """What interlacing allows any clustering into k, widened by the eigenvalues' rounding."""
        lower = (self.spectrum - self.errors)[: self.rank(k)].sum()
        upper = (self.spectrum + self.errors)[::-1][: self.rank(k)].sum()
        return max(0.0, float(lower)), float(upper)


class SumOfSquares(Objective):
    """Without coordinates, Σ d(x, y)²/|C| over the pairs inside each cluster, which equals it."""

    name = "SSE"

    def __init__(self, space: Space) -> None:
        super().__init__()
        self._space = space
        self.spectrum = space.principal.eigenvalues[::-1]
        self.errors = space.principal.errors[::-1]

    @cached_property
    def _squares(self) -> Integers:
        return self._space.units**2

    def share(self, block: Indices) -> Fraction:
        space = self._space
        if isinstance(space, Points):
            pairs = len(block) * self._squares[block].sum() - (space.units[block].sum(0) ** 2).sum()
        else:
            pairs = self._squares[np.ix_(block, block)].sum() // 2
        return Fraction(int(pairs), len(block) * space.scale**2)

    def rank(self, k: int) -> int:
        return self._space.n - k


class NormalizedCut(Objective):
    """Σ cut(C, V∖C)/vol(C)."""

    name = "NCut"

    def __init__(self, n: int, edges: Edges) -> None:
        super().__init__()
        self._edges = edges
        weights = np.zeros((n, n))
        weights[edges.sources, edges.targets] = edges.weights / edges.weights.max()
        self.spectrum = np.linalg.eigvalsh(laplacian(weights + weights.T, normed=True))[1:]
        self.errors = np.full(n - 1, rounding_error(n, 2))

    def share(self, block: Indices) -> Fraction:
        edges = self._edges
        sources, targets = np.isin(edges.sources, block), np.isin(edges.targets, block)
        volume = edges.weights[sources].sum() + edges.weights[targets].sum()
        return Fraction(edges.weights[sources != targets].sum(), volume)

    def rank(self, k: int) -> int:
        return k - 1


def objective_of(dataset: Dataset) -> Objective:
    if dataset.edges is None:
        return SumOfSquares(dataset.space)
    return NormalizedCut(dataset.space.n, dataset.edges)
