"""Premise-meeting cases a second: Lemmata, plain Hypothesis with NumPy, and a compiled loop.

    python benchmarks/throughput.py [SECONDS]

Each contender gets the same CPU time on one core, at n = 8 to 10, generating its own inputs.
Lemmata runs all its engines and its exact checks, and counts no repeat. The compiled loop
(Numba, if installed) draws uniform inputs, and neither searches nor decides anything exactly.
"""

import importlib.util
import sys
import time

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from threadpoolctl import threadpool_limits

from lemmata import (
    assume,
    check,
    claim,
    forall,
    graphs,
    ncut,
    partitions,
    points,
    proper,
    refinements,
    sse,
)
from lemmata.harness.effort import Budget


@claim(min_n=8, max_n=10)
@forall(X=points(), C=partitions(), D=refinements("C", splits=1))
def sse_claim(X, C, D):
    assume(proper(X, D), "D is proper")
    return sse(X, D) < sse(X, C)


@claim(min_n=8, max_n=10)
@forall(W=graphs(), C=partitions(), D=refinements("C", splits=1))
def ncut_claim(W, C, D):
    return ncut(W, D) > ncut(W, C)


@st.composite
def labels_and_a_split(draw, n):
    """Labels with at least two blocks, and the same with two of the blocks merged."""
    k = draw(st.integers(2, n))
    rest = draw(st.lists(st.integers(0, k - 1), min_size=n - k, max_size=n - k))
    fine = np.array([*range(k), *rest])
    return np.minimum(fine, k - 2), fine


def means(X, labels):
    members = labels == np.arange(labels.max() + 1)[:, None]
    return members @ X / members.sum(axis=1, keepdims=True)


def plain_sse(data):
    n, d = data.draw(st.integers(8, 10)), data.draw(st.integers(1, 3))
    rows = st.tuples(*[st.integers(-100, 100)] * d)
    X = np.array(data.draw(st.lists(rows, min_size=n, max_size=n, unique=True)), dtype=float)
    C, D = data.draw(labels_and_a_split(n))
    centres = means(X, D)
    hypothesis.assume(len(set(map(tuple, centres))) == len(centres))
    assert ((X - centres[D]) ** 2).sum() < ((X - means(X, C)[C]) ** 2).sum() + 1e-9


def plain_ncut(data):
    n = data.draw(st.integers(8, 10))
    W = np.zeros((n, n))
    W[np.triu_indices(n, 1)] = data.draw(
        arrays(int, n * (n - 1) // 2, elements=st.integers(0, 100))
    )
    W[np.arange(n - 1), np.arange(1, n)] += 1
    W += W.T

    def value(labels):
        members = labels == np.arange(labels.max() + 1)[:, None]
        weight = members @ W
        return ((weight * ~members).sum(axis=1) / weight.sum(axis=1)).sum()

    C, D = data.draw(labels_and_a_split(n))
    assert value(D) > value(C) - 1e-9


def hypothesis_rate(test, seconds):
    met, start = 0, time.process_time()

    @hypothesis.settings(
        max_examples=500,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.data())
    def run(data):
        nonlocal met
        test(data)
        met += 1

    while time.process_time() - start < seconds:
        run()
    return met / (time.process_time() - start)


def lemmata_rate(subject, seconds):
    start = time.process_time()
    result = check(subject, budget=seconds)
    assert result["verdict"] == "survived", result["reason"]
    return result["cases"] / (time.process_time() - start)


def uniform(state):
    """A congruential generator, which costs a fraction of NumPy's."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return (state[0] >> 11 & (1 << 52) - 1) * 2.0**-52


def sse_loop(cases, state):
    met, X, sums, sizes = 0, np.empty((10, 3)), np.empty((11, 3)), np.empty(11)
    labels = np.empty(10, np.int64)
    for case in range(cases):
        n, d = 8 + case % 3, 1 + case // 3 % 3
        k = 2 + int(uniform(state) * (n - 1))
        sums[:], sizes[:] = 0, 0
        for i in range(n):
            labels[i] = i if i < k else int(uniform(state) * k)
            sizes[labels[i]] += 1
            for a in range(d):
                X[i, a] = uniform(state)
                sums[labels[i], a] += X[i, a]
        sizes[k], coarse, fine, is_proper = sizes[k - 1] + sizes[k - 2], 0.0, 0.0, True
        for a in range(d):
            sums[k, a] = sums[k - 1, a] + sums[k - 2, a]
            for j in range(k + 1):
                sums[j, a] /= sizes[j]
        for j in range(k):
            for other in range(j):
                is_proper &= sums[j, 0] != sums[other, 0]
        for i in range(n):
            for a in range(d):
                fine += (X[i, a] - sums[labels[i], a]) ** 2
                coarse += (X[i, a] - sums[k if labels[i] >= k - 2 else labels[i], a]) ** 2
        met += is_proper and fine < coarse + 1e-9
    return met


def ncut_loop(cases, state):
    met, labels, volume, leaving = 0, np.empty(10, np.int64), np.empty(10), np.empty(10)
    for case in range(cases):
        n = 8 + case % 3
        k = 2 + int(uniform(state) * (n - 1))
        volume[:], leaving[:], between = 0, 0, 0.0
        for i in range(n):
            a = labels[i] = i if i < k else int(uniform(state) * k)
            for j in range(i):
                b, weight = labels[j], uniform(state)
                volume[a] += weight
                volume[b] += weight
                leaving[a] += weight * (a != b)
                leaving[b] += weight * (a != b)
                between += weight * (a + b == 2 * k - 3)
        shared = 0.0
        for j in range(k - 2):
            shared += leaving[j] / volume[j]
        a, b = k - 1, k - 2
        fine = shared + leaving[a] / volume[a] + leaving[b] / volume[b]
        met += fine > shared + (leaving[a] + leaving[b] - 2 * between) / (volume[a] + volume[b])
    return met


def compiled_rate(loop):
    import numba

    numba.extending.register_jitable(inline="always")(uniform)
    compiled, state = numba.njit(loop, error_model="numpy"), np.ones(1, np.int64)
    compiled(1, state)
    start = time.process_time()
    return compiled(10_000_000, state) / (time.process_time() - start)


def main(seconds):
    Budget.clock = time.process_time
    print("| claim | plain Hypothesis | Lemmata | ratio | compiled loop | Lemmata's share of it |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, test, subject, loop in (
        ("SSE", plain_sse, sse_claim, sse_loop),
        ("NCut", plain_ncut, ncut_claim, ncut_loop),
    ):
        plain, ours = hypothesis_rate(test, seconds), lemmata_rate(subject, seconds)
        limit = compiled_rate(loop) if importlib.util.find_spec("numba") else float("nan")
        print(
            f"| {name} | {plain:,.0f} | {ours:,.0f} | {ours / plain:,.0f} "
            f"| {limit:,.0f} | {ours / limit:.0%} |"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
