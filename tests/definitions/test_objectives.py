"""SSE, cuts, indicator matrices and linear algebra, against independent oracles.

Each definition runs exactly, case by case, and on all cases as one batch.
"""

from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import sympy
from scipy.spatial.distance import cdist

import lemmata as lm
from lemmata.harness.arithmetic.batch import BATCH
from tests.definitions.oracles import agrees, batch, computed, decides

RNG = np.random.default_rng(0)
N = 5
POINTS = RNG.integers(-9, 10, size=(4, N, 3))
UPPER = np.triu(RNG.integers(0, 6, size=(4, N, N)), 1) + np.eye(N, k=1, dtype=int)
GRAPHS = UPPER + UPPER.transpose(0, 2, 1)
CLUSTERINGS = [[[0, 1, 2, 3, 4]], [[1, 4], [0, 2, 3]], [[3], [0, 4], [1, 2]], lm.bottom(N)]


def between_blocks(W, A, B=None):
    return nx.cut_size(nx.from_numpy_array(W), A, B, weight="weight")


def volume(W, A):
    return nx.volume(nx.from_numpy_array(W), A, weight="weight")


def inside(W, A):
    return nx.from_numpy_array(W).subgraph(A).size(weight="weight")


def disagreements(S, C):
    label = {i: r for r, A in enumerate(C) for i in A}
    wrong = [
        (i, j) for i, j in combinations(range(N), 2) if (S[i, j] > 0) != (label[i] == label[j])
    ]
    return sum(abs(S[pair]) for pair in wrong)


OBJECTIVES = {
    lm.sse: (POINTS, lambda X, C: sum(len(A) * X[list(A)].var(axis=0).sum() for A in C)),
    lm.ncut: (GRAPHS, lambda W, C: sum(between_blocks(W, A) / volume(W, A) for A in C)),
    lm.rcut: (GRAPHS, lambda W, C: sum(between_blocks(W, A) / len(A) for A in C)),
    lm.printed_ncut: (
        GRAPHS,
        lambda W, C: sum(between_blocks(W, A, B) / volume(W, B) for A, B in combinations(C, 2)),
    ),
    lm.printed_rcut: (
        GRAPHS,
        lambda W, C: sum(between_blocks(W, A, B) / len(B) for A, B in combinations(C, 2)),
    ),
    lm.within_similarity: (GRAPHS, lambda W, C: sum(2 * inside(W, A) / len(A) for A in C)),
    lm.correlation_cost: (GRAPHS - 2, disagreements),
}


@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("form", [list, computed])
def test_objectives(objective, form):
    cases, oracle = OBJECTIVES[objective]
    for C in CLUSTERINGS:
        agrees(lambda x, C=C: objective(x, form(C)), lambda x, C=C: oracle(x, C), cases)


def test_two_way_ncut_is_networkxs():
    agrees(
        lambda W: lm.ncut(W, [[0, 3], [1, 2, 4]]),
        lambda W: nx.normalized_cut_size(nx.from_numpy_array(W), [0, 3], weight="weight"),
        GRAPHS,
    )


def test_one_partition_in_two_orders_has_two_printed_ncuts():
    path = lm.number([[0, 2, 0], [2, 0, 3], [0, 3, 0]])
    assert lm.printed_ncut(path, lm.Partition([[0, 1], [2]])) == 1
    assert lm.printed_ncut(path, lm.Partition([[2], [0, 1]])) == Fraction(3, 7)


def test_cuts_and_volumes():
    agrees(lambda W: lm.cut(W, [0, 3], [1, 4]), lambda W: between_blocks(W, [0, 3], [1, 4]), GRAPHS)
    agrees(lambda W: lm.boundary(W, [0, 3]), lambda W: between_blocks(W, [0, 3]), GRAPHS)
    agrees(lambda W: lm.volume(W, [0, 3]), lambda W: volume(W, [0, 3]), GRAPHS)
    agrees(lm.degrees, lambda W: [volume(W, [v]) for v in range(N)], GRAPHS)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lm.laplacian, nx.laplacian_matrix),
        (lm.normalized_laplacian, nx.normalized_laplacian_matrix),
    ],
)
def test_laplacians(ours, theirs):
    agrees(ours, lambda W: theirs(nx.from_numpy_array(W)).toarray(), GRAPHS)


