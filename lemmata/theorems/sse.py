"""The sum of squared errors along the lattice of clusterings.

The paper numbers singular values and eigenvalues downwards.
"""

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    between,
    block_projection,
    centroids,
    choices,
    claim,
    count,
    cover,
    eigenvalues,
    every,
    exists,
    forall,
    independent_rows,
    interlaces,
    join,
    meet,
    minimum,
    number,
    optimal_partitions,
    partitions,
    points,
    proper,
    proposition,
    refinements,
    refines,
    some,
    squared_singular_values,
    sse,
    stack,
    sum_bounds,
    top,
    trace,
    wide_points,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(
    expect="false",
    source=f"{PAPER}: Section 2, strict monotonicity",
    standing="erratum",
    repair="sse.proper_split_lowers",
)
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def monotone_as_defined(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""SSE is strictly monotone as section 2 defines it: the finer clustering has more.

    The definition has its inequality the wrong way round. The theorems state the right direction.
    """
    assume(proper(X, D), "D is proper")
    return sse(X, C) < sse(X, D)


@claim(
    expect="false", source=f"{PAPER}: Abstract", standing="denied", repair="sse.proper_split_lowers"
)
@forall(X=points(), C=partitions(), D=refinements("C"))
def split_lowers(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Every strict refinement $D$ of $C$ has $\mathrm{SSE}(D) < \mathrm{SSE}(C)$.

    The abstract and the introduction say so without a condition. Section 3 says that one is needed.
    """
    return sse(X, D) < sse(X, C)


@claim(source=f"{PAPER}: Abstract, in weak form", standing="ours", uses=["sse.split_gain"])
@forall(X=points(), C=partitions(), D=refinements("C"))
def split_never_raises(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Every refinement $D$ of $C$ has $\mathrm{SSE}(D) \le \mathrm{SSE}(C)$."""
    return sse(X, D) <= sse(X, C)


@claim(source=f"{PAPER}: Theorem 9, as an identity", standing="ours", effort=0.5)
@forall(X=points(), C=partitions(), D=refinements("C"))
def split_gain(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Refining lowers SSE by $\sum_i \|\mu_D(i) - \mu_C(i)\|^2$, where $\mu(i)$ is the centroid of
    point $i$.
    """
    shifts = centroids(X, D)[D.labels] - centroids(X, C)[C.labels]
    return sse(X, C) == sse(X, D) + (shifts**2).sum()


@claim(source=f"{PAPER}: Theorem 9, sharpened", standing="ours", uses=["sse.split_gain"])
@forall(X=points(), C=partitions(), D=refinements("C"))
def split_lowers_iff_a_centroid_changes(X: Number, C: Partition, D: Partition) -> Proposition:
    """A refinement strictly lowers SSE exactly when it changes the centroid of some point."""
    changes = some(centroids(X, D)[D.labels] != centroids(X, C)[C.labels])
    cover(changes, "a centroid changes")
    cover(~changes, "no centroid changes")
    return (sse(X, D) < sse(X, C)) == changes


@claim(source=f"{PAPER}: Section 1", standing="text", max_n=6, effort=0.5)
@forall(X=points(), C=partitions())
def vanishes_on_single_points(X: Number, C: Partition) -> Proposition:
    """SSE is zero if each point is a cluster of its own; on distinct points, only then."""
    return (sse(X, C) == 0) == (len(C) == len(X))


@claim(
    source=f"{PAPER}: Observation 2",
    standing="text",
    uses=["sse.proper_split_lowers", "proper.farthest_point_splits_properly"],
    max_n=6,
)
@forall(X=points())
def optimum_decreases(X: Number) -> Proposition:
    r"""For $K < n$, the least SSE with more than $K$ clusters is below the least with $K$.

    So is the least with exactly $K + 1$, which is what the proof shows.
    """
    least = stack(optimal_partitions(sse, X, k).value for k in range(1, len(X) + 1))
    as_printed = every(minimum(least[k + 1 :]) < least[k] for k in range(len(X) - 1))
    return as_printed & every(least[1:] < least[:-1])


@claim(source=f"{PAPER}: Section 3, after Observation 2", standing="text", max_n=6)
@exists(X=points(), k=choices(1, 2, 3, 4))
def optima_need_not_nest(X: Number, k: int) -> Proposition:
    r"""The only optimum with $K + 1$ clusters need not refine the only optimum with $K$."""
    assume(k < len(X), "K < n")
    coarse, fine = optimal_partitions(sse, X, k), optimal_partitions(sse, X, k + 1)
    C, D = coarse.first, fine.first
    nested: Proposition = refines(D, C)
    return coarse.unique & fine.unique & ~nested


@claim(
    expect="false",
    source=f"{PAPER}: Section 3, on Figure 1",
    standing="reading",
    reading="The figure is lost in our copy, so we allow any number of points and of clusters.",
    repair="sse.nesting_of_equal_clusters_needs_divisibility",
    max_n=6,
)
@forall(C=partitions(), D=refinements("C"))
def nesting_needs_divisibility(C: Partition, D: Partition) -> Proposition:
    r"""On equally spaced points, an optimum with $K'$ clusters refines one with $K$ only if $K$
    divides $K'$.

    The text has clusters of equal size in mind, which exist only if $K$ and $K'$ divide $n$.
    """
    X = number([[i] for i in range(C.n)])
    assume(sse(X, C) == optimal_partitions(sse, X, len(C)).value, "C is optimal")
    assume(sse(X, D) == optimal_partitions(sse, X, len(D)).value, "D is optimal")
    return proposition(len(D) % len(C) == 0)


@claim(source=f"{PAPER}: Section 3, on Figure 1", standing="repair", max_n=6, effort=6)
@forall(C=partitions())
def nesting_of_equal_clusters_needs_divisibility(C: Partition) -> Proposition:
    r"""On $n$ equally spaced points, if $K$ and $K'$ divide $n$, optima nest exactly when $K$
    divides $K'$.
    """
    n, K = C.n, len(C)
    X = number([[i] for i in range(n)])
    assume(n % K == 0, "K divides n")
    assume(sse(X, C) == optimal_partitions(sse, X, K).value, "C is optimal")
    return every(
        optimal_partitions(sse, X, k).every(lambda D: refines(D, C) == (len(D) % K == 0))
        for k in range(K, n + 1)
        if n % k == 0
    )


@claim(source=f"{PAPER}: Lemma 3(i)", standing="text", max_n=6)
@forall(X=points(), C=partitions())
def trace_form(X: Number, C: Partition) -> Proposition:
    r"""$\mathrm{SSE}(C) = \mathrm{tr}(XX^T) - \mathrm{tr}(H_C XX^T H_C)$.

    Here $H_C$ takes each point to its centroid. SSE is also the sum of the clusters' own errors,
    and the sum of the eigenvalues of $XX^T$ less the $K$ greatest of $H_C XX^T H_C$.
    """
    H, gram, error = block_projection(C), X @ X.T, sse(X, C)
    projected = H @ gram @ H
    by_cluster = error == sum(sse(X[list(A)], top(len(A))) for A in C)
    by_trace = error + trace(projected) == trace(gram)
    by_spectrum = error + eigenvalues(projected)[-len(C) :].sum() == eigenvalues(gram).sum()
    return by_cluster & by_trace & by_spectrum


@claim(source=f"{PAPER}: Lemma 3(ii)", standing="text", uses=["linalg.interlacing"], max_n=6)
@forall(X=points(dim=(1, 6)), C=partitions())
def projection_interlaces(X: Number, C: Partition) -> Proposition:
    r"""$H_C XX^T H_C$ has at most $K$ positive eigenvalues, and its $K$ greatest interlace those of
    $XX^T$.
    """
    H, gram = block_projection(C), X @ X.T
    inner = eigenvalues(H @ gram @ H)
    return (count(inner > 0) <= len(C)) & interlaces(inner[-len(C) :], eigenvalues(gram))


@claim(source=f"{PAPER}: Lemma 4", standing="text", max_n=5, effort=4)
@forall(C=partitions(), D=refinements("C"))
def projections_absorb(C: Partition, D: Partition) -> Proposition:
    r"""If $D$ refines $C$, then $H_C H_D = H_C = H_D H_C$; and so for $D = C$."""
    coarse, fine = block_projection(C), block_projection(D)
    return every(product == coarse for product in (coarse @ fine, fine @ coarse, coarse @ coarse))


@claim(
    source=f"{PAPER}: Theorem 6",
    standing="text",
    uses=["sse.trace_form", "sse.projection_interlaces", "sse.projections_absorb"],
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=refinements("C"))
def full_rank_bounds(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $X$ has rank $n$, then $j$ more clusters lower SSE by between the sums of the $j$ least
    and the $j$ greatest $\sigma_i^2(X)$.

    In particular, they lower it strictly.
    """
    assume(independent_rows(X), "X has rank n")
    low, high = sum_bounds(squared_singular_values(X), len(D) - len(C))
    return between(low, sse(X, C) - sse(X, D), high) & (sse(X, D) < sse(X, C))


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 7",
    standing="erratum",
    repair="sse.theorem7_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem7_as_printed(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $X$ has rank $n$, then $\mathrm{SSE}(D) - \mathrm{SSE}(C)$ is within the bounds on a sum
    of $n_1 = |C| - |C \wedge D|$ values $\sigma_i^2(X)$ less a sum of $n_2 = |D| - |C \wedge D|$.

    Section 2 makes the meet the finer clustering, so neither count is positive and all the sums are
    empty. The theorem holds if $\wedge$ means the join.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(meet(C, D))
    low, high = sum_bounds(squared_singular_values(X), len(C) - k, len(D) - k)
    return between(low, sse(X, D) - sse(X, C), high)


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 7, with the counts negated",
    standing="ours",
    repair="sse.theorem7_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem7_with_signs_flipped(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 7 holds with $n_1 = |C \wedge D| - |C|$ and $n_2 = |C \wedge D| - |D|$.

    This is the first repair that comes to mind, and it is not enough.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(meet(C, D))
    low, high = sum_bounds(squared_singular_values(X), k - len(C), k - len(D))
    return between(low, sse(X, D) - sse(X, C), high)


@claim(source=f"{PAPER}: Theorem 7", standing="repair", uses=["sse.full_rank_bounds"], max_n=6)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem7_repaired(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 7 holds with the join for the meet: $n_1 = |C| - |C \vee D|$ and
    $n_2 = |D| - |C \vee D|$.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(join(C, D))
    low, high = sum_bounds(squared_singular_values(X), len(C) - k, len(D) - k)
    return between(low, sse(X, D) - sse(X, C), high)


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 8",
    standing="erratum",
    repair="sse.theorem8_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_as_printed(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $X$ has rank $n$, then $\mathrm{SSE}(D) - \mathrm{SSE}(C)$ is within the bounds on a sum
    of $m_2 = |C \vee D| - |D|$ values $\sigma_i^2(X)$ less a sum of $m_1 = |C \vee D| - |C|$.

    Section 2 makes the join the coarser clustering, so neither count is positive and all the sums
    are empty. The theorem holds if $\vee$ means the meet.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(join(C, D))
    low, high = sum_bounds(squared_singular_values(X), k - len(D), k - len(C))
    return between(low, sse(X, D) - sse(X, C), high)


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 8, with the counts negated",
    standing="ours",
    repair="sse.theorem8_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_with_signs_flipped(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 8 holds with $m_1 = |C| - |C \vee D|$ and $m_2 = |D| - |C \vee D|$.

    This is the first repair that comes to mind, and it is not enough.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(join(C, D))
    low, high = sum_bounds(squared_singular_values(X), len(D) - k, len(C) - k)
    return between(low, sse(X, D) - sse(X, C), high)


@claim(
    source=f"{PAPER}: Theorem 8",
    standing="repair",
    uses=["sse.full_rank_bounds", "sse.theorem8_steps_repaired"],
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_repaired(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 8 holds with the meet for the join: $m_1 = |C \wedge D| - |C|$ and
    $m_2 = |C \wedge D| - |D|$.
    """
    assume(independent_rows(X), "X has rank n")
    k = len(meet(C, D))
    low, high = sum_bounds(squared_singular_values(X), k - len(D), k - len(C))
    return between(low, sse(X, D) - sse(X, C), high)


def bounds_from(X: Number, C: Partition, E: Partition) -> tuple[Number, Number]:
    """The bounds that Theorem 6 puts on SSE(E), were E to refine C."""
    least, greatest = sum_bounds(squared_singular_values(X), len(E) - len(C))
    return sse(X, C) - greatest, sse(X, C) - least


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Theorem 8, first display",
    standing="erratum",
    repair="sse.theorem8_steps_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_first_step_as_printed(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $X$ has rank $n$, then $\mathrm{SSE}(C \vee D)$ is within the bounds that Theorem 6 gives
    from $C$.

    Theorem 6 is about refinements of $C$, and the join is a coarsening.
    """
    assume(independent_rows(X), "X has rank n")
    low, high = bounds_from(X, C, join(C, D))
    return between(low, sse(X, join(C, D)), high)


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Theorem 8, second and third displays",
    standing="erratum",
    repair="sse.theorem8_steps_repaired",
    max_n=6,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_second_step_as_printed(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $X$ has rank $n$, the upper bound on $\mathrm{SSE}(C \vee D)$ from $C$ is at least the
    lower bound from $D$.

    The third display is the same with $C$ and $D$ exchanged.
    """
    assume(independent_rows(X), "X has rank n")
    (_, high), (low, _) = bounds_from(X, C, join(C, D)), bounds_from(X, D, join(C, D))
    return high >= low


@claim(
    source=f"{PAPER}: Proof of Theorem 8",
    standing="repair",
    uses=["sse.full_rank_bounds"],
    max_n=6,
    effort=0.5,
)
@forall(X=wide_points(), C=partitions(), D=partitions())
def theorem8_steps_repaired(X: Number, C: Partition, D: Partition) -> Proposition:
    r"""The displays in the proof of Theorem 8 hold with $C \wedge D$ for $C \vee D$."""
    assume(independent_rows(X), "X has rank n")
    E = meet(C, D)
    (low, high), (low_from_D, _) = bounds_from(X, C, E), bounds_from(X, D, E)
    return between(low, sse(X, E), high) & (high >= low_from_D)


@claim(
    source=f"{PAPER}: Theorem 9",
    standing="text",
    uses=[
        "sse.trace_form",
        "sse.projection_interlaces",
        "sse.projections_absorb",
        "linalg.interlacing",
    ],
)
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def proper_split_lowers(X: Number, C: Partition, D: Partition) -> Proposition:
    """Splitting one cluster in two strictly lowers SSE, if the result is proper."""
    assume(proper(X, D), "D is proper")
    return sse(X, D) < sse(X, C)
