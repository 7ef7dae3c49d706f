"""The solve engine, on claims that it was not built around."""

from fractions import Fraction

import numpy as np
import pytest

import lemmata as L
from lemmata import assume, check, claim, cover, every, exists, forall, some
from lemmata.harness.checking import Options, investigate
from lemmata.harness.effort import Budget
from lemmata.harness.engines.solve import solving_share
from lemmata.harness.search import Search


def witness(of, **options):
    inputs = check(of, **options)["witness"]["inputs"]
    return {
        name: np.vectorize(Fraction, otypes=[object])(inputs[name]) for name in of.space.numeric
    }


@claim(min_n=5, max_n=5)
@forall(D=L.distances())
def regular(D):
    assume(every(D.sum(1) == D[0].sum()), "all rows have one sum")
    cover(7 * D[0, 1] == 31 * D[2, 3], "entries in an odd ratio")
    return D.sum() == 5 * D[0].sum()


@claim(min_n=4, max_n=5)
@forall(X=L.points(), w=L.weights())
def balanced(X, w):
    assume(((w @ X - 7 * X[0] * w.sum()) ** 2).sum() <= 0, "an equation, written as a bound")
    return every(w @ X == 7 * X[0] * w.sum())


@pytest.mark.parametrize("hard", [regular, balanced])
def test_equations_are_met_in_bulk_and_exactly(hard):
    evidence = investigate(hard, Options(engine="solve"))
    assert evidence.exact.met.total() >= 100
    assert all(evidence.exact.covers.values())
    assert check(hard)["verdict"] == "survived"


@claim(expect="false", effort=0.2)
@forall(x=L.reals(), y=L.reals())
def lines_do_not_cross(x, y):
    return (3 * x + 5 * y != 1234) | (7 * x - 2 * y != 19)


@claim(expect="false", effort=0.2)
@forall(x=L.reals(), y=L.reals())
def paraboloid_is_positive(x, y):
    return (41 * x - 2563) ** 2 + (41 * y - 8581) ** 2 > 0


@pytest.mark.parametrize("engine", ["solve", None])
@pytest.mark.parametrize("false", [lines_do_not_cross, paraboloid_is_positive])
def test_a_claim_that_fails_at_one_point_is_refuted(false, engine):
    found = witness(false, engine=engine)
    assert (found["x"], found["y"]) == (Fraction(2563, 41), Fraction(8581, 41))


def test_a_rational_point_is_found_on_a_curve():
    @claim(effort=0.2)
    @exists(x=L.reals(1, 9), y=L.reals(1, 9))
    def on_circle(x, y):
        return (x**2 + y**2 == 53) & (x < y)

    found = witness(on_circle, engine="solve")
    assert found["x"] ** 2 + found["y"] ** 2 == 53


def test_an_irrational_solution_is_no_witness():
    @claim(effort=0.3)
    @forall(x=L.reals())
    def no_root(x):
        return x**2 != 2

    assert check(no_root, engine="solve")["witness"] is None


def test_a_semidefinite_matrix_is_found_where_none_is_definite():
    @claim(min_n=4, max_n=4, effort=0.3)
    @exists(M=L.matrices(symmetric=True))
    def on_a_face(M):
        assume((M[0, 0] + 3 * M[1, 1] == 0) & (7 * M[2, 3] == 23))
        return L.eigenvalues(M)[0] >= 0

    M = witness(on_a_face, engine="solve")["M"]
    assert not M[:2].any()
    assert M[2, 3] == Fraction(23, 7)
    assert M[2, 2] > 0
    assert M[2, 2] * M[3, 3] >= M[2, 3] ** 2


def test_choices_between_branches_and_counts_are_followed():
    @claim(min_n=5, max_n=5, effort=0.3)
    @exists(w=L.weights(), W=L.graphs(weighted=False))
    def counted(w, W):
        assume(L.count(11 * w == 37) == 2)
        return L.where(w > 4, w, 0).sum() == 17 + W.sum() / 13

    found = witness(counted, engine="solve")
    assert list(found["w"]).count(Fraction(37, 11)) == 2
    assert set(found["W"].flat) <= {0, 1}
    assert sum(x for x in found["w"] if x > 4) == 17 + Fraction(found["W"].sum(), 13)


def test_a_premise_that_never_holds_gives_no_pass():
    @claim(max_n=4, effort=0.05)
    @forall(D=L.distances())
    def vacuous(D):
        assume(D[0, 1] == 0, "a zero distance")
        return True

    assert check(vacuous, engine="solve")["reason"] == "no case met the premise: a zero distance"


def test_a_predicate_that_raises_is_an_error():
    @forall(D=L.distances())
    def broken(D):
        return D[0, 99] == 1

    assert check(broken, engine="solve")["verdict"] == "error"


def test_a_seed_repeats_and_another_differs():
    def counts(seed):
        evidence = investigate(balanced, Options(seed, engine="solve"))
        return evidence.exact, evidence.margins

    assert counts(1) == counts(1) != counts(2)


def share(of):
    search = Search(of, Budget(10, timed=False), np.random.default_rng(0), of.sizes)
    search.evidence.screened.met[4] = 1000
    return solving_share(search), search.budget.used


def test_a_claim_without_equations_gives_it_no_time():
    @forall(X=L.points(), C=L.partitions())
    def plain(X, C):
        return L.sse(X, C) <= L.sse(X, [range(len(X))])

    @forall(D=L.distances())
    def branching(D):
        return sorted(D[0])[1] != 5

    @forall(D=L.distances())
    def unequal(D):
        return some(D[0] != 5 * D[1].sum()) & (D[0, 1] != 3)

    for needless in plain, branching:
        given, spent = share(needless)
        assert given == 0
        assert spent < 0.01
    assert share(unequal)[0] > 0.1
