"""A partition as a matrix."""

from lemmata.definitions.arrays import as_weights
from lemmata.definitions.partitions import Clustering, membership
from lemmata.harness.language.functions import sqrt, where
from lemmata.harness.language.values import Number, Operand, number


def indicator(C: Clustering) -> Number:
    r"""Points × blocks: $Y_{ir} = 1$ if point $i$ is in block $r$, and else 0.

    The matrix $Y$ of "Proofs, Exercises and Literature - Nonconvex Clustering", Theorem 1.

    >>> indicator([[0, 2], [1]])
    [[1, 0], [0, 1], [1, 0]]
    """
    return number(membership(C)).T


def normalized_indicator(C: Clustering, masses: Operand = 1) -> Number:
    r"""Points × blocks: $\sqrt{m_i / m(C_r)}$ if $i \in C_r$, and else 0.

    Its columns are orthonormal, but for those of a computed partition's empty slots, which are 0.
    With unit masses it is Rebagliati's $Q_C$ (Lemma 3); with a graph's degrees, $P_C$ (Lemma 11).

    >>> normalized_indicator([[0, 1], [2]], [9, 16, 5])
    [[3/5, 0], [4/5, 0], [0, 1]]
    """
    roots, block_masses = _roots_and_block_masses(C, masses)
    return roots / sqrt(block_masses)


def block_projection(C: Clustering, masses: Operand = 1) -> Number:
    r"""Points × points: $\sqrt{m_i m_j} / m(C_r)$ if $i, j \in C_r$, and else 0.

    It projects on the columns of `normalized_indicator`. With unit masses it is Rebagliati's
    $H_C$, which takes each point to its centroid; with a graph's degrees, $G_C$ (sections 3, 4).

    >>> block_projection([[0, 2], [1]])
    [[1/2, 0, 1/2], [0, 1, 0], [1/2, 0, 1/2]]
    """
    roots, block_masses = _roots_and_block_masses(C, masses)
    return roots / block_masses @ roots.T


def _roots_and_block_masses(C: Clustering, masses: Operand) -> tuple[Number, Number]:
    """An empty slot gets mass 1, so that dividing by it leaves its zeros."""
    member, masses = membership(C).T, number(masses)
    column = as_weights(masses, len(member))[:, None] if masses.ndim else masses
    totals = where(member, column, 0).sum(0)
    return where(member, sqrt(column), 0), where(member.any(0), totals, 1)
