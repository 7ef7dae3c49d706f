"""The yes-or-no findings, against their definitions worked out by brute force."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.roots import subtract
from lemmata.definitions.partitions import Partition
from lemmata.definitions.prominence import attracted, strictly_ordered, strongly_stable
from lemmata.definitions.tiebreaks import always_prunes


def blocks(labels):
    return [frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)]


def average(D, A, B):
    return Fraction(sum(int(D[a, b]) for a in A for b in B), len(A) * len(B))


def subsets(block, largest):
    return (set(A) for size in range(1, largest + 1) for A in combinations(block, size))


def is_stable(D, labels):
    return all(
        average(D, A, C - A) < average(D, A, B)
        for C in blocks(labels)
        for other in blocks(labels)
        if other != C
        for A in subsets(C, len(C) - 1)
        for B in subsets(other, len(other))
    )


def recovery_under_all_ties(cost, labels):
    cost = cache(cost)

    @cache
    def outcomes(groups, missing):
        missing -= groups
        if not missing or len(groups) == 1:
            return {not missing}
        least = min(cost(A, B) for A, B in combinations(groups, 2))
        tied = [(A, B) for A, B in combinations(groups, 2) if cost(A, B) == least]
        return set().union(*(outcomes(groups - {A, B} | {A | B}, missing) for A, B in tied))

    start = frozenset(frozenset([i]) for i in range(len(labels)))
    found = outcomes(start, frozenset(blocks(labels)))
    return "depends on ties" if len(found) == 2 else "yes" if True in found else "no"


def linkage_costs(D, x):
    def centroid(A, B):
        means = [Fraction(sum(int(x[i]) for i in group), len(group)) for group in (A, B)]
        return (means[0] - means[1]) ** 2

    return {
        "single": lambda A, B: min(D[a, b] for a in A for b in B),
        "complete": lambda A, B: max(D[a, b] for a in A for b in B),
        "average": lambda A, B: average(D, A, B),
        "centroid": centroid,
        "ward": lambda A, B: centroid(A, B) * Fraction(len(A) * len(B), len(A) + len(B)),
    }


def tied_case(seed):
    """Whole distances full of ties, given in tenths so that floats round them."""
    rng = np.random.default_rng(seed)
    labels = np.append([0, 1], rng.integers(rng.integers(2, 4), size=rng.integers(2, 6)))
    if seed % 2:
        x = np.append([0, 4], rng.integers(5, size=len(labels) - 2) + 3 * labels[2:])
        return abs(x - x[:, None]), x, labels, {"data": x[:, None] / 10, "kind": "points"}
    D = np.triu(rng.integers(4, size=(len(labels),) * 2) + 2 * (labels != labels[:, None]), 1)
    return D + D.T, None, labels, {"data": (D + D.T) / 10, "kind": "distances"}


def check_tied_case(audit, seed):
    D, x, labels, given = tied_case(seed)
    found = audit(labels=labels, **given)
    same = labels == labels[:, None]
    ordered = [D[i, same[i]].max() < D[i, ~same[i]].min() for i in range(len(D))]
    gamma = min(
        average(D, [i], other) - average(D, [i], C)
        for C in blocks(labels)
        for other in blocks(labels)
        if other != C
        for i in C
    )
    assert found.strictly_ordered_points == sum(ordered)
    assert found.attraction_gamma == pytest.approx(gamma / 10, abs=1e-14)
    assert found.average_attraction.holds == (gamma > 0)
    assert found.strong_stability.holds == is_stable(D, labels)
    for name, recovery in found.linkages.items():
        assert recovery.recovers == recovery_under_all_ties(linkage_costs(D, x)[name], labels), name
    return found


def test_findings_match_brute_force_on_tied_data(quick_audit):
    found = [check_tied_case(quick_audit, seed) for seed in range(80)]
    for name in ["single", "complete", "average", "ward"]:
        seen = {one.linkages[name].recovers for one in found if name in one.linkages}
        assert seen == {"yes", "no", "depends on ties"}
    assert {one.strong_stability.holds for one in found} == {True, False}


def test_findings_agree_with_the_definitions(quick_audit):
    for seed in range(1, 60, 2):
        D, x, labels, given = tied_case(seed)
        found, C = quick_audit(labels=labels, **given), Partition.from_labels(labels)
        gamma = 10 * found.attraction_gamma
        assert found.strict_ordering.holds == bool(strictly_ordered(D, C))
        assert found.strong_stability.holds == bool(strongly_stable(D, C))
        assert attracted(D, C, gamma - 1e-6) & ~attracted(D, C, gamma + 1e-6)
        for name, recovery in found.linkages.items():
            data = x[:, None] if name in ("centroid", "ward") else D
            assert (recovery.recovers == "yes") == bool(always_prunes(data, name, C))


def test_linkages_match_scipy_without_ties(quick_audit):
    seen = Counter()
    for seed in range(20):
        rng = np.random.default_rng(seed)
        labels = np.arange(45) % 3
        X = rng.normal(size=(45, 3)) + 3.4 * np.eye(3)[labels]
        for name, recovery in quick_audit(X, labels).linkages.items():
            _, nodes = hierarchy.to_tree(hierarchy.linkage(X, name), rd=True)
            is_pruning = set(blocks(labels)) <= {frozenset(node.pre_order()) for node in nodes}
            assert recovery.recovers == ("yes" if is_pruning else "no")
            seen[name, is_pruning] += 1
    assert len(seen) == 10


def test_strict_ordering_does_not_save_the_linkages_that_use_means(quick_audit):
    X = [[0, 0, 1], [0, 0, -1], [1.5, 1, 0], [1.5, -1, 0], [1.5, 1, 0]]
    found = quick_audit(X, list("aabbb"))
    assert found.linkages["complete"].guaranteed_by == "strict ordering"
    assert found.linkages["ward"].recovers == "no"
    assert quick_audit(X[:4], list("aabb")).linkages["centroid"].recovers == "no"


@pytest.mark.parametrize(
    ("third", "ordered"), [("0.3", 2), ("0.3000000000000000000001", 3), ("0.29999999999999999", 2)]
)
def test_ordering_is_decided_on_the_digits_as_written(quick_audit, third, ordered):
    found = quick_audit([["0.1"], ["0.2"], [third]], list("aab"))
    assert found.strictly_ordered_points == ordered
    assert found.strict_ordering.ties == (third == "0.3")
    assert found.strong_stability.holds == (ordered == 3)


@pytest.mark.parametrize(("middle", "proper"), [("0.15", False), ("0.15000000000000000001", True)])
def test_properness_is_exact(quick_audit, middle, proper):
    found = quick_audit([["0.1"], ["0.2"], [middle]], list("aab")).proper
    assert (found.holds, found.same_centroid) == (proper, [] if proper else [("a", "b")])


def test_attraction_sees_a_tie_between_sums_of_roots(quick_audit):
    # From the origin: (0 + √2 + √50)/3 to its own cluster, and √8 to the other.
    found = quick_audit([[0, 0], [1, 1], [5, 5], [-2, -2]], list("aaab"))
    assert found.attraction_gamma == 0
    assert found.average_attraction.holds is False


def test_detail_that_floats_lose_is_still_decided(quick_audit):
    # Rounded, the last four points coincide.
    x = [0, 1, 10**20, 10**20 + 1, 10**20 + 5, 10**20 + 6]
    found = quick_audit([[str(value)] for value in x], list("aabbcc"))
    assert (found.strictly_ordered_points, found.sse, found.attraction_gamma) == (6, 1.5, 4)
    assert {recovery.recovers for recovery in found.linkages.values()} == {"yes"}


def test_a_spent_budget_leaves_ties_undecided(quick_audit, monkeypatch):
    monkeypatch.setattr(Budget, "_OVERHEAD", 10**9)
    found = quick_audit([0.1, 0.2, 0.3], list("aab"))
    assert (found.strict_ordering.holds, found.strict_ordering.undecided_points) == (None, 1)
    assert found.strong_stability.holds is None
    assert {recovery.recovers for recovery in found.linkages.values()} == {"undecided"}


def test_sums_of_roots_are_told_apart_beyond_floats():
    n = 10**40
    outer, inner = {n - 1: Fraction(1), n + 1: Fraction(1)}, {n: Fraction(2)}
    assert float(subtract(outer, inner, Budget())) == pytest.approx(-0.25e-60, rel=1e-9, abs=0)
    with pytest.raises(OutOfBudget):
        subtract(outer, inner, Budget(1))


def test_a_violation_that_needs_half_of_a_large_cluster(quick_audit):
    # Each point alone is nearer to its cluster, but the middle group is nearer to the last.
    rng = np.random.default_rng(0)
    x = np.repeat([0, 10, 18], 40) + rng.uniform(0, 0.5, 120)
    found = quick_audit(x, ["a"] * 80 + ["b"] * 40)
    violation = found.strong_stability.violation
    A = [found.names.index(name) for name in violation.subset]
    rest, stranger = np.delete(x[:80], A), x[int(violation.stranger.split()[1])]
    assert violation.to_rest == pytest.approx(abs(x[A, None] - rest).mean())
    assert violation.to_stranger == pytest.approx(abs(x[A] - stranger).mean())
    assert violation.to_rest > violation.to_stranger


def test_a_bound_proves_stability_of_large_clusters(quick_audit):
    labels = np.arange(48) // 24
    D = np.where(labels == labels[:, None], 1, 5) - np.eye(48, dtype=int)
    D[0, 1] = D[1, 0] = 6
    found = quick_audit(D, labels, kind="distances")
    assert (found.strict_ordering.holds, found.strong_stability.holds) == (False, True)
    assert found.linkages["average"].guaranteed_by == "strong stability"
    cut = hierarchy.fcluster(hierarchy.linkage(squareform(D), "average"), 2, "maxclust")
    assert set(blocks(cut)) == set(blocks(labels))


def test_stability_is_undecided_when_nothing_settles_it(quick_audit):
    # It holds: each stranger is near one point only. The bound sees just those nearest strangers.
    quarter = np.arange(48) // 12
    D = np.select([quarter == quarter[:, None], quarter // 2 == quarter[:, None] // 2], [1, 4], 100)
    np.fill_diagonal(D, 0)
    D[range(24), range(24, 48)] = D[range(24, 48), range(24)] = 3
    assert quick_audit(D, np.arange(48) // 24, kind="distances").strong_stability.holds is None
