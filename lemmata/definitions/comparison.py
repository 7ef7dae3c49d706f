"""Distances and indices of agreement between two clusterings of the same points.

Where a function takes `weights`, they are one non-negative number a point. Only their ratios
matter, and by default they are equal.
"""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np

from lemmata.definitions.arrays import as_weights
from lemmata.definitions.partitions import (
    Assignment,
    Clustering,
    Partition,
    membership,
    of_same_points,
    pair_indices,
)
from lemmata.harness.language.functions import log, where
from lemmata.harness.language.values import Number, Operand, number

MAX_MATCHED_BLOCKS = 12
FEW_BLOCKS = 3


def contingency(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    """Blocks of C × blocks of D: the number, or the weight, of the points that both hold.

    >>> contingency([[0, 1], [2, 3]], [[0], [1, 2, 3]])
    [[1, 1], [0, 2]]
    """
    C, D = of_same_points(C, D)
    if _only_counts(C, D, weights):
        return number(_counts(C, D))
    return (membership(C) * _weights(weights, C.n)) @ number(membership(D)).T


def matching_distance(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    r"""The least share of points that disagree when blocks are matched one to one.

    It is $1 - \max_\pi \sum_i P(C_i \cap D_{\pi(i)})$; blocks may be left unmatched. Meilă,
    "Comparing clusterings: an axiomatic view", calls it the classification error.

    >>> matching_distance([[0, 1], [2, 3]], [[0], [1, 2, 3]])
    1/4
    >>> matching_distance([[0, 1], [2, 3]], [[0], [1, 2, 3]], weights=[1, 5, 1, 1])
    3/8
    """
    C, D = of_same_points(C, D)
    if _only_counts(C, D, weights):
        from scipy.optimize import linear_sum_assignment

        counts = _counts(C, D)
        return number(C.n - counts[linear_sum_assignment(counts, maximize=True)].sum()) / int(C.n)
    table = contingency(C, D, weights)
    return number(1 - _heaviest_matching(table) / table.sum())


def matching_distances(clusterings: Sequence[Partition], weights: Number) -> Number:
    """The `matching_distance` of every two, in the order of `pairs`."""
    first, second = pair_indices(len(clusterings))
    if (k := max(map(len, clusterings))) > FEW_BLOCKS:
        return number([matching_distance(C, D, weights) for C, D in combinations(clusterings, 2)])
    # With few blocks, it is quicker to try each matching on all pairs at once.
    labels = np.array([C.labels for C in clusterings])
    renamed = np.array([*permutations(range(k))])[:, labels[first]]
    differ = number((renamed != labels[second]).reshape(-1, len(weights)), weights.arithmetic)
    return (differ @ (weights / weights.sum())).reshape(renamed.shape[:2]).min(0)


def _heaviest_matching(table: Number) -> Number:
    """Row by row: the best total for each set of columns that the rows so far may use."""
    table = table.T if table.shape[1] > len(table) else table
    if (k := table.shape[1]) > MAX_MATCHED_BLOCKS:
        raise ValueError(
            f"with weights or computed partitions, one clustering must have at most "
            f"{MAX_MATCHED_BLOCKS} blocks, but the smaller has {k}"
        )
    # Column k is in no set, so choosing it leaves the row unmatched.
    sets, bits, columns = np.arange(1 << k), 1 << np.arange(k + 1)[:, None], np.arange(k + 1) % k
    best = number(np.zeros(1 << k, dtype=int))
    for row in table:
        best = (best[sets & ~bits] + where(sets & bits > 0, row[columns, None], 0)).max(0)
    return best[-1]


def rand_distance(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    """The share of pairs of distinct points that one clustering joins and the other parts.

    A pair counts with the product of its weights. This is one minus the index of Rand,
    "Objective criteria for the evaluation of clustering methods". One point has no pairs, and so
    no distance.

    >>> rand_distance([[0, 1], [2, 3]], [[0], [1, 2, 3]])
    1/2
    """
    both, first, second, everything = _pair_weights(C, D, weights)
    return (first + second - 2 * both) / everything


def adjusted_rand_index(C: Clustering, D: Clustering) -> Number:
    """Pairs joined by both, on a scale from chance (0) to the mean of those joined by each (1).

    Hubert and Arabie, "Comparing partitions". Where the formula gives 0/0, the clusterings are
    equal and the index is 1, as in scikit-learn.

    >>> adjusted_rand_index([[0, 1], [2, 3]], [[0, 2], [1, 3]])
    -1/2
    """
    both, first, second, everything = _pair_weights(C, D, None)
    chance = first * second
    room = everything * (first + second) / 2 - chance
    index: Number = where(room > 0, (everything * both - chance) / room, 1)
    return index


def _pair_weights(C: Clustering, D: Clustering, weights: Operand) -> list[Number]:
    """Of ordered pairs of distinct points: those joined by both, by C, by D, and all."""
    C, D = of_same_points(C, D)
    table = contingency(C, D, weights)
    repeats = C.n if weights is None else (number(weights) ** 2).sum()
    return [(sums**2).sum() - repeats for sums in (table, table.sum(1), table.sum(0), table.sum())]


def entropy(C: Clustering, weights: Operand = None) -> Number:
    r"""$-\sum_i P(C_i) \log P(C_i)$, in nats.

    >>> entropy([[0, 1], [2, 3]]) == log(2)
    True
    """
    return _entropy(contingency(C, C, weights).sum(0))


def mutual_information(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    """$H(C) + H(D) - H(C, D)$, in nats.

    >>> mutual_information([[0, 1], [2, 3]], [[0, 2], [1, 3]]) == 0
    True
    """
    joint, apart = _entropies(C, D, weights)
    return apart - joint


def variation_of_information(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    """$2 H(C, D) - H(C) - H(D)$, in nats (Meilă, "Comparing clusterings: an axiomatic view").

    >>> variation_of_information([[0, 1], [2, 3]], [[0, 2], [1, 3]]) == log(4)
    True
    """
    joint, apart = _entropies(C, D, weights)
    return 2 * joint - apart


def normalized_mutual_information(C: Clustering, D: Clustering, weights: Operand = None) -> Number:
    """Mutual information over the arithmetic mean of the two entropies.

    Danon, Díaz-Guilera, Duch and Arenas, "Comparing community structure identification". It is 1
    for two single blocks, as in scikit-learn.

    >>> normalized_mutual_information([[0, 1], [2, 3]], [[0], [1], [2], [3]]) == number(2) / 3
    True
    """
    joint, apart = _entropies(C, D, weights)
    index: Number = where(apart > 0, 2 * (apart - joint) / apart, 1)
    return index


def _entropies(C: Clustering, D: Clustering, weights: Operand) -> tuple[Number, Number]:
    """H(C, D) and H(C) + H(D)."""
    table = contingency(C, D, weights)
    return _entropy(table), _entropy(table.sum(1)) + _entropy(table.sum(0))


def _entropy(masses: Number) -> Number:
    shares = masses / masses.sum()
    return -(shares * log(where(shares == 0, 1, shares))).sum()


def _only_counts(C: Clustering, D: Clustering, weights: Operand) -> bool:
    return weights is None and not (isinstance(C, Assignment) or isinstance(D, Assignment))


def _counts(C: Clustering, D: Clustering) -> Any:
    return np.bincount(C.labels * len(D) + D.labels, minlength=len(C) * len(D)).reshape(len(C), -1)


def _weights(weights: Operand, n: int) -> Number:
    return as_weights(np.ones(n, dtype=int) if weights is None else weights, n)
