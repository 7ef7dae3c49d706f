"""Correlation clustering."""

from lemmata.definitions.arrays import as_graph
from lemmata.definitions.partitions import Clustering, clustering_of, joined_pairs, pairs
from lemmata.harness.language.functions import remembered, where
from lemmata.harness.language.values import Number, Operand


def correlation_cost(S: Operand, C: Clustering) -> Number:
    r"""The weight of the pairs on which a partition disagrees with the signed similarities $S$.

    A pair $i < j$ costs $\max(S_{ij}, 0)$ if it is separated and $\max(-S_{ij}, 0)$ if it shares a
    block. Entries $\pm 1$ give the disagreements of Bansal, Blum and Chawla, "Correlation
    Clustering". For an unweighted graph `G`, pass `2 * G - 1`.

    >>> correlation_cost([[0, 2, -3], [2, 0, 5], [-3, 5, 0]], [[0, 2], [1]])
    10
    """
    repulsion, attraction = _penalties(S := as_graph(S))
    cost: Number = where(joined_pairs(clustering_of(C, len(S))), repulsion, attraction).sum()
    return cost


@remembered
def _penalties(S: Operand) -> tuple[Number, Number]:
    signed = pairs(S)
    return (abs(signed) - signed) / 2, (abs(signed) + signed) / 2
