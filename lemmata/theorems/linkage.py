"""Which linkages recover a clustering that stands out, under every way of breaking ties."""

from fractions import Fraction
from itertools import combinations

from lemmata import (
    Number,
    Partition,
    Proposition,
    all_partitions,
    always_prunes,
    always_reaches,
    assume,
    attracted,
    attraction_gaps,
    block_distances,
    can_reach,
    claim,
    cover,
    distances,
    distinct,
    every,
    exists,
    forall,
    nestable,
    number,
    ordered_distances,
    partitions,
    points,
    reals,
    refines,
    sqrt,
    squared_distances,
    strictly_ordered,
    strongly_stable,
)

NOTES = "Lecture notes, Finding meaningful clusters in data"
ORDERING, ATTRACTION, STABILITY = (f"{NOTES}: Notion {i}" for i in (1, 2, 3))
NOT_TRIVIAL = "C is neither one block nor all single points"
SUBSETS = "A is a non-empty proper subset of its cluster, and A′ is non-empty."


@claim(
    source=f"{NOTES}: Claim 5", standing="text", max_n=7, cell=("single linkage", "strict ordering")
)
@forall(C=partitions(), D=distances())
def single_prunes_strict_ordering(C: Partition, D: Number) -> Proposition:
    """A strictly ordered clustering is a pruning of every single linkage tree.

    Strictly ordered means that each point is closer to all of its own cluster than to any other
    point.
    """
    assume(strictly_ordered(D, C), "C is strictly ordered")
    cover(1 < len(C) < len(D), NOT_TRIVIAL)
    return always_prunes(D, "single", C)


@claim(
    source=f"{NOTES}: Remark after Claim 5",
    standing="text",
    max_n=7,
    cell=("complete linkage", "strict ordering"),
)
@forall(C=partitions(), D=distances())
def complete_prunes_strict_ordering(C: Partition, D: Number) -> Proposition:
    """A strictly ordered clustering is a pruning of every complete linkage tree."""
    assume(strictly_ordered(D, C), "C is strictly ordered")
    cover(1 < len(C) < len(D), NOT_TRIVIAL)
    return always_prunes(D, "complete", C)


@claim(
    source=f"{NOTES}: Remark after Claim 5",
    standing="text",
    max_n=7,
    cell=("average linkage", "strict ordering"),
)
@forall(C=partitions(), D=distances())
def average_prunes_strict_ordering(C: Partition, D: Number) -> Proposition:
    """A strictly ordered clustering is a pruning of every average linkage tree."""
    assume(strictly_ordered(D, C), "C is strictly ordered")
    cover(1 < len(C) < len(D), NOT_TRIVIAL)
    return always_prunes(D, "average", C)


@claim(
    expect="false",
    source=ORDERING,
    standing="denied",
    max_n=6,
    cell=("centroid linkage", "strict ordering"),
)
@forall(C=partitions(), X=points())
def centroid_prunes_strict_ordering(C: Partition, X: Number) -> Proposition:
    """A strictly ordered clustering of points is a pruning of every centroid linkage tree."""
    assume(strictly_ordered(squared_distances(X), C), "C is strictly ordered")
    return always_prunes(X, "centroid", C)


@claim(
    expect="false",
    source=ORDERING,
    standing="denied",
    max_n=6,
    cell=("Ward's method", "strict ordering"),
)
@forall(C=partitions(), X=points())
def ward_prunes_strict_ordering(C: Partition, X: Number) -> Proposition:
    """A strictly ordered clustering of points is a pruning of every tree of Ward's method.

    The text's own counterexample has five points, of which two coincide.
    """
    assume(strictly_ordered(squared_distances(X), C), "C is strictly ordered")
    return always_prunes(X, "ward", C)


def example(c: Number, *more: list[Number | int]) -> Number:
    """The text's points A₁, A₂, B₁ and B₂, and any others."""
    assume((c**2 > 2) & (c**2 < 3), "√2 < c < √3")
    return number([[0, 0, 1], [0, 0, -1], [c, 1, 0], [c, -1, 0], *more])


def always_misses(X: Number, method: str) -> Proposition:
    """The As and the Bs are strictly ordered, yet no tie-break makes them the last two clusters."""
    C = Partition([[0, 1], range(2, len(X))])
    return strictly_ordered(squared_distances(X), C) & ~can_reach(X, method, C)


