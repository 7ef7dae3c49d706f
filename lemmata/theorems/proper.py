"""Proper clusterings: those in which no two clusters share a centroid."""

from lemmata import (
    Number,
    Partition,
    Proposition,
    all_partitions,
    assume,
    centroid,
    claim,
    concatenate,
    cover,
    distinct,
    every,
    exists,
    forall,
    independent_rows,
    meet,
    optimal_partitions,
    pairs,
    partitions,
    points,
    proper,
    refinements,
    refines,
    some,
    squared_distances,
    sse,
    stack,
    wide_points,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(source=f"{PAPER}: Section 3, Figure 2", standing="text")
@exists(X=points(), C=partitions())
def improper_exists(X: Number, C: Partition) -> Proposition:
    """Distinct points can be clustered so that two clusters share a centroid."""
    return ~proper(X, C)


@claim(source=f"{PAPER}: Section 3, Figure 2(a)", standing="text", max_n=4, effort=0.25)
@forall(X=points())
def opposite_pairs_are_improper(X: Number) -> Proposition:
    """Pairing each of $n$ points with its mirror image in a common centre is not proper."""
    n, mirrored = len(X), concatenate([X, -X])
    assume(distinct(mirrored), "the 2n points are distinct")
    return ~proper(mirrored, [[i, n + i] for i in range(n)])


@claim(
    source=f"{PAPER}: Section 3, Figure 2(b)",
    standing="text",
    reading="No symmetry: all distances differ, so that no isometry permutes the points.",
    min_n=3,
)
@exists(X=points(), C=partitions())
def improper_exists_without_symmetry(X: Number, C: Partition) -> Proposition:
    """Data without any symmetry can have a clustering that is not proper."""
    assume(distinct(pairs(squared_distances(X))[:, None]), "no two distances are equal")
    return ~proper(X, C)


@claim(source=f"{PAPER}: Section 3, after Definition 1", standing="text", min_n=3)
@forall(X=points(), C=partitions(k=2))
def one_move_separates(X: Number, C: Partition) -> Proposition:
    """If two clusters share a centroid, moving one point across can separate the centroids."""
    assume(~proper(X, C), "the two clusters share a centroid")
    moves = [(A, B, x) for A, B in (C, C[::-1]) if len(A) > 1 for x in A]
    return some(proper(X, [[a for a in A if a != x], [*B, x]]) for A, B, x in moves)


@claim(source=f"{PAPER}: Observation 5", standing="text", max_n=6)
@forall(X=wide_points(), C=partitions(k=(2, 6)))
def full_rank_is_proper(X: Number, C: Partition) -> Proposition:
    r"""If $X$ has rank $n$, every clustering of it is proper."""
    assume(independent_rows(X), "X has rank n")
    return proper(X, C)


@claim(source=f"{PAPER}: Corollary 10", standing="text", uses=["sse.proper_split_lowers"], max_n=6)
@forall(X=points(distinct=True), C=partitions(k=(2, 6)))
def optimum_is_proper(X: Number, C: Partition) -> Proposition:
    r"""On distinct points, every optimal clustering with $K$ clusters is proper."""
    assume(sse(X, C) <= optimal_partitions(sse, X, len(C)).value, "C is optimal")
    return proper(X, C)


@claim(source=f"{PAPER}: Proof of Observation 2", standing="text", max_n=6, effort=0.5)
@forall(X=points(), C=partitions())
def farthest_point_splits_properly(X: Number, C: Partition) -> Proposition:
    """An optimum stays proper when the farthest point of a cluster gets a cluster of its own.

    The proof needs this in order to apply Theorem 9. Here the point that leaves is point 0.
    """
    A = C[C.labels[0]]
    assume(len(A) > 1, "point 0 is not alone")
    reach = ((X[list(A)] - centroid(X, A)) ** 2).sum(1)
    assume(every(reach[1:] <= reach[0]), "point 0 is the farthest in its cluster")
    assume(sse(X, C) <= optimal_partitions(sse, X, len(C)).value, "C is optimal")
    return proper(X, meet(C, [[0], range(1, len(X))]))


@claim(
    expect="false",
    source=f"{PAPER}: Section 3, after Definition 2",
    standing="reading",
    reading='"Necessary and sufficient" is read for one clustering and one split of it.',
    repair="proper.necessary_for_a_data_set",
)
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def necessary_for_a_split(X: Number, C: Partition, D: Partition) -> Proposition:
    """If splitting one cluster in two strictly lowers SSE, the result is proper."""
    assume(sse(X, D) < sse(X, C), "the split lowers SSE")
    return proper(X, D)


@claim(
    source=f"{PAPER}: Section 3, after Definition 2",
    standing="reading",
    reading='"Necessary and sufficient" is read for a data set and all its clusterings.',
    uses=["sse.proper_split_lowers", "sse.split_gain"],
    max_n=5,
)
@forall(X=points())
def necessary_for_a_data_set(X: Number) -> Proposition:
    """Every strict refinement strictly lowers SSE exactly when every clustering is proper."""
    clusterings = all_partitions(len(X))
    errors = stack(sse(X, C) for C in clusterings)
    finer = [[len(D) > len(C) and refines(D, C) for D in clusterings] for C in clusterings]
    all_proper = every(proper(X, C) for C in clusterings)
    cover(all_proper, "every clustering is proper")
    cover(~all_proper, "some clustering is not proper")
    return (
        every(every(errors[row] < error) for row, error in zip(finer, errors, strict=True))
        == all_proper
    )
