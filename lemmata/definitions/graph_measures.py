"""Measures of a weighted graph and its clusterings, beyond plain cuts."""

import numpy as np

from lemmata.definitions.arrays import as_graph
from lemmata.definitions.cuts import boundary, cut, degrees, normalized_laplacian, volume
from lemmata.definitions.dendrograms import Hierarchy, Merges
from lemmata.definitions.partitions import (
    Block,
    Clustering,
    as_block,
    blocks_among,
    complement,
    size,
)
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.effort import METER
from lemmata.harness.language.functions import (
    concatenate,
    eigenvalues,
    eigenvector,
    minimum,
    remembered,
    sqrt,
    where,
)
from lemmata.harness.language.values import Number, Operand, number

MAX_SUBSET_VERTICES = 20
RANK_TOLERANCE = 1e-12


def modularity(W: Operand, C: Clustering, resolution: Operand = 1) -> Number:
    """Σ over blocks A of cut(A, A) / vol(V) − resolution · (vol(A) / vol(V))².

    Newman and Girvan, "Finding and evaluating community structure in networks".

    >>> modularity([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]], [[0, 1], [2, 3]])
    1/6
    """
    W = as_graph(W)
    inside, expected = number(sum(_shares(W, A) for A in blocks_among(C, len(W))))
    return number(inside - expected * resolution)


@remembered
def _shares(W: Number, A: Block) -> Number:
    whole = degrees(W).sum()
    return number([cut(W, A, A) / whole, (volume(W, A) / whole) ** 2])


def conductance(W: Operand, A: Block) -> Number:
    """cut(A, V∖A) / min(vol(A), vol(V∖A)) for a set A; undefined if either volume is 0.

    Chung, "Spectral Graph Theory", section 2.2.

    >>> conductance([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [0, 1])
    1
    """
    W, A = as_graph(W), as_block(A)
    return boundary(W, A) / minimum([volume(W, A), volume(W, complement(A, len(W)))])


def least_conductance(W: Operand) -> Number:
    """Cheeger's constant: the least `conductance` of a proper, non-empty set of vertices.

    Chung, "Spectral Graph Theory", section 2.2.

    >>> least_conductance([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]])
    1/3
    """
    W = as_graph(W, symmetric=True)
    if len(W) > MAX_SUBSET_VERTICES:
        raise ValueError(
            f"least_conductance tries every set of vertices, and {len(W)} vertices "
            f"are past its limit of {MAX_SUBSET_VERTICES}: lower max_n"
        )
    # Entry s is for the set whose bits are s, so reversing a table takes complements.
    # `towards` holds the weight from each set to each vertex still to come.
    cuts, volumes, towards = number([0]), number([0]), number(np.zeros((1, len(W)), dtype=int))
    for v, degree in enumerate(degrees(W)):
        here, later = towards[:, 0], towards[:, 1:]
        volumes = concatenate([volumes, volumes + degree])
        if v == len(W) - 1:
            cuts = cuts + here
        else:
            cuts = concatenate([cuts + here, cuts + here[::-1]])
            towards = concatenate([later, later + W[v, v + 1 :]])
    smaller = minimum([volumes[: len(cuts)], volumes[::-1][: len(cuts)]], 0)
    return (cuts[1:] / smaller[1:]).min()


def fiedler_vector(W: Operand) -> Number:
    """D^(−1/2) times the `eigenvector` of the normalized Laplacian's second least eigenvalue.

    Shi and Malik, "Normalized cuts and image segmentation".

    >>> fiedler_vector([[0, 1, 0], [1, 0, 1], [0, 1, 0]]) > 0
    ['True' 'False' 'False']
    """
    if len(W := as_graph(W)) < 2:
        raise ValueError("a Fiedler vector needs at least two vertices")
    return eigenvector(normalized_laplacian(W), 1) / sqrt(degrees(W))


def sweep_cuts(values: Operand) -> list[Block]:
    """For t = 1, …, n − 1, the set of the t points with least values. Ties go to the earlier point.

    Chung, "Spectral Graph Theory", section 2.3.

    >>> [number(A) for A in sweep_cuts([5, 2, 5])]
    [[0, 1, 0], [1, 1, 0]]
    """
    x = number(values)
    if x.ndim != 1:
        raise ValueError(f"a sweep takes one number for each point, not shape {x.shape}")
    first, second = np.triu_indices(len(x), 1)
    ahead = number(np.zeros((len(x), len(x)), dtype=int))
    in_order = x[first] <= x[second]
    ahead[first, second], ahead[second, first] = in_order, ~in_order
    return list(ahead.sum(0) < np.arange(1, len(x))[:, None])


def sweep_conductance(W: Operand, values: Operand = None) -> Number:
    """The least `conductance` among the `sweep_cuts` of these values, or of the `fiedler_vector`.

    Chung, "Spectral Graph Theory", section 2.3.

    >>> sweep_conductance([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]])
    1/3
    """
    W = as_graph(W)
    return minimum(
        conductance(W, A) for A in sweep_cuts(fiedler_vector(W) if values is None else values)
    )


def dasgupta_cost(W: Operand, tree: Hierarchy | Merges) -> Number:
    """Σ over the merges (A, B) of a hierarchy of (|A| + |B|) · cut(A, B), for similarities W.

    It takes the result of `linkage`, or pairs of clusters such as `all_hierarchies` lists.
    Dasgupta, "A cost function for similarity-based hierarchical clustering".

    >>> dasgupta_cost([[0, 2, 0], [2, 0, 3], [0, 3, 0]], [([1], [2]), ([0], [1, 2])])
    12
    """
    W = as_graph(W)
    merges = list(zip(tree.left, tree.right, strict=True) if isinstance(tree, Hierarchy) else tree)
    if len(merges) != len(W) - 1:
        raise ValueError(f"{len(W)} points need {len(W) - 1} merges, not {len(merges)}")
    return number(sum(merge_cost(W, as_block(A), as_block(B)) for A, B in merges))


@remembered
def merge_cost(W: Number, A: Block, B: Block) -> Number:
    return cut(W, A, B) * number(size(A) + size(B))


def matching_number(W: Operand) -> Number:
    """The most edges, of positive weight, that share no vertex. It has no symbolic form.

    An exact case runs Edmonds's algorithm. A batch takes half the rank of the Tutte matrix at fixed
    random values: Lovász, "On determinants, matchings, and random algorithms".

    >>> matching_number([[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]])
    2
    """
    edges, n = as_graph(W, symmetric=True) > 0, len(W)
    if edges.arithmetic is BATCH:
        upper = np.triu(np.random.default_rng(0).uniform(1, 1.5, (n, n)), 1)
        tutte = where(edges, Number((upper - upper.T)[..., None], BATCH), 0)
        # Each singular value of a skew matrix comes twice.
        squares = eigenvalues(tutte.T @ tutte)[::-2]
        return (squares > RANK_TOLERANCE).sum()
    adjacent = np.triu(edges.plain(), 1)
    import networkx as nx

    METER.work += 50_000 * n
    return number(len(nx.max_weight_matching(nx.from_numpy_array(adjacent), maxcardinality=True)))