@claim(source=ORDERING, standing="text", min_n=4, max_n=4)
@forall(c=reals(1, 2))
def centroid_example(c: Number) -> Proposition:
    r"""For $\sqrt{2} < c < \sqrt{3}$, the pairs $A = (0, 0, \pm 1)$ and $B = (c, \pm 1, 0)$ are
    strictly ordered, and centroid linkage misses them however it breaks ties.

    If it merges $A_1$ and $A_2$ first, it goes on to merge them with a $B_i$.
    """
    X = example(c)
    return always_misses(X, "centroid") & can_reach(X, "centroid", [[0, 1, 2], [3]])


@claim(source=ORDERING, standing="text", min_n=5, max_n=5)
@forall(c=reals(1, 2))
def ward_example(c: Number) -> Proposition:
    r"""With a fifth point $B_3 = B_1$, the example stays strictly ordered, and Ward's method merges
    $B_1$ with $B_3$, then $A_1$ with $A_2$, then these with $B_2$.

    The repeated point has distance zero, which the text's Definition 1 does not allow.
    """
    X = example(c, [c, 1, 0])
    steps = [[0], [1], [2, 4], [3]], [[0, 1], [2, 4], [3]], [[0, 1, 3], [2, 4]]
    return always_misses(X, "ward") & every(always_reaches(X, "ward", C) for C in steps)


@claim(source=ORDERING, standing="ours", min_n=5, max_n=5)
@forall(c=reals(1, 2), t=reals(0, 1))
def ward_example_with_distinct_points(c: Number, t: Number) -> Proposition:
    r"""Ward's method still misses the example's clusters with $B_3 = (c + t, 1, 0)$ for
    $0 < t < \sqrt{c^2 - 2}$, where no point repeats."""
    X = example(c, [c + t, 1, 0])
    assume((t > 0) & (t**2 < c**2 - 2), "0 < t < √(c² − 2)")
    return distinct(X) & always_misses(X, "ward")


@claim(
    source=ATTRACTION, standing="text", reading='"Weaker" means that some γ > 0 will do.', max_n=7
)
@forall(C=partitions(), D=ordered_distances("C"))
def ordering_implies_attraction(C: Partition, D: Number) -> Proposition:
    r"""A strictly ordered clustering has $\gamma$-average attraction for some $\gamma > 0$.

    That is, each point is closer on average to its own cluster, itself included, than to any other.
    """
    return every(attraction_gaps(D, C) > 0)


@claim(source=ATTRACTION, standing="text", max_n=6)
@exists(C=partitions(), D=distances())
def attraction_is_weaker(C: Partition, D: Number) -> Proposition:
    r"""Some clustering has $\gamma$-average attraction for a $\gamma > 0$, and is not strictly
    ordered."""
    assume(every(attraction_gaps(D, C) > 0), "C has average attraction")
    return ~strictly_ordered(D, C)


@claim(source=f"{NOTES}: Claim 6", standing="text", uses=["linkage.claim6_construction"], max_n=6)
@exists(C1=partitions(), C2=partitions(), D=distances())
def attraction_need_not_nest(C1: Partition, C2: Partition, D: Number) -> Proposition:
    r"""Some data set has two clusterings with $\gamma$-average attraction that fit in no one
    hierarchy.

    We ask for $\gamma = 1$. Scaling the distances then gives any $\gamma > 0$.
    """
    assume(attracted(D, C1, 1) & attracted(D, C2, 1), "both have 1-average attraction")
    return ~nestable(C1, C2)


def construction_works(regions: Partition) -> Proposition:
    """With γ = 1 / the number of regions, all their mergers are attracted, and no tree has all."""
    D, gamma = block_distances(regions, within=0, between=1), Fraction(1, len(regions))
    mergers = [C for C in all_partitions(regions.n) if refines(regions, C)]
    tangled = any(not nestable(C1, C2) for C1, C2 in combinations(mergers, 2))
    return every(attracted(D, C, gamma) for C in mergers) & tangled


@claim(
    expect="false",
    source=f"{NOTES}: Proof of Claim 6",
    standing="erratum",
    reading="1/γ is an integer, and the regions are equal in size, as the calculation assumes.",
    repair="linkage.claim6_construction",
    max_n=6,
)
@forall(regions=partitions())
def claim6_construction_as_printed(regions: Partition) -> Proposition:
    r"""Given $1/\gamma$ regions, with distance $0$ within each and $1$ between them, every
    clustering that merges regions has $\gamma$-average attraction, and no hierarchy holds them all.

    One hierarchy does hold them all if there are fewer than three regions. Claim 6 itself stands.
    """
    assume(len({len(region) for region in regions}) == 1, "the regions are equal in size")
    return construction_works(regions)


