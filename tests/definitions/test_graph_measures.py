"""Modularity, conductance, sweeps, Dasgupta's cost and matchings, against NetworkX and SciPy."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

import lemmata as lm
from tests.definitions.oracles import agrees, batch, computed, lanes, symmetric

PATH = nx.to_numpy_array(nx.path_graph(5), dtype=int)
GRAPHS = symmetric(4, 5, 0, 5) + PATH


def conductance(W, A):
    return nx.conductance(nx.from_numpy_array(W), A, weight="weight")


@pytest.mark.parametrize("form", [list, computed])
@pytest.mark.parametrize("resolution", [1, 2.5])
@pytest.mark.parametrize("C", [[range(5)], [[0, 3], [1], [2, 4]]])
def test_modularity(C, resolution, form):
    agrees(
        lambda W: lm.modularity(W, form(C), resolution),
        lambda W: nx.community.modularity(nx.from_numpy_array(W), C, resolution=resolution),
        GRAPHS,
    )


@pytest.mark.parametrize("A", [[2], [0, 3], [0, 1, 2, 4]])
def test_conductance(A):
    for block in (A, lm.proposition(np.isin(range(5), A))):
        agrees(lambda W, B=block: lm.conductance(W, B), lambda W: conductance(W, A), GRAPHS)


@pytest.mark.parametrize("n", [2, 3, 5])
def test_least_conductance(n):
    sets = [A for m in range(1, n) for A in combinations(range(n), m)]
    agrees(lm.least_conductance, lambda W: min(conductance(W, A) for A in sets), GRAPHS[:, :n, :n])


def test_zero_volume_is_undefined_and_a_missing_link_is_zero():
    isolated, apart = squareform([1, 0, 0]), squareform([1, 0, 0, 0, 0, 1])
    undefined = [
        lm.conductance(isolated, [2]),
        lm.conductance(apart, []),
        lm.least_conductance(isolated),
        lm.least_conductance([[0]]),
        lm.ncut(isolated, [[0, 1], [2]]),
        lm.modularity(0 * apart, [range(4)]),
        lm.fiedler_vector(isolated)[0],
    ]
    assert set(map(repr, undefined)) == {"undefined"}
    assert lm.least_conductance(apart) == 0


def fiedler(W):
    degrees = np.diag(W.sum(1))
    vector = eigh(degrees - W, degrees)[1][:, 1]
    return vector * np.sign(vector[0])


def test_the_fiedler_vector_solves_the_generalized_eigenproblem():
    agrees(lm.fiedler_vector, fiedler, GRAPHS[:2])


def prefixes(values):
    order = np.argsort(values, kind="stable").tolist()
    return [order[:t] for t in range(1, len(values))]


def test_sweep_cuts_break_ties_by_position():
    agrees(lm.sweep_cuts, lambda x: [np.isin(range(5), A) for A in prefixes(x)], GRAPHS[:, 2] // 2)


def test_sweep_conductance():
    def least(W, values):
        return min(conductance(W, A) for A in prefixes(values))

    agrees(lm.sweep_conductance, lambda W: least(W, fiedler(W)), GRAPHS[:2])
    agrees(lambda W: lm.sweep_conductance(W, W[1]), lambda W: least(W, W[1]), GRAPHS)


def test_dasgupta_cost_charges_each_edge_the_leaves_under_its_ancestor():
    lengths = np.random.default_rng(0).permutation(10) + 1
    Z = hierarchy.linkage(lengths, "complete")
    leaves = Z[np.searchsorted(Z[:, 2], hierarchy.cophenet(Z)), 3]
    tree = lm.linkage(squareform(lengths), "complete")
    for form in (tree, [(A, B) for A, B, _ in tree.merges()]):
        agrees(lambda W, T=form: lm.dasgupta_cost(W, T), lambda W: squareform(W) @ leaves, GRAPHS)


def test_matching_number_on_every_small_graph():
    def largest(edges):
        rests = ([f for f in edges[at:] if not {*e} & {*f}] for at, e in enumerate(edges))
        return max((1 + largest(rest) for rest in rests), default=0)

    graphs = [nx.to_numpy_array(G) for G in nx.graph_atlas_g() if len(G) == 6]
    agrees(lm.matching_number, lambda W: largest(np.argwhere(np.triu(W)).tolist()), graphs)


def test_the_batch_finds_the_matching_number_of_large_sparse_graphs():
    graphs = [nx.path_graph(30), *(nx.random_labeled_tree(30, seed=seed) for seed in range(20))]
    graphs += [nx.gnm_random_graph(30, 35, seed=seed) for seed in range(20)]
    found = lm.matching_number(batch([1e-30 * nx.to_numpy_array(G) for G in graphs]))
    assert lanes(found, 41).tolist() == [len(nx.max_weight_matching(G)) for G in graphs]
