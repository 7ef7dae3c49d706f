"""Whole audits of well-known data, against SciPy, NetworkX and scikit-learn."""

import tracemalloc
from dataclasses import replace
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from lemmata.audit import audit
from lemmata.audit.checks.kmeans import kmeans
from lemmata.audit.checks.survey import survey
from lemmata.audit.dataset import Clustering
from lemmata.audit.spaces import Points
from lemmata.definitions.cuts import ncut
from lemmata.definitions.partitions import Partition
from lemmata.definitions.sse import sse


def test_iris(quick_audit, iris_path):
    found = quick_audit(iris_path, "species")
    assert (found.n, found.k, found.sse, found.strictly_ordered_points) == (150, 3, 89.2974, 49)
    assert found.attraction_gamma == pytest.approx(-0.76743, abs=5e-6)
    assert found.proper.holds
    assert "Only 149 of the 150" in found.notes[-1]


@pytest.mark.parametrize("offset", [10**8, 10**9, -(10**20)])
def test_an_offset_changes_nothing(quick_audit, iris_path, offset):
    table = pd.read_csv(iris_path, dtype=str)
    moved = table.copy()
    moved.iloc[:, :4] = table.iloc[:, :4].map(lambda cell: str(Decimal(cell) + offset))
    assert quick_audit(moved, "species") == quick_audit(table, "species")


def test_wine_against_the_full_distance_matrix(quick_audit):
    X, y = pytest.importorskip("sklearn.datasets").load_wine(return_X_y=True)
    found, D, same = quick_audit(X, y), cdist(X, X), y == y[:, None]
    averages = np.array([D[:, y == label].mean(axis=1) for label in range(3)]).T
    gaps = (averages - averages[np.arange(len(y)), y, None])[y[:, None] != np.arange(3)]
    ordered = np.where(same, D, 0).max(axis=1) < np.where(same, np.inf, D).min(axis=1)
    assert found.attraction_gamma == pytest.approx(gaps.min())
    assert sorted(found.strict_ordering.offenders) == np.flatnonzero(~ordered).tolist()
    assert found.sse == pytest.approx(sum(X[y == c].var(0).sum() * sum(y == c) for c in range(3)))
    scatter = np.linalg.eigvalsh(np.cov(X.T) * (len(X) - 1))
    assert found.chain[2].lower_bound == pytest.approx(scatter[:-2].sum())
    assert found.chain[2].upper_bound == pytest.approx(scatter.sum())


def test_the_chain_falls_through_the_labels_within_the_bounds(quick_audit, iris_path):
    chain = quick_audit(iris_path, "species", max_k=7).chain
    assert [link.k for link in chain] == list(range(1, 8))
    assert [link.value for link in chain[:3]] == pytest.approx([681.3706, 154.947, 89.2974])
    assert (np.diff([link.value for link in chain]) < 0).all()
    assert all(link.lower_bound < link.value < link.upper_bound for link in chain[1:])


def test_rounding_does_not_lift_the_lower_bound_above_the_value(quick_audit):
    X = np.random.default_rng(0).integers(9, size=(12, 4)).astype(object)
    X[:6] += np.array([1, 2, 3, 5], dtype=object) * 10**22
    assert all(link.lower_bound <= link.value for link in quick_audit(X, np.arange(12) // 6).chain)


def test_karate_club(quick_audit):
    graph = nx.karate_club_graph()
    found = quick_audit(graph, "club")
    officers = [node for node, club in graph.nodes(data="club") if club == "Officer"]
    spectrum = nx.normalized_laplacian_spectrum(graph)
    assert found.ncut == pytest.approx(nx.normalized_cut_size(graph, officers, weight="weight"))
    assert (found.chain[1].lower_bound, found.chain[1].upper_bound) == pytest.approx(
        (spectrum[1], spectrum[-1])
    )
    assert (np.diff([link.value for link in found.chain]) > 0).all()
    hops = nx.floyd_warshall_numpy(graph, weight=None)
    gaps = hops[:, officers].mean(axis=1) - np.delete(hops, officers, axis=1).mean(axis=1)
    gaps[officers] *= -1
    assert found.attraction_gamma == pytest.approx(gaps.min())


def test_a_distance_matrix_gives_what_its_points_give(quick_audit):
    X, labels = np.random.default_rng(0).normal(size=(12, 2)), np.arange(12) % 3
    points, matrix = quick_audit(X, labels), quick_audit(cdist(X, X), labels, kind="distances")
    assert matrix.sse == pytest.approx(points.sse)
    assert matrix.attraction_gamma == pytest.approx(points.attraction_gamma)
    assert matrix.chain[1].lower_bound == pytest.approx(points.chain[1].lower_bound)


def test_the_estimates_find_three_blobs_without_labels():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 3)) + 12 * np.eye(3)[np.arange(90) % 3]
    found = audit(X, max_k=5, resamples=8)
    assert (found.k, found.sse, found.gap.suggested_k) == (None, None, 3)
    two, three, four, _ = found.instability.estimates
    assert (three.value, found.instability.suggested_k) == (0, 3)
    assert two.value > two.standard_error > 0
    assert four.value > four.standard_error > 0
    assert replace(audit(X, max_k=5, resamples=8, seed=1), seed=0) != found


def test_the_gap_of_uniform_data_is_near_zero():
    found = audit(np.random.default_rng(0).uniform(size=(200, 1)), max_k=3)
    assert all(abs(gap.value) < 3 * gap.standard_error for gap in found.gap.estimates)


def test_kmeans_reaches_the_optimum_that_scikit_learn_finds(iris_path):
    X = pd.read_csv(iris_path).iloc[:, :4].to_numpy()
    theirs = pytest.importorskip("sklearn.cluster").KMeans(3, n_init=10, random_state=0).fit(X)
    assert kmeans(X, 3, np.random.default_rng(0))[1] == pytest.approx(theirs.inertia_, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_objectives_agree_with_the_definitions(quick_audit, seed):
    rng, labels = np.random.default_rng(seed), np.arange(9) % 3
    X, W = rng.integers(99, size=(9, 3)) / 10, np.triu(rng.integers(1, 99, size=(9, 9)), 1) / 10
    C = Partition.from_labels(labels)
    assert quick_audit(X, labels).sse == float(sse(X, C))
    assert quick_audit(nx.from_numpy_array(W + W.T), labels).ncut == float(ncut(W + W.T, C))


def test_the_pass_over_all_distances_holds_no_square_matrix():
    n, rng = 6_000, np.random.default_rng(0)
    points = Points(rng.integers(10**6, size=(n, 2)).astype(object), 1)
    shares = []
    tracemalloc.start()
    survey([""] * n, points, Clustering(["a", "b"], np.arange(n) % 2), shares.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * n * n / 4
    assert len(shares) > 10
    assert shares[-1] == 1