@claim(
    expect="false",
    source=f"{NOTES}: Proof of Claim 6",
    standing="reading",
    reading="The regions may differ in size.",
    repair="linkage.claim6_construction",
    max_n=6,
)
@forall(regions=partitions())
def claim6_construction_for_any_sizes(regions: Partition) -> Proposition:
    r"""The construction for Claim 6 works for any three or more regions.

    The text does not say that the regions are equal, but its calculation gives each $\gamma |S|$
    points.
    """
    assume(len(regions) >= 3, "1/γ ≥ 3")
    return construction_works(regions)


@claim(source=f"{NOTES}: Proof of Claim 6", standing="repair", min_n=3, max_n=6)
@forall(regions=partitions())
def claim6_construction(regions: Partition) -> Proposition:
    r"""The construction for Claim 6 works for $1/\gamma \ge 3$ regions of equal size.

    A region of several points has zero distances, which the text's Definition 1 does not allow.
    Regions of one point each avoid that.
    """
    assume(len(regions) >= 3, "1/γ ≥ 3")
    assume(len({len(region) for region in regions}) == 1, "the regions are equal in size")
    return construction_works(regions)


@claim(source=STABILITY, standing="text", reading=SUBSETS, max_n=7)
@forall(C=partitions(), D=ordered_distances("C"))
def ordering_implies_stability(C: Partition, D: Number) -> Proposition:
    r"""A strictly ordered clustering is strongly stable.

    That is, $d_\mathrm{avg}(A, C \setminus A) < d_\mathrm{avg}(A, A')$ for each part $A$ of a
    cluster $C$ and each part $A'$ of another.
    """
    return strongly_stable(D, C)


@claim(
    source=STABILITY,
    standing="text",
    reading=SUBSETS,
    max_n=7,
    cell=("average linkage", "strong stability"),
)
@forall(C=partitions(), D=distances())
def average_prunes_strong_stability(C: Partition, D: Number) -> Proposition:
    """A strongly stable clustering is a pruning of every average linkage tree."""
    assume(strongly_stable(D, C), "C is strongly stable")
    cover(1 < len(C) < len(D), NOT_TRIVIAL)
    return always_prunes(D, "average", C)


@claim(
    expect="false",
    source=STABILITY,
    standing="denied",
    reading=SUBSETS,
    max_n=6,
    cell=("single linkage", "strong stability"),
)
@forall(C=partitions(), D=distances())
def single_prunes_strong_stability(C: Partition, D: Number) -> Proposition:
    """A strongly stable clustering is a pruning of every single linkage tree.

    The text says that it need not be, and asks for an example.
    """
    assume(strongly_stable(D, C), "C is strongly stable")
    return always_prunes(D, "single", C)


@claim(
    expect="false",
    source=STABILITY,
    standing="denied",
    reading=SUBSETS,
    max_n=6,
    cell=("complete linkage", "strong stability"),
)
@forall(C=partitions(), D=distances())
def complete_prunes_strong_stability(C: Partition, D: Number) -> Proposition:
    """A strongly stable clustering is a pruning of every complete linkage tree.

    The text says that it need not be, and asks for an example.
    """
    assume(strongly_stable(D, C), "C is strongly stable")
    return always_prunes(D, "complete", C)


@claim(
    expect="false",
    source=STABILITY,
    standing="denied",
    reading=SUBSETS,
    max_n=6,
    cell=("centroid linkage", "strong stability"),
)
@forall(C=partitions(), X=points())
def centroid_prunes_strong_stability(C: Partition, X: Number) -> Proposition:
    """A strongly stable clustering of points is a pruning of every centroid linkage tree."""
    assume(strongly_stable(sqrt(squared_distances(X)), C), "C is strongly stable")
    return always_prunes(X, "centroid", C)


@claim(
    expect="false",
    source=STABILITY,
    standing="denied",
    reading=SUBSETS,
    max_n=6,
    cell=("Ward's method", "strong stability"),
)
@forall(C=partitions(), X=points())
def ward_prunes_strong_stability(C: Partition, X: Number) -> Proposition:
    """A strongly stable clustering of points is a pruning of every tree of Ward's method."""
    assume(strongly_stable(sqrt(squared_distances(X)), C), "C is strongly stable")
    return always_prunes(X, "ward", C)
