"""Linkage against SciPy, and against a direct recursion over every tie-break."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from lemmata import (
    Hierarchy,
    Number,
    Partition,
    all_partitions,
    always_prunes,
    always_reaches,
    can_reach,
    is_pruning,
    linkage,
    linkage_distance,
    nestable,
    number,
    prunings,
    sqrt,
    squared_distances,
    sse,
)
from lemmata.definitions import dendrograms
from lemmata.harness.arithmetic.batch import BATCH
from tests.definitions.oracles import batch

METHODS = ["single", "complete", "average", "centroid", "ward"]
LINE = [[0, 1, 2], [1, 0, 1], [2, 1, 0]]


def tied(method, n, rng):
    """Small integers, so that ties abound."""
    if method in ("centroid", "ward"):
        return rng.integers(3, size=(n, 2))
    return squareform(rng.integers(1, 4, size=n * (n - 1) // 2))


def direct(data, method, A, B):
    if method in ("centroid", "ward"):
        means = [[Fraction(int(s), len(K)) for s in data[list(K)].sum(0)] for K in (A, B)]
        gap = sum((a - b) ** 2 for a, b in zip(*means, strict=True))
        return gap * Fraction(len(A) * len(B), len(A) + len(B)) if method == "ward" else gap
    across = [Fraction(int(data[a, b])) for a, b in product(A, B)]
    return {"single": min(across), "complete": max(across), "average": sum(across) / len(across)}[
        method
    ]


def cheapest(data, method, state):
    costs = {(A, B): direct(data, method, A, B) for A, B in combinations(state, 2)}
    return [merge for merge, cost in costs.items() if cost == min(costs.values())]


def merged(state, A, B):
    return Partition(sorted(Partition([A + B, *(K for K in state if K not in (A, B))])))


def all_runs(data, method, state):
    if len(state) == 1:
        return [[state]]
    return [
        [state, *run]
        for A, B in cheapest(data, method, state)
        for run in all_runs(data, method, merged(state, A, B))
    ]


@pytest.mark.parametrize("method", METHODS)
def test_agrees_with_scipy_where_nothing_ties(method):
    rng = np.random.default_rng(1)
    for n in (2, 3, 5, 8):
        X = rng.integers(10**6, size=(n, 2))
        on_points = method in ("centroid", "ward")
        lengths = pdist(X) if on_points else pdist(X, "cityblock")
        tree = linkage(X if on_points else squareform(lengths).astype(int), method)
        Z = hierarchy.linkage(lengths, method)
        power, factor = 1 + on_points, 2 if method == "ward" else 1
        assert np.allclose(tree.heights.plain() * factor, Z[:, 2] ** power)
        cophenetic = squareform(hierarchy.cophenet(Z))
        assert np.allclose(tree.cophenetic.plain() * factor, cophenetic**power)
        nodes = hierarchy.to_tree(Z, rd=True)[1][n:]
        assert [sorted(A + B) for A, B, _ in tree.merges()] == [
            sorted(node.pre_order()) for node in nodes
        ]


@pytest.mark.parametrize("method", METHODS)
def test_ties_go_by_the_named_rule(method):
    rng = np.random.default_rng(2)
    for _ in range(25):
        data = tied(method, 6, rng)
        tree, state = linkage(data, method), Partition([i] for i in range(6))

        def rank(merge, data=data):
            ends = ((data[a, b], min(a, b), max(a, b)) for a, b in product(*merge))
            return min(ends) if method == "single" else merge

        for step, (left, right, height) in enumerate(tree.merges()):
            A, B = min(cheapest(data, method, state), key=rank)
            assert sorted([tuple(left), tuple(right)]) == [A, B]
            assert height == direct(data, method, A, B) == linkage_distance(data, method, B, A)
            state = merged(state, A, B)
            assert tuple(tree.cut(5 - step)) == tuple(state)


@pytest.mark.parametrize("method", METHODS)
def test_every_tie_break_is_covered_in_both_arithmetics(method):
    rng = np.random.default_rng(3)
    cases = [tied(method, 5, rng) for _ in range(12)]
    runs = [all_runs(data, method, Partition([i] for i in range(5))) for data in cases]
    for turn, C in enumerate(all_partitions(5)):
        truths = {
            can_reach: [any(C in run for run in case) for case in runs],
            always_reaches: [all(C in run for run in case) for case in runs],
            always_prunes: [
                all(set(C) <= {K for state in run for K in state} for run in case) for case in runs
            ],
        }
        for question, expected in truths.items():
            assert (np.equal(question(batch(cases), method, C).data > 0, expected)).all()
            assert bool(question(cases[turn % 12], method, C)) == expected[turn % 12]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [1, 2.0**-100, 2.0**100])
def test_batch_agrees_with_exact(method, scale):
    rng = np.random.default_rng(4)
    cases = [tied(method, 6, rng) for _ in range(6)]
    trees = linkage(batch(cases) * Number(np.array([scale]), BATCH), method)
    unit = scale ** (2 if method in ("centroid", "ward") else 1)
    for lane, data in enumerate(cases):
        tree = linkage(data, method)
        assert np.allclose(trees.cophenetic.data[..., lane] / unit, tree.cophenetic.plain())
        assert ((trees.cut(3).member.data[..., lane] > 0) == tree.cut(3).member.plain()).all()


def test_wards_heights_are_the_rises_in_sse():
    X = number([[0, 0], [1, 3], [4, 1], [9, 9], [7, 8]])
    tree = linkage(X, "ward")
    for k in range(1, 6):
        assert sse(X, tree.cut(k)) == tree.heights[: 5 - k].sum()


def test_cuts_after_an_inversion():
    tree = linkage([[0, 0], [4, 1], [1, 4]], "centroid")
    assert repr(tree.heights) == "[17, 53/4]"
    assert tree.cut(2).plain() == [[0, 1], [2]]
    assert len(tree.cut_at(16)) == 3
    assert len(tree.cut_at(17)) == 1


def test_single_linkage_stays_consistent_at_a_tie():
    assert linkage(squareform([2, 2, 1, 1, 1, 1]), "single").cut(2).plain() == [[0, 3], [1, 2]]
    for a, b, c, d in product([2, 3], [2, 3], [1, 2], [1, 2]):
        enhanced = squareform([a, b, 1, 1, c, d])
        assert linkage(enhanced, "single").cut(2).plain() == [[0, 3], [1, 2]]


def test_prunings_are_the_partitions_that_pass_is_pruning():
    tree = linkage([[0], [1], [10], [12], [30]], "ward")
    assert len(prunings(tree)) == 6
    assert set(prunings(tree)) == {C for C in all_partitions(5) if is_pruning(C, tree)}
    assert is_pruning(tree.cut(3), tree)


def test_nestable_blocks_are_disjoint_or_nested():
    for C, D in combinations(all_partitions(4), 2):
        sets = product(map(set, C), map(set, D))
        assert bool(nestable(C, D)) == all(A <= B or B <= A or not A & B for A, B in sets)


def test_a_hierarchy_describes_itself_exactly():
    assert linkage(LINE, "average").described() == {
        "type": "hierarchy",
        "value": [
            {"left": [0], "right": [1], "height": "1"},
            {"left": [0, 1], "right": [2], "height": "3/2"},
        ],
    }
    assert linkage(batch([np.array(LINE)]), "average").described() == {}


def test_irrational_distances():
    tree = linkage(sqrt(squared_distances([[0, 0], [1, 1], [2, 2], [9, 9]])), "average")
    assert tree.heights[1] == 3 * sqrt(2) / 2


def test_one_point():
    tree = linkage([[0]], "single")
    assert tree.merges() == []
    assert tree.cut(1).plain() == tree.cut_at(1).plain() == [[0]]
    assert always_prunes([[0]], "single", [[0]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: linkage(LINE, "median"), "no linkage 'median'"),
        (lambda: linkage([[0, 1], [2, 3], [4, 5]], "single"), "matrix of distances"),
        (lambda: linkage([[0, 1], [2, 0]], "single"), "matrix of distances"),
        (lambda: linkage([0, 1, 2], "ward"), "one a row"),
        (lambda: linkage(LINE, "single").cut(4), "3 points into 4"),
        (lambda: linkage_distance(LINE, "single", [0, 1], [1]), "not disjoint"),
        (lambda: always_prunes(LINE, "single", [[0], [1]]), "not a partition of 3"),
        (lambda: always_prunes(LINE, "median", [[0, 1, 2]]), "no linkage"),
        (lambda: can_reach(np.eye(40), "ward", [range(20), range(20, 40)]), "30,000 states"),
        (lambda: nestable([[0, 1]], [[0], [1], [2]]), "2 and 3 points"),
        (lambda: Hierarchy.from_merges([([0], [1], 1), ([0], [2], 2)]), "merge 1 joins"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_partly_undefined_hierarchy_has_no_description():
    assert Hierarchy([1 / number([1, 0]) > 0], [[False, False]], [1]).described() == {}


@pytest.mark.parametrize("question", [always_prunes, always_reaches, can_reach])
def test_only_a_true_tie_has_the_margin_of_one(question):
    D = batch([squareform(row) for row in np.random.default_rng(5).random((200, 10))])
    for C in all_partitions(5, 2):
        assert abs(question(D, "average", C).data).min() > 1e-9


def test_the_limit_on_prunings_counts_them_exactly(monkeypatch):
    tree = linkage([[0], [1], [10], [12], [30]], "ward")
    monkeypatch.setattr(dendrograms, "MAX_PARTITIONS", 6)
    assert len(prunings(tree)) == 6
    monkeypatch.setattr(dendrograms, "MAX_PARTITIONS", 5)
    with pytest.raises(ValueError, match="more than 5 prunings"):
        prunings(tree)
