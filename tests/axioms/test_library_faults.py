"""Four faults of today's libraries: our definitions are right, and the search finds each fault."""

import runpy
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from scipy.spatial.distance import squareform

from lemmata import (
    check,
    enhances,
    euclidean_distances,
    hartigan,
    k_rule,
    linkage,
    lloyd,
    silhouette,
    sse,
)
from lemmata.harness.explanation import NotAWitness, recheck

TRIANGLE = [[0, 0], [4, 1], [1, 4]]
TIED, LOWERED = squareform([2, 2, 1, 1, 1, 1]), squareform([1, 2, 1, 1, 1, 1])
REPEATED, STARTS = [[0], [1], [3], [3]], [[4], [1], [2]]
FAR_OUT, HALVES = [[10**8 + x] for x in (0, 1, 4, 5)], [[0, 1], [2, 3]]


def test_centroid_linkage_is_cut_in_two_after_an_inversion():
    tree = linkage(TRIANGLE, "centroid")
    assert tree.heights[1] < tree.heights[0]
    assert len(tree.cut(2)) == 2


def test_our_single_linkage_is_consistent_on_ties():
    for D in (TIED, LOWERED):
        C = k_rule(D, 2).plain()
        for i, j in combinations(range(4), 2):
            E = D.astype(float)
            E[i, j] = E[j, i] = D[i, j] * (0.5 if C.labels[i] == C.labels[j] else 2)
            assert enhances(E, D, C)
            assert k_rule(E, 2) == C


def test_three_centres_can_fit_three_values_exactly():
    # Lloyd's algorithm leaves a centre without points, and any move of a point to it gains.
    stuck = lloyd(REPEATED, STARTS)
    assert stuck.empties_a_cluster
    C = hartigan(REPEATED, stuck.clustering)
    assert (len(C), sse(REPEATED, C)) == (3, 0)


def test_the_silhouette_ignores_an_offset():
    assert silhouette(euclidean_distances(FAR_OUT), HALVES) == Fraction(47, 63)


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("cut_tree_gives_two_clusters", {"X": TRIANGLE}),
        ("single_linkage_is_consistent", {"D": TIED.tolist(), "E": LOWERED.tolist()}),
        ("kmeans_uses_every_centre", {"X": REPEATED, "starts": [*STARTS, [0]]}),
        ("silhouette_score_is_the_silhouette", {"X": FAR_OUT, "C": HALVES}),
    ],
)
def test_the_search_rediscovers(name, known):
    fault = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "library_faults.py"))[name]
    # The known input only tells whether this version has the fault. The search never sees it.
    try:
        recheck(fault, {"n": len(next(iter(known.values()))), "inputs": known})
    except NotAWitness as why:
        pytest.skip(f"the library has mended it: {why}")
    assert check(fault)["verdict"] == "refuted"
