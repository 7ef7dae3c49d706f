"""Exact instability, on a distribution with finitely many points.

Von Luxburg and Ben-David, "Towards a Statistical Theory of Clustering", section 5.3.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lemmata.definitions.arrays import as_points, as_weights
from lemmata.definitions.comparison import matching_distance, matching_distances
from lemmata.definitions.partitions import (
    Assignment,
    Clustering,
    Partition,
    all_partitions,
    as_clustering,
    as_partition,
    blocks,
    pair_indices,
)
from lemmata.definitions.samples import GlobalKMeans, all_samples, sample_probabilities
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.explanation import describe
from lemmata.harness.language.functions import concatenate, stack, where
from lemmata.harness.language.values import Number, Operand, number

Algorithm: TypeAlias = Callable[[Number, tuple[int, ...]], Clustering]
Distance: TypeAlias = Callable[[Clustering, Clustering, Operand], Operand]

MAX_OUTCOMES = 600


class Law(NamedTuple):
    """A random number with finitely many outcomes. Values may repeat.

    >>> Law([0, 4], [3 / 4, 1 / 4]).averaged(2)
    Law(values=[4, 2, 0], probabilities=[1/16, 3/8, 9/16])
    """

    values: Operand
    probabilities: Operand

    @property
    def mean(self) -> Number:
        """The expected value."""
        return number(self.values) @ number(self.probabilities)

    def deviation_above(self, t: Operand) -> Number:
        """The probability that it is more than t from its mean."""
        far: Number = where(abs(self.mean - self.values) > t, self.probabilities, 0)
        return far.sum()

    def described(self) -> dict[str, Any]:
        """Two rows: the values, and their probabilities."""
        return describe(stack(self))

    def averaged(self, r: int) -> "Law":
        """The mean of r independent copies."""
        values = number(self.values)
        draws = number(all_samples(len(values), r), values.arithmetic)
        return Law(draws @ values / r, sample_probabilities(self.probabilities, r))


def output_probabilities(
    algorithm: Algorithm, X: Operand, w: Operand, m: int
) -> dict[Partition, Number]:
    """How likely each clustering is to come from a sample of size m. Any left out never comes.

    Point i is drawn with a probability proportional to `w[i]`. `algorithm(X, counts)` clusters all
    of X from a sample in which point i was drawn `counts[i]` times, as `GlobalKMeans(k)` does.

    >>> output_probabilities(GlobalKMeans(2), [[0], [1]], [1, 1], 3)
    {[[0, 1]]: 1/4, [[0], [1]]: 3/4}
    """
    X = as_points(X)
    w = as_weights(w, len(X))
    samples, chances = all_samples(len(X), m), sample_probabilities(w, m)
    if isinstance(algorithm, GlobalKMeans):
        labels, most = algorithm.labels(X, samples), algorithm.k
    else:
        results = [as_clustering(algorithm(X, tuple(counts))) for counts in samples.tolist()]
        rows, most = [_labels(C, len(X)) for C in results], max(len(blocks(C)) for C in results)
        plain = all(isinstance(row, np.ndarray) for row in rows)
        labels = np.array(rows) if plain else stack(rows)
    i, j = pair_indices(len(X))
    joined = labels[:, i] == labels[:, j]
    if isinstance(labels, np.ndarray):
        _, first, group = np.unique(joined, axis=0, return_index=True, return_inverse=True)
        return {
            Partition.from_labels(labels[first[g]].tolist()): chances[group == g].sum()
            for g in np.argsort(first)
        }
    outcomes = [C for k in range(1, most + 1) for C in all_partitions(len(X), k)]
    theirs = np.array([C.labels[i] == C.labels[j] for C in outcomes])
    # A sample scores 1 for each pair that both join, and −1 for each that it alone joins.
    # Only the same partition gets the full score.
    scores = number(2 * theirs - 1, labels.arithmetic) @ number(joined).T
    gives = scores > number(2 * theirs.sum(1)[:, None] - 1, labels.arithmetic) / 2
    return dict(zip(outcomes, where(gives, chances, 0).sum(1), strict=True))


def _labels(C: Clustering, n: int) -> Any:
    if isinstance(C, Assignment) and C.member.arithmetic is not EXACT and C.n == n:
        return np.arange(len(C.member)) @ number(C.member)
    if not (C := as_partition(C)).is_partition_of(n):
        raise ValueError(f"an algorithm must cluster all {n} points, not just {C}: use extension")
    return C.labels


def distance_law(
    algorithm: Algorithm, X: Operand, w: Operand, m: int, distance: Distance = matching_distance
) -> Law:
    """The law of `distance(C, D, w)`, for the clusterings of two independent samples of size m.

    The distance must be symmetric, and zero from a clustering to itself.

    >>> distance_law(GlobalKMeans(2), [[0], [1]], [1, 1], 3)
    Law(values=[0, 1/2], probabilities=[5/8, 3/8])
    """
    chance = output_probabilities(algorithm, X, w, m)
    if len(chance) > MAX_OUTCOMES:
        raise ValueError(
            f"the samples may give {len(chance):,} clusterings, and every two of at most "
            f"{MAX_OUTCOMES} are compared: lower max_n"
        )
    if distance is matching_distance:
        apart = matching_distances(list(chance), number(w))
    else:
        apart = number([distance(C, D, w) for C, D in combinations(chance, 2)])
    p, (first, second) = stack(chance.values()), pair_indices(len(chance))
    return Law(concatenate([[0], apart]), concatenate([[p @ p], (2 * p)[first] * p[second]]))


def instability(
    algorithm: Algorithm, X: Operand, w: Operand, m: int, distance: Distance = matching_distance
) -> Number:
    r"""$\beta(A, P, m) = E\, d(C(S_m), C(S'_m))$: the mean of `distance_law`.

    >>> instability(GlobalKMeans(2), [[0], [1]], [1, 1], 3)
    3/16
    """
    return distance_law(algorithm, X, w, m, distance).mean
