import pytest

from lemmata import (
    assume,
    between,
    claim,
    every,
    forall,
    indefinite,
    kmeans_risk,
    matrices,
    only_minimizers,
    partitions,
    points,
    reals,
    sse,
)
from lemmata.harness.explanation import recheck
from lemmata.harness.records import declaration
from lemmata.reports.text import worked_check
from lemmata.running.targets import catalogue

LINE = {"X": [["0"], ["1"], ["5"]], "C": [[0, 1], [2]]}


def lines(claim, n, **inputs):
    return list(worked_check(recheck(claim, {"n": n, "inputs": inputs}), declaration(claim)))


def test_it_runs_from_the_premises_to_the_comparison_that_fails():
    @forall(X=points(), C=partitions())
    def halves(X, C):
        assume(len(C) == 2, "two clusters")
        whole = sse(X, [range(len(X))])
        return sse(X, C) >= whole / 3

    assert lines(halves, 3, **LINE) == [
        "X = [[0], [1], [5]]",
        "C = {0, 1} {2}",
        "premise holds: two clusters",
        "whole = 14",
        "sse(X, C) = 1/2 (0.5)",
        "whole / 3 = 14/3 (≈ 4.66667)",
        "sse(X, C) >= whole / 3 is false: 1/2 (0.5) < 14/3 (≈ 4.66667)",
    ]


def test_it_names_the_turn_of_a_loop():
    @forall(X=points(), C=partitions())
    def near(X, C):
        return every(X[i, 0] < 4 for i in range(len(X)))

    assert lines(near, 3, **LINE)[-1] == "it turns on X[i, 0] < 4, which is false at i = 2: 5 > 4"


def test_it_blames_the_plain_truth_that_fails_not_the_last():
    @forall(X=points(), C=partitions())
    def sizes(X, C):
        return (len(C) == 3) & (len(X) == 3)

    assert lines(sizes, 3, **LINE)[-1] == "it turns on len(C) == 3, which is false: 2 < 3"


def is_small(value, bound):
    """Twice it is within the bound."""
    doubled = 2 * value
    return doubled <= bound


def test_it_follows_the_authors_helper():
    @forall(X=points(), C=partitions())
    def small(X, C):
        return is_small(X[2, 0], 1 / 3 + 1)

    assert lines(small, 3, **LINE)[2:] == [
        "within is_small(X[2, 0], 1 / 3 + 1):",
        "  value = 5",
        "  bound = 4/3 (≈ 1.33333)",
        "  doubled = 10",
        "is_small(X[2, 0], 1 / 3 + 1) is false",
        "it turns on doubled <= bound, which is false: 10 > 4/3 (≈ 1.33333)",
    ]
    meanings = recheck(small, {"n": 3, "inputs": LINE})["meanings"]
    assert meanings == {"is_small": "Twice it is within the bound."}


def test_it_shows_what_a_definition_was_given():
    @forall(t=reals(0, 9))
    def bounded(t):
        return between(0, t * t, 3)

    assert lines(bounded, 2, t="2") == ["t = 2", "t * t = 4", "between(0, t * t, 3) is false"]


def test_it_shows_why_a_matrix_is_not_indefinite():
    @claim(max_n=2)
    @forall(M=matrices())
    def saddle(M):
        return indefinite(M + M.T)

    assert "its eigenvalues = [0, 4]" in lines(saddle, 2, M=[["1", "1"], ["1", "1"]])


def test_a_premise_gives_its_reason():
    @forall(X=points(), C=partitions())
    def only_optimum(X, C):
        assume(only_minimizers(kmeans_risk, X, [C], [1, 1, 1]), "C is the only optimum")
        return sse(X, C) > 1

    assert lines(only_optimum, 3, **LINE)[2:5] == [
        "premise holds: C is the only optimum",
        "  risk of clustering 1 = 1/2 (0.5)",
        "  least risk of the others = 8",
    ]


WARD = {"C": [[0], [1, 2, 3]], "X": [["-4", "-2"], ["0", "-4"], ["1", "0"], ["0", "0"]]}
EQUAL = [["0", "1", "1"], ["1", "0", "1"], ["1", "1", "0"]]


@pytest.mark.parametrize(
    ("id", "n", "inputs", "reason"),
    [
        (
            "linkage.ward_prunes_strict_ordering",
            4,
            WARD,
            "a run of ward linkage = {2} + {3} at 1/2; {0} + {1} at 10; {0, 1} + {2, 3} at 61/4",
        ),
        (
            "kleinberg.k_rule_is_consistent_under_any_ties",
            3,
            {"C": [[0, 1], [2]], "D": EQUAL, "E": EQUAL},
            "a run of single linkage = {0} + {2} at 1; {0, 2} + {1} at 1",
        ),
        (
            "proper.improper_exists",
            3,
            {"X": [["1"], ["3"], ["2"]], "C": [[0, 1], [2]]},
            "centroid of {0, 1} = [2]",
        ),
        (
            "risk.voronoi_is_optimal",
            3,
            {"X": [["0"], ["-1"], ["1"]], "w": ["1", "2", "1"], "C": [[0, 1], [2]]},
            "an optimum = {0, 2} {1}",
        ),
        (
            "linkage.attraction_is_weaker",
            3,
            {"C": [[0, 1], [2]], "D": [["0", "3", "2"], ["3", "0", "2"], ["2", "2", "0"]]},
            "d(0, 1), within a block = 3",
        ),
    ],
)
def test_a_definition_gives_its_reason(id, n, inputs, reason):
    assert reason in lines(catalogue()[id], n, **inputs)
