"""Simon's Taylor expansion of the decision function f = R(C2) − R(C1), and his conjecture.

The order k* is that of the first term that does not vanish. Every derivative here comes from
differentiating a risk. The slides' weights sum to 1; by homogeneity, neither k* nor any sign
depends on the total. The k-means risk is mostly taken as the first risk of squared distances
(`risk.pairwise_form`).
"""

from itertools import combinations_with_replacement

import numpy as np

from lemmata import (
    Number,
    Partition,
    Proposition,
    assume,
    centres_of_gravity,
    claim,
    cluster_weights,
    cover,
    decision_derivative,
    derivative,
    derivatives,
    diag,
    distances,
    every,
    exists,
    first_risk,
    forall,
    implies,
    indefinite,
    kmeans_risk,
    matrices,
    minimizes,
    number,
    only_minimizers,
    pairs,
    partitions,
    points,
    reals,
    rivals,
    second_risk,
    some,
    squared_distances,
    together,
    vanishes,
    weights,
    where,
)

SLIDES = "Simon, Stability of Clustering"


def vanishing_terms(
    D: Number, w: Number, C1: Partition, C2: Partition, order: int
) -> list[Proposition]:
    """Whether each Taylor term of f vanishes, from order 0 up, under the first risk."""
    first, second = (derivatives(first_risk, D, C, w, order=order) for C in (C1, C2))
    size = first[0] + second[0]
    return [vanishes(second[k] - first[k], size / w.sum() ** k) for k in range(order + 1)]


def assume_equal_gradients(D: Number, w: Number, C1: Partition, C2: Partition) -> Number:
    """The common gradient g. By Euler's identity R = g·w, the risks are then equal too."""
    gradient1, gradient2 = (derivative(first_risk, D, C, w) for C in (C1, C2))
    assume(vanishes(gradient2 - gradient1, gradient1 @ w / w.sum()), "the gradients are equal")
    return gradient1


def assume_both_optimal(D: Number, w: Number, C1: Partition, C2: Partition) -> None:
    assume(first_risk(D, C1, w) == first_risk(D, C2, w), "the risks are equal")
    assume(minimizes(first_risk, D, C1, w), "both clusterings are optimal")


# Stage 1


@claim(source=f"{SLIDES}: stage 1", standing="text", max_n=6)
@forall(D=distances(), w=weights(), C=partitions())
def second_risk_derivatives(D: Number, w: Number, C: Partition) -> Proposition:
    r"""The second risk is $\frac12 w^\top D(C) w$, with gradient $D(C) w$ and Hessian $D(C)$.

    $D(C)$ is $D$ with zeros for the pairs that $C$ separates.
    """
    risk, gradient, hessian = derivatives(second_risk, D, C, w, order=2)
    within = where(together(C), D, 0)
    return every([risk == w @ within @ w / 2, gradient == within @ w, hessian == within])


