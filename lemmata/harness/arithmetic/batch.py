"""The batch arithmetic: float64, thousands of cases at once. It only ever proposes."""

import numpy as np

from lemmata.harness.arithmetic.attention import attention
from lemmata.harness.arithmetic.base import TIE, TINY, Arithmetic, Array, Relation
from lemmata.harness.effort import METER

SMALLEST = 1e-300
NOISE = 1e-13

# Once glibc has freed a block this large, it stops returning each temporary array to the kernel.
np.empty(30 << 20, dtype=np.uint8)


class Batch(Arithmetic):
    cost = 0.7

    def constant(self, plain: Array) -> Array:
        return plain.astype(float, copy=False)

    def truth(self, margins: Array) -> Array:
        return margins.astype(float, copy=False)

    def compare(self, relation: Relation, a: Array, b: Array, scale: Array | None) -> Array:
        size = np.abs(a) + (np.abs(b) + SMALLEST) if scale is None else scale + SMALLEST
        margin: Array = (b - a) / size
        distance = np.abs(margin)
        METER.work += 5000 + 2 * margin.size
        if relation == "==":
            margin = -distance
        if not distance.min(initial=1) >= TIE:
            np.putmask(margin, distance < TIE, -TINY if relation == "<" else TINY)
            if np.isnan(lost := margin.sum()) or np.isinf(lost):
                beyond = -1.0 * (a != b) if relation == "==" else np.sign(b - a)
                beyond = np.where(np.isnan(b - a), 0, beyond)
                margin = np.where(np.isfinite(margin), margin, beyond)
        return margin

    def negate(self, p: Array) -> Array:
        return -p

    def both(self, p: Array, q: Array) -> Array:
        # Failures add up, so that mending any one of them is progress.
        margin: Array = np.minimum(np.minimum(p, q), p + q)
        if (attending := attention.get()) and margin.ndim == 1:
            return attending.margin(np.array(np.broadcast_arrays(p, q)), margin)
        return margin

    def conjoin(self, ps: Array) -> Array:
        margin: Array = np.minimum(ps, 0).sum(axis=0) + np.maximum(ps.min(axis=0), 0)
        if (attending := attention.get()) and margin.ndim == 1:
            return attending.margin(ps, margin)
        return margin

    def at_least(self, k: int, ps: Array) -> Array:
        margin: Array = np.sort(ps, axis=0)[-k]
        return margin

    def select(self, p: Array, a: Array, b: Array) -> Array:
        chosen = np.where(p > 0, a, b)
        METER.work += 2000 + 2 * chosen.size
        return chosen if p.all() else np.where(p == 0, np.nan, chosen)

    def lesser(self, a: Array, b: Array) -> Array:
        least: Array = np.minimum(a, b)
        return least

    def greater(self, a: Array, b: Array) -> Array:
        greatest: Array = np.maximum(a, b)
        return greatest

    def absolute(self, a: Array) -> Array:
        size: Array = np.abs(a)
        return size

    def divide(self, a: Array, b: Array) -> Array:
        quotient: Array = a / (b if b.all() else np.where(b == 0, np.nan, b))
        return quotient

    def sqrt(self, a: Array) -> Array:
        root: Array = np.sqrt(a)
        return root

    def log(self, a: Array) -> Array:
        METER.work += 5 * a.size
        logarithm: Array = np.log(np.where(a > 0, a, np.nan))
        return logarithm

    def exp(self, a: Array) -> Array:
        METER.work += 5 * a.size
        power: Array = np.exp(a)
        return power

    def matmul(self, a: Array, b: Array) -> Array:
        if a.ndim == b.ndim == 3 and a.shape[-1] == 1:
            product: Array = np.tensordot(a[..., 0], b, axes=1)
            METER.work += 5000 + 0.04 * product.size * len(b)
        else:
            product = np.einsum("...ijl,...jkl->...ikl", a, b)
            METER.work += 3000 + 0.4 * product.size * b.shape[-3]
        return product

    def eigenvalues(self, matrix: Array) -> Array:
        stack, defined = _finite_stack(matrix)
        values = np.linalg.eigvalsh(stack).T
        values[np.abs(values) < NOISE * np.abs(values).max(axis=0, initial=0)] = 0
        return np.where(defined, values, np.nan)

    def eigenvector(self, matrix: Array, index: int) -> Array:
        stack, defined = _finite_stack(matrix)
        METER.work += 120 * matrix.size
        values, vectors = np.linalg.eigh(stack)
        gaps = np.abs(values - values[:, [index]])
        vectors = vectors * (gaps <= TIE * np.abs(values).max(axis=1, keepdims=True))[:, None, :]
        first = ((vectors**2).sum(axis=2) > TIE**2).argmax(axis=1)
        column = np.einsum("lij,lj->il", vectors, vectors[np.arange(len(stack)), first])
        column[np.abs(column) < NOISE * np.abs(column).max(axis=0)] = 0
        return np.where(defined, column, np.nan)


def _finite_stack(matrix: Array) -> tuple[Array, Array]:
    """Lanes first, as LAPACK wants them, and with undefined ones zeroed, which it would refuse."""
    METER.work += 15_000 + 30 * matrix.size
    defined = np.isfinite(matrix).all(axis=(0, 1))
    return np.moveaxis(np.where(defined, matrix, 0), -1, 0), np.asarray(defined)


BATCH = Batch()
