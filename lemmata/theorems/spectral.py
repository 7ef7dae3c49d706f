"""The k-means objective as a trace, graph Laplacians, and an exercise on cuts."""

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    claim,
    connected,
    diag,
    eigenvalues,
    every,
    forall,
    graphs,
    indicator,
    laplacian,
    matrices,
    normalized_indicator,
    number,
    partitions,
    points,
    rcut,
    sse,
    trace,
    vanishes,
    within_similarity,
)

NOTES = "Proofs, Exercises and Literature - Nonconvex Clustering"
PRINTED = (
    (0, 9, 0, 0, 9, 0),
    (9, 0, 0, 5, 8, 0),
    (0, 0, 0, 0, 0, 6),
    (0, 5, 0, 0, 4, 0),
    (9, 8, 0, 4, 0, 0),
    (0, 0, 9, 0, 0, 0),
)


@claim(source=f"{NOTES}: Theorem 1", standing="text", max_n=6)
@forall(D=points(distinct=False), C=partitions())
def objectives_agree(D: Number, C: Partition) -> Proposition:
    r"""$\|D - YX^T\|^2 + \mathrm{tr}(Z^T D D^T Z) = \|D\|^2$, so what minimizes the first term
    maximizes the second.

    Here $Y$ indicates the clusters, $X = D^T Y (Y^T Y)^{-1}$ and $Z = Y (Y^T Y)^{-1/2}$. The first
    term is the SSE.
    """
    Y, Z = indicator(C), normalized_indicator(C)
    X = D.T @ Y / diag(Y.T @ Y)
    error = ((D - Y @ X.T) ** 2).sum()
    return (error + trace(Z.T @ D @ D.T @ Z) == (D**2).sum()) & (error == sse(D, C))


@claim(source=f"{NOTES}: Proposition 2", standing="text", max_n=6)
@forall(M=matrices(symmetric=True), v=matrices(columns=1))
def laplacian_is_semidefinite(M: Number, v: Number) -> Proposition:
    r"""For symmetric $W \ge 0$, the Laplacian $L$ is positive semi-definite, as
    $v^T L v = \frac{1}{2} \sum_{i,j} W_{ij} (v_i - v_j)^2$.

    Here $W$ is $|M|$, entry by entry, so it may have loops.
    """
    W = abs(M)
    L = laplacian(W)
    residual = v.T @ L @ v - (W * (v - v.T) ** 2).sum() / 2
    return vanishes(residual, scale=(W * v**2).sum()) & (eigenvalues(L)[0] >= 0)


@claim(
    expect="false",
    source=f"{NOTES}: Proposition 2, its title",
    standing="reading",
    reading="The title is taken at its word.",
    repair="spectral.laplacian_is_semidefinite",
    max_n=6,
)
@forall(W=graphs())
def laplacian_is_definite(W: Number) -> Proposition:
    """A graph's Laplacian is positive definite.

    Only the title says so. The proposition itself says semi-definite.
    """
    return eigenvalues(laplacian(W))[0] > 0


def assume_components(W: Number, C: Partition) -> None:
    assume(W[C.labels[:, None] != C.labels].sum() == 0, "no edge joins two clusters")
    assume(every(connected(W[list(A)][:, list(A)]) for A in C), "each cluster is connected")


@claim(
    expect="false",
    source=f"{NOTES}: Exercise 1",
    standing="erratum",
    repair="spectral.exercise",
    min_n=6,
    max_n=6,
)
@forall(C=partitions(k=2))
def exercise_as_printed(C: Partition) -> Proposition:
    r"""The printed matrix $W$ is symmetric, and its two components have $\mathrm{Sim} = 26.5$.

    Our copy has $W_{36} = 6$ and $W_{63} = 9$, which gives 25. The worked solution uses 9 for both.
    The copy is machine-read, so the slip may not be the author's.
    """
    W = number(PRINTED)
    assume_components(W, C)
    return (within_similarity(W, C) == 26.5) & every(W == W.T)


@claim(source=f"{NOTES}: Exercise 1", standing="repair", min_n=6, max_n=6)
@forall(C=partitions())
def exercise(C: Partition) -> Proposition:
    r"""With $W_{36} = 9$, the matrix is symmetric and has two components, with
    $\mathrm{Sim} = 26.5$ and $\mathrm{Cut} = 0$.
    """
    W = number(PRINTED)
    W[2, 5] = 9
    assume_components(W, C)
    return every([W == W.T, len(C) == 2, within_similarity(W, C) == 26.5, rcut(W, C) == 0])


@claim(source=f"{NOTES}: Exercise 1(c)", standing="text", max_n=6, effort=0.5)
@forall(W=graphs(connected=False), C=partitions())
def sim_and_cut_are_traces(W: Number, C: Partition) -> Proposition:
    r"""The traces that define Sim and Cut are the sums over clusters that the solution computes.

    They are $\mathrm{tr}(Y^T W Y (Y^T Y)^{-1})$ and $\mathrm{tr}(Y^T W (1 - Y) (Y^T Y)^{-1})$. So
    Cut is the standard ratio cut.
    """
    Y = indicator(C)
    inverse = diag(1 / diag(Y.T @ Y))
    sim_agrees = trace(Y.T @ W @ Y @ inverse) == within_similarity(W, C)
    return sim_agrees & (trace(Y.T @ W @ (1 - Y) @ inverse) == rcut(W, C))