@claim(
    source=f"{SLIDES}: stage 1",
    standing="text",
    uses=["taylor.second_risk_derivatives", "taylor.zero_diagonal_is_indefinite"],
    max_n=6,
)
@forall(D=distances(), w=weights(), C1=partitions(), C2=rivals("C1"))
def second_risk_is_indefinite(D: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """Under the second risk, the Hessian of $f$ has a zero diagonal and is indefinite."""
    hessian = decision_derivative(second_risk, D, C1, C2, w, order=2)
    return every(diag(hessian) == 0) & indefinite(hessian)


@claim(source=f"{SLIDES}: the easy cases of stage 2", standing="text", max_n=6)
@forall(M=matrices(symmetric=True))
def zero_diagonal_is_indefinite(M: Number) -> Proposition:
    """A symmetric matrix with a zero diagonal and a non-zero entry is indefinite."""
    assume(some(pairs(M) != 0), "some entry off the diagonal is not zero")
    return indefinite(M - diag(diag(M)))


# Stage 2


def low_order_formulas(D: Number, w: Number, C: Partition, nabla: list[Number]) -> Proposition:
    """Equations (6) to (8)."""
    S, g, hessian = cluster_weights(C, w), nabla[1], nabla[2]
    share = where(together(C), w / S, 0)
    to_own, within = (share * D).sum(1), (share @ D * share).sum(1)
    return (
        vanishes(g - (to_own - within / 2), to_own)
        & vanishes(S * hessian - where(together(C), D - g[:, None] - g, 0), D.sum())
        & vanishes(S * diag(hessian) + 2 * g, D.sum())
    )


def recursion(D: Number, w: Number, C: Partition, nabla: list[Number], k: int) -> Proposition:
    """Equation (11), which for k = 3 is (9) and (10). Both sides are symmetric in the points p."""
    p = np.array([*combinations_with_replacement(range(len(w)), k)]).T
    S, same_cluster = cluster_weights(C, w)[p[0]], (C.labels[p] == C.labels[p[0]]).all(0)
    lower = sum(nabla[k - 1][*np.delete(p, l, axis=0)] for l in range(k))
    return vanishes(nabla[k][*p] + where(same_cluster, lower / S, 0), D.sum() / S ** (k - 1))


def kmeans_formulas(X: Number, w: Number, C: Partition) -> Proposition:
    _, gradient, hessian = derivatives(kmeans_risk, X, C, w, order=2)
    offsets, size = X - centres_of_gravity(X, C, w)[C.labels], (X**2).sum()
    products = where(together(C), offsets @ offsets.T, 0)
    return vanishes(gradient - diag(products), size) & vanishes(
        cluster_weights(C, w) * hessian + 2 * products, size
    )


@claim(source=f"{SLIDES}: equations (6) to (11)", standing="text", max_n=5)
@forall(D=distances(), X=points(), w=weights(), C=partitions())
def derivative_formulas(D: Number, X: Number, w: Number, C: Partition) -> Proposition:
    r"""The printed derivatives are right: the first risk's to order 5, and those of $k$-means.

    Let $S$ be the weight of the cluster of $p$. Then $g_p = \nabla R_p$ is the mean dissimilarity
    from $p$ to that cluster, less half the mean within it. A higher derivative vanishes unless
    all its points share a cluster. If they do, $\nabla^2 R_{pq} = (d_{pq} - g_p - g_q) / S$, and
    from order 3 on it is $-1/S$ times the sum of the derivatives that leave out one point.
    For $k$-means with centre $z$, $g_p = \|x_p - z\|^2$ and
    $\nabla^2 R_{pq} = -2 \langle x_p - z, x_q - z \rangle / S$.
    """
    nabla = derivatives(first_risk, D, C, w, order=5)
    higher = every(recursion(D, w, C, nabla, k) for k in (3, 4, 5))
    return low_order_formulas(D, w, C, nabla) & higher & kmeans_formulas(X, w, C)


@claim(
    expect="false",
    source=f"{SLIDES}: proof of the central lemma",
    standing="erratum",
    repair="taylor.risk_is_not_linear_below_n",
    max_n=6,
)
@forall(D=distances(), w=weights(), C=partitions())
def risk_is_never_linear(D: Number, w: Number, C: Partition) -> Proposition:
    """For any $k$-clustering, the first risk is not linear: its Hessian does not vanish.

    The exception, $k = n$, does no harm to the lemma, which needs two different clusterings.
    """
    hessian = derivative(first_risk, D, C, w, order=2)
    return some(hessian != 0)


@claim(
    source=f"{SLIDES}: proof of the central lemma",
    standing="repair",
    uses=["taylor.derivative_formulas"],
    max_n=6,
)
@forall(D=distances(), w=weights(), C=partitions())
def risk_is_not_linear_below_n(D: Number, w: Number, C: Partition) -> Proposition:
    """For $k < n$, the Hessian of the first risk does not vanish."""
    assume(len(C) < len(D), "k < n")
    return risk_is_never_linear(D, w, C)  # type: ignore[no-any-return]


@claim(
    source=f"{SLIDES}: the central lemma",
    standing="text",
    uses=["taylor.derivative_formulas", "taylor.risk_is_not_linear_below_n"],
    max_n=5,
    effort=5,
)
@forall(D=distances(), w=weights(), C1=partitions(), C2=rivals("C1"))
def order_at_most_three(D: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""Under the first risk, two different $k$-clusterings have $k_* \le 3$."""
    vanishing = vanishing_terms(D, w, C1, C2, order=3)
    for k in range(4):
        cover(every(vanishing[:k]) & ~vanishing[k], f"order {k}")
    return ~every(vanishing)


@claim(source=f"{SLIDES}: the example and its exercise", standing="text", min_n=6, max_n=6)
@forall(far=reals(1))
def example_has_order_three(far: Number) -> Proposition:
    r"""The printed $6 \times 6$ matrix has exactly two optima, each of risk $1/6$, and $k_* = 3$.

    The slides ask for a large enough value in place of $\infty$; any above 1 will do.
    """
    assume(far > 1, "∞ stands for more than 1")
    D, mu = example(far), number([1] * 6) / 6
    C1, C2 = EXAMPLE_OPTIMA
    *lower, third = vanishing_terms(D, mu, C1, C2, order=3)
    two_optima = only_minimizers(first_risk, D, [C1, C2], mu)
    return two_optima & (first_risk(D, C1, mu) == 1 / 6) & every(lower) & ~third


def example(far: Number) -> Number:
    return number(
        [
            [0, 1, 1 / 4, far, far, 1 / 4],
            [1, 0, 1 / 4, far, far, 1 / 4],
            [1 / 4, 1 / 4, 0, 1 / 4, 1 / 4, far],
            [far, far, 1 / 4, 0, 1, 1 / 4],
            [far, far, 1 / 4, 1, 0, 1 / 4],
            [1 / 4, 1 / 4, far, 1 / 4, 1 / 4, 0],
        ]
    )


EXAMPLE_OPTIMA = Partition([[0, 1, 2], [3, 4, 5]]), Partition([[0, 1, 5], [2, 3, 4]])


# Stage 3


@claim(source=f"{SLIDES}: stage 3", standing="ours", max_n=5, effort=3)
@exists(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def weird_case_exists(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """The weird case occurs: two $k$-means optima with $k_* = 2$ and a non-zero Hessian diagonal.

    The slides treat this case without asking whether it occurs.
    """
    D = squared_distances(X)
    assume_equal_gradients(D, w, C1, C2)
    assume_both_optimal(D, w, C1, C2)
    hessian = decision_derivative(first_risk, D, C1, C2, w, order=2)
    return ~vanishes(diag(hessian), D.sum() / w.sum())


@claim(
    expect="false",
    source=f"{SLIDES}: stage 3, proof of the claim",
    standing="erratum",
    repair="taylor.hessian_diagonal",
    max_n=5,
    effort=3,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def hessian_diagonal_as_printed(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""Two $k$-means optima with one gradient $g$ have $\nabla^2 f_{pp} = 2 g_p (W(p) - W'(p))$.

    $W(p)$ and $W'(p)$ are the weights of the clusters of $p$ in $C_1$ and $C_2$. The sign and a
    positive factor are wrong; the proof goes through with $W$ and $W'$ exchanged.
    """
    D, mu = squared_distances(X), w / w.sum()
    g = assume_equal_gradients(D, mu, C1, C2)
    assume_both_optimal(D, mu, C1, C2)
    hessian = decision_derivative(first_risk, D, C1, C2, mu, order=2)
    W1, W2 = cluster_weights(C1, mu), cluster_weights(C2, mu)
    printed = 2 * g * (W1 - W2)
    return every(diag(hessian) == printed)


@claim(
    source=f"{SLIDES}: stage 3, proof of the claim",
    standing="repair",
    uses=["taylor.derivative_formulas"],
    max_n=5,
    effort=3,
)
@forall(D=distances(), w=weights(), C1=partitions(), C2=rivals("C1"))
def hessian_diagonal(D: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""With a common gradient $g$, $\nabla^2 f_{pp} = 2 g_p (W'(p) - W(p)) / (W(p) W'(p))$.

    This holds for the first risk of any dissimilarities, and for any two clusterings.
    """
    g = assume_equal_gradients(D, w, C1, C2)
    hessian = decision_derivative(first_risk, D, C1, C2, w, order=2)
    W1, W2 = cluster_weights(C1, w), cluster_weights(C2, w)
    cover(~vanishes(diag(hessian), D.sum() / w.sum()), "the diagonal is not zero")
    return vanishes(diag(hessian) - 2 * g * (W2 - W1) / (W1 * W2), D.sum() / W1)


@claim(source=f"{SLIDES}: stage 3, first part of the exercise", standing="text", max_n=7)
@forall(w=weights(), C1=partitions(), C2=rivals("C1"))
def some_cluster_gains_weight(w: Number, C1: Partition, C2: Partition) -> Proposition:
    """For any two $k$-clusterings, $W(p) > W'(p)$ at one point means $W'(q) > W(q)$ at another."""
    W1, W2 = cluster_weights(C1, w), cluster_weights(C2, w)
    assume(some(W1 > W2), "some point's cluster loses weight")
    return some(W2 > W1)


@claim(
    source=f"{SLIDES}: stage 3, the exercise",
    standing="text",
    uses=["taylor.some_cluster_gains_weight", "risk.optimum_has_no_ties"],
    max_n=5,
    effort=4,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def weights_compensate(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""For two $k$-means optima with a common gradient $g$, weight lost is gained where $g \ne 0$.

    A point with $g_i = 0$ has the same cluster in both. So if $W(p) > W'(p)$ for some $p$, then
    $W'(q) > W(q)$ for some $q$ with $g_q \ne 0$.
    """
    D = squared_distances(X)
    g = assume_equal_gradients(D, w, C1, C2)
    assume_both_optimal(D, w, C1, C2)
    W1, W2 = cluster_weights(C1, w), cluster_weights(C2, w)
    same_cluster = every(together(C1) == together(C2), axis=1)
    return every(implies(g == 0, same_cluster)) & implies(some(W1 > W2), some((W2 > W1) & (g != 0)))


@claim(
    source=f"{SLIDES}: stage 3, the claim",
    standing="text",
    uses=["taylor.hessian_diagonal", "taylor.weights_compensate"],
    max_n=5,
    effort=5,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def weird_case_is_indefinite(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """In the weird case of two $k$-means optima, the Hessian of $f$ is indefinite.

    As in the slides' proof, its diagonal alone already takes both signs.
    """
    D = squared_distances(X)
    assume_equal_gradients(D, w, C1, C2)
    assume_both_optimal(D, w, C1, C2)
    hessian = decision_derivative(first_risk, D, C1, C2, w, order=2)
    assume(~vanishes(diag(hessian), D.sum() / w.sum()), "the Hessian's diagonal is not zero")
    return some(diag(hessian) > 0) & some(diag(hessian) < 0)


# The final remark


@claim(
    expect="false",
    source=f"{SLIDES}: the final remark",
    standing="erratum",
    reading="Any two k-clusterings, as the remark's second sentence says. Elsewhere in the slides, "
    "C1 is optimal.",
    repair="taylor.hessian_determines_optimum",
    max_n=7,
    effort=5,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def hessian_determines_clustering(
    X: Number, w: Number, C1: Partition, C2: Partition
) -> Proposition:
    """Two different $k$-clusterings have different Hessians of the $k$-means risk.

    The slides need this only where one of the two is optimal, and there it holds.
    """
    D = squared_distances(X)
    hessian1 = derivative(first_risk, D, C1, w, order=2)
    hessian2 = derivative(first_risk, D, C2, w, order=2)
    return some(hessian1 != hessian2)


@claim(
    source=f"{SLIDES}: the final remark",
    standing="repair",
    uses=["taylor.derivative_formulas", "risk.optimum_has_no_ties"],
    max_n=7,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def hessian_determines_optimum(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """No other $k$-clustering has the same Hessian of the $k$-means risk as an optimal one."""
    assume(minimizes(first_risk, squared_distances(X), C1, w), "C1 is optimal")
    return hessian_determines_clustering(X, w, C1, C2)  # type: ignore[no-any-return]


@claim(
    source=f"{SLIDES}: the final remark",
    standing="text",
    uses=["taylor.hessian_determines_optimum", "risk.pairwise_form"],
    max_n=5,
    effort=5,
)
@forall(X=points(), w=weights(), C1=partitions(), C2=rivals("C1"))
def kmeans_order_at_most_two(X: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""For $k$-means, an optimal clustering and any other have $k_* \le 2$."""
    D = squared_distances(X)
    assume(minimizes(first_risk, D, C1, w), "C1 is optimal")
    vanishing = vanishing_terms(D, w, C1, C2, order=2)
    for k in range(3):
        cover(every(vanishing[:k]) & ~vanishing[k], f"order {k}")
    return ~every(vanishing)


# The conjecture


@claim(
    expect="false",
    source=f"{SLIDES}: the goal",
    standing="question",
    reading='"Stable exactly when the optimum is unique", through the slides\' own criterion: '
    "with two optima, the algorithm is unstable exactly when the first term is indefinite.",
    repair="taylor.conjecture_for_metrics",
    max_n=7,
    effort=5,
)
@forall(D=distances(), w=weights(), C1=partitions(), C2=rivals("C1"))
def conjecture(D: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    r"""If the first risk has exactly two optima, the first non-vanishing term of $f$ is indefinite.

    Here $1 \le k_* \le 3$, and a term of odd order takes both signs. So the premises keep the one
    case that remains, $k_* = 2$.
    """
    assume_equal_gradients(D, w, C1, C2)
    assume(only_minimizers(first_risk, D, [C1, C2], w), "C1 and C2 are the only optima")
    hessian = decision_derivative(first_risk, D, C1, C2, w, order=2)
    assume(~vanishes(hessian, first_risk(D, C1, w) / w.sum() ** 2), "the Hessian of f is not zero")
    return indefinite(hessian)


@claim(
    source=f"{SLIDES}: the goal",
    standing="repair",
    uses=[
        "taylor.order_at_most_three",
        "taylor.hessian_diagonal",
        "taylor.some_cluster_gains_weight",
        "taylor.zero_diagonal_is_indefinite",
    ],
    max_n=7,
    effort=5,
)
@forall(D=distances(metric=True), w=weights(), C1=partitions(), C2=rivals("C1"))
def conjecture_for_metrics(D: Number, w: Number, C1: Partition, C2: Partition) -> Proposition:
    """The conjecture holds when the dissimilarities obey the triangle inequality.

    This restriction is ours; the slides do not make it.
    """
    return conjecture(D, w, C1, C2)  # type: ignore[no-any-return]
