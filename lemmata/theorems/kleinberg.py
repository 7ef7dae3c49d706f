"""Kleinberg's axioms: three stopping rules, his impossibility theorem, and hierarchies."""

from collections.abc import Callable

from lemmata import (
    Assignment,
    Number,
    Partition,
    Proposition,
    always_reaches,
    argmax,
    assume,
    block_distances,
    can_reach,
    choices,
    claim,
    count,
    cover,
    distances,
    enhancements,
    enhances,
    every,
    forall,
    k_rule,
    linkage,
    maximum,
    membership,
    minimum,
    pairs,
    partitions,
    reals,
    refinements,
    refines,
    scale_rule,
    some,
    threshold_rule,
    ultrametrics,
)

NOTES = "Lecture notes, Finding meaningful clusters in data"
K_RULE, SCALE_RULE, THRESHOLD_RULE = (f"{NOTES}: Section 5.1.1, example {i}" for i in (1, 2, 3))
FIXED_TIES = "Ties go by a fixed order on pairs of points."
OUR_AXIOMS = f"The text asks for axioms, and these are ours. {FIXED_TIES}"
BELOW_THE_DIAMETER = "The constant has 0 < c < 1."


@claim(
    source=K_RULE,
    standing="text",
    reading=FIXED_TIES,
    max_n=6,
    cell=("single linkage to k clusters", "scale invariance"),
)
@forall(D=distances(), alpha=reals(0))
def k_rule_is_scale_invariant(D: Number, alpha: Number) -> Proposition:
    r"""Single linkage stopped at $k$ clusters gives the same for $\alpha d$ as for $d$."""
    assume(alpha > 0, "α is positive")
    scaled = alpha * D
    return every(k_rule(scaled, k) == k_rule(D, k) for k in range(1, len(D) + 1))


