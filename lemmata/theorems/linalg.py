"""The linear algebra behind the results on SSE and NCut.

The paper numbers eigenvalues downwards. Here they ascend, which leaves each statement as it is.
"""

from lemmata import (
    Number,
    Proposition,
    assume,
    choices,
    claim,
    concatenate,
    cover,
    determinant,
    diag,
    eigenvalues,
    eigenvector,
    every,
    forall,
    independent_rows,
    interlaces,
    matrices,
    orthonormalized,
    some,
    trace,
    vanishes,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(
    expect="false", source=f"{PAPER}: Section 2", standing="erratum", repair="linalg.trace_formula"
)
@forall(A=matrices(), B=matrices())
def trace_formula_as_printed(A: Number, B: Number) -> Proposition:
    r"""$\mathrm{tr}(AB) = \sum_{i,j} A_{ij} B_{ij}$.

    It holds if a factor is symmetric, so the paper's results are not affected.
    """
    return trace(A @ B) == (A * B).sum()


@claim(source=f"{PAPER}: Section 2", standing="repair", max_n=6, effort=0.5)
@forall(A=matrices(), B=matrices())
def trace_formula(A: Number, B: Number) -> Proposition:
    r"""$\mathrm{tr}(A^T B) = \sum_{i,j} A_{ij} B_{ij}$."""
    return trace(A.T @ B) == (A * B).sum()


@claim(source=f"{PAPER}: Section 2, and Definition 2", standing="text", max_n=6, effort=0.5)
@forall(M=matrices(columns=(1, 6)))
def singular_values_square_to_eigenvalues(M: Number) -> Proposition:
    r"""For $M$ of shape $n \times m$ with $m \le n$, the eigenvalues of $MM^T$ are the $m$ values
    $\sigma_i^2(M)$ and $n - m$ zeros.

    So $n$ points have full dimension only in $n$ dimensions or more.
    """
    n, m = M.shape
    assume(m <= n, "m ≤ n")
    spectrum, squares = eigenvalues(M @ M.T), eigenvalues(M.T @ M)
    return vanishes(spectrum - concatenate([[0] * (n - m), squares]), scale=squares[-1])


@claim(source=f"{PAPER}: Theorem 1(i)", standing="text", max_n=5)
@forall(A=matrices(symmetric=True), M=matrices(columns=(1, 4)))
def interlacing(A: Number, M: Number) -> Proposition:
    r"""If $A$ is symmetric and $S^T S = I$, the eigenvalues of $B = S^T A S$ interlace those of
    $A$.

    Here $S$ is $M$ with its columns made orthonormal. The theorem is Haemers'.
    """
    assume(M.shape[1] < len(A), "m < n")
    assume(independent_rows(M.T), "the columns of M are independent")
    S = orthonormalized(M)
    return interlaces(eigenvalues(S.T @ A @ S), eigenvalues(A))


# A random S almost never gives equality. A change of basis takes any S to this one.
AXES = "S is the first m columns of the identity, which loses no generality."


def compression(A: Number, m: int) -> tuple[Number, Number]:
    """S and B = SᵀAS."""
    assume(m < len(A), "m < n")
    cover(m > 1, "S has several columns")
    return diag([1] * len(A))[:, :m], A[:m, :m]


def bounds_met(A: Number, B: Number) -> tuple[Proposition, Proposition]:
    """Which eigenvalues of B equal the lower bounds that interlacing gives, and which the upper."""
    inner, outer = eigenvalues(B), eigenvalues(A)
    return inner == outer[: len(B)], inner == outer[-len(B) :]


def is_zero(residual: Number, A: Number) -> Proposition:
    """Eigenvalues move with the residual's square, so floats can only judge that square."""
    return vanishes((residual**2).sum(), scale=(A**2).sum())


@claim(source=f"{PAPER}: Theorem 1(ii)", standing="text", reading=AXES, max_n=4)
@forall(A=matrices(symmetric=True), m=choices(1, 2, 3), i=choices(0, 1, 2))
def equality_lifts_an_eigenvector(A: Number, m: int, i: int) -> Proposition:
    r"""If $\mu_i$ equals one of its two bounds, $B$ has a $\mu_i$-eigenvector $v$ for which $Sv$ is
    one of $A$.

    That is, $AS - \mu_i S$ has dependent columns: a $v$ that it sends to 0 has $Bv = \mu_i v$.
    """
    assume(i < m, "B has an eigenvalue i")
    S, B = compression(A, m)
    lower, upper = bounds_met(A, B)
    assume(lower[i] | upper[i], "the eigenvalue equals a bound")
    R = A @ S - eigenvalues(B)[i] * S
    return vanishes(determinant(R.T @ R), scale=(A**2).sum() ** m)


@claim(source=f"{PAPER}: Theorem 1(iii)", standing="text", reading=AXES, max_n=4)
@forall(A=matrices(symmetric=True), m=choices(1, 2, 3), i=choices(0, 1, 2))
def extreme_equalities_lift_eigenvectors(A: Number, m: int, i: int) -> Proposition:
    r"""If the $l$ greatest eigenvalues of $B$ are those of $A$, then $S$ takes their eigenvectors
    to eigenvectors of $A$; and so for the least.
    """
    assume(i < m, "B has an eigenvalue i")
    S, B = compression(A, m)
    lower, upper = bounds_met(A, B)
    assume(every(lower[: i + 1]) | every(upper[i:]), "equality holds from one end up to i")
    lifted = S @ eigenvector(B, i)
    return is_zero(A @ lifted - eigenvalues(B)[i] * lifted, A)


@claim(
    source=f"{PAPER}: Theorem 1(iv)",
    standing="text",
    reading=f'The paper does not define "tight", so we follow Haemers. {AXES}',
    uses=["linalg.extreme_equalities_lift_eigenvectors"],
    max_n=4,
)
@forall(A=matrices(symmetric=True), m=choices(1, 2, 3))
def tight_interlacing_commutes(A: Number, m: int) -> Proposition:
    r"""If the interlacing is tight, then $SB = AS$.

    It is tight if, for some $k$, the eigenvalues of $B$ are the $k$ least and the $m - k$ greatest
    of $A$.
    """
    S, B = compression(A, m)
    lower, upper = bounds_met(A, B)
    tight = some(every(lower[:k]) & every(upper[k:]) for k in range(m + 1))
    assume(tight, "the interlacing is tight")
    return is_zero(S @ B - A @ S, A)
