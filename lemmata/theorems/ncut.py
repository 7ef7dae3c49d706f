"""The normalized cut along the lattice of clusterings.

The paper defines NCut by a sum over pairs of blocks i < j, which is `printed_ncut` here. Its proofs
are about the standard `ncut`. It numbers the eigenvalues of the normalized Laplacian L downwards.
"""

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    between,
    block_projection,
    claim,
    count,
    degrees,
    eigenvalues,
    every,
    forall,
    graphs,
    interlaces,
    is_eigenvector,
    join,
    meet,
    minimum,
    ncut,
    normalized_laplacian,
    optimal_partitions,
    ordered_partitions,
    ordered_refinements,
    partitions,
    printed_ncut,
    refinements,
    sqrt,
    stack,
    sum_bounds,
    trace,
    vanishes,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)
STANDARD = "NCut is the standard one, to which the paper's proofs apply, not its printed sum."
ANY_ORDER = "The printed sum depends on the order of the clusters, and the paper fixes none."


def nonzero_eigenvalues(W: Number) -> Number:
    """Of a connected graph's normalized Laplacian, ascending."""
    return eigenvalues(normalized_laplacian(W))[1:]


def projected_laplacian(W: Number, C: Partition) -> Number:
    G = block_projection(C, degrees(W))
    return G @ normalized_laplacian(W) @ G


@claim(
    expect="false",
    source=f"{PAPER}: Section 4, definition of NCut",
    standing="erratum",
    repair="ncut.both_orders_give_standard",
)
@forall(W=graphs(), C=ordered_partitions())
def printed_is_well_defined(W: Number, C: Partition) -> Proposition:
    r"""The sum $\sum_{i<j} \mathrm{cut}(C_i, C_j) / \mathrm{vol}(C_j)$ does not depend on the order
    of the clusters.

    The paper takes this for granted: it treats NCut as a function on the lattice of clusterings.
    """
    return printed_ncut(W, C) == printed_ncut(W, sorted(C))


@claim(source=f"{PAPER}: Section 4, definition of NCut", standing="repair", effort=0.5)
@forall(W=graphs(), C=ordered_partitions())
def both_orders_give_standard(W: Number, C: Partition) -> Proposition:
    r"""Summed over all $i \ne j$, the printed terms give the standard
    $\sum_i \mathrm{cut}(C_i, V \setminus C_i) / \mathrm{vol}(C_i)$, in any order.
    """
    return printed_ncut(W, C) + printed_ncut(W, C[::-1]) == ncut(W, sorted(C))


@claim(
    expect="false",
    source=f"{PAPER}: Section 1",
    standing="erratum",
    repair="ncut.optimum_increases",
    reading=STANDARD,
    max_n=6,
)
@forall(W=graphs())
def minimum_decreases(W: Number) -> Proposition:
    """The least NCut never rises with the number of clusters.

    The introduction has the direction wrong. Corollary 14 has it right.
    """
    least = stack(optimal_partitions(ncut, W, k).value for k in range(1, len(W) + 1))
    return every(least[1:] <= least[:-1])


@claim(
    expect="false",
    source=f"{PAPER}: Section 2, strict anti-monotonicity",
    standing="erratum",
    repair="ncut.split_raises",
    reading=STANDARD,
)
@forall(W=graphs(), C=partitions(), D=refinements("C"))
def antimonotone_as_defined(W: Number, C: Partition, D: Partition) -> Proposition:
    """NCut is strictly anti-monotone as section 2 defines it: the finer clustering has less.

    The definition has its inequality the wrong way round. The theorems state the right direction.
    """
    return ncut(W, C) > ncut(W, D)


@claim(source=f"{PAPER}: Section 4, the normalized Laplacian", standing="text", effort=0.5, max_n=6)
@forall(W=graphs(connected=True))
def zero_is_a_simple_eigenvalue(W: Number) -> Proposition:
    r"""A connected graph has $\lambda_n(L) = 0 < \lambda_{n-1}(L)$."""
    spectrum = eigenvalues(normalized_laplacian(W))
    return (spectrum[0] == 0) & (spectrum[1] > 0)


