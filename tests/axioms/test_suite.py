"""The suite on small algorithms whose virtues and faults are known."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from typer.testing import CliRunner

from lemmata import check, enhances, number, partitions
from lemmata.axioms import Implementation, axioms_of, parametrize_with_axioms
from lemmata.axioms.data import KINDS
from lemmata.axioms.findings import concluded
from lemmata.axioms.implementation import Unsuitable
from lemmata.axioms.suite import ladders
from lemmata.axioms.testing import AxiomFails
from lemmata.cli import app


def widest_gap(X):
    """Depends on the order of the points only when two gaps tie."""
    order = np.argsort(X[:, 0])
    gaps = np.diff(X[order, 0])
    tied = np.flatnonzero(gaps == gaps.max())
    return X[:, 0] > X[order[min(tied, key=lambda gap: order[gap])], 0]


def first_alone(X):
    return np.arange(len(X)) == 0


def random_point_alone(X):
    return np.arange(len(X)) == random.randrange(len(X))


def first_alone_seeded(X, seed=None):
    return first_alone(X)


def unseedable(X):
    return np.random.default_rng().integers(2, size=len(X))


def left_of_one(X):
    return X[:, 0] < 1


def single(D):
    return linkage(squareform(D), "single")


def heaviest_edge(W):
    i, j = divmod(W.argmax(), len(W))
    return [i if node == j else node for node in range(len(W))]


def finding(algorithm, axiom, **options):
    it = Implementation(algorithm, **{"dim": 1, "max_n": 4} | options)
    records = []
    for claim in ladders(it)[axiom]:
        records.append(check(replace(claim, effort=0.7)))
        if records[-1]["verdict"] != "refuted":
            break
    records = concluded(records)
    (shown,) = (record for record in records if record["cell"])
    return shown["verdict"], shown["cell"]["note"], any(record["surprise"] for record in records)


@pytest.mark.parametrize(
    ("algorithm", "verdict", "note"),
    [
        (widest_gap, "refuted", "only with ties"),
        (first_alone, "refuted", "even without ties"),
        (random_point_alone, "refuted", "only by chance"),
        (first_alone_seeded, "refuted", "even without ties"),
        (unseedable, "suspect", "randomised, with no seed to set"),
    ],
)
def test_the_cause_of_a_failure_is_told(algorithm, verdict, note):
    assert finding(algorithm, "order_invariance") == (verdict, note, False)


@pytest.mark.parametrize(
    ("algorithm", "promise", "broken"),
    [
        (widest_gap, "order_invariance", ["order_invariance", "order_invariance_without_ties"]),
        (widest_gap, "order_invariance_without_ties", ["order_invariance_without_ties"]),
        (
            random_point_alone,
            "order_invariance",
            ["order_invariance_without_chance", "order_invariance_without_ties"],
        ),
    ],
)
def test_a_promise_binds_its_rung_and_the_weaker_ones(algorithm, promise, broken):
    claims = axioms_of(Implementation(algorithm, promises=[promise]))
    assert [name for name, claim in claims.items() if claim.expect == "true"] == broken


@pytest.mark.parametrize(
    ("algorithm", "options", "axiom", "verdict"),
    [
        (random_point_alone, {}, "repeatability", "refuted"),
        (first_alone, {"k": 3}, "number_of_clusters", "refuted"),
        (left_of_one, {}, "scale_invariance", "refuted"),
        (left_of_one, {}, "translation_invariance", "refuted"),
        (left_of_one, {}, "consistency", "refuted"),
        (first_alone, {"k": 2}, "richness", "inconclusive"),
        (first_alone, {"k": 2}, "strict_ordering", "refuted"),
        (first_alone, {"k": 2}, "strong_stability", "refuted"),
        (first_alone, {}, "lloyd_fixed_point", "refuted"),
        (single, {"linkage": "complete"}, "greedy_merges", "refuted"),
        (single, {"linkage": "single"}, "greedy_merges", "survived"),
        (single, {}, "strict_ordering", "survived"),
        (single, {}, "richness", "witnessed"),
        (widest_gap, {}, "translation_invariance", "survived"),
        (heaviest_edge, {}, "consistency_without_ties", "survived"),
    ],
)
def test_each_axiom_can_fail_and_can_hold(algorithm, options, axiom, verdict):
    claim = axioms_of(Implementation(algorithm, dim=1, max_n=4, **options))[axiom]
    effort = {"survived": 1, "inconclusive": 0.05}.get(verdict, 0.3)
    assert check(replace(claim, effort=effort))["verdict"] == verdict


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(data=st.data())
def test_every_change_enhances(kind, data):
    X, Z = (number(data.draw(kind.inputs(2))) for _ in range(2))
    C, change = data.draw(partitions()), data.draw(st.sampled_from(kind.changes(None)))
    new, old = kind.enhanced(X, C, Z, change), kind.realised(X, change)
    if kind.name == "graphs":
        assert enhances(-new, -old, C)
    else:
        assert enhances(kind.ranks(new), kind.ranks(old), C)


def test_an_estimator_describes_itself():
    def described(algorithm):
        it = Implementation(algorithm)
        return it.kind.name, it.counts, it.rule, it.is_randomised

    assert described(KMeans()) == ("points", (2, 3), None, True)
    assert described(make_pipeline(StandardScaler(), KMeans())) == ("points", (2, 3), None, True)
    assert described(DBSCAN(metric="precomputed")) == ("distances", (None,), None, False)
    assert described(SpectralClustering(affinity="precomputed"))[0] == "graphs"
    by_height = AgglomerativeClustering(None, distance_threshold=1)
    assert described(by_height) == ("points", (None,), "ward", False)
    assert described(single) == ("distances", (2, 3), None, False)


def test_the_global_generators_are_left_as_they_were():
    def states():
        return random.getstate(), np.random.get_state()[1].tolist()

    before = states()
    Implementation(lambda X: np.random.randint(2, size=3) * random.randrange(2))(np.eye(3))
    assert states() == before


@parametrize_with_axioms(
    [Implementation(widest_gap, dim=1, k=2, promises=["order_invariance"], effort=0.3)],
    expected_failures={"order_invariance": "a tie goes to the first point"},
)
def test_the_helper(algorithm, axiom):
    axiom()


def test_the_helper_holds_a_bare_algorithm_to_everything_and_refuses_a_typo():
    rows = parametrize_with_axioms([first_alone]).args[1]
    checks = {row.values[1].name: row.values[1] for row in rows}
    assert list(checks) == list(ladders(Implementation(first_alone)))
    with pytest.raises(AxiomFails, match="first_alone on"):
        checks["order_invariance"]()
    with pytest.raises(Unsuitable, match="'consistensy' is expected to fail"):
        parametrize_with_axioms([first_alone], expected_failures={"consistensy": ""})


@pytest.fixture
def lemmata(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(words))


def test_the_command_reports_a_broken_promise_that_replays(lemmata, tmp_path):
    (tmp_path / "my halves.py").write_text("halves = lambda X, at: X[:, 0] > at\n")
    words = "axioms", "my halves.py:halves", "--set", "at=1", "--only", "scale_invariance"
    result = lemmata(*words, "--promise", "scale_invariance", "--jobs", "1")
    assert result.exit_code == 1, result.output
    assert "even without ties" in result.output
    assert "BROKEN PROMISE" in result.output
    *_, record = json.loads((tmp_path / "lemmata-report" / "results.json").read_text())["claims"]
    assert (record["cell"]["algorithm"], record["cell"]["promised"]) == ("halves", True)
    assert lemmata("replay", record["file"]).exit_code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("sklearn.cluster.KMeans", "module:object"),
        ("nowhere:f", "No module named 'nowhere'"),
        ("nowhere.py:f", "no file nowhere.py"),
        ("math:pi", "not a function"),
        ("sklearn.cluster:HDBSCAN", "more points"),
        ("sklearn.cluster:KMeans --set clusters=2", "Invalid parameter 'clusters'"),
        ("sklearn.cluster:KMeans --set tol", "NAME=VALUE"),
        ("sklearn.cluster:KMeans --promise greedy_merges", "not an axiom that applies"),
        ("sklearn.cluster:KMeans --only riches", "none of the axioms"),
        ("sklearn.cluster:KMeans --on trees", "not on 'trees'"),
    ],
)
def test_wrong_usage_is_refused(lemmata, tmp_path, words, message):
    result = lemmata("axioms", *words.split())
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.output
