"""Numbers behave like NumPy's arrays, and the same in both arithmetics."""

import numpy as np
import pytest

import lemmata as lm
from lemmata import Number, Proposition, number
from lemmata.harness.arithmetic.batch import BATCH

LANES = 24
MATRICES = np.random.default_rng(0).integers(-2, 3, (4, 3, LANES))


def with_an_entry_set(X):
    Y = X.copy()
    Y[1, 2] = X[0, 0] - 7
    return Y + X


LIKE_NUMPY = [
    lambda X: X[1] * X[:, :1] - 3 / (1 + X**2),
    lambda X: X[[0, 2, 3, 3], [1, 1, 0, 2]] ** 3 + X[..., -1].sum() + X[:, None, 0].T,
    lambda X: X.T @ X @ X[0] + np.arange(4) @ X,
    lambda X: np.eye(4) @ X - X.mean(0) + X.sum(axis=1, keepdims=True),
    lambda X: abs(X).max(1) - X.min() + X[0] @ X[1],
    lambda X: np.sqrt(X * X) + np.log(1 + X**2) + (X**2) ** 0.5,
    lambda X: np.where(X > 0, X, -2 * X),
    lambda X: (X[0] <= X[1]) & ~(X[2] == 0) | (X[3] != 1),
    lambda X: (X > 0).sum(0) + (X < 0) * X,
    lambda X: np.trace(X @ X.T) + np.diag(X[0]) + np.diag(X[:3]),
    lambda X: np.linalg.norm(X, axis=1) + np.linalg.norm(X) + np.linalg.norm(X[0], 1),
    lambda X: np.linalg.eigvalsh(X @ X.T),
    lambda X: np.sort(X, axis=0) + np.median(X, axis=0) + np.cumsum(X, axis=0),
    lambda X: np.var(X, axis=0) + np.average(X, axis=0, weights=[1, 2, 3, 4]) + np.prod(X[0]),
    lambda X: np.outer(X[0], X[1]) + np.triu(X[:3], 1) + np.diff(X, axis=0),
    lambda X: np.maximum(X, 0) + np.minimum(X[0], X) + np.sign(X),
    lambda X: np.argmin(X, axis=0) + np.argmax(X[0]),
    lambda X: X[np.argmin(X[:, 0])] + X[1, np.argmax(X[0])],
    lambda X: np.concatenate([X, np.stack([X[0], X[1]])]).reshape(3, 6),
    lambda X: np.all(X > -2, axis=0) & np.any(X[0] > 0),
    with_an_entry_set,
]


def floats(value):
    data = value.data.astype(float)
    return data > 0 if isinstance(value, Proposition) else data


@pytest.mark.parametrize("formula", LIKE_NUMPY)
def test_both_arithmetics_agree_with_numpy(formula):
    batch = floats(formula(Number(MATRICES.astype(float), BATCH)))
    for lane in range(LANES):
        expected = formula(MATRICES[..., lane].astype(float))
        assert np.allclose(batch[..., lane], expected)
        assert np.allclose(floats(formula(number(MATRICES[..., lane])))[..., 0], expected)


MARGINS = [
    lambda X: lm.every(X[0] <= X[1]),
    lambda X: lm.some(x > 1 for x in X[0]),
    lambda X: lm.implies(X[0, 0] < X[0, 1], X[1, 0] / X[1, 1] >= 1),
    lambda X: lm.count(X > 0) >= 5,
    lambda X: lm.count(X[0] > 0) == 1,
    lambda X: X[0, 0] - X[1, 1] <= 0,
    lambda X: lm.sqrt(X[0, 0]) < lm.log(X[0, 1]),
    lambda X: lm.where(X[0, 0] != 0, 1 / X[0, 0], 0) < 1,
    lambda X: lm.first_least(X[:, 0])[2],
    lambda X: lm.eigenvector(X.T @ X, 0)[1] > 0.1,
]


@pytest.mark.parametrize("formula", MARGINS)
def test_margins_agree_ties_and_undefined_included(formula):
    with np.errstate(all="ignore"):
        batch = formula(Number(MATRICES.astype(float), BATCH)).data
    exact = [formula(number(MATRICES[..., lane])).data.item() for lane in range(LANES)]
    assert np.array_equal(np.sign(batch), np.sign(exact))
    assert np.allclose(batch, exact)


def test_a_difference_has_the_margin_of_its_operands():
    a, b = number(99), number(101)
    assert (a - b <= 0).data.item() == (a <= b).data.item() == pytest.approx(0.01)


def test_count_is_compared_like_its_value():
    truths = number([1, 2, 3]) > 1
    assert [bool(lm.count(truths) < k) for k in range(5)] == [2 < k for k in range(5)]  # noqa: SIM300
    assert [bool(lm.count(truths) > k) for k in range(-1, 4)] == [True, True, True, False, False]


def test_an_integer_is_not_a_proposition():
    with pytest.raises(TypeError, match="-2"):
        lm.every([number(1) > 0, -2])


def test_the_hidden_axis_cannot_be_indexed():
    with pytest.raises(IndexError):
        number([1, 2])[0, 0]


def test_a_remembered_result_is_not_shared():
    X = number([[0], [3]])
    lm.squared_distances(X)[0, 1] = 5
    assert lm.squared_distances(X)[0, 1] == 9
    X[1, 0] = 2
    assert lm.squared_distances(X)[0, 1] == 4
