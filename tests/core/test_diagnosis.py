"""Diagnosis finds by itself why a theorem has its premises, and how tight it is."""

import pytest

from lemmata import assume, check, claim, forall, weights
from lemmata.theorems import ncut, proper, sse


def needed(result):
    return {premise["label"]: premise["needed"] for premise in result["diagnosis"]["premises"]}


@pytest.mark.parametrize(
    ("theorem", "premise"),
    [
        (sse.proper_split_lowers, "proper"),
        (proper.optimum_is_proper, "distinct"),
        (ncut.split_raises, "connected"),
    ],
    ids=["Theorem 9", "Corollary 10", "Theorem 13"],
)
def test_the_premise_is_needed(theorem, premise):
    result = check(theorem, diagnose=True)
    assert result["verdict"] == "survived"
    assert [need for label, need in needed(result).items() if premise in label] == [True]


def test_a_spare_premise_and_a_creeping_bound():
    @claim(max_n=7, effort=0.4)
    @forall(w=weights())
    def no_weight_stands_out(w):
        assume(w[0] != w[1], "the first two differ")
        return w.max() <= 9 * w.mean()

    result = check(no_weight_stands_out, diagnose=True)
    assert needed(result) == {"the first two differ": False}
    (inequality,) = result["diagnosis"]["inequalities"]
    assert inequality["creeping"]
    assert [size["ratio"] for size in inequality["sizes"]] == pytest.approx(
        [n / 9 for n in range(2, 8)], abs=0.01
    )
    assert result["premises"][0]["cases"] == result["cases"]
