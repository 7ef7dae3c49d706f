r"""The lattice of partitions, ordered by refinement.

Rebagliati, "Strict Monotonicity of Sum of Squares Error and Normalized Cut in the Lattice of
Clusterings", section 2.
"""

from lemmata.definitions.partitions import Clustering, Partition, as_partition
from lemmata.harness.effort import METER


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


def meet(C: Clustering, D: Clustering) -> Partition:
    r"""$C \wedge D$, the coarsest partition that refines both (Rebagliati, section 2).

    >>> meet([[0, 1, 2], [3]], [[0, 1], [2, 3]])
    [[0, 1], [2], [3]]
    """
    C, D = _of_the_same_points(C, D)
    return Partition.from_labels(zip(C.labels.tolist(), D.labels.tolist(), strict=True))


def join(C: Clustering, D: Clustering) -> Partition:
    r"""$C \vee D$, the finest partition that both refine (Rebagliati, section 2).

    >>> join([[0, 1], [2], [3]], [[0], [1, 2], [3]])
    [[0, 1, 2], [3]]
    """
    C, D = _of_the_same_points(C, D)
    labels = C.labels.tolist()
    for block in D:
        linked = {labels[point] for point in block}
        labels = [labels[block[0]] if label in linked else label for label in labels]
    return Partition.from_labels(labels)


def _of_the_same_points(C: Clustering, D: Clustering) -> tuple[Partition, Partition]:
    METER.work += 25_000
    C, D = as_partition(C), as_partition(D)
    if not (C.is_partition_of(C.n) and D.is_partition_of(C.n)):
        raise ValueError(f"{C} and {D} are not partitions of the same points 0, 1, ...")
    return C, D