@claim(
    expect="false",
    source=f"{PAPER}: Section 4, the normalized Laplacian",
    standing="erratum",
    repair="ncut.null_vector",
)
@forall(W=graphs())
def null_vector_as_printed(W: Number) -> Proposition:
    r"""For the degrees $d$, the vector $d / \mathrm{vol}(G)$ is a null vector of $L$.

    A square root is missing. The paper's results are not affected.
    """
    return is_eigenvector(normalized_laplacian(W), degrees(W) / W.sum(), 0)


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Lemma 11(ii)",
    standing="erratum",
    repair="ncut.null_vector",
)
@forall(W=graphs(), C=partitions())
def null_vector_is_spanned_as_printed(W: Number, C: Partition) -> Proposition:
    r"""The vector $d / \mathrm{vol}(G)$ is in the span of the columns of $P_C$, on which $G_C$
    projects.

    The same square root is missing as in the null vector of $L$. Lemma 11(ii) itself stands.
    """
    return is_eigenvector(block_projection(C, degrees(W)), degrees(W) / W.sum(), 1)


@claim(
    source=f"{PAPER}: Section 4, the normalized Laplacian", standing="repair", max_n=6, effort=0.5
)
@forall(W=graphs(), C=partitions())
def null_vector(W: Number, C: Partition) -> Proposition:
    r"""The vector $\sqrt{d}$ is an eigenvector of $L$ for 0, and is in the span of the columns of
    $P_C$.
    """
    v, G = sqrt(degrees(W)), block_projection(C, degrees(W))
    return is_eigenvector(normalized_laplacian(W), v, 0) & is_eigenvector(G, v, 1)


@claim(
    expect="false",
    source=f"{PAPER}: Lemma 11(i)",
    standing="erratum",
    repair="ncut.trace_form",
    max_n=6,
)
@forall(W=graphs(), C=ordered_partitions())
def trace_form_as_printed(W: Number, C: Partition) -> Proposition:
    r"""The printed NCut is $\mathrm{tr}(G_C L G_C)$.

    The printed sum has half of the terms of the standard NCut, for which the lemma holds.
    """
    return vanishes(printed_ncut(W, C) - trace(projected_laplacian(W, C)), scale=1)


@claim(source=f"{PAPER}: Lemma 11(i)", standing="repair", max_n=6)
@forall(W=graphs(), C=partitions())
def trace_form(W: Number, C: Partition) -> Proposition:
    r"""The standard NCut is $\mathrm{tr}(G_C L G_C)$."""
    return vanishes(ncut(W, C) - trace(projected_laplacian(W, C)), scale=1)


@claim(
    source=f"{PAPER}: Lemma 11(ii)",
    standing="text",
    uses=["linalg.interlacing", "ncut.null_vector"],
    max_n=6,
)
@forall(W=graphs(), C=partitions(k=(2, 6)))
def projection_interlaces(W: Number, C: Partition) -> Proposition:
    r"""$G_C L G_C$ has at most $K - 1$ positive eigenvalues, and its $K$ greatest interlace those
    of $L$.
    """
    inner, outer = eigenvalues(projected_laplacian(W, C)), eigenvalues(normalized_laplacian(W))
    return (count(inner > 0) <= len(C) - 1) & interlaces(inner[-len(C) :], outer)


