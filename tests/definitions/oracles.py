"""Hold a definition against an oracle: exactly, case by case, and on all cases as one batch."""

from fractions import Fraction

import numpy as np
from scipy.spatial.distance import squareform
from sympy.utilities.iterables import multiset_partitions

import lemmata as lm
from lemmata.harness.arithmetic.batch import BATCH


def batch(cases):
    return lm.Number(np.stack(cases, axis=-1).astype(float), BATCH)


def lanes(value, many):
    """A batch's value as floats, one row a case."""
    value = lm.number(value)
    return np.moveaxis(np.broadcast_to(value.data.astype(float), (*value.shape, many)), -1, 0)


def agrees(definition, oracle, cases):
    """An undefined value is NaN to the oracle."""
    expected = np.array([oracle(case) for case in cases], dtype=float)
    exact = [lm.number(definition(lm.number(case))).plain() for case in cases]
    assert np.shape(exact) == expected.shape
    np.testing.assert_allclose(exact, expected, atol=1e-9)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(lanes(definition(batch(cases)), len(cases)), expected, atol=1e-9)


def decides(definition, truths, cases):
    answers = iter(truths)
    agrees(definition, lambda _: next(answers), np.array(cases))


def computed(C):
    """The same partition as an algorithm would give it, with an empty slot."""
    return lm.Assignment(lm.concatenate([lm.membership(C), [[False] * lm.Partition(C).n]]))


def tied_points(many, n, seed=0, side=4):
    """On a small grid, so that ties and repeated points abound."""
    return np.random.default_rng(seed).integers(side, size=(many, n, 2))


def symmetric(many, n, low, high, seed=0):
    entries = np.random.default_rng(seed).integers(low, high + 1, size=(many, n * (n - 1) // 2))
    return np.array([squareform(row) for row in entries])


def partitions(n, k=None):
    return list(multiset_partitions(list(range(n)), k))


def labels(C):
    return [label for _, label in sorted((i, label) for label, A in enumerate(C) for i in A)]


def same_block(labels):
    return np.equal.outer(labels, labels)


def fractions(array):
    return np.array(np.asarray(array).tolist(), dtype=object) * Fraction(1)


def scatter(X, C):
    X = fractions(X)
    return sum(((X[list(A)] - X[list(A)].sum(0) / len(A)) ** 2).sum() for A in C if len(A))
