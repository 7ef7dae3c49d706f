"""Quadratic forms: exact sums of squares, and linear facts about semidefinite matrices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER
from lemmata.harness.proof.terms import Formula, Term, Terms


def completed_squares(form: Array) -> tuple[int, list[Array]] | None:
    """A sign s and vectors v: s·`form` is a positive mixture of the v vᵀ. None if indefinite."""
    signs, vectors = set(), []
    for i in range(len(form)):
        if (row := form[i]).any():
            signs.add((row[i] > 0) - (row[i] < 0))
            if 0 in signs or len(signs) > 1:
                return None
            vectors.append(row / row[i])
            form = form - np.outer(row, vectors[-1])
            METER.work += 5000 + 150 * form.size
    return max(signs, default=1), vectors


@dataclass
class Floor:
    """A symmetric matrix of terms, none of whose eigenvalues is below `least`."""

    terms: Terms
    matrix: Sequence[Sequence[Term]]
    least: Term

    def fact(self, v: Sequence[fmpq | int]) -> Formula:
        """vᵀMv ≥ least·vᵀv; and if M is semidefinite, vᵀMv = 0 only where Mv = 0."""
        terms, weights = self.terms, [fmpq(x) for x in v]
        image = [terms.weighted(zip(row, weights, strict=True)) for row in self.matrix]
        form = terms.weighted(zip(image, weights, strict=True))
        norm = sum((x * x for x in weights), fmpq(0))
        slack = terms.weighted([(form, fmpq(1)), (self.least, -norm)])
        in_kernel = terms.all(map(terms.zero, image))
        kernel = terms.any((terms.negative(self.least), terms.positive(form), in_kernel))
        return terms.both(-terms.negative(slack), kernel)

    def first_facts(self) -> Iterator[Formula]:
        return map(self.fact, np.eye(len(self.matrix), dtype=int).tolist())

    def cuts(self, matrix: Array, least: fmpq) -> list[Formula]:
        """Facts that these values break. Any vector gives a true one, so floats may choose it."""
        gap = matrix - np.eye(len(matrix), dtype=int).astype(object) * least
        size = max(map(abs, gap.flat)) or 1
        values, vectors = np.linalg.eigh((gap / size).astype(float))
        METER.work += 100_000
        found = []
        for direction in vectors.T[values < -1e-12]:
            scales = (m * 4**e for e, m in product(range(5), (1, 2, 3)))
            rounded = (np.rint(direction / abs(direction).max() * scale) for scale in scales)
            candidates = (v.astype(int).astype(object) for v in rounded)
            found += [
                v for v in [next((v for v in candidates if v @ gap @ v < 0), None)] if v is not None
            ]
        return [self.fact(v.tolist()) for v in found]
