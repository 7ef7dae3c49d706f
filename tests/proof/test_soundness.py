"""False claims that a careless prover would prove. The prover runs alone, with no search first."""

import math
import random
from itertools import count as counting

import pytest

from lemmata import (
    assume,
    choices,
    claim,
    count,
    distances,
    eigenvalues,
    enhancements,
    every,
    exists,
    forall,
    graphs,
    linkage,
    log,
    matrices,
    minimum,
    ncut,
    ordered_distances,
    ordered_partitions,
    pairs,
    partitions,
    points,
    reals,
    refinements,
    remembered,
    some,
    sqrt,
    squared_distances,
    sse,
    threshold_rule,
    weights,
    where,
)
from lemmata.harness.evaluation import PredicateError
from lemmata.harness.evidence import Evidence
from lemmata.harness.proof.proving import prove

SPLIT = {"C": partitions(), "D": refinements("C")}


def attempt(predicate, inputs, quantifier=forall, max_n=4):
    evidence = Evidence()
    declared = claim(max_n=max_n, effort=0.1)(quantifier(**inputs)(predicate))
    prove(declared, 3, timed=False, evidence=evidence)
    return evidence


def one_labelling(X, C):
    return sse(X, C) > 0 if C == [[0], [1, 3], [2]] and X.shape[1] == 2 else sse(X, C) >= 0


def one_labelling_among_alike(w, C):
    """The formulas of one orbit differ, here alone, in a coefficient."""
    share = 2 if C == [[0], [1, 3], [2]] else 1
    return every(share * w[list(block)].sum() <= w.sum() for block in C)


def one_point_is_special(w, C):
    """It holds wherever point 0 lies in the first block, so no other may stand in for it."""
    return w[list(C[-1])].sum() >= w[0]


@remembered
def first_weight(w, C):
    return w[list(C[0])].sum()


def order_of_blocks(w, C):
    return first_weight(w, C) >= w[0]


def a_single_point(X):
    return ((X[0] - 12345.678) ** 2).sum() + ((X[1] + 1 / 7) ** 2).sum() > 0


def not_equidistant(X):
    squares = pairs(squared_distances(X))
    return some(squares != squares[0])


def triangle(D):
    return every(D[:, None, :] <= D[:, :, None] + D[None])


def not_all_ones(W):
    return W.sum() < len(W) * (len(W) - 1) + (len(W) < 3)


WITH_WITNESS = {
    "one labelling": (one_labelling_among_alike, {"w": weights(), "C": partitions()}, 4),
    "one labelling and dimension": (
        one_labelling,
        {"X": points(distinct=False), "C": partitions()},
        4,
    ),
    "a special point": (one_point_is_special, {"w": weights(), "C": partitions()}, 2),
    "order of blocks": (order_of_blocks, {"w": weights(), "C": ordered_partitions()}, 2),
    "a single point": (a_single_point, {"X": points()}, 2),
    "a single number": (lambda x: (3 * x - 1000001) ** 2 > 0, {"x": reals()}, 2),
    "the bound itself": (lambda x: x < 1.9, {"x": reals(0, 1.9)}, 2),
    "beside a pole": (lambda x: (x != 3) & (1 / (x - 3) ** 2 > 0), {"x": reals()}, 2),
    "an undefined matrix": (
        lambda x: (x != 0) & (eigenvalues([[1 / x]])[0] * x == 1),
        {"x": reals()},
        2,
    ),
    "root of a square": (lambda x: sqrt(x**2) == x, {"x": reals()}, 2),
    "root of a product": (
        lambda x, y: where(x * y > 0, sqrt(x**2 * y**2) * x, 1) > 0,
        {"x": reals(), "y": reals()},
        2,
    ),
    "infinity": (lambda x: where(x == 5, math.inf, x) < math.inf, {"x": reals()}, 2),
    "equal centroids": (lambda X, C, D: sse(X, D) < sse(X, C), {"X": points(), **SPLIT}, 3),
    "one coordinate": (lambda X: (X[0, 0] - X[1, 0]) ** 2 > 0, {"X": points()}, 2),
    "repeated points": (lambda X: squared_distances(X)[0, 1] > 0, {"X": points(distinct=False)}, 2),
    "no triangle inequality": (triangle, {"D": distances()}, 3),
    "a missing edge": (lambda W: every(pairs(W) > 0), {"W": graphs()}, 3),
    "unweighted": (lambda W, x: not_all_ones(W), {"W": graphs(weighted=False), "x": reals()}, 3),
    "built to be ordered": (
        lambda C, D: D[0, 1] == minimum(pairs(D)),
        {"C": partitions(k=2), "D": ordered_distances("C")},
        3,
    ),
    "built to enhance": (
        lambda C, D, E: some(E != D),
        {"C": partitions(), "D": distances(), "E": enhancements("D", "C")},
        2,
    ),
    "the last choice": (lambda w, k: k * w[0] < 3 * w[0], {"w": weights(), "k": choices(1, 3)}, 2),
}


@pytest.mark.parametrize("name", WITH_WITNESS)
def test_the_proof_stops_at_the_least_witness(name):
    predicate, inputs, n = WITH_WITNESS[name]
    evidence = attempt(predicate, inputs)
    assert evidence.proof["stopped"] == {"n": n, "why": "there is a witness"}
    assert evidence.witness["n"] == n
    assert evidence.settled == set(range(2, n))