@claim(source=f"{PAPER}: Lemma 12", standing="text", uses=["ncut.lemma12_inclusion"], max_n=6)
@forall(W=graphs(), C=partitions(), D=refinements("C"))
def projections_absorb(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""If $D$ refines $C$, then $G_C G_D = G_C = G_D G_C$; and so for $D = C$."""
    coarse, fine = block_projection(C, degrees(W)), block_projection(D, degrees(W))
    return every(product == coarse for product in (coarse @ fine, fine @ coarse, coarse @ coarse))


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Lemma 12",
    standing="erratum",
    repair="ncut.lemma12_inclusion",
    max_n=5,
)
@forall(C=partitions(), D=refinements("C"))
def lemma12_inclusion_as_printed(C: Partition, D: Partition) -> Proposition:
    r"""If $D$ refines $C$, a cluster of $C$ lies within any cluster of $D$ that shares a point with
    it.

    The inclusion is the wrong way round. Lemma 12 itself stands.
    """
    return every(set(A) <= set(B) for A in C for B in D if set(A) & set(B))


@claim(source=f"{PAPER}: Proof of Lemma 12", standing="repair", max_n=5)
@forall(C=partitions(), D=refinements("C"))
def lemma12_inclusion(C: Partition, D: Partition) -> Proposition:
    r"""If $D$ refines $C$, a cluster of $C$ contains any cluster of $D$ that shares a point with
    it.
    """
    return every(set(A) >= set(B) for A in C for B in D if set(A) & set(B))


@claim(
    expect="false",
    source=f"{PAPER}: Nagai's lemma",
    standing="erratum",
    reading=ANY_ORDER,
    repair="ncut.nagai",
)
@forall(W=graphs(), C=ordered_partitions(), D=ordered_refinements("C"))
def nagai_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    """Refining a clustering never lowers the printed NCut.

    The fault is in the paper's definition of NCut. Nagai's lemma holds for the standard one, and
    for the printed one if refining keeps the order: see `ncut.nagai_in_order`.
    """
    return printed_ncut(W, D) >= printed_ncut(W, C)


@claim(source=f"{PAPER}: Nagai's lemma", standing="ours", max_n=6, effort=0.5)
@forall(W=graphs(), C=ordered_partitions(), D=ordered_refinements("C"))
def nagai_in_order(W: Number, C: Partition, D: Partition) -> Proposition:
    """Refining never lowers the printed NCut if the parts of each cluster take its place in the
    order.
    """
    in_place = [part for cluster in C for part in D if part[0] in cluster]
    return printed_ncut(W, in_place) >= printed_ncut(W, C)


@claim(source=f"{PAPER}: Nagai's lemma", standing="repair")
@forall(W=graphs(), C=partitions(), D=refinements("C"))
def nagai(W: Number, C: Partition, D: Partition) -> Proposition:
    """Refining a clustering never lowers the standard NCut."""
    return ncut(W, D) >= ncut(W, C)


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 13",
    standing="erratum",
    reading=ANY_ORDER,
    repair="ncut.split_raises",
)
@forall(W=graphs(), C=ordered_partitions(k=(2, 8)), D=ordered_refinements("C"))
def split_raises_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Strictly refining $K \ge 2$ clusters of a connected graph always raises the printed NCut.

    The fault is in the paper's definition of NCut. The theorem holds for the standard one.
    """
    return printed_ncut(W, D) > printed_ncut(W, C)


@claim(
    source=f"{PAPER}: Theorem 13",
    standing="repair",
    uses=["ncut.split_bounds", "ncut.zero_is_a_simple_eigenvalue"],
)
@forall(W=graphs(connected=True), C=partitions(), D=refinements("C"))
def split_raises(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""On a connected graph, every strict refinement strictly raises the standard NCut.

    The text asks for $K \ge 2$ clusters. We allow one, as its proof of Corollary 14 needs.
    """
    return ncut(W, D) > ncut(W, C)


@claim(
    source=f"{PAPER}: Theorem 13, the bounds",
    standing="reading",
    reading=f"The theorem's display is lost in our copy, and rebuilt from its proof. {STANDARD}",
    uses=[
        "ncut.trace_form",
        "ncut.projection_interlaces",
        "ncut.projections_absorb",
        "ncut.rise",
        "ncut.new_eigenvalues_are_large",
    ],
    max_n=6,
)
@forall(W=graphs(), C=partitions(), D=refinements("C"))
def split_bounds(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Refining to $j$ more clusters raises NCut by between the sums of the $j$ least and the $j$
    greatest non-zero eigenvalues of $L$.

    The text starts from two or more clusters. We allow one.
    """
    low, high = sum_bounds(nonzero_eigenvalues(W), len(D) - len(C))
    return between(low, ncut(W, D) - ncut(W, C), high)


def projected_spectrum(W: Number, C: Partition) -> Number:
    """Descending, as the proof of Theorem 13 numbers it."""
    return eigenvalues(projected_laplacian(W, C))[::-1]


IN_THE_PROOF = (
    f"The second sum's matrix, a leftover from Theorem 6, is read as that of the first. {STANDARD}"
)


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Theorem 13, the display",
    standing="erratum",
    reading=IN_THE_PROOF,
    repair="ncut.rise",
    max_n=6,
)
@forall(W=graphs(), C=partitions(k=(2, 6)), D=refinements("C"))
def rise_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""NCut rises by $\sum_{j<K'} (\mu'_j - \mu_j) + \sum_{K \le j < K'} \mu'_j$, for the
    descending eigenvalues $\mu$ of $G_C L G_C$ and $\mu'$ of $G_D L G_D$.

    This counts the terms of the second sum twice.
    """
    old, new = projected_spectrum(W, C), projected_spectrum(W, D)
    rise = (new - old)[: len(D) - 1].sum() + new[len(C) - 1 : len(D) - 1].sum()
    return ncut(W, D) == ncut(W, C) + rise


@claim(
    source=f"{PAPER}: Proof of Theorem 13, the display",
    standing="repair",
    uses=["ncut.trace_form", "ncut.projection_interlaces", "ncut.projections_absorb"],
    max_n=5,
    effort=0.5,
)
@forall(W=graphs(), C=partitions(k=(2, 5)), D=refinements("C"))
def rise(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""NCut rises by $\sum_{j<K} (\mu'_j - \mu_j) + \sum_{K \le j < K'} \mu'_j$, and no term of the
    first sum is negative.
    """
    old, new = projected_spectrum(W, C), projected_spectrum(W, D)
    rise = (new - old)[: len(C) - 1].sum() + new[len(C) - 1 : len(D) - 1].sum()
    return (ncut(W, D) == ncut(W, C) + rise) & every(new >= old)


@claim(
    expect="false",
    source=f"{PAPER}: Proof of Theorem 13, last step",
    standing="erratum",
    reading=IN_THE_PROOF,
    repair="ncut.new_eigenvalues_are_large",
    max_n=6,
)
@forall(W=graphs(), C=partitions(k=(2, 6)), D=refinements("C"))
def new_eigenvalues_are_small(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""The sum $\sum_{K \le j < K'} \lambda_j(G_D L G_D)$ cannot be greater than that of the
    $K' - K$ least non-zero eigenvalues of $L$.

    The sentence should say "smaller", as the display above it does.
    """
    least, _ = sum_bounds(nonzero_eigenvalues(W), len(D) - len(C))
    return projected_spectrum(W, D)[len(C) - 1 : len(D) - 1].sum() <= least


@claim(
    source=f"{PAPER}: Proof of Theorem 13, last step",
    standing="repair",
    uses=["ncut.projection_interlaces"],
    max_n=5,
    effort=0.5,
)
@forall(W=graphs(), C=partitions(k=(2, 5)), D=refinements("C"))
def new_eigenvalues_are_large(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""The sum $\sum_{K \le j < K'} \lambda_j(G_D L G_D)$ is at least that of the $K' - K$ least
    non-zero eigenvalues of $L$.
    """
    least, _ = sum_bounds(nonzero_eigenvalues(W), len(D) - len(C))
    return projected_spectrum(W, D)[len(C) - 1 : len(D) - 1].sum() >= least


@claim(
    source=f"{PAPER}: Corollary 14",
    standing="text",
    reading=STANDARD,
    uses=["ncut.split_raises"],
    max_n=6,
)
@forall(W=graphs())
def optimum_increases(W: Number) -> Proposition:
    r"""The least NCut with fewer than $K$ clusters is below the least with $K$.

    So is the least with exactly $K - 1$, which is what the proof shows.
    """
    least = stack(optimal_partitions(ncut, W, k).value for k in range(1, len(W) + 1))
    as_printed = every(minimum(least[:k]) < least[k] for k in range(1, len(W)))
    return as_printed & every(least[:-1] < least[1:])


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 15",
    standing="erratum",
    repair="ncut.theorem15_repaired",
    max_n=6,
)
@forall(W=graphs(), C=ordered_partitions(), D=ordered_partitions())
def theorem15_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""$\mathrm{NCut}(D) - \mathrm{NCut}(C)$ is at least the greatest, and at most the least, that
    a sum of $n_1 = |C| - |C \wedge D|$ non-zero eigenvalues of $L$ less a sum of
    $n_2 = |D| - |C \wedge D|$ can be.

    Neither count is positive, so all the sums are empty. A witness fails under both NCuts.
    """
    assume(len(D) <= len(C) < len(W), "|D| ≤ |C| < n")
    k = len(meet(C, D))
    least, greatest = sum_bounds(nonzero_eigenvalues(W), len(C) - k, len(D) - k)
    printed, standard = printed_ncut(W, D) - printed_ncut(W, C), ncut(W, D) - ncut(W, C)
    return between(greatest, printed, least) | between(greatest, standard, least)


@claim(source=f"{PAPER}: Theorem 15", standing="repair", uses=["ncut.split_bounds"], max_n=6)
@forall(W=graphs(), C=partitions(), D=partitions())
def theorem15_repaired(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 15 holds for the standard NCut with both inequalities reversed,
    $n_1 = |C \wedge D| - |C|$ and $n_2 = |C \wedge D| - |D|$.

    It needs no condition on the numbers of clusters.
    """
    k = len(meet(C, D))
    low, high = sum_bounds(nonzero_eigenvalues(W), k - len(C), k - len(D))
    return between(low, ncut(W, D) - ncut(W, C), high)


@claim(
    expect="false",
    source=f"{PAPER}: Theorem 16",
    standing="erratum",
    repair="ncut.theorem16_repaired",
    max_n=6,
)
@forall(W=graphs(), C=ordered_partitions(), D=ordered_partitions())
def theorem16_as_printed(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""$\mathrm{NCut}(D) - \mathrm{NCut}(C)$ is at least the greatest, and at most the least, that
    a sum of $m_2 = |C \vee D| - |D|$ non-zero eigenvalues of $L$ less a sum of
    $m_1 = |C \vee D| - |C|$ can be.

    Neither count is positive, so all the sums are empty. A witness fails under both NCuts.
    """
    assume(len(D) <= len(C) < len(W), "|D| ≤ |C| < n")
    k = len(join(C, D))
    least, greatest = sum_bounds(nonzero_eigenvalues(W), k - len(D), k - len(C))
    printed, standard = printed_ncut(W, D) - printed_ncut(W, C), ncut(W, D) - ncut(W, C)
    return between(greatest, printed, least) | between(greatest, standard, least)


@claim(source=f"{PAPER}: Theorem 16", standing="repair", uses=["ncut.split_bounds"], max_n=6)
@forall(W=graphs(), C=partitions(), D=partitions())
def theorem16_repaired(W: Number, C: Partition, D: Partition) -> Proposition:
    r"""Theorem 16 holds for the standard NCut with both inequalities reversed,
    $m_1 = |C| - |C \vee D|$ and $m_2 = |D| - |C \vee D|$.

    It needs no condition on the numbers of clusters.
    """
    k = len(join(C, D))
    low, high = sum_bounds(nonzero_eigenvalues(W), len(D) - k, len(C) - k)
    return between(low, ncut(W, D) - ncut(W, C), high)


@claim(
    source=f"{PAPER}: Section 5, on expanders",
    standing="reading",
    reading=f'These bounds are our exact form of "similar values". {STANDARD}',
    uses=["ncut.split_bounds"],
    max_n=6,
)
@forall(W=graphs(), C=partitions())
def values_within_spectrum(W: Number, C: Partition) -> Proposition:
    r"""With $K$ clusters, $(K-1) \lambda_{n-1}(L) \le \mathrm{NCut} \le (K-1) \lambda_1(L)$."""
    bounds = (len(C) - 1) * nonzero_eigenvalues(W)
    return between(bounds[0], ncut(W, C), bounds[-1])
