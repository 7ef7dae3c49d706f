"""The lattice of clusterings."""

from lemmata import (
    Partition,
    Proposition,
    all_partitions,
    bottom,
    claim,
    every,
    forall,
    join,
    meet,
    partitions,
    refines,
    top,
)

PAPER = (
    "Rebagliati, Strict Monotonicity of Sum of Squares Error and Normalized Cut "
    "in the Lattice of Clusterings"
)


@claim(source=f"{PAPER}: Section 2", standing="text", max_n=6)
@forall(C=partitions(), D=partitions())
def meet_and_join(C: Partition, D: Partition) -> Proposition:
    r"""Refinement is a partial order from $\bot$ to $\top$, in which any two clusterings have a
    meet and a join.

    Every common refinement refines the meet, which thus has the fewest clusters among them. In the
    same way the join has the most among the common coarsenings.
    """
    others, below, above = all_partitions(C.n), meet(C, D), join(C, D)
    antisymmetric = (refines(C, D) and refines(D, C)) == (C == D)
    transitive = not refines(C, D) or all(refines(C, E) for E in others if refines(D, E))
    bounded = refines(bottom(C.n), C) and refines(C, top(C.n))
    is_meet = all(refines(E, below) == (refines(E, C) and refines(E, D)) for E in others)
    is_join = all(refines(above, E) == (refines(C, E) and refines(D, E)) for E in others)
    return every([antisymmetric, transitive, bounded, is_meet, is_join])
