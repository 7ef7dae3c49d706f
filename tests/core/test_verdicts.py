"""No wrong verdict, and no hollow pass."""

import linecache
import math
import os
import re
import runpy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from lemmata import (
    assume,
    check,
    choices,
    claim,
    cover,
    distances,
    eigenvalues,
    every,
    exists,
    forall,
    graphs,
    laplacian,
    partitions,
    points,
    reals,
    refinements,
    refines,
    sqrt,
    sse,
    weights,
)

SPLIT = {"X": points(), "C": partitions(), "D": refinements("C")}
HAIR = Fraction(1, 10**20)


def result(predicate, quantifier=forall, engine=None, max_n=4, effort=0.15, **inputs):
    return check(claim(max_n=max_n, effort=effort)(quantifier(**inputs)(predicate)), engine=engine)


def tight(X, C, D):
    return sse(X, D) <= sse(X, C)


def translated(X, C, D):
    return sse(X + 10**9, D) <= sse(X, C)


def shrunken(X, C, D):
    return sse(X * 1e-30, D) <= 1e-60 * sse(X, C)


def cancelled(X, C, D):
    return (X[0, 0] + 10**17) - 10**17 == X[0, 0]


def python_rounds_the_constants(X, C, D):
    return (sse(X, C) + 1) * (1 + 1e-20) > sse(X, C) + (1.1 - 1) * 10


def python_rounds_the_shape(X, C, D):
    return sum(len(block) / 10 for block in D) - len(X) / 10 == 0


@pytest.mark.parametrize(
    "predicate",
    [tight, translated, shrunken, cancelled, python_rounds_the_constants, python_rounds_the_shape],
)
def test_true_claims_that_floats_get_wrong_survive(predicate):
    assert result(predicate, **SPLIT)["verdict"] == "survived"


def at_a_tie(X, C, D):
    return sse(X, D) * (1 + HAIR) <= sse(X, C)


def in_a_literal(X, C, D):
    return sse(X, C) * (1 + 1e-20) <= sse(X, C)


def behind_a_premise(X, C, D):
    assume(sse(X, C) < sse(X, C) * (1 + HAIR), "rounds to a tie")
    return False


def only_at_tiny_scales(X, C, D):
    return sse(X, C) > 1e-40


@pytest.mark.parametrize(
    "predicate", [at_a_tie, in_a_literal, behind_a_premise, only_at_tiny_scales]
)
def test_claims_that_fail_by_a_hair_are_refuted(predicate):
    assert result(predicate, effort=0.5, **SPLIT)["verdict"] == "refuted"


def never(X, C, D):
    assume(sse(X, D) > sse(X, C), "impossible")
    return True


def only_in_floats(X, C, D):
    assume((X[0, 0] ** 2 + 1) * (1 + HAIR) == X[0, 0] ** 2 + 1, "impossible")
    return True


@pytest.mark.parametrize("predicate", [never, only_in_floats])
def test_a_premise_that_never_holds_is_no_pass(predicate):
    found = result(predicate, **SPLIT)
    assert (found["verdict"], found["cases"], found["surprise"]) == ("inconclusive", 0, True)
    assert "impossible" in found["reason"]


def test_an_undefined_conclusion_is_no_pass():
    found = result(lambda w: w[0] / (w[1] - w[1]) > 0, w=weights())
    assert found["verdict"] == "inconclusive"
    assert found["undefined"] > 100


def by_float(X):
    x = float(X[0, 0])
    return (x + 0.1) - 0.1 == x


def by_math(X):
    return math.sqrt(X[0, 0] ** 2 + 2) ** 2 == X[0, 0] ** 2 + 2


def by_scipy(X):
    return pdist(X)[0] ** 2 == ((X[0] - X[1]) ** 2).sum()


def by_numpy(X):
    Y = np.asarray(X, dtype=float) / 3
    return (Y * 3 * 0.1 * 10 == Y * 3).all()


def by_an_inexact_constant(X):
    return math.sqrt(3) * X[0, 0] ** 2 >= sqrt(3) * X[0, 0] ** 2


@pytest.mark.parametrize(
    "predicate", [by_float, by_math, by_scipy, by_numpy, by_an_inexact_constant]
)
def test_a_predicate_that_rounds_is_never_refuted(predicate):
    assert result(predicate, X=points())["verdict"] in ("suspect", "survived", "inconclusive")


def test_a_failure_in_floats_is_suspect_and_names_the_line():
    found = result(by_float, X=points())
    assert found["verdict"] == "suspect"
    assert "float(X[0, 0])" in found["reason"]


def test_an_inexact_constant_can_still_be_clearly_exceeded():
    assert result(lambda t: t <= math.sqrt(3), t=reals(0, 2))["witness"]["inputs"] == {"t": "2"}


def test_the_bounds_of_reals_are_reached_exactly_and_never_passed():
    assert result(lambda t: t < 1 / 3, t=reals(0, 1 / 3))["witness"]["inputs"] == {"t": "1/3"}
    assert result(lambda t: t * t < 3, t=reals(0, math.sqrt(3)))["verdict"] == "survived"


def test_premises_are_counted_one_by_one():
    def two_premises(w):
        assume(w[0] < w[1], "first")
        assume(3 * w[0] < w[1], "second")
        return 2 * w[0] < w[1]

    found = result(two_premises, w=weights())
    first, second = (premise["cases"] for premise in found["premises"])
    assert found["evaluated"] > first > second >= found["cases"] > found["exact"] >= 10