def test_connected_on_every_small_graph():
    atlas = [G for G in nx.graph_atlas_g() if len(G) == N] + [nx.path_graph(N)]
    decides(lm.connected, map(nx.is_connected, atlas), [nx.to_numpy_array(G) for G in atlas])


def test_centroids_and_distances():
    C = CLUSTERINGS[2]
    agrees(lambda X: lm.centroids(X, C), lambda X: [X[A].mean(axis=0) for A in C], POINTS)
    agrees(lm.squared_distances, lambda X: cdist(X, X, "sqeuclidean"), POINTS)


def test_points_are_distinct_if_any_coordinate_differs():
    cases = [[[0, 0], [0, 1], [1, 0]], [[0, 1], [2, 3], [0, 1]]]
    decides(lm.distinct, [True, False], cases)


@pytest.mark.parametrize("form", [list, computed])
def test_proper_compares_every_two_centroids(form):
    cases = [
        [[-1, 0], [1, 0], [5, 5], [0, 0]],
        [[-1, 0], [1, 0], [5, 5], [0, 1]],
        [[-1, 0], [1, 0], [0, 0], [5, 5]],
        [[-1, 0], [1, 0], [5, 5], [5, 5]],
    ]
    decides(lambda X: lm.proper(X, form([[0, 1], [2], [3]])), [False, True, False, False], cases)
    decides(lambda X: lm.proper(X, form(lm.top(4))), [True] * 4, cases)


@pytest.mark.parametrize("C", CLUSTERINGS)
def test_indicator_matrices(C):
    Y = np.array([[i in A for A in C] for i in range(N)], dtype=int)
    assert (lm.indicator(C).plain() == Y).all()
    np.testing.assert_allclose(lm.block_projection(C).plain(), Y @ np.linalg.pinv(Y), atol=1e-12)
    np.testing.assert_allclose(
        lm.normalized_indicator(C).plain(), abs(np.linalg.qr(Y).Q), atol=1e-12
    )

    def basis(masses):
        return abs(np.linalg.qr(np.sqrt(masses)[:, None] * Y).Q)

    masses = GRAPHS.sum(axis=1)
    agrees(lambda m: lm.normalized_indicator(C, m), basis, masses)
    agrees(lambda m: lm.block_projection(C, m), lambda m: basis(m) @ basis(m).T, masses)
    agrees(lambda m: lm.block_projection(computed(C), m), lambda m: basis(m) @ basis(m).T, masses)


@pytest.mark.parametrize("cases", [POINTS, POINTS.transpose(0, 2, 1)])
def test_singular_values(cases):
    agrees(lm.singular_values, lambda M: np.linalg.svd(M).S[::-1], cases)


def test_independent_rows():
    wide = [[[1, 2, 3], [2, 4, 6]], [[1, 2, 3], [2, 4, 7]], [[0, 0, 0], [1, 0, 0]]]
    decides(lm.independent_rows, [False, True, False], wide)
    decides(lm.independent_rows, [True], [[[1, 0], [1, 1]]])
    decides(lm.independent_rows, [False] * 4, POINTS)
    assert lm.independent_rows([[1, 1], [1, 1 + Fraction(1, 10**30)]])


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_determinant(n):
    cases = np.random.default_rng(n).integers(-5, 6, size=(4, n, n))
    agrees(lm.determinant, lambda M: sympy.Matrix(M).det(), cases)


def test_orthonormalized_is_the_q_of_qr():
    def q(M):
        Q, R = np.linalg.qr(M)
        return Q * np.sign(np.diag(R))

    agrees(lm.orthonormalized, q, POINTS)
    assert repr(lm.orthonormalized([[1, 2], [0, 0]])) == "[[1, undefined], [0, undefined]]"


