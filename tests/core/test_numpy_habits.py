"""Code written with NumPy habits gives NumPy's values, exactly and on the batch path."""

import math

import numpy as np
import pytest

from lemmata import forall, number, points
from lemmata.harness.evaluation import decide, screen


def nearest(X):
    return ((X[:, None] - X[None, :2]) ** 2).sum(-1)


def filled_in(X):
    D = np.zeros((len(X), len(X)))
    for i in range(len(X)):
        for j in range(i):
            D[i][j] = D[j, i] = math.dist(X[i], X[j])
    return D


def written_through_views(X):
    Y = X.copy()
    first = Y[0]
    Y[0, 1] = 7
    first[0] = 5
    for row in Y[1:]:
        row[2] = row[0] + 1
    Y[[2, 3]][0] = 9
    return Y + X


def sorted_in_place(X):
    Y = X.copy()
    Y[1:].sort(axis=0)
    return Y


def labelled(X):
    labels = np.zeros(len(X), dtype=int)
    labels[X[:, 0] > 0] = 7
    labels[0] = X[0].argmax()
    return labels


HABITS = [
    filled_in,
    written_through_views,
    lambda X: X[:2][nearest(X).argmin(1)],
    lambda X: nearest(X)[np.arange(len(X)), nearest(X).argmax(axis=1)],
    lambda X: X.var(axis=0) + X.std() + X.cumsum(0)[2] + X[0].prod(),
    lambda X: np.cov(X.T) + np.cov(X, rowvar=False, bias=True) + np.cov(X[0]),
    lambda X: np.linalg.det(X[:3]) + np.linalg.det(X[:2, :2]),
    lambda X: np.linalg.inv(X[:3]) + np.linalg.solve(X[1:3, :2], X[0, :2]).sum(),
    lambda X: np.linalg.svd(X, compute_uv=False),
    lambda X: np.clip(X, 0, 3) + X.clip(1, None) + np.ptp(X, axis=0),
    lambda X: (X > 0).astype(int).sum() + X[0, :1].item(),
    lambda X: math.sqrt(X[0] @ X[0]) + math.log(X[1] @ X[1], 2) + math.fabs(X[0, 0]),
    lambda X: np.einsum("ij,ij->", X, X) + np.linalg.matrix_power(X[:3], 3),
    lambda X: np.hstack([X, np.delete(X, 0, axis=1)]),
    lambda X: np.maximum.outer(X[0], X[1]) + np.add.reduce(X) + np.linalg.matrix_power(X[:3], -2),
    lambda X: np.quantile(X, [0.3, 1], axis=0) + np.percentile(X, 40) + X.max(initial=20),
    lambda X: np.tile(X[0], (8, 1)) + X.repeat(2, axis=0) + np.roll(X[1], 1) + X.take([5]),
    lambda X: np.column_stack([X[:, 0], X]) + np.expand_dims(X[:, 1], 1).squeeze(),
    lambda X: np.divide(1, X, out=np.zeros_like(X), where=X > 0) + np.sum(X, dtype=float),
    lambda X: (X > 0).any(axis=1, keepdims=True) * X + np.isfinite(X) / 2 + (1 - (X > 0)),
    lambda X: np.exp(-X / 4) + np.log1p(X * X) + math.exp(X[0, 0] / 9),
    sorted_in_place,
]
BRANCHING_HABITS = [
    lambda X: X[0][np.argsort(X[1])],
    lambda X: X[X[:, 0] >= X[0, 0]].mean(0),
    lambda X: (X / 2).astype(int),
    lambda X: X[X[:, 0].nonzero()].sum(0),
    lambda X: np.floor(X / 4) + np.ceil(X / 4) + np.round(X / 4) + (X / 7).round(1),
    lambda X: np.unique(X),
    lambda X: np.bincount(X.argmin(1), minlength=3) + np.bincount(X.argmin(1), X[:, 0], 3),
    lambda X: np.arange(4)[X[:, 0] >= X[0, 0]],
    labelled,
]


def agreeing(habit, seed):
    """A claim that the habit gives what NumPy gives, and the one case to try it on."""
    plain = np.random.default_rng(seed).integers(-9, 10, (4, 3)).astype(float)
    expected = np.round(habit(plain), 7)

    @forall(X=points())
    def agrees(X):
        value = number(habit(X))
        return (value.shape == expected.shape) & (abs(value - expected) < 1e-6).all()

    return agrees, agrees.space.case(4, {"X": plain})


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("habit", HABITS + BRANCHING_HABITS)
def test_it_is_exact(habit, seed):
    outcome = decide(*agreeing(habit, seed))
    assert outcome.margin[0] > 0
    assert not outcome.left_for_floats


@pytest.mark.parametrize("habit", HABITS)
def test_it_is_on_the_batch_path(habit):
    claim, case = agreeing(habit, 0)
    assert (screen(claim, case.floats().pick([0, 0, 0])).margin > 0).all()
