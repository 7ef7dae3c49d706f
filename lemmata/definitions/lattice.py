r"""The lattice of partitions, ordered by refinement.

Rebagliati, "Strict Monotonicity of Sum of Squares Error and Normalized Cut in the Lattice of
Clusterings", section 2.
"""

import numpy as np

from lemmata.definitions.partitions import (
    Assignment,
    Clustering,
    Partition,
    of_same_points,
    together,
)
from lemmata.harness.effort import METER
from lemmata.harness.language.values import Proposition

PLAIN_WORK = 25_000


def bottom(n: int) -> Partition:
    r"""$\bot$, which puts each point in a block of its own (Rebagliati, section 2).

    >>> bottom(3)
    [[0], [1], [2]]
    """
    return Partition.from_labels(range(n))


def top(n: int) -> Partition:
    r"""$\top$, which puts all points in one block (Rebagliati, section 2).

    >>> top(3)
    [[0, 1, 2]]
    """
    return Partition.from_labels([0] * n)


def meet(C: Clustering, D: Clustering) -> Clustering:
    r"""$C \wedge D$, the coarsest partition that refines both (Rebagliati, section 2).

    >>> meet([[0, 1, 2], [3]], [[0, 1], [2, 3]])
    [[0, 1], [2], [3]]
    """
    C, D = of_same_points(C, D)
    if isinstance(C, Assignment) or isinstance(D, Assignment):
        return classes(together(C) & together(D))
    METER.work += PLAIN_WORK
    return Partition.from_labels(zip(C.labels.tolist(), D.labels.tolist(), strict=True))


def join(C: Clustering, D: Clustering) -> Clustering:
    r"""$C \vee D$, the finest partition that both refine (Rebagliati, section 2).

    >>> join([[0, 1], [2], [3]], [[0], [1, 2], [3]])
    [[0, 1, 2], [3]]
    """
    C, D = of_same_points(C, D)
    if isinstance(C, Assignment) or isinstance(D, Assignment):
        return components(together(C) | together(D))
    METER.work += PLAIN_WORK
    labels = C.labels.tolist()
    for block in D:
        linked = {labels[point] for point in block}
        labels = [labels[block[0]] if label in linked else label for label in labels]
    return Partition.from_labels(labels)


def classes(same: Proposition) -> Assignment:
    """The blocks of a symmetric and transitive relation. Its diagonal is taken to be true."""
    leads = ~(same & np.tri(len(same), k=-1, dtype=bool)).any(1)
    return Assignment(leads[:, None] & (same | np.eye(len(same), dtype=bool)))


def components(joined: Proposition) -> Assignment:
    """The `classes` of a symmetric relation's transitive closure, by Warshall's algorithm."""
    for via in range(len(joined)):
        joined = joined | (joined[:, via, None] & joined[via])
    return classes(joined)
