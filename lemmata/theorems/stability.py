"""Von Luxburg and Ben-David on instability, for distributions with finitely many points.

Unless a claim says otherwise, the algorithm is `GlobalKMeans`, and the distance between two
clusterings is the minimal matching distance, weighted by the distribution.
"""

from collections.abc import Callable

from lemmata import (
    GlobalKMeans,
    Number,
    Partition,
    Proposition,
    assume,
    bottom,
    choices,
    claim,
    cover,
    distance_law,
    every,
    exists,
    forall,
    instability,
    kmeans_risk,
    log,
    matching_distance,
    number,
    output_probabilities,
    partitions,
    points,
    rand_distance,
    reals,
    rivals,
    top,
    weights,
)

PAPER = "von Luxburg and Ben-David, Towards a Statistical Theory of Clustering"
THEOREM = f"{PAPER}: Section 5.3, the theorem quoted from Ben-David"
EXTRA_CLUSTER = f"{PAPER}: Section 5.3, three clusters and k = 4"
REMARK = f"{PAPER}: Section 5.3, stability and convergence"
OUR_EXAMPLE = "The text gives no example. Ours is checked for samples of up to 30 points."
TWO_POINTS, EQUALLY_LIKELY = [[0], [1]], [1, 1]


@claim(source=f"{PAPER}: Section 4", standing="text", max_n=6)
@exists(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def equal_quality_differs(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """Two different $k$-clusterings can have the same quality, here the $k$-means risk."""
    risk1 = kmeans_risk(X, C1, w)
    risk2 = kmeans_risk(X, C2, w)
    return (risk1 == risk2) & (matching_distance(C1, C2, w) > 0)


@claim(source=f"{PAPER}: Section 6", standing="text", max_n=5)
@forall(X=points(), w=weights(), C=partitions(), m=choices(1, 2, 3, 4))
def constant_is_stable(X: Number, w: Number, C: Partition, m: int) -> Proposition:
    r"""An algorithm that always returns the same clustering has $\beta = 0$."""
    return instability(lambda X, counts: C, X, w, m) == 0


@claim(
    expect="false",
    source=THEOREM,
    standing="reading",
    reading='The text says only "a certain" distance. We try the minimal matching distance, so '
    "this refutes a reading, and not the theorem.",
    repair="stability.concentration_of_the_mean",
    max_n=4,
)
@forall(X=points(), w=weights(), m=choices(1, 2, 3, 4, 5), t=reals(0, 1))
def concentration_for_matching(X: Number, w: Number, m: int, t: Number) -> Proposition:
    r"""The minimal matching distance $d$ between the results of 2-means on two samples of size $m$
    has $P[|d - \beta| > t] < e^{-m t^2}$.
    """
    assume(t > 0, "t is positive")
    law = distance_law(GlobalKMeans(2), X, w, m, matching_distance)
    tail = law.deviation_above(t)
    return (tail == 0) | (log(tail) < -m * t**2)


@claim(
    expect="false",
    source=THEOREM,
    standing="reading",
    reading='The text says only "a certain" distance. We try the Rand distance, so this refutes '
    "a reading, and not the theorem.",
    repair="stability.concentration_of_the_mean",
    max_n=4,
)
@forall(X=points(), w=weights(), m=choices(1, 2, 3, 4, 5), t=reals(0, 1))
def concentration_for_rand(X: Number, w: Number, m: int, t: Number) -> Proposition:
    r"""The Rand distance $d$ between the results of 2-means on two samples of size $m$ has
    $P[|d - \beta| > t] < e^{-m t^2}$.
    """
    assume(t > 0, "t is positive")
    law = distance_law(GlobalKMeans(2), X, w, m, rand_distance)
    tail = law.deviation_above(t)
    return (tail == 0) | (log(tail) < -m * t**2)


@claim(source=THEOREM, standing="repair", max_n=3, effort=2)
@forall(
    X=points(),
    w=weights(),
    m=choices(2, 3, 4),
    r=choices(1, 2, 3, 4),
    distance=choices(matching_distance, rand_distance),
    t=reals(0, 1),
)
def concentration_of_the_mean(
    X: Number, w: Number, m: int, r: int, distance: Callable[..., Number], t: Number
) -> Proposition:
    r"""The mean distance $d$ over $r$ independent pairs of samples has
    $P[|d - \beta| > t] \le 2e^{-2rt^2}$.

    This is Hoeffding's inequality. It is the number of pairs that brings concentration, and not
    the size of a sample.
    """
    tail = distance_law(GlobalKMeans(2), X, w, m, distance).averaged(r).deviation_above(t)
    cover((tail > 0) & (log(2) < 2 * r * t**2), "a positive tail under a bound below 1")
    return (tail == 0) | (log(tail / 2) <= -2 * r * t**2)


@claim(
    expect="false",
    source=REMARK,
    standing="reading",
    reading='This exact form is ours. The text supposes only that stability is "more or less" '
    'monotonic "in the long run", which no finite case can refute, and leaves that open.',
    max_n=4,
)
@forall(X=points(), w=weights(), k=choices(2, 3), m=choices(2, 3, 4, 5))
def monotone_in_sample_size(X: Number, w: Number, k: int, m: int) -> Proposition:
    r"""For $k$-means and $m \ge k$, one more sample point never raises $\beta$."""
    assume(k <= min(m, len(X)), "k is at most m and at most n")
    beta = instability(GlobalKMeans(k), X, w, m)
    next_beta = instability(GlobalKMeans(k), X, w, m + 1)
    return next_beta <= beta


def four_means_on_three_pairs(last: int) -> Number:
    """β(20), for the uniform distribution on 0, 1, 100, 101, 200 and `last`."""
    return instability(GlobalKMeans(4), [[0], [1], [100], [101], [200], [last]], [1] * 6, 20)


@claim(source=EXTRA_CLUSTER, standing="ours", min_n=6, max_n=6)
@forall()
def extra_cluster_can_be_stable() -> Proposition:
    r"""Asking for four clusters where there are three can be stable: uniformly on
    0, 1, 100, 101, 200, 210, 4-means has $\beta(20) < 1/20$.

    Here one split is best. The text says only that the split cluster "might" change from sample to
    sample.
    """
    return four_means_on_three_pairs(210) < 1 / 20


@claim(
    source=EXTRA_CLUSTER,
    standing="text",
    reading="The text gives no example, and no figure for instability. These are ours.",
    min_n=6,
    max_n=6,
)
@forall()
def extra_cluster_can_be_unstable() -> Proposition:
    r"""Asking for four clusters where there are three can be unstable: uniformly on
    0, 1, 100, 101, 200, 201, 4-means has $\beta(20) > 1/5$.

    Here the three splits tie.
    """
    return four_means_on_three_pairs(201) > 1 / 5


def by_parity(X: Number, counts: tuple[int, ...]) -> Partition:
    return top(len(X)) if sum(counts) % 2 else bottom(len(X))


@claim(source=REMARK, standing="text", reading=OUR_EXAMPLE, max_n=2)
@forall(m=choices(*range(1, 31)))
def stable_yet_oscillating(m: int) -> Proposition:
    r"""An algorithm can have $\beta = 0$ at every sample size and yet never settle.

    Our example has two equally likely points, and returns $\top$ or $\bot$ by the parity of $m$.
    """
    (now,), (then,) = (
        output_probabilities(by_parity, TWO_POINTS, EQUALLY_LIKELY, size) for size in (m, m + 1)
    )
    beta = instability(by_parity, TWO_POINTS, EQUALLY_LIKELY, m)
    return (beta == 0) & (matching_distance(now, then) == 1 / 2)


@claim(source=REMARK, standing="text", reading=OUR_EXAMPLE, max_n=2)
@forall(m=choices(*range(1, 31)))
def unstable_yet_converging(m: int) -> Proposition:
    r"""An algorithm can be unstable on small samples and yet converge fast.

    Our example is 2-means on two equally likely points. It fails to part them with probability
    $q = 2^{1-m}$, and $\beta = q (1 - q)$.
    """
    q, setting = number(2) ** (1 - m), (GlobalKMeans(2), TWO_POINTS, EQUALLY_LIKELY, m)
    joined = output_probabilities(*setting)[Partition([[0, 1]])]
    return every([joined == q, instability(*setting) == q * (1 - q)])
