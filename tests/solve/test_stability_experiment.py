"""The experiment's cases and winners, against the risk as the slides write it."""

from itertools import product

import numpy as np
import pytest
import sympy

from benchmarks import stability_experiment as experiment
from lemmata import Partition

CASES = experiment.cases()


def risk(case, C, w):
    D = [[sympy.Rational(str(d)) for d in row] for row in case.D.concrete()]
    return sum(
        sum(w[i] * w[j] * D[i][j] for i, j in product(B, B)) / (2 * sum(w[i] for i in B)) for B in C
    )


def optima(case, w):
    labellings = product((0, 1), repeat=len(w) - 1)
    halves = [Partition.from_labels([0, *labels]) for labels in labellings if any(labels)]
    risks = {C: risk(case, C, w) for C in halves}
    least = min(risks.values())
    return {C for C in halves if risks[C] == least}


def weights(case):
    return [sympy.Rational(str(x)) for x in case.w.concrete()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_each_case_has_two_optima_and_its_samples_the_right_winners(case):
    assert optima(case, weights(case)) == {case.C1, case.C2}
    whole = np.array(weights(case), dtype=int) * 10**8
    nudges = np.random.default_rng(0).integers(-9, 10, (3, len(whole)))
    counts = np.array([whole, *(whole + nudges)])
    for sample, winner in zip(counts, experiment.winners(case, counts), strict=True):
        best = optima(case, sample.tolist())
        assert winner == (best.pop() if len(best) == 1 else None)


def test_the_counterexample_has_a_semidefinite_hessian_and_settles():
    case = CASES[-1]
    w = sympy.symbols(f"w:{len(case.D)}")
    f, at = (
        risk(case, case.C2, w) - risk(case, case.C1, w),
        dict(zip(w, weights(case), strict=True)),
    )
    hessian = sympy.hessian(f, w).xreplace(at)
    assert not any(f.diff(x).xreplace(at) for x in w)
    assert not hessian.is_zero_matrix
    assert hessian.is_positive_semidefinite or hessian.is_negative_semidefinite
    assert max(experiment.shares(case, 10**8, 300, np.random.default_rng(0))[:2]) > 0.95
