"""`cluster` and `measure`: what they accept, and what a verdict may not rest on."""

import random
import warnings
from fractions import Fraction

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import DBSCAN, KMeans

from lemmata import (
    check,
    claim,
    cluster,
    distances,
    forall,
    graphs,
    measure,
    number,
    points,
    reals,
    sqrt,
    squared_distances,
)
from lemmata.harness.checking import Options, investigate
from lemmata.harness.explanation import NotAWitness, recheck

LINE = [[0], [1], [5], [6]]


def quickly(*, max_n=4, **inputs):
    return lambda predicate: claim(min_n=3, max_n=max_n, effort=0.3)(forall(**inputs)(predicate))


def nearest_pair(D):
    """Depends on the order of the distances alone."""
    i, j = divmod(np.argmin(D + np.diag([np.inf] * len(D))), len(D))
    return [i if point == j else point for point in range(len(D))]


def within_three(D):
    return fcluster(linkage(squareform(D), "single"), 3, "distance")


@pytest.mark.parametrize(
    "output",
    [
        [7, 7, 2, 2],
        np.array([1.0, 1.0, 0.0, 0.0]),
        np.array([[0], [0], [1], [1]]),
        np.array([True, True, False, False]),
        np.array(["a", "a", "b", "b"]),
        [{3, 2}, frozenset([0, 1])],
        [np.array([2, 3]), [], (1, 0)],
        {3: 0, 2: 0, 1: 5, 0: 5},
    ],
)
def test_labels_and_blocks_are_read(output):
    assert cluster(lambda X: output, LINE) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ([0, 0, 1], "3 labels for 4 points"),
        (None, "returned None"),
        ([0, 0.5, 1, 1], "a label is an integer"),
        ([0, np.nan, 1, 1], "a label is an integer"),
        ([-1, -1, 1, 1], "look like signs"),
        ([[0, 1], [1, 2, 3]], "nor a partition"),
        ([[0, 1], [2]], "nor a partition"),
        ((np.zeros((2, 1)), np.array([0, 0, 1, 1])), "nor a partition"),
        (linkage(LINE), "linkage matrix"),
    ],
)
def test_doubtful_output_is_refused(output, message):
    with pytest.raises(Exception, match=message):
        cluster(lambda X: output, LINE)


def test_each_noise_point_is_alone():
    assert cluster(DBSCAN(min_samples=2), [[0], [1], [5], [9]], eps=1) == [[0, 1], [2], [3]]


def test_an_estimator_is_cloned():
    estimator = KMeans(3, random_state=0)
    assert cluster(estimator, LINE, n_clusters=2) == [[0, 1], [2, 3]]
    assert estimator.n_clusters == 3
    assert not hasattr(estimator, "labels_")
    with pytest.raises(TypeError, match="such as KMeans"):
        cluster(KMeans, LINE)


def test_the_data_is_safe_from_the_algorithm():
    def destructive(X):
        labels = X[:, 0] > 3
        X[:] = 0
        return labels

    X = np.array(LINE, dtype=float)
    assert cluster(destructive, X) == cluster(destructive, X) == [[0, 1], [2, 3]]


def test_a_witness_says_what_was_returned_and_has_no_script():
    def noisy(D):
        warnings.warn("mind the gap", stacklevel=1)
        return within_three(D)

    @quickly(D=distances())
    def scale(D):
        return cluster(noisy, 2 * D) == cluster(noisy, D)

    witness = check(scale)["witness"]
    D = np.array(witness["inputs"]["D"], dtype=int)
    assert witness["steps"][0]["text"] == f"noisy on {(2 * D).tolist()}"
    assert (
        witness["steps"][0]["value"] == f"{within_three(2 * D).tolist()} (it warned: mind the gap)"
    )
    assert witness["program"] == {"missing": "it rests on what noisy returns"}
    assert recheck(scale, witness)["inputs"] == witness["inputs"]


