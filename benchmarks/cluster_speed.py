"""Cases a second for a claim that calls `cluster`, against the same test in plain Hypothesis.

    python benchmarks/cluster_speed.py [SECONDS]

Each gets the same CPU time on one core, at n = 3 to 8. Lemmata counts no repeated case.
"""

import sys
import time
import warnings
from contextlib import suppress

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.base import clone
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from lemmata import check, claim, cluster, forall, points
from lemmata.harness.effort import Budget


def single_linkage(X):
    return fcluster(linkage(X, "single"), 2, "maxclust")


class TimeIsUp(BaseException):
    pass


def with_lemmata(algorithm, seconds):
    @claim(min_n=3, max_n=8)
    @forall(X=points())
    def doubling_changes_nothing(X):
        return cluster(algorithm, 2 * X) == cluster(algorithm, X)

    result = check(doubling_changes_nothing, budget=seconds)
    assert result["verdict"] == "survived", result["reason"]
    return result["cases"]


def with_hypothesis(algorithm, seconds):
    def together(X):
        labels = algorithm(X) if callable(algorithm) else clone(algorithm).fit_predict(X)
        return labels[:, None] == labels

    cases, end = 0, time.process_time() + seconds
    shapes = st.tuples(st.integers(3, 8), st.integers(1, 3))

    @hypothesis.seed(0)
    @hypothesis.settings(max_examples=10**9, database=None, deadline=None)
    @hypothesis.given(arrays(np.int64, shapes, elements=st.integers(-1000, 1000)))
    def test(X):
        nonlocal cases
        if time.process_time() > end:
            raise TimeIsUp
        assert (together(2.0 * X) == together(1.0 * X)).all()
        cases += 1

    with suppress(TimeIsUp), warnings.catch_warnings(action="ignore"):
        test()
    return cases


if __name__ == "__main__":
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 5
    Budget.clock = time.process_time
    print("| algorithm | Lemmata | plain Hypothesis |\n|---|---|---|")
    with threadpool_limits(1):
        for name, algorithm in (
            ("SciPy single linkage", single_linkage),
            ("`KMeans`", KMeans(2, n_init=1, random_state=0)),
        ):
            rates = [run(algorithm, seconds) / seconds for run in (with_lemmata, with_hypothesis)]
            print(f"| {name} | {rates[0]:,.0f} | {rates[1]:,.0f} |", flush=True)
