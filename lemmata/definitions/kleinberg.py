"""Kleinberg's framework: Γ-enhancing transformations, and three rules that stop single linkage."""

import numpy as np

from lemmata.definitions.arrays import as_distances
from lemmata.definitions.lattice import components
from lemmata.definitions.linkage import linkage
from lemmata.definitions.partitions import Assignment, Clustering, pairs, together
from lemmata.harness.language.functions import every, implies, where
from lemmata.harness.language.values import Number, Operand, Proposition


def enhances(E: Operand, D: Operand, C: Clustering) -> Proposition:
    """E is a C-enhancing transformation of D: E ≤ D within blocks, and E ≥ D between them.

    "Finding meaningful clusters in data", Definition 2.

    >>> D = [[0, 2, 4], [2, 0, 3], [4, 3, 0]]
    >>> enhances([[0, 1, 9], [1, 0, 3], [9, 3, 0]], D, [[0, 1], [2]])
    True
    """
    new, old, same = pairs(as_distances(E)), pairs(as_distances(D)), pairs(together(C))
    if not new.shape == old.shape == same.shape:
        raise ValueError("the two matrices and the partition must have the same points")
    return every(implies(same, new <= old) & implies(~same, new >= old))


def block_distances(C: Clustering, within: Operand, between: Operand) -> Number:
    """The distances that are `within` for two points of one block, and `between` for two blocks.

    Each is a number or a matrix.

    >>> block_distances([[0, 1], [2]], 1, 5)
    [[0, 1, 5], [1, 0, 5], [5, 5, 0]]
    """
    same = together(C)
    D: Number = where(np.eye(len(same), dtype=bool), 0, where(same, within, between))
    return D


def k_rule(D: Operand, k: int) -> Assignment:
    """Single linkage until k clusters are left. Ties go by the fixed order of `linkage`.

    "Finding meaningful clusters in data", section 5.1.1, example 1.

    >>> k_rule([[0, 10, 10], [10, 0, 1], [10, 1, 0]], 2)
    [[0], [1, 2]]
    """
    return linkage(D, "single").cut(k)


def scale_rule(D: Operand, c: Operand) -> Assignment:
    """Single linkage while the distance is at most c times the greatest in D. Ties do not matter.

    "Finding meaningful clusters in data", section 5.1.1, example 2.

    >>> scale_rule([[0, 10, 10], [10, 0, 1], [10, 1, 0]], 0.1)
    [[0], [1, 2]]
    """
    return threshold_rule(D, as_distances(D).max() * c)


def threshold_rule(D: Operand, r: Operand) -> Assignment:
    """Single linkage while the distance is at most r: the components of the pairs within r.

    "Finding meaningful clusters in data", section 5.1.1, example 3.

    >>> threshold_rule([[0, 10, 10], [10, 0, 1], [10, 1, 0]], 1)
    [[0], [1, 2]]
    """
    return components(as_distances(D) <= r)
