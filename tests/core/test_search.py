"""The mechanisms that give the search its reach, each on a claim that needs it."""

from types import SimpleNamespace

import numpy as np
import pytest

from lemmata import (
    assume,
    check,
    claim,
    distances,
    every,
    forall,
    graphs,
    maximum,
    minimum,
    points,
    reals,
    weights,
)
from lemmata.harness.arithmetic.attention import Attention
from lemmata.harness.checking import Options, investigate
from lemmata.harness.engines.ascent import plateau
from lemmata.harness.evaluation import decide, screen
from lemmata.harness.language.paths import Path


def sample(claim, n, lanes=60, seed=0):
    rng, space = np.random.default_rng(seed), claim.space
    return space.sample(n, space.random_shape(n, rng), lanes, rng)


def branches_in_many_ways(X):
    x = X[:, 0]
    assume(x[0] != x[1] + 1, "apart")
    nearest = min(range(1, len(x)), key=lambda i: abs(x[i] - x[0]))
    assume(nearest != 2, "not the third")
    if x[np.argmax(x).__index__()] > 3 * x[x > x.min()].mean():
        return False
    return all(a < 4 * abs(b) for a, b in zip(sorted(x), x, strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_the_followers_of_a_path_get_the_exact_outcome(seed):
    branching = forall(X=points(dim=1))(branches_in_many_ways)
    cases = sample(branching, 3, seed=seed)
    outcome = screen(branching, cases, path := Path(cases.lanes))
    assert len(path.followers)
    for lane in path.followers:
        exact = decide(branching, cases.exact(lane))
        assert exact.met[0] == outcome.met[lane]
        assert np.sign(exact.margin[0]) == np.sign(outcome.margin[lane])


def test_a_branching_predicate_is_screened_and_its_line_is_named():
    @claim(max_n=4)
    @forall(w=weights())
    def least_is_below_the_mean(w):
        return min(w) <= w.mean()

    result = check(least_is_below_the_mean)
    assert result["verdict"] == "survived"
    assert "min(w)" in result["one_case"]
    assert result["cases"] > 5 * result["exact"] >= 50


def test_a_branching_predicate_false_by_a_hair_is_refuted():
    @forall(w=weights())
    def least_is_clearly_below_the_mean(w):
        return min(w) <= w.mean() * (1 - 1e-20)

    assert check(least_is_clearly_below_the_mean)["verdict"] == "refuted"


def many_parts(w):
    spread = (w[0] == minimum(w)) | (maximum(w) < 3 * w[1]) | (minimum(w) >= w[2])
    return every(w <= 4 * w[::-1]) & spread & (w[0] <= w[0])


@pytest.mark.parametrize("share", [0, 0.5, 0.8])
@pytest.mark.parametrize("seed", range(4))
def test_attention_changes_no_truth(seed, share):
    parts = forall(w=weights())(many_parts)
    cases = sample(parts, 4, 500, seed)
    plain, attentive = (screen(parts, cases, None, a) for a in (None, Attention(seed, share)))
    assert (np.sign(plain.margin) == np.sign(attentive.margin)).all()


def test_climbing_sees_past_a_part_that_is_always_tied():
    @claim(expect="false", min_n=6, max_n=6)
    @forall(w=weights())
    def never_near_a_progression(w):
        miss = sum((w[i + 1] / w[i] - 1.37) ** 2 for i in range(5))
        return (w[0] <= w[0]) & (miss > 1e-4)

    assert check(never_near_a_progression, engine="climb")["verdict"] == "refuted"


def test_a_threshold_is_drawn_near_the_entries_at_any_scale():
    @forall(D=distances(), r=reals(0))
    def threshold(D, r):
        return (r < D[0, 1]) | (r > D[0, 1])

    assert any(
        screen(threshold, sample(threshold, 4, seed=s)).witnesses.mean() > 0.02 for s in range(9)
    )


def test_a_slow_predicate_gets_the_time_that_a_pass_needs():
    @claim(min_n=7, max_n=7, effort=0.1)
    @forall(W=graphs(weighted=False))
    def has_an_edge(W):
        return max(W.ravel()) == 1

    assert investigate(has_an_edge, Options()).exact.met.total() >= 100


def test_a_plateau_is_a_best_score_that_sizes_share():
    def leads(*scores):
        return SimpleNamespace(leads={n: (score, None) for n, score in enumerate(scores)})

    assert plateau(leads(-0.5, -0.1, -0.1, -0.1, -0.1)) == -0.1
    assert not plateau(leads(-0.1, -0.1, -0.1, -0.1, -0.05))
    assert not plateau(leads(-999, -999, -999, -999))
