"""Singular values, interlacing, and the bounds that sums of eigenvalues give."""

from itertools import combinations

from lemmata.harness.language.functions import eigenvalues, every, remembered, some, sqrt, stack
from lemmata.harness.language.values import Number, Operand, Proposition, number

MAX_DETERMINANT = 12


@remembered
def squared_singular_values(M: Operand) -> Number:
    r"""$\sigma_i^2(M)$, ascending: the eigenvalues of the smaller of $M M^T$ and $M^T M$.

    Rebagliati, section 2, lists them downwards.

    >>> squared_singular_values([[0, 3, 0], [2, 0, 0]])
    [4, 9]
    """
    if M.ndim != 2:
        raise ValueError(f"singular values need a matrix, not an array of shape {M.shape}")
    rows, columns = M.shape
    return eigenvalues(M @ M.T if rows <= columns else M.T @ M)


def singular_values(M: Operand) -> Number:
    r"""$\sigma_i(M)$, ascending: the roots of `squared_singular_values`, which are cheaper.

    >>> singular_values([[0, 3, 0], [2, 0, 0]])
    [2, 3]
    """
    return sqrt(squared_singular_values(M))


def independent_rows(X: Operand) -> Proposition:
    r"""The $n$ rows are linearly independent: $\dim(X) = n$ in Rebagliati's Definition 2.

    >>> independent_rows([[1, 2], [2, 4]])
    False
    """
    rows, columns = number(X).shape
    return (squared_singular_values(X)[0] > 0) & (rows <= columns)


def determinant(M: Operand) -> Number:
    r"""$\det M$, by Laplace expansion: it never divides, so singular matrices are no exception.

    The work doubles with each row, and the limit is 12 rows.

    >>> determinant([[1, 2], [3, 4]])
    -2
    """
    M = number(M)
    if M.ndim != 2 or not (n := len(M)) == M.shape[1] <= MAX_DETERMINANT:
        raise ValueError(
            f"a determinant needs a square matrix of at most {MAX_DETERMINANT} rows, "
            f"not one of shape {M.shape}"
        )
    minors: dict[tuple[int, ...], Operand] = {(): 1}
    for row in range(n):
        minors = {
            columns: sum(
                (-1) ** (row + at) * M[row, column] * minors[columns[:at] + columns[at + 1 :]]
                for at, column in enumerate(columns)
            )
            for columns in combinations(range(n), row + 1)
        }
    return number(minors[tuple(range(n))])


def orthonormalized(M: Operand) -> Number:
    r"""The $Q$ of $M = QR$, by Gram–Schmidt. A column that depends on earlier ones is undefined.

    It leaves orthonormal columns as they are, so it reaches every $S$ with $S^T S = I$.

    >>> orthonormalized([[3, 1], [4, 0]])
    [[3/5, 4/5], [4/5, -3/5]]
    """
    columns: list[Number] = []
    for column in number(M).T:
        for earlier in columns:
            column = column - earlier * (column @ earlier / (earlier @ earlier))
        columns.append(column)
    orthogonal: Number = stack(columns, axis=1)
    return orthogonal / sqrt((orthogonal**2).sum(0))


def vanishes(residual: Operand, scale: Operand) -> Proposition:
    """Every entry is exactly 0.

    `scale` has no bearing on the truth. It is the size of the terms that cancel, by which the
    search tells rounding from a real difference.

    >>> vanishes([0, 1e-30], scale=1000)
    False
    """
    return every(number(residual) + scale == scale)


def is_eigenvector(M: Operand, v: Operand, value: Operand) -> Proposition:
    r"""$M v = \lambda v$ for this value $\lambda$, and $v \ne 0$.

    >>> is_eigenvector([[2, 1], [1, 2]], [1, 1], 3)
    True
    """
    M, v = number(M), number(v)
    return vanishes(M @ v - v * value, (abs(M) @ abs(v)).max()) & some(v != 0)


def interlaces(inner: Operand, outer: Operand) -> Proposition:
    r"""$\lambda_i \le \mu_i \le \lambda_{n-m+i}$ for ascending $\mu$ (inner) and $\lambda$ (outer).

    Their lengths are $m \le n$. Rebagliati, section 2, after Haemers.

    >>> interlaces([1, 4], [1, 2, 5])
    True
    """
    inner, outer = number(inner), number(outer)
    if (m := len(inner)) > (n := len(outer)):
        raise ValueError(f"{m} values cannot interlace {n}: give the shorter list first")
    return every((outer[:m] <= inner) & (inner <= outer[n - m :]))


def sum_bounds(ascending: Operand, added: int, subtracted: int = 0) -> tuple[Number, Number]:
    r"""The least and the greatest that a sum of `added` values less a sum of `subtracted` can be.

    For ascending $v_1, \dots, v_n$ and counts $a$ and $s$, the least is
    $\sum_{i \le a} v_i - \sum_{i \le s} v_{n+1-i}$. A sum of a negative number of terms is empty.
    These are the bounds of Rebagliati's Theorems 6 to 8, 13, 15 and 16.

    >>> sum_bounds([1, 2, 7], 2)
    (3, 9)
    >>> sum_bounds([1, 2, 7], 2, 1)
    (-4, 8)
    """
    values, a, s = number(ascending), max(added, 0), max(subtracted, 0)
    if max(a, s) > len(values):
        raise ValueError(f"cannot sum {max(a, s)} of {len(values)} values")
    descending = values[::-1]
    return values[:a].sum() - descending[:s].sum(), descending[:a].sum() - values[:s].sum()


def between(low: Operand, value: Operand, high: Operand) -> Proposition:
    """`low <= value <= high`, which as a Python chain would leave the batch path.

    >>> between(1, 2, 2)
    True
    """
    return (number(low) <= number(value)) & (number(value) <= number(high))