def test_a_kind_of_case_that_is_never_reached_spoils_the_pass():
    def covering(w):
        cover(w[0] == w[1], "tied")
        cover(w[0] < 0, "negative")
        return True

    assert result(covering, w=weights())["reason"] == "no case reached: negative"


def test_finite_inputs_are_exhausted_and_counted_once():
    found = result(lambda C, D: refines(D, C), C=partitions(), D=refinements("C"))
    # Pairs of comparable partitions (OEIS A000258: 3, 12, 60), less the equal ones (2, 5, 15).
    assert (found["verdict"], found["cases"], found["proved_up_to"]) == ("survived", 53, 4)

    found = result(lambda W: eigenvalues(laplacian(W))[1] > 0, effort=1, W=graphs(weighted=False))
    # Connected labelled graphs (OEIS A001187).
    assert [size["cases"] for size in found["sizes"]] == [1, 4, 38]
    assert found["proved_up_to"] == 4


def test_exists():
    assert result(lambda D: D[0, 1] == 7, exists, D=distances())["verdict"] == "witnessed"
    assert result(lambda D: D[0, 1] == 0, exists, D=distances())["verdict"] == "inconclusive"


def test_ordinary_python_runs_one_case_at_a_time_and_says_where():
    def branching(w):
        if w[0] < w[1]:
            assert 5 * w[0] > w[1]

    found = result(branching, w=weights())
    assert found["witness"]["inputs"] == {"w": ["1", "5"]}
    assert found["one_case"].endswith("if w[0] < w[1]:")


def test_numpy_habits_stay_on_the_batch_path():
    def habits(X):
        ends = np.array([X[0], X[-1]])
        return np.linalg.norm(X - ends.mean(axis=0)) ** 2 >= np.trace(X.T @ X) * 0

    found = result(habits, X=points())
    assert (found["verdict"], found["one_case"]) == ("survived", None)


def test_any_hypothesis_strategy_is_an_input():
    found = result(lambda k, w: k * w[0] < 1000 * w[0], effort=1, k=st.integers(), w=weights())
    assert found["witness"]["inputs"] == {"k": 1000, "w": ["1", "1"]}
    exact = result(lambda x: (x + 1) - 1 == x, effort=1, x=st.floats(-1, 1))
    assert exact["verdict"] == "survived"


@pytest.mark.parametrize("engine", ["enumerate", "hypothesis", "climb"])
def test_each_engine_alone_finds_a_tie_and_it_shrinks(engine):
    found = result(lambda X, C, D: sse(X, D) < sse(X, C), engine=engine, max_n=7, effort=3, **SPLIT)
    assert (found["witness"]["engine"], found["witness"]["n"]) == (engine, 3)
    assert sorted(found["witness"]["inputs"]["X"]) == [["-1"], ["0"], ["1"]]


def test_climbing_gets_into_a_rare_premise():
    def rare(w):
        assume(every((w[1:] > 3 * w[:-1]) & (w[1:] < 3.1 * w[:-1])), "nearly geometric")
        return len(w) < 6

    assert result(rare, max_n=6, effort=3, w=weights())["witness"]["n"] == 6


def test_a_seed_repeats():
    first, second = (dict(result(tight, **SPLIT)) | {"seconds": 0} for _ in range(2))
    assert first == second


def returns_nothing(w):
    w.sum()


def raises(w):
    return w[3] > 0


@pytest.mark.parametrize(
    ("predicate", "words"),
    [
        (returns_nothing, "returned nothing"),
        (raises, "return w[3] > 0"),
        (lambda w: w > 0, "use every() or some()"),
        (lambda w: w[0], "expected a proposition"),
        (lambda v: True, "inputs do not match"),
    ],
)
def test_a_faulty_predicate_is_an_error_that_names_cause_and_line(predicate, words):
    found = result(predicate, w=weights())
    assert found["verdict"] == "error"
    assert words in found["reason"]
    assert "test_verdicts.py:" in found["reason"]


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        (partitions(k=9), "no size from 2 to 4 allows"),
        (points(dim=0), "dim=0"),
        (points, "did you mean points()"),
        (refinements("C"), "input named C"),
        (reals(2, 1), "is empty"),
        (choices(), "at least one"),
    ],
)
def test_a_wrong_declaration_is_an_error(kind, words):
    assert words in result(lambda x: True, x=kind)["reason"]


def test_an_edit_after_loading_does_not_reach_the_run(tmp_path):
    text = (
        "from lemmata import forall, weights\n@forall(w=weights())\ndef f(w):\n  return w[0] > 0\n"
    )
    (file := tmp_path / "edited.py").write_text(text)
    loaded = runpy.run_path(str(file))["f"]
    file.write_text(text.replace("> 0", "> 100"))
    linecache.checkcache()
    assert check(loaded)["verdict"] == "survived"


def test_a_traceback_names_no_folder():
    @forall(w=weights())
    def fails(w):
        return w[len(w)] > 0

    trace = check(fails)["error"]["traceback"]
    assert '"test_verdicts.py", line' in trace and "return w[len(w)] > 0" in trace
    assert os.sep not in "".join(re.findall('File "(.*)"', trace))
