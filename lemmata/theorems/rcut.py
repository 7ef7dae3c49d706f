"""The ratio cut, to which the paper's closing remark carries over its results on NCut."""

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    between,
    block_projection,
    claim,
    count,
    eigenvalues,
    every,
    forall,
    graphs,
    interlaces,
    join,
    laplacian,
    meet,
    optimal_partitions,
    ordered_partitions,
    ordered_refinements,
    partitions,
    printed_rcut,
    rcut,
    refinements,
    some,
    stack,
    sum_bounds,
    trace,
    vanishes,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)
REMARK = f"{PAPER}: Section 4, closing remark"
STANDARD = "RCut is the standard one, to which the paper's proofs apply, not its printed sum."


@claim(expect="false", source=REMARK, standing="erratum", repair="rcut.split_raises")
@forall(W=graphs(), C=ordered_partitions(k=(2, 8)), D=ordered_refinements("C"))
def split_raises_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Strictly refining $K \ge 2$ clusters strictly raises
    $\sum_{i<j} \mathrm{cut}(C_i, C_j) / |C_j|$.

    Like the printed NCut, this sum has half of the standard terms, and depends on their order.
    """
    return printed_rcut(W, D) > printed_rcut(W, C)


@claim(source=REMARK, standing="repair", uses=["rcut.split_bounds"])
@forall(W=graphs(connected=True), C=partitions(), D=refinements("C"))
def split_raises(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""On a connected graph, every strict refinement strictly raises
    $\mathrm{RCut} = \sum_i \mathrm{cut}(C_i, V \setminus C_i) / |C_i|$.
    """
    return rcut(W, D) > rcut(W, C)


@claim(expect="false", source=REMARK, standing="erratum", repair="rcut.trace_form", max_n=6)
@forall(W=graphs(), C=ordered_partitions())
def trace_form_as_printed(W: Number, C: Partition) -> Proposition:
    r"""The printed RCut is $\mathrm{tr}(H_C L_u H_C)$, with $L_u$ the unnormalized Laplacian."""
    H = block_projection(C)
    return vanishes(printed_rcut(W, C) - trace(H @ laplacian(W) @ H), scale=W.sum())


@claim(source=REMARK, standing="repair", max_n=6, effort=0.5)
@forall(W=graphs(), C=partitions())
def trace_form(W: Number, C: Partition) -> Proposition:
    r"""The standard RCut is $\mathrm{tr}(H_C L_u H_C)$."""
    H = block_projection(C)
    return vanishes(rcut(W, C) - trace(H @ laplacian(W) @ H), scale=W.sum())


@claim(source=REMARK, standing="text", uses=["linalg.interlacing"], max_n=6, effort=0.5)
@forall(W=graphs(), C=partitions(k=(2, 6)))
def projection_interlaces(W: Number, C: Partition) -> Proposition:
    r"""$H_C L_u H_C$ has at most $K - 1$ positive eigenvalues, and its $K$ greatest interlace those
    of $L_u$.
    """
    H, L = block_projection(C), laplacian(W)
    inner = eigenvalues(H @ L @ H)
    return (count(inner > 0) <= len(C) - 1) & interlaces(inner[-len(C) :], eigenvalues(L))


@claim(
    source=REMARK,
    standing="reading",
    reading=f"These are the bounds of Theorem 13, rebuilt from its proof. {STANDARD}",
    uses=["rcut.trace_form", "rcut.projection_interlaces", "sse.projections_absorb"],
    max_n=6,
    effort=0.5,
)
@forall(W=graphs(), C=partitions(), D=refinements("C"))
def split_bounds(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Refining to $j$ more clusters raises RCut by between the sums of the $j$ least and the $j$
    greatest non-zero eigenvalues of $L_u$.
    """
    low, high = sum_bounds(eigenvalues(laplacian(W))[1:], len(D) - len(C))
    return between(low, rcut(W, D) - rcut(W, C), high)


@claim(
    source=REMARK,
    standing="text",
    reading=STANDARD,
    uses=["rcut.split_raises"],
    max_n=6,
    effort=0.5,
)
@forall(W=graphs())
def optimum_increases(W: Number) -> Proposition:
    """The least standard RCut rises strictly with the number of clusters."""
    least = stack(optimal_partitions(rcut, W, k).value for k in range(1, len(W) + 1))
    return every(least[:-1] < least[1:])


@claim(expect="false", source=REMARK, standing="erratum", repair="rcut.difference_bounds", max_n=6)
@forall(W=graphs(), C=ordered_partitions(), D=ordered_partitions())
def difference_bounds_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""The printed Theorem 15 or 16 holds for RCut and $L_u$.

    Their sums are empty here too. A witness fails both theorems, under both RCuts.
    """
    assume(len(D) <= len(C) < len(W), "|D| ≤ |C| < n")
    spectrum, finer, coarser = eigenvalues(laplacian(W))[1:], len(meet(C, D)), len(join(C, D))
    by_meet = sum_bounds(spectrum, len(C) - finer, len(D) - finer)
    by_join = sum_bounds(spectrum, coarser - len(D), coarser - len(C))
    differences = [f(W, D) - f(W, C) for f in (printed_rcut, rcut)]
    return some(between(high, x, low) for low, high in (by_meet, by_join) for x in differences)


@claim(source=REMARK, standing="repair", uses=["rcut.split_bounds"], max_n=6, effort=0.5)
@forall(W=graphs(), C=partitions(), D=partitions())
def difference_bounds(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""The repaired Theorems 15 and 16 hold for the standard RCut and $L_u$."""
    spectrum, difference = eigenvalues(laplacian(W))[1:], rcut(W, D) - rcut(W, C)
    finer, coarser = len(meet(C, D)), len(join(C, D))
    by_meet = sum_bounds(spectrum, finer - len(C), finer - len(D))
    by_join = sum_bounds(spectrum, len(D) - coarser, len(C) - coarser)
    return every(between(low, difference, high) for low, high in (by_meet, by_join))