@claim(
    source=K_RULE,
    standing="text",
    reading=FIXED_TIES,
    max_n=6,
    cell=("single linkage to k clusters", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"))
def k_rule_is_consistent(C: Partition, D: Number, E: Number) -> Proposition:
    r"""If single linkage stopped at $k$ clusters gives $\Gamma$, it does so for every
    $\Gamma$-enhancing transformation."""
    assume(k_rule(D, len(C)) == C, "the rule gives C on D")
    return k_rule(E, len(C)) == C


@claim(
    expect="false",
    source=K_RULE,
    standing="reading",
    reading="Each run may break ties in its own way.",
    repair="kleinberg.k_rule_is_consistent",
    max_n=6,
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"))
def k_rule_is_consistent_under_any_ties(C: Partition, D: Number, E: Number) -> Proposition:
    r"""If single linkage stopped at $k$ clusters can give $\Gamma$, it must do so for every
    $\Gamma$-enhancing transformation.

    The text does not mention ties. Its statement holds once a rule for them is fixed.
    """
    assume(can_reach(D, "single", C), "some tie-break gives C on D")
    return always_reaches(E, "single", C)


@claim(source=K_RULE, standing="ours", max_n=6)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"))
def k_rule_is_consistent_where_ties_do_not_matter(
    C: Partition, D: Number, E: Number
) -> Proposition:
    r"""If single linkage stopped at $k$ clusters gives $\Gamma$ under every tie-break, the same
    holds for every $\Gamma$-enhancing transformation."""
    assume(always_reaches(D, "single", C), "every tie-break gives C on D")
    return always_reaches(E, "single", C)


@claim(source=K_RULE, standing="text", reading=FIXED_TIES, max_n=6)
@forall(D=distances())
def k_rule_returns_k_blocks(D: Number) -> Proposition:
    """Single linkage stopped at $k$ clusters returns exactly $k$ blocks, so it is not rich."""
    results = {k: membership(k_rule(D, k)) for k in range(1, len(D) + 1)}
    return every(
        (count(some(member, axis=1)) == k) & every(count(member, axis=0) == 1)
        for k, member in results.items()
    )


@claim(
    source=SCALE_RULE,
    standing="text",
    reading=BELOW_THE_DIAMETER,
    max_n=6,
    cell=("single linkage to c·max d", "scale invariance"),
)
@forall(D=distances(), c=reals(0, 1), alpha=reals(0))
def scale_rule_is_scale_invariant(D: Number, c: Number, alpha: Number) -> Proposition:
    r"""Single linkage up to $c \cdot \max d$ gives the same for $\alpha d$ as for $d$."""
    assume((c > 0) & (c < 1), "0 < c < 1")
    assume(alpha > 0, "α is positive")
    return scale_rule(alpha * D, c) == scale_rule(D, c)


@claim(
    source=SCALE_RULE,
    standing="text",
    reading=f"{BELOW_THE_DIAMETER} There are at least three points.",
    min_n=3,
    max_n=6,
    cell=("single linkage to c·max d", "richness"),
)
@forall(C=partitions(), c=reals(0, 1))
def scale_rule_is_rich(C: Partition, c: Number) -> Proposition:
    r"""On three or more points, single linkage up to $c \cdot \max d$ can return any partition.

    Take distance $c$ within blocks and $1$ between them. A single block gets one pair at $1$.
    """
    assume((c > 0) & (c < 1), "0 < c < 1")
    D = block_distances(C, within=c, between=1)
    if len(C) == 1:
        D[0, 1] = D[1, 0] = 1
    return scale_rule(D, c) == C


@claim(source=SCALE_RULE, standing="ours", max_n=2)
@forall(D=distances(), c=reals(0, 1))
def scale_rule_is_constant_on_two_points(D: Number, c: Number) -> Proposition:
    r"""Single linkage up to $c \cdot \max d$ never merges a data set of two points.

    So its richness needs $n \ge 3$, which the text leaves out.
    """
    assume((c > 0) & (c < 1), "0 < c < 1")
    return scale_rule(D, c) == [[0], [1]]


@claim(
    expect="false",
    source=SCALE_RULE,
    standing="denied",
    reading=BELOW_THE_DIAMETER,
    max_n=6,
    cell=("single linkage to c·max d", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"), c=reals(0, 1))
def scale_rule_is_consistent(C: Partition, D: Number, E: Number, c: Number) -> Proposition:
    r"""If single linkage up to $c \cdot \max d$ gives $\Gamma$, it does so for every
    $\Gamma$-enhancing transformation."""
    assume((c > 0) & (c < 1), "0 < c < 1")
    assume(scale_rule(D, c) == C, "the rule gives C on D")
    return scale_rule(E, c) == C


@claim(
    source=THRESHOLD_RULE,
    standing="text",
    reading="The threshold is positive.",
    max_n=6,
    cell=("single linkage to a threshold", "richness"),
)
@forall(C=partitions(), r=reals(0))
def threshold_rule_is_rich(C: Partition, r: Number) -> Proposition:
    """Single linkage up to a threshold $r$ can return any partition.

    Take distance $r$ within blocks and $2r$ between them.
    """
    assume(r > 0, "r is positive")
    return threshold_rule(block_distances(C, within=r, between=2 * r), r) == C


@claim(
    source=THRESHOLD_RULE,
    standing="text",
    max_n=6,
    cell=("single linkage to a threshold", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"), r=reals(0))
def threshold_rule_is_consistent(C: Partition, D: Number, E: Number, r: Number) -> Proposition:
    r"""If single linkage up to a threshold $r$ gives $\Gamma$, it does so for every
    $\Gamma$-enhancing transformation."""
    assume(threshold_rule(D, r) == C, "the rule gives C on D")
    return threshold_rule(E, r) == C


@claim(
    expect="false",
    source=THRESHOLD_RULE,
    standing="denied",
    max_n=6,
    cell=("single linkage to a threshold", "scale invariance"),
)
@forall(D=distances(), r=reals(0), alpha=reals(0))
def threshold_rule_is_scale_invariant(D: Number, r: Number, alpha: Number) -> Proposition:
    r"""Single linkage up to a threshold $r$ gives the same for $\alpha d$ as for $d$."""
    assume(r > 0, "r is positive")
    assume(alpha > 0, "α is positive")
    return threshold_rule(alpha * D, r) == threshold_rule(D, r)


def construction(
    D0: Number, C0: Partition | Assignment, D1: Number, C1: Partition | Assignment
) -> tuple[Number, Number]:
    """The distances d of Theorem 4's proof, and their rescaling."""
    a0, b0, a1, b1 = minimum(pairs(D0)), maximum(pairs(D0)), minimum(pairs(D1)), maximum(pairs(D1))
    d = block_distances(C0, within=a0 * a1 / b0, between=block_distances(C1, within=a1, between=b1))
    return d, b0 / a1 * d


@claim(source=f"{NOTES}: Proof of Theorem 4", standing="text", max_n=7)
@forall(C1=partitions(), C0=refinements("C1"), D0=distances(), D1=distances())
def antichain_construction(C1: Partition, C0: Partition, D0: Number, D1: Number) -> Proposition:
    r"""If $\Gamma_0$ refines $\Gamma_1$, the proof's $d$ is a $\Gamma_1$-enhancing transformation
    of $d_1$, and $(b_0/a_1) d$ is a $\Gamma_0$-enhancing transformation of $d_0$.

    Here $a_i$ and $b_i$ are the least and greatest distance of $d_i$, and $d$ is $a_0 a_1/b_0$
    within the blocks of $\Gamma_0$, $b_1$ between those of $\Gamma_1$, and $a_1$ elsewhere.
    """
    d, rescaled = construction(D0, C0, D1, C1)
    return enhances(d, D1, C1) & enhances(rescaled, D0, C0)


def single_to_half_the_diameter(D: Number) -> Assignment:
    return scale_rule(D, 1 / 2)


def single_to_two(D: Number) -> Assignment:
    return threshold_rule(D, 2)


def complete_to_two(D: Number) -> Assignment:
    return linkage(D, "complete").cut_at(2)


def average_to_the_mean_distance(D: Number) -> Assignment:
    return linkage(D, "average").cut_at(pairs(D).mean())


def single_to_its_widest_gap(D: Number) -> Assignment:
    tree = linkage(D, "single")
    return tree.cut_at(tree.heights[argmax(tree.heights[1:] - tree.heights[:-1])])


CLUSTERING_FUNCTIONS = choices(
    single_to_half_the_diameter,
    single_to_two,
    complete_to_two,
    average_to_the_mean_distance,
    single_to_its_widest_gap,
)


@claim(
    source=f"{NOTES}: Theorem 4",
    standing="text",
    reading="The theorem is about every clustering function. We run its proof on five.",
    uses=["kleinberg.antichain_construction"],
    min_n=3,
    max_n=5,
    effort=2,
)
@forall(f=CLUSTERING_FUNCTIONS, D0=distances(), D1=distances())
def impossibility(f: Callable[[Number], Assignment], D0: Number, D1: Number) -> Proposition:
    """If $f(d_0)$ strictly refines $f(d_1)$, the proof's construction shows that $f$ is not
    consistent or not scale invariant.

    A rich function has such $d_0$ and $d_1$, so none meets all three axioms.
    """
    C0, C1 = f(D0), f(D1)
    assume(refines(C0, C1) & (C0 != C1), "f(D0) strictly refines f(D1)")
    d, rescaled = construction(D0, C0, D1, C1)
    inconsistent = (enhances(d, D1, C1) & (f(d) != C1)) | (
        enhances(rescaled, D0, C0) & (f(rescaled) != C0)
    )
    depends_on_scale = f(d) != f(rescaled)
    cover(inconsistent, "consistency fails")
    cover(depends_on_scale, "scale invariance fails")
    return inconsistent | depends_on_scale


ON_DISTANCES = choices("single", "complete", "average")


@claim(source=f"{NOTES}: Problem 1", standing="ours", reading=OUR_AXIOMS, max_n=6)
@forall(method=ON_DISTANCES, D=distances(), alpha=reals(0))
def hierarchies_are_scale_invariant(method: str, D: Number, alpha: Number) -> Proposition:
    r"""Single, complete and average linkage have $u(\alpha d) = \alpha u(d)$, where $u(d)$ gives
    the height at which each two points merge."""
    assume(alpha > 0, "α is positive")
    return every(linkage(alpha * D, method).cophenetic == alpha * linkage(D, method).cophenetic)


@claim(source=f"{NOTES}: Problem 1", standing="ours", reading=OUR_AXIOMS, max_n=6)
@forall(method=ON_DISTANCES, U=ultrametrics())
def hierarchies_are_rich(method: str, U: Number) -> Proposition:
    """Single, complete and average linkage have $u(d) = d$ for an ultrametric $d$, so each can
    return any hierarchy."""
    return every(linkage(U, method).cophenetic == U)


@claim(
    source=f"{NOTES}: Problem 1",
    standing="ours",
    reading=OUR_AXIOMS,
    uses=["kleinberg.threshold_rule_is_consistent"],
    max_n=6,
    cell=("single linkage", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"), r=reals(0))
def single_hierarchy_is_consistent(C: Partition, D: Number, E: Number, r: Number) -> Proposition:
    r"""If $\Gamma$ is the cut of the single linkage hierarchy at height $r$, it is so for every
    $\Gamma$-enhancing transformation.

    So single linkage meets all three axioms for hierarchies, as no function does for partitions.
    """
    assume(linkage(D, "single").cut_at(r) == C, "C is the cut of D at height r")
    return linkage(E, "single").cut_at(r) == C


@claim(
    expect="false",
    source=f"{NOTES}: Problem 1",
    standing="ours",
    reading=OUR_AXIOMS,
    max_n=6,
    cell=("complete linkage", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"), r=reals(0))
def complete_hierarchy_is_consistent(C: Partition, D: Number, E: Number, r: Number) -> Proposition:
    r"""If $\Gamma$ is the cut of the complete linkage hierarchy at height $r$, it is so for every
    $\Gamma$-enhancing transformation."""
    assume(linkage(D, "complete").cut_at(r) == C, "C is the cut of D at height r")
    return linkage(E, "complete").cut_at(r) == C


@claim(
    expect="false",
    source=f"{NOTES}: Problem 1",
    standing="ours",
    reading=OUR_AXIOMS,
    max_n=6,
    cell=("average linkage", "consistency"),
)
@forall(C=partitions(), D=distances(), E=enhancements("D", "C"), r=reals(0))
def average_hierarchy_is_consistent(C: Partition, D: Number, E: Number, r: Number) -> Proposition:
    r"""If $\Gamma$ is the cut of the average linkage hierarchy at height $r$, it is so for every
    $\Gamma$-enhancing transformation."""
    assume(linkage(D, "average").cut_at(r) == C, "C is the cut of D at height r")
    return linkage(E, "average").cut_at(r) == C