def test_eigenvectors():
    vectors = [[1, -1], [1, 1], [0, 0], [1, 0]]
    decides(lambda v: lm.is_eigenvector([[2, 1], [1, 2]], v, 3), [0, 1, 0, 0], vectors)
    decides(lambda v: lm.is_eigenvector([[3, 0], [0, 2]], v, 3), [0, 0, 0, 1], vectors)


def test_a_scale_forgives_rounding_but_no_exact_difference():
    assert lm.vanishes(lm.Number(np.array([1e-17]), BATCH), scale=1).data > 0
    assert not lm.vanishes([0, -1e-17], scale=1)
    assert lm.vanishes([0, 0], scale=1)


def test_interlacing_allows_ties_at_each_bound():
    inner = [[1, 3], [5, 7], [0, 3], [1, 2], [6, 7], [5, 8]]
    decides(lambda mu: lm.interlaces(mu, [1, 3, 5, 7]), [1, 1, 0, 0, 0, 0], inner)


@pytest.mark.parametrize(
    ("added", "subtracted"), [(0, 0), (2, 0), (1, 3), (5, 2), (-1, 1), (1, -2)]
)
def test_sum_bounds_are_the_extremes_over_subsets(added, subtracted):
    def extremes(values):
        plus, minus = (list(combinations(values, max(k, 0))) for k in (added, subtracted))
        differences = [sum(a) - sum(b) for a in plus for b in minus]
        return min(differences), max(differences)

    agrees(lambda v: lm.sum_bounds(v, added, subtracted), extremes, np.sort(POINTS[:, :, 0]))


def test_between_includes_its_bounds():
    decides(lambda x: lm.between(1, x, 3), [0, 1, 1, 1, 0], range(5))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lm.sum_bounds([1, 2], 3), "cannot sum 3 of 2"),
        (lambda: lm.interlaces([1, 2], [1]), "shorter list first"),
        (lambda: lm.determinant([[1, 2]]), "square matrix"),
        (lambda: lm.determinant(np.eye(13)), "at most 12 rows"),
        (lambda: lm.singular_values([1, 2]), "need a matrix"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_sse_is_the_same_once_it_takes_its_blocks_from_the_table_of_subsets():
    every = lm.all_partitions(6)
    agrees(
        lambda X: [lm.sse(X, C) for C in every],
        lambda X: [OBJECTIVES[lm.sse][1](X, C) for C in every],
        np.random.default_rng(1).integers(-9, 10, size=(2, 6, 2)),
    )


def test_a_sum_over_blocks_may_leave_points_out():
    agrees(lambda X: lm.sse(X, [[1, 3]]), lambda X: ((X[1] - X[3]) ** 2).sum() / 2, POINTS)


def test_a_vector_is_points_on_a_line():
    assert lm.sse([0, 1, 5], [[0, 1], [2]]) == Fraction(1, 2)
    assert lm.optimal_partitions(lm.sse, [0, 1, 5, 7, 20, 30, 31], 4).value == 3
    assert not lm.proper([-1, 0, 1], [[0, 2], [1]])


def test_masks_are_blocks():
    def ours(W):
        near = W[0] > 2
        return lm.rcut(W, [near, ~near])

    def literal(W):
        halves = np.flatnonzero(W[0] > 2).tolist(), np.flatnonzero(W[0] <= 2).tolist()
        return sum(between_blocks(W, A) / len(A) for A in halves if A)

    agrees(ours, literal, GRAPHS)
    assert lm.size([True, False, True]) == lm.size([lm.number(1) > 0] * 2) == 2


def test_the_margin_of_properness_ignores_place_and_scale():
    margins = [lm.proper(batch(X), CLUSTERINGS[2]).data for X in (POINTS, 1000 * POINTS + 7777)]
    np.testing.assert_allclose(*margins)


def test_rounding_does_not_hide_an_eigenvector_from_the_batch():
    M = batch([[[0.1, 0.2, -0.3], [0, 0, 0], [0, 0, 0]]])
    assert lm.is_eigenvector(M, [1, 1, 1], 0).data > 0
