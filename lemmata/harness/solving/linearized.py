"""The arithmetic that finds out which comparisons a goal needs, and how they change nearby.

Numbers are the batch arithmetic's. A truth is the number of a node in a record of the predicate's
logic, negative for its negation.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lemmata.harness.arithmetic.base import TINY, Array, Relation
from lemmata.harness.arithmetic.batch import BATCH, Batch
from lemmata.harness.effort import METER
from lemmata.harness.solving.constraints import (
    CLOSE,
    NOT_NEGATIVE,
    POSITIVE,
    TIE,
    ZERO,
    Constraints,
    semidefinite,
)

TRUE, UNDEFINED = 1, 2


class Comparisons(NamedTuple):
    nodes: slice
    relation: Relation
    rows: Constraints
    spectral: tuple[Array, Array, int] | None
    """Where one side is an eigenvalue: the first arguments of `semidefinite`."""

    def needed(self, wish: Array) -> Constraints:
        """What makes each true where the wish is 1, and false where it is −1."""
        if self.relation == "==":
            side, (yes, no) = np.where(self.rows.distance < 0, -1, 1), (ZERO, POSITIVE)
        else:
            side = np.where(wish < 0, -1, 1)
            yes, no = (POSITIVE, NOT_NEGATIVE)[:: 1 if self.relation == "<" else -1]
        demand = np.array([TIE, yes, no])[wish]
        if self.spectral and self.relation != "==":
            return semidefinite(*self.spectral, demand, side)
        return self.rows.asking(demand, side)


class Thresholds(NamedTuple):
    """Each node says that at least k of its column of `parts` hold."""

    nodes: slice
    k: int
    parts: Array


class Linearized(Batch):
    def __init__(self, points: int, unknowns: int) -> None:
        self.points, self.unknowns = points, unknowns
        self.record: list[Comparisons | Thresholds] = []
        self.size = UNDEFINED + 1
        self.table = np.zeros((256, points))
        """Nodes × points: how far the node's truth is from changing, negative if it is false."""
        self.table[TRUE] = np.inf
        self.spectra: list[tuple[Array, Array]] = []
        """Eigenvalues, each with their matrix in the basis of the points' eigenvectors."""
        self.suspects: list[Array] = []
        """Numbers that an inequality can force to be 0: those squared, and entries of matrices."""

    def _unfolded(self, numbers: Array) -> Array:
        shape = 1 + self.unknowns, self.points
        lanes = np.broadcast_to(numbers, (*numbers.shape[:-1], shape[0] * shape[1]))
        return lanes.reshape(*numbers.shape[:-1], *shape)

    def _margins(self, p: Array) -> Array:
        margins: Array = np.sign(p) * self.table[np.abs(p[..., 0])]
        return margins

    def _new(self, margins: Array) -> tuple[slice, Array]:
        nodes = slice(self.size, self.size + margins.size // self.points)
        self.size = nodes.stop
        if self.size > len(self.table):
            self.table = np.resize(self.table, (2 * self.size, self.points))
        self.table[nodes] = margins.reshape(-1, self.points)
        METER.work += 10_000 + 4 * margins.size
        return nodes, np.arange(nodes.start, nodes.stop).reshape(*margins.shape[:-1], 1)

    def truth(self, margins: Array) -> Array:
        return np.where(margins == 0, UNDEFINED, np.where(margins > 0, TRUE, -TRUE))

    def _rows(self, gaps: Array, size: Array) -> Constraints:
        return Constraints.of(self._unfolded(gaps.reshape(-1, gaps.shape[-1])), size)

    def _size(self, *numbers: Array) -> Array:
        size = sum((np.abs(x[..., : self.points]) for x in numbers), np.zeros(1))
        return size.reshape(-1, size.shape[-1])

    def compare(self, relation: Relation, a: Array, b: Array, scale: Array | None) -> Array:
        gaps, size = b - a, self._size(a, b) if scale is None else self._size(scale)
        rows = self._rows(gaps, size)
        margins = -np.abs(rows.distance) if relation == "==" else rows.distance.copy()
        margins[np.abs(margins) < CLOSE] = -TINY if relation == "<" else TINY
        margins[np.isnan(margins)] = 0
        nodes, truths = self._new(margins.reshape(*gaps.shape[:-1], self.points))
        spectral = self._spectral(a, b, size) if gaps.ndim == 1 else None
        self.record.append(Comparisons(nodes, relation, rows, spectral))
        return truths

    def _spectral(self, a: Array, b: Array, size: Array) -> tuple[Array, Array, int] | None:
        for values, matrix in self.spectra:
            for own, other, sign in ((a, b, -1), (b, a, 1)):
                if own.base is values:
                    shifted = matrix - np.eye(len(values))[..., None, None] * self._unfolded(other)
                    return sign * shifted, size, int((values == own).sum(axis=1).argmax())
        return None

    def eigenvalues(self, matrix: Array) -> Array:
        """To first order, they are the diagonal in the basis of the point's own eigenvectors."""
        lanes = self._unfolded(matrix).transpose(2, 3, 0, 1)
        defined = np.isfinite(lanes[0]).all(axis=(1, 2), keepdims=True)
        vectors = np.linalg.eigh(np.where(defined, lanes[0], 0)).eigenvectors
        turned = (vectors.mT @ lanes @ vectors).transpose(2, 3, 0, 1)
        values: Array = np.einsum("iiup->iup", turned).reshape(len(matrix), -1).copy()
        METER.work += 40_000 + 10 * lanes.size
        self.spectra.append((values, turned))
        self.suspects.append(matrix)
        return values

    def square(self, a: Array) -> Array:
        self.suspects.append(a)
        return super().square(a)

    def _threshold(self, k: int, ps: Array, margins: Array) -> Array:
        nodes, truths = self._new(margins)
        self.record.append(Thresholds(nodes, k, ps.reshape(len(ps), -1)))
        return truths

    def both(self, p: Array, q: Array) -> Array:
        return self.conjoin(np.array(np.broadcast_arrays(p, q)))

    def conjoin(self, ps: Array) -> Array:
        return self._threshold(len(ps), ps, BATCH.conjoin(self._margins(ps)))

    def at_least(self, k: int, ps: Array) -> Array:
        return self._threshold(k, ps, BATCH.at_least(k, self._margins(ps)))

    def select(self, p: Array, a: Array, b: Array) -> Array:
        """A point's nudged lanes take the branch that it takes, so that no slope spans a jump."""
        if a.dtype.kind == "i":
            return -self.both(-self.both(p, a), -self.both(-p, b))
        if (np.abs(p) == TRUE).all():
            return BATCH.select(p, a, b)
        return BATCH.select(np.tile(self._margins(p), 1 + self.unknowns), a, b)

    def holds_nowhere(self, p: Array) -> bool:
        return False

    def _needed(self, goal: int) -> Iterator[Constraints]:
        """Of several ways to make a node true or false, each point takes its nearest."""
        wanted = np.zeros((self.size, self.points), dtype=int)
        wanted[abs(goal)] = np.sign(goal)
        for entry in reversed(self.record):
            METER.work += 3000
            if not (wish := wanted[entry.nodes]).any():
                continue
            if isinstance(entry, Comparisons):
                yield entry.needed(wish)
                continue
            margins = self._margins(entry.parts[..., None]) * wish
            ranks = np.argsort(-margins, axis=0, kind="stable").argsort(axis=0)
            enough = np.where(wish > 0, entry.k, len(ranks) - entry.k + 1)
            part, column, point = np.nonzero((ranks < enough) & (wish != 0))
            chosen = entry.parts[part, column]
            wanted[np.abs(chosen), point] = np.sign(chosen) * wish[column, point]
            METER.work += 30_000 + 30 * margins.size

    def constraints(self, goal: Array, near: Array) -> Constraints:
        """The goal's, and the ties that each point is `near`."""
        # One row stands for what no step can mend: an undefined value, or a false constant.
        margin = self._margins(goal).reshape(1, -1)
        hopeless = ~(np.abs(margin) > 0) | (margin == -np.inf)
        flat = np.zeros((1, self.points, self.unknowns))
        rows = [Constraints(-1.0 * hopeless, flat, POSITIVE * hopeless), *self._needed(goal.item())]
        if near.any():
            rows += [self._rows(x, self._size(x)) for x in self.suspects]
        return Constraints.joined(rows, near)
