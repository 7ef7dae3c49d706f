"""What gets proved, and what the results say about it."""

from dataclasses import replace

import pytest
import z3
from hypothesis import strategies as st

from lemmata import (
    assume,
    claim,
    distances,
    eigenvalues,
    forall,
    graphs,
    laplacian,
    partitions,
    points,
    reals,
    refinements,
    sse,
    weights,
)
from lemmata.harness.checking import Options, investigate
from lemmata.harness.proof import terms
from lemmata.harness.proof.proving import prove
from lemmata.harness.records import record
from lemmata.running.targets import topic


def theorem(id, max_n):
    return replace(topic(id.partition(".")[0])[id], max_n=max_n, effort=0.1)


def proved(claim):
    return record(claim, investigate(claim, Options(prove=True)))


def declared(predicate, max_n=4, **inputs):
    return claim(max_n=max_n, effort=0.1)(forall(**inputs)(predicate))


@pytest.mark.parametrize(
    ("id", "n", "method", "shapes"),
    [
        # There are 52 partitions of 5 points, 160 single splits of them, and 306 refinements.
        ("linkage.single_prunes_strict_ordering", 5, "linear", 52),
        ("linkage.complete_prunes_strict_ordering", 5, "linear", 52),
        ("linkage.average_prunes_strict_ordering", 5, "linear", 52),
        ("linkage.average_prunes_strong_stability", 5, "linear", 52),
        ("sse.proper_split_lowers", 5, "Gram matrix", 3 * 160),
        ("ncut.split_raises", 5, "sign certificates", 306),
        ("kleinberg.antichain_construction", 5, "sign certificates", 306),
        ("taylor.derivative_formulas", 4, "sign certificates", 3 * 15),
        ("lattice.meet_and_join", 4, "exhaustion", 15**2),
    ],
)
def test_theorems_are_proved_over_every_shape(id, n, method, shapes):
    result = proved(theorem(id, n))
    assert (result["verdict"], result["proved_up_to"]) == ("survived", n)
    last = result["proof"]["sizes"][-1]
    assert (last["n"], last["method"], last["shapes"]) == (n, method, shapes)
    assert last["obligations"] < shapes / 2
    assert f"n = 2 to {n}" in result["proof"]["scope"]
    assert method in result["proof"]["scope"]


def test_a_comparison_of_two_minima_is_given_to_the_solver_in_its_easy_form():
    """In the other form, this takes many times the work."""
    hardest = replace(theorem("linkage.average_prunes_strong_stability", 6), min_n=6)
    assert prove(hardest, 40, timed=False)["up_to"] == 6


def test_the_scope_names_the_dimensions():
    proof = prove(theorem("sse.proper_split_lowers", 3), 5, timed=False)
    assert proof["scope"] == (
        "Proved for every input with n = 2 to 3 in dimensions 1 to 3 (Gram matrix; 21 shapes), "
        "and in every dimension where it is the same formula in inner products."
    )


def test_premises_that_nothing_meets_are_vacuous():
    def impossible(D):
        assume(D.sum() < D[0, 1])
        return D[0, 1] < 0

    result = proved(declared(impossible, D=distances()))
    assert (result["verdict"], result["proved_up_to"]) == ("inconclusive", None)
    assert {size["status"] for size in result["proof"]["sizes"]} == {"vacuous"}
    assert result["proof"]["scope"] == (
        "Nothing is proved; at n = 2 to 4 no input meets the premises."
    )


def test_a_vacuous_size_is_named_beside_the_proved_ones():
    def from_three_on(w):
        assume(w.sum() > w[0] + w[1])
        return w[-1] > 0

    result = proved(declared(from_three_on, w=weights()))
    assert result["proved_up_to"] == 4
    assert "at n = 2 no input meets the premises" in result["proof"]["scope"]


def test_premises_that_only_irrationals_meet_are_neither_proved_nor_vacuous():
    def at_the_root(x):
        assume(x**2 == 2)
        return x**4 == 4

    proof = prove(declared(at_the_root, x=reals()), 5, timed=False)
    assert (proof["up_to"], proof["sizes"][0]["status"]) == (None, "unmet")


def test_unknown_proves_nothing(monkeypatch):
    monkeypatch.setattr(z3.Solver, "check", lambda self: z3.unknown)
    proof = prove(declared(lambda w: w.sum() > w[0], w=weights()), 5, timed=False)
    assert (proof["up_to"], proof["sizes"]) == (None, [])


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        (declared(lambda W: eigenvalues(laplacian(W))[1] > 0, W=graphs()), "eigenvalues"),
        (declared(lambda w: min(w) > 0, w=weights()), "one case at a time (test_scope.py:"),
        (declared(lambda k: k * k >= 0, k=st.integers()), "plain Hypothesis strategy"),
    ],
)
def test_it_says_why_it_stopped(claim, why):
    result = proved(claim)
    assert result["verdict"] == "survived"
    assert why in result["proof"]["stopped"]["why"]
    assert (result["proved_up_to"] or 1) == result["proof"]["stopped"]["n"] - 1


def test_a_size_left_half_done_is_not_proved_and_work_units_repeat():
    first, second = (prove(theorem("ncut.split_raises", 8), 0.4, timed=False) for _ in range(2))
    assert first["stopped"] == {"n": first["up_to"] + 1, "why": "time ran out"}
    assert first["unfinished"]["shapes"] > 0
    assert first["sizes"] == second["sizes"]


def test_too_many_terms_stop_the_proof(monkeypatch):
    monkeypatch.setattr(terms, "MAX_NODES", 1000)
    proof = prove(theorem("ncut.split_raises", 8), 5, timed=False)
    assert proof["stopped"]["why"] == "its formulas are too large"


def test_a_witness_is_smallest_only_once_smaller_sizes_are_proved():
    split = declared(
        lambda X, C, D: sse(X, D) < sse(X, C), X=points(), C=partitions(), D=refinements("C")
    )
    searched = record(split, investigate(split, Options()))["witness"]
    assert (searched["n"], searched["smallest"]) == (3, False)
    result = proved(split)
    assert (result["witness"]["n"], result["witness"]["smallest"]) == (3, True)
    assert result["proved_up_to"] == 2
