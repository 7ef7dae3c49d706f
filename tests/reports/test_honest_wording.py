"""What is said of a result is no stronger, and no weaker, than what was shown."""

import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import strategies as st

from lemmata import check, claim, exists, forall, number, points, weights
from lemmata.cli.terminal import summarise
from lemmata.harness.records import results
from lemmata.reports import wording
from lemmata.reports.script import script
from lemmata.reports.site import lone_page


def result(predicate, quantifier=forall, expect="true", options=(), **inputs):
    declared = claim(max_n=3, effort=0.3, expect=expect)(quantifier(**inputs)(predicate))
    return dict(check(declared, **dict.fromkeys(options, True)))


@pytest.fixture
def printed(capsys, tmp_path):
    def among_many(record):
        summarise(results([record] * 4, 0), tmp_path)
        return capsys.readouterr().out

    return among_many


def test_a_pass_in_floats_is_not_called_exact(printed):
    record = result(lambda w: math.atan(w[0]) >= 0, w=weights())
    assert wording.evidence(record).endswith("(not exactly)")
    assert "decided in exact arithmetic" not in lone_page(record)
    assert "is not exact from test_honest_wording.py" in printed(record)


def test_a_proof_that_there_is_no_example_is_told(printed):
    record = result(lambda w: w[0] < 0, exists, "false", ["prove"], w=weights())
    assert "no example exists with n = 2 to 3" in wording.evidence(record)
    assert "none to n = 3" in printed(record)


def test_prove_says_why_it_stopped(printed):
    record = result(lambda w: np.log(w[0]) < w[0], options=["prove"], w=weights())
    assert "is not proved at n = 2: it uses logarithms" in printed(record)


def test_inputs_without_a_size_are_given_none(printed):
    lists = st.lists(st.integers(0, 9), min_size=1)

    def bounded(xs):
        return sum(x for x in xs) <= number(9) * len(xs)

    held = result(bounded, options=["diagnose"], xs=lists)
    assert "sum(x for x in xs) <= number(9) * len(xs): equality holds" in (text := printed(held))
    assert "n = 2" not in text + printed(result(lambda xs: sum(xs) < 5, xs=lists)).split("\n")[1]


def test_the_worked_check_shows_sets_and_each_array_once():
    def all_are_near(X):
        gaps = np.abs(X[:, 0] - X[0, 0])
        near = {0: {i for i in range(len(X)) if gaps[i] <= 1}}
        return len(near[0]) == len(X)

    steps = {s["text"]: s["value"] for s in result(all_are_near, X=points(1))["witness"]["steps"]}
    assert steps["near"] == "{0: {0}}"
    assert [text for text in steps if "abs" in text or text == "gaps"] == ["gaps"]


def test_a_gaussian_kernel_has_a_witness_and_a_script():
    def kernel_is_a_half(X):
        K = np.exp(-((X[:, None] - X) ** 2).sum(-1))
        return K[0, 1] / K[0].sum() >= 0.4

    record = result(kernel_is_a_half, X=points())
    assert (record["verdict"], record["one_case"]) == ("refuted", None)
    subprocess.run([sys.executable, "-c", script(record, record["witness"])], check=True)
