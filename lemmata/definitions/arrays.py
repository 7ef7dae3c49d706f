"""The arrays that definitions take, each checked in one place."""

from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language.functions import remembered, some
from lemmata.harness.language.values import Number, Operand, number


def as_points(X: Operand) -> Number:
    """One point a row. A vector stands for points on a line."""
    points = number(X)
    if points.ndim not in (1, 2) or not len(points):
        raise ValueError(f"expected points, one a row, not an array of shape {points.shape}")
    return points if points.ndim == 2 else _column(points)


@remembered
def _column(x: Number) -> Number:
    return x[:, None]


def as_weights(w: Operand, n: int) -> Number:
    weights = number(w)
    if weights.shape != (n,):
        raise ValueError(f"{n} points need {n} weights, not an array of shape {weights.shape}")
    return weights


def as_graph(W: Operand, *, symmetric: bool = False) -> Number:
    return _square(W, symmetric, "edge weights", "for a NetworkX graph, pass to_numpy_array(G)")


def as_distances(D: Operand, *, symmetric: bool = True) -> Number:
    return _square(D, symmetric, "distances", "for points X, pass euclidean_distances(X)")


def _square(M: Operand, symmetric: bool, entries: str, advice: str) -> Number:
    matrix = number(M)
    square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1] > 0
    if not square or (symmetric and matrix.arithmetic is EXACT and _asymmetric(matrix)):
        raise ValueError(
            f"expected a {'symmetric' if symmetric else 'square'} matrix of {entries}, and this "
            f"array of shape {matrix.shape} is not one: {advice}"
        )
    return matrix


@remembered
def _asymmetric(M: Number) -> bool:
    # Entries that are written alike need no comparison.
    unlike = (M.data != M.T.data)[..., 0]
    return bool(unlike.any() and some(M[unlike] != M.T[unlike]).concrete() > 0)
