"""Exact eigenvalues and eigenvectors of a symmetric matrix, ties included."""

from functools import cmp_to_key, lru_cache
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz_poly

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.irrationals import divide, sqrt
from lemmata.harness.arithmetic.reals import ONE, ZERO, Real, Scalar, atom, ball, identity
from lemmata.harness.arithmetic.signs import Undecidable, sign
from lemmata.harness.effort import METER


def eigenvalues(matrix: Array) -> list[Scalar]:
    """Ascending, with multiplicity."""
    METER.work += 60_000 + 7000 * matrix.size
    similar = _similar_rational(matrix)
    if similar is None:
        return [_enclosed_eigenvalue(matrix, index) for index in range(len(matrix))]
    return _spectrum(similar[0])


def eigenvector(matrix: Array, index: int) -> Array:
    """A positive multiple of the first non-zero column of the eigenspace's projector.

    With m the minimal polynomial, that projector is q(M) / q(λ) for q(x) = m(x) / (x − λ).
    """
    similar = _similar_rational(matrix)
    if similar is None:
        raise Undecidable
    rational, scales = similar
    value = eigenvalues(matrix)[index]
    coefficients = rational.minpoly().coeffs()
    quotient = [coefficients[-1]]
    for coefficient in coefficients[-2:0:-1]:
        quotient.append(quotient[-1] * value + coefficient)
    entries = np.array(rational.tolist(), dtype=object)
    for j in range(len(matrix)):
        power = np.array([ONE if i == j else ZERO for i in range(len(matrix))], dtype=object)
        column = power * ZERO
        for coefficient in reversed(quotient):
            column, power = column + power * coefficient, entries.dot(power)
        if direction := sign(column[j]):
            vector: Array = column * np.array(scales, dtype=object) * direction
            return vector
    raise AssertionError("a projector has a non-zero column")


def _similar_rational(matrix: Array) -> tuple[fmpq_mat, list[Scalar]] | None:
    """A rational S⁻¹MS and the positive diagonal of S, where square roots in M allow one."""
    n = len(matrix)
    if not any(isinstance(entry, Real) for entry in matrix.flat):
        return fmpq_mat(matrix.tolist()), [ONE] * n
    scales: dict[int, Scalar] = {}
    for start in range(n):
        frontier = [] if start in scales else [start]
        scales.setdefault(start, ONE)
        for i in frontier:
            for j in range(n):
                if j not in scales and (step := matrix[i, j] * scales[i]):
                    scales[j] = step * sign(step) if isinstance(step, Real) else ONE
                    frontier.append(j)
    inverses = [divide(ONE, scales[i]) for i in range(n)]
    similar = [[inverses[i] * matrix[i, j] * scales[j] for j in range(n)] for i in range(n)]
    if any(isinstance(entry, Real) for row in similar for entry in row):
        return None
    return fmpq_mat(similar), [scales[i] for i in range(n)]


def _spectrum(rational: fmpq_mat) -> list[Scalar]:
    _, factors = rational.charpoly().factor()
    distinct = [(root, times) for factor, times in factors for root in _roots(factor)]
    distinct.sort(key=lambda pair: float(pair[0]))
    exactly = cmp_to_key(lambda a, b: sign(a - b))  # type: ignore[operator]
    distinct.sort(key=lambda pair: exactly(pair[0]))
    return [root for root, times in distinct for _ in range(times)]


def _roots(irreducible: fmpq_poly) -> list[Scalar]:
    monic = irreducible / irreducible.leading_coefficient()
    if monic.degree() == 1:
        return [-monic[0]]
    if monic.degree() == 2:
        middle = -monic[1] / 2
        radius = sqrt(middle * middle - monic[0])
        return [middle - radius, middle + radius]
    minimal = tuple(int(c) for c in monic.numer().coeffs())
    return [_root(minimal, index) for index in range(monic.degree())]


def _root(minimal: tuple[int, ...], index: int) -> Real:
    return atom(
        "root",
        (minimal, index),
        lambda: _isolate(minimal, ctx.prec)[index],
        lambda: f"root({fmpz_poly(list(minimal))}, {index})",
    )


@lru_cache(maxsize=256)
def _isolate(minimal: tuple[int, ...], bits: int) -> list[arb]:
    """Disjoint enclosures of the roots, which are all real, ascending."""
    with ctx.workprec(bits):
        roots: list[Any] = fmpz_poly(list(minimal)).complex_roots()
    return sorted((root.real for root, _ in roots), key=arb.mid)


def _enclosed_eigenvalue(matrix: Array, index: int) -> Real:
    """By Weyl's inequality, rounding the matrix moves an eigenvalue by at most the error's norm."""

    def enclose() -> arb:
        with ctx.workprec(min(ctx.prec, 256)):
            balls = [ball(entry) for entry in matrix.flat]
            middles = [b.mid().man_exp() for b in balls]
            entries = np.array([m * fmpq(2) ** int(e) for m, e in middles]).reshape(matrix.shape)
            rounded = np.triu(entries) + np.triu(entries, 1).T
            error = 2 * sum((b.rad() for b in balls), arb(0))
            return ball(_spectrum(fmpq_mat(rounded.tolist()))[index]) + arb(0, error.upper())

    key = (tuple(map(identity, matrix.flat)), index)
    return atom("enclosed", key, enclose, lambda: f"eigenvalue({matrix.tolist()}, {index})")
