"""Cuts, volumes and Laplacians of a weighted graph."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from lemmata.definitions.arrays import as_graph
from lemmata.definitions.partitions import (
    Block,
    Clustering,
    as_block,
    blocks_among,
    complement,
    size,
    total,
)
from lemmata.harness.language.functions import diag, remembered, sqrt, where
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition


@remembered
def degrees(W: Operand) -> Number:
    r"""$d_i = \sum_j W_{ij}$, the total weight at each vertex (Rebagliati, section 4).

    >>> degrees([[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    [2, 5, 3]
    """
    return as_graph(W).sum(1)


def cut(W: Operand, A: Block, B: Block) -> Number:
    """Σ_{i ∈ A, j ∈ B} W[i, j], so an edge within both counts twice.

    >>> cut([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [0, 1], [2])
    3
    """
    return total(_weight_from(W, as_block(A)), B)


@remembered
def _weight_from(W: Number, A: Block) -> Number:
    """The weight from A to each vertex."""
    return total(as_graph(W), A)


def volume(W: Operand, A: Block) -> Number:
    r"""$\mathrm{vol}(A) = \sum_{i \in A} d_i$, the total degree of A (Rebagliati, section 4).

    >>> volume([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [0, 1])
    7
    """
    return _weight_from(W, as_block(A)).sum()


def boundary(W: Operand, A: Block) -> Number:
    r"""$\mathrm{cut}(A, V \setminus A)$, the weight between A and the other vertices.

    >>> boundary([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [0, 1])
    3
    """
    return _boundary(W, as_block(A))


@remembered
def _boundary(W: Number, A: Block) -> Number:
    return cut(W, A, complement(A, len(W)))


def ncut(W: Operand, C: Clustering) -> Number:
    """The standard normalized cut: the sum over blocks A of cut(A, V∖A) / vol(A).

    It is undefined if a block has no volume.

    >>> ncut([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[0, 1], [2]])
    10/7
    """
    W = as_graph(W)
    return number(sum(_unless_empty(A, _escape(W, A)) for A in blocks_among(C, len(W))))


@remembered
def _escape(W: Number, A: Block) -> Number:
    return boundary(W, A) / volume(W, A)


def rcut(W: Operand, C: Clustering) -> Number:
    r"""The standard ratio cut: $\sum_A \mathrm{cut}(A, V \setminus A) / |A|$, over the blocks $A$.

    This is Cut in the exercise of "Proofs, Exercises and Literature - Nonconvex Clustering".

    >>> rcut([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[0, 1], [2]])
    9/2
    """
    W = as_graph(W)
    return number(sum(_unless_empty(A, boundary(W, A) / size(A)) for A in blocks_among(C, len(W))))


def printed_ncut(W: Operand, C: Clustering) -> Number:
    r"""$\sum_{i<j} \mathrm{cut}(C_i, C_j) / \mathrm{vol}(C_j)$, the NCut that Rebagliati prints.

    It has half of the terms of `ncut`, and depends on the order of the blocks.

    >>> printed_ncut([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[2], [0, 1]])
    3/7
    """
    return _from_earlier_blocks(as_graph(W), C, volume)


def printed_rcut(W: Operand, C: Clustering) -> Number:
    r"""$\sum_{i<j} \mathrm{cut}(C_i, C_j) / |C_j|$, the RCut that Rebagliati prints.

    It has half of the terms of `rcut`, and depends on the order of the blocks.

    >>> printed_rcut([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[2], [0, 1]])
    3/2
    """
    return _from_earlier_blocks(as_graph(W), C, lambda _, B: size(B))


def _from_earlier_blocks(
    W: Number, C: Clustering, measure: Callable[[Number, Block], Operand]
) -> Number:
    pairs = combinations(blocks_among(C, len(W)), 2)
    return number(sum(_unless_empty(B, cut(W, A, B) / measure(W, B)) for A, B in pairs))


def within_similarity(W: Operand, C: Clustering) -> Number:
    r"""$\sum_A \mathrm{cut}(A, A) / |A|$, over the blocks $A$.

    This is Sim in the exercise of "Proofs, Exercises and Literature - Nonconvex Clustering".
    Its Cut is `rcut`.

    >>> within_similarity([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [[0, 1], [2]])
    2
    """
    W = as_graph(W)
    return number(sum(_unless_empty(A, cut(W, A, A) / size(A)) for A in blocks_among(C, len(W))))


def _unless_empty(A: Block, term: Number) -> Operand:
    return where(A.any(), term, 0) if isinstance(A, Proposition) else term


def laplacian(W: Operand) -> Number:
    r"""$D - W$, with $D$ the diagonal matrix of degrees (Rebagliati, section 4).

    >>> laplacian([[0, 2], [2, 0]])
    [[2, -2], [-2, 2]]
    """
    return diag(degrees(W)) - number(W)


@remembered
def normalized_laplacian(W: Operand) -> Number:
    r"""$I - D^{-1/2} W D^{-1/2}$, undefined if a vertex is isolated (Rebagliati, section 4).

    >>> normalized_laplacian([[0, 2], [2, 0]])
    [[1, -1], [-1, 1]]
    """
    scale = 1 / sqrt(degrees(W))
    return np.eye(len(W), dtype=int) - scale[:, None] * scale * W  # type: ignore[no-any-return]


def connected(W: Operand) -> Proposition:
    r"""Every vertex can be reached from every other along edges of positive weight.

    >>> connected([[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    True
    """
    W = as_graph(W)
    edge, reached = W > 0, proposition(np.arange(len(W)) == 0)
    for _ in range(len(W) - 1):
        reached = reached | (reached[:, None] & edge).any(0)
    return reached.all()