def swallows_its_branch(x):
    try:
        if x == 7:
            return False
    except BaseException:
        pass
    return True


def swallows_a_refusal(x):
    try:
        return log(x) != 0
    except BaseException:
        return True


def reads_the_text(w):
    assume(len({str(x) for x in w}) == len(w))
    return w[0] != 7 * w[1]


def same_text(algorithm, D, option):
    return str(algorithm(D, option)) == str(algorithm(where(D == 7.77, 2 * D, D), option))


calls = counting()

WITHOUT_PROOF = {
    "x / x": (lambda x: x / x == 1, {"x": reals()}, "undefined"),
    "cancelled pole": (lambda x: 1 / (x - 3) - 1 / (x - 3) == 0, {"x": reals()}, "undefined"),
    "0 * pole": (lambda x: 0 * (1 / x) == 0, {"x": reals()}, "undefined"),
    "negative radicand": (lambda x: sqrt(x) ** 2 == x, {"x": reals()}, "undefined"),
    "isolated vertex": (
        lambda W, C, D: ncut(W, D) >= ncut(W, C),
        {"W": graphs(connected=False), **SPLIT},
        "undefined",
    ),
    "irrational witness": (lambda x: x**2 != 2, {"x": reals()}, "no rational input"),
    "rounded constant": (lambda x: x * math.pi >= x * 3, {"x": reals(0)}, "float"),
    "rounded bound": (lambda x: x**2 <= 3, {"x": reals(0, math.sqrt(3))}, "float"),
    "floats": (lambda x: math.atan(x) != 0, {"x": reals(-1, 3)}, "one case"),
    "a branch": (lambda x: not x == 7, {"x": reals()}, "one case"),  # noqa: SIM201
    "a swallowed branch": (swallows_its_branch, {"x": reals()}, "one case"),
    "a swallowed refusal": (swallows_a_refusal, {"x": reals(0.5, 7)}, "logarithms"),
    "its text": (reads_the_text, {"w": weights()}, "one case"),
    "a tree's text": (lambda D: same_text(linkage, D, "single"), {"D": distances()}, "one case"),
    "a partition's text": (
        lambda D: same_text(threshold_rule, D, 9),
        {"D": distances()},
        "one case",
    ),
    "a counter": (lambda x: x > -1 - next(calls), {"x": reals(0)}, "two runs"),
    "chance": (lambda x: x > -random.randrange(1, 10**12), {"x": reals(0)}, "two runs"),
}


@pytest.mark.parametrize("name", WITHOUT_PROOF)
def test_nothing_is_proved_and_the_reason_is_given(name):
    predicate, inputs, reason = WITHOUT_PROOF[name]
    evidence = attempt(predicate, inputs)
    assert not evidence.settled
    assert evidence.proof["up_to"] is None
    assert reason in evidence.proof["stopped"]["why"]


@pytest.mark.parametrize(
    ("predicate", "inputs", "message"),
    [
        (lambda w: w[count(w == 77)] > 0, {"w": weights()}, "IndexError"),
        (lambda M: (M[0, 0] ** 2 >= 0) | (eigenvalues(M)[0] > 0), {"M": matrices()}, "symmetric"),
        (lambda w, C: w[C[0][-1] + 1] > 0, {"w": weights(), "C": partitions()}, "IndexError"),
    ],
)
def test_an_input_at_which_the_predicate_raises_is_an_error(predicate, inputs, message):
    with pytest.raises(PredicateError, match=message):
        attempt(predicate, inputs)


def test_an_index_that_a_premise_keeps_in_range_is_no_obstacle():
    def guarded(w):
        assume(w[0] != 77)
        return w[count(w == 77)] > 0

    assert attempt(guarded, {"w": weights()}).proof["up_to"] == 4


def test_a_proof_that_rests_on_the_dimension_is_not_said_to_hold_in_all():
    """Three points can be equidistant in the plane, but not on a line."""

    def never_equidistant(X):
        return not_equidistant(X) | (len(X) < 3)

    proof = attempt(never_equidistant, {"X": points(dim=1)}, max_n=3).proof
    assert proof["up_to"] == 3
    assert "in dimension 1" in proof["scope"]
    assert "every dimension" not in proof["scope"]
    assert attempt(never_equidistant, {"X": points(dim=3)}, max_n=3).settled == {2}


def test_a_domain_that_is_not_symmetric_allows_no_renaming():
    class FirstIsLeast(type(weights())):
        def domain(self, value, earlier):
            return every(value >= value[0]) & (value[0] > 0)

    def lone_point_is_least(w, C):
        return every(w[block[0]] == minimum(w) for block in C if len(block) == 1)

    inputs = {"w": FirstIsLeast(), "C": partitions(k=2)}
    declared = claim(min_n=3, max_n=3, effort=0.1)(forall(**inputs)(lone_point_is_least))
    assert prove(declared, 3, timed=False)["stopped"]["why"] == "there is a witness"


def test_an_example_is_not_ruled_out():
    evidence = attempt(lambda w: (w.sum() == 1000 * w[0]) & (len(w) > 2), {"w": weights()}, exists)
    assert evidence.witness["n"] == 3
    assert evidence.proof["scope"].startswith("No example exists with n = 2 ")
