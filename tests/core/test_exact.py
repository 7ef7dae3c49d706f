"""The exact arithmetic against mpmath, NumPy and identities that floats cannot settle."""

import math
import random
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest

from lemmata import (
    eigenvalues,
    eigenvector,
    every,
    log,
    minimum,
    normalized_laplacian,
    number,
    sqrt,
    trace,
    where,
)
from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.arithmetic.signs import Undecidable

HAIR = Fraction(1, 10**90)
PATH = nx.to_numpy_array(nx.path_graph(7), dtype=int)


def nmi_of_itself():
    entropy = log(3) - log(2) * Fraction(2, 3)
    return entropy / sqrt(entropy * entropy)


TIES = {
    "radicals": lambda: (sqrt(2) + sqrt(8), sqrt(18)),
    "denesting": lambda: (sqrt(5 + 2 * sqrt(6)), sqrt(2) + sqrt(3)),
    "inverse": lambda: (1 / (sqrt(3) - sqrt(2)), sqrt(3) + sqrt(2)),
    "many roots": lambda: (sum(sqrt(p) for p in range(40)), sum(map(sqrt, range(39, -1, -1)))),
    "large factors": lambda: (sqrt((2**61 - 1) * (2**89 - 1)), sqrt(2**61 - 1) * sqrt(2**89 - 1)),
    "logarithms": lambda: (log(Fraction(12, 5)), 2 * log(2) + log(3) - log(5)),
    "log of a root": lambda: (2 * log(sqrt(6)), log(6)),
    "quotient of logs": lambda: (nmi_of_itself(), 1),
    "trace": lambda: (eigenvalues(PATH + np.diag([1, 0, 0, 2, 0, 0, 0])).sum(), 3),
    "squares": lambda: ((eigenvalues(PATH) ** 2).sum(), 12),
    "mirrored spectrum": lambda: (eigenvalues(PATH[:6, :6])[0], -eigenvalues(PATH[:6, :6])[-1]),
    "nested eigenvalue": lambda: (eigenvalues(PATH)[-1], sqrt(2 + sqrt(2))),
    "bipartite": lambda: (eigenvalues(normalized_laplacian(PATH))[-1], 2),
}


@pytest.mark.parametrize("name", TIES)
def test_irrational_ties_are_decided_and_a_hair_breaks_them(name):
    a, b = TIES[name]()
    assert a == b
    assert not a < b
    assert a < b + HAIR
    assert a > b - HAIR


def expression(rng, depth):
    """The same random formula as a Number and in mpmath."""
    if depth == 0:
        q = Fraction(rng.randint(1, 30), rng.randint(1, 6))
        return number(q), mpmath.mpf(q.numerator) / q.denominator
    (a, x), (b, y) = expression(rng, depth - 1), expression(rng, depth - 1)
    return rng.choice(
        [
            lambda: (a + b, x + y),
            lambda: (a - b, x - y),
            lambda: (a * b, x * y),
            lambda: (a / (1 + b * b), x / (1 + y * y)),
            lambda: (sqrt(abs(a)), mpmath.sqrt(abs(x))),
            lambda: (log(1 + abs(a)), mpmath.log(1 + abs(x))),
        ]
    )()


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_agree_with_mpmath_to_forty_digits(seed):
    with mpmath.workdps(120):
        ours, theirs = expression(random.Random(seed), 3)
        floor = int(mpmath.floor(theirs * 10**40))
    assert Fraction(floor - 1, 10**40) < ours < Fraction(floor + 2, 10**40)


@pytest.mark.parametrize("seed", range(12))
def test_spectra_agree_with_numpy_and_networkx(seed):
    rng = np.random.default_rng(seed)
    n = 2 + seed % 5
    W = np.triu(rng.integers(0, 4, (n, n)) + np.eye(n, k=1, dtype=int), 1)
    W += W.T
    theirs = nx.normalized_laplacian_spectrum(nx.from_numpy_array(W))
    L = normalized_laplacian(W)
    assert np.allclose(np.asarray(eigenvalues(L)), theirs)
    assert eigenvalues(L).sum() == trace(L)
    v = eigenvector(L, 1)
    assert np.allclose(np.asarray(L) @ np.asarray(v), theirs[1] * np.asarray(v))
    assert np.allclose(np.asarray(eigenvalues(sqrt(W) + W)), np.linalg.eigvalsh(np.sqrt(W) + W))


def test_a_repeated_eigenvalue_has_one_definite_vector():
    v = eigenvector(3 * np.eye(3, dtype=int) - 1, 2)
    assert every(v * sqrt(6) == [2, -1, -1])


def test_an_asymmetric_matrix_has_no_eigenvalues_here():
    with pytest.raises(ValueError, match="symmetric"):
        eigenvalues([[0, 1], [2, 0]])


def test_a_tie_that_cannot_be_proved_is_not_guessed():
    with pytest.raises(Undecidable):
        bool(log(1 + sqrt(2)) + log(sqrt(2) - 1) == 0)


@pytest.mark.parametrize("undefined", [number(1) / 0, sqrt(-1), log(0), minimum([])])
def test_undefined_is_neither_true_nor_false(undefined):
    assert repr(undefined * 0 == 0) == repr(~(undefined < 1)) == "undefined"
    assert (undefined < 1) | True
    assert not (undefined < 1) & False
    assert where(True, 2, undefined) == 2


def test_infinity_bounds_every_number():
    assert minimum([math.inf, number(10) ** 400]) < math.inf


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (1.9, Fraction(19, 10)),
        (1 / 3, Fraction(1, 3)),
        (-22 / 7, Fraction(-22, 7)),
        (0.1 + 0.2, Fraction(3, 10)),
        (9973 / 9967, Fraction(9973, 9967)),
        (1e-30, Fraction(1, 10**30)),
        (math.sqrt(3), None),
        (math.sqrt(3e18), None),
        (2.0**-52, None),
    ],
)
def test_what_a_float_stands_for(written, meant):
    assert intended(written) == meant