def test_an_assert_in_the_algorithm_is_an_error_and_no_counterexample():
    def broken(X):
        assert len(X) > 100

    result = check(quickly(X=points())(lambda X: len(cluster(broken, X)) > 0))
    assert result["verdict"] == "error"
    assert "broken on [[" in result["reason"]
    assert "AssertionError" in result["reason"]


def test_numbers_that_round_to_one_float_refute_nothing():
    @quickly(D=distances())
    def order_alone_matters(D):
        return cluster(nearest_pair, D + 10**17) == cluster(nearest_pair, D)

    result = check(order_alone_matters)
    assert result["verdict"] in ("survived", "inconclusive")
    assert result["undefined"] > 0


def test_a_tie_that_rounding_breaks_refutes_nothing():
    def first_gap_is_least(X):
        return [0, 0, 1] if X[1, 0] - X[0, 0] <= X[2, 0] - X[1, 0] else [0, 1, 1]

    @quickly(X=points(dim=1), max_n=3)
    def scale(X):
        return cluster(first_gap_is_least, X / 10) == cluster(first_gap_is_least, X)

    X = number([[1], [2], [3]])
    assert not scale(X)
    with pytest.raises(NotAWitness, match="undefined"):
        recheck(scale, {"n": 3, "inputs": {"X": [["1"], ["2"], ["3"]]}})


def test_a_failure_under_every_rounding_stands():
    @quickly(X=points(dim=2))
    def scale(X):
        D = sqrt(squared_distances(X))
        return cluster(within_three, D * sqrt(2) / 7) == cluster(within_three, D)

    result = check(scale)
    assert result["verdict"] == "refuted"
    assert "rounded to floats" in result["witness"]["steps"][0]["value"]


def test_exact_numbers_that_bypass_cluster_confirm_nothing():
    @quickly(X=points(dim=1), r=reals(0, 1))
    def smuggled(X, r):
        return len(cluster(lambda X: X[:, 0] > float(r), X)) == 1

    assert check(smuggled)["verdict"] == "suspect"


@pytest.mark.parametrize(
    "algorithm",
    [
        lambda X: np.random.default_rng().integers(2, size=len(X)),
        lambda X: [point + (random.random() < 1e-9) for point in range(len(X))],
        lambda X: np.arange(len(X)) * (np.random.random() > 1e-9),
    ],
)
def test_a_randomised_algorithm_gives_no_witness(algorithm):
    result = check(quickly(X=points())(lambda X: cluster(algorithm, X) == [range(len(X))]))
    assert result["verdict"] == "suspect"
    assert "is randomised" in result["reason"]


def test_seeding_the_global_generator_is_not_chance():
    def seeded(X):
        np.random.seed(0)
        return np.random.permutation(len(X))

    assert check(quickly(X=points())(lambda X: len(cluster(seeded, X)) == 1))["witness"]


def test_only_a_repeatable_algorithm_is_exhausted():
    def proved_up_to(algorithm):
        few = quickly(W=graphs(weighted=False), max_n=3)(lambda W: len(cluster(algorithm, W)) <= 3)
        return check(few)["proved_up_to"]

    assert proved_up_to(lambda W: W[0]) == 3
    assert proved_up_to(lambda W: np.random.randint(3, size=3)) is None


def test_outside_code_is_never_proved():
    sane = quickly(D=distances())(lambda D: len(cluster(nearest_pair, D)) == len(D) - 1)
    assert not investigate(sane, Options(prove=True)).settled


def test_measure_gives_the_float_itself():
    assert measure(lambda: 0.1) == Fraction(0.1)
    assert measure(lambda: 0.1) != Fraction(1, 10)
    assert measure(np.bincount, cluster(lambda X: [4, 4, 4, 2], LINE)).tolist() == [3, 1]
    assert measure(lambda: np.inf) > 10**400
    with pytest.raises(Exception, match="not a number"):
        measure(lambda: np.nan)
