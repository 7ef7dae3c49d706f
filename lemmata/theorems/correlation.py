"""Correlation clustering, which can choose its own number of clusters."""

from lemmata import (
    Number,
    Proposition,
    claim,
    correlation_cost,
    exists,
    graphs,
    optimal_partitions,
    some,
    stack,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(
    source=f"{PAPER}: Section 1",
    standing="text",
    reading="The functional counts the disagreements with a complete graph of + and − edges.",
    max_n=6,
)
@exists(G=graphs(weighted=False, connected=False))
def optimum_is_not_monotone(G: Number) -> Proposition:
    """The least cost of correlation clustering can both fall and rise as the clusters grow in
    number.
    """
    signs = 2 * G - 1
    least = stack(
        optimal_partitions(correlation_cost, signs, k).value for k in range(1, len(G) + 1)
    )
    return some(least[1:] < least[:-1]) & some(least[1:] > least[:-1])
