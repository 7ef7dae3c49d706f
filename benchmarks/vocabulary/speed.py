"""Cases a CPU-second of each definition on the batch path, beside plain Hypothesis.

    python -m benchmarks.vocabulary.speed [-n 8] [--seconds 0.2] [LABEL ...]

Lemmata makes its inputs, under each of 20 random partitions, and computes the definition.
Plain Hypothesis only draws the same inputs and computes nothing, so no test of its can be faster.
"""

import argparse
import time
from functools import cache

import hypothesis
import numpy as np
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

from benchmarks.search import plain_hypothesis as plain
from benchmarks.vocabulary.calls import CALLS, arguments
from lemmata import distances, graphs, partitions, points, weights
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.space import Space

TARGET = 50
LANES = 1024
SHAPES = 20
INPUTS = {
    "X": points(dim=2),
    "D": distances(),
    "E": distances(),
    "W": graphs(),
    "w": weights(),
    "C": partitions(),
}
LARGEST_N = {
    "optimal_hierarchies": 6,
    "output_probabilities": 5,
    "distance_law": 5,
    "instability": 5,
}
"""These go through every tree, or every sample and pair of clusterings, of each case."""


def drawn(draw, name, n):
    if name == "w":
        return np.array(draw(plain.exactly(n, st.integers(1, 1000))))
    return plain.KINDS[INPUTS[name].kind](draw, n, {}, **INPUTS[name].arguments)


@cache
def hypothesis_rate(names, n):
    examples = []

    @hypothesis.seed(0)
    @hypothesis.settings(
        max_examples=500,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(st.composite(lambda draw: [drawn(draw, name, n) for name in names])())
    def run(_):
        examples.append(time.process_time())

    run()
    return (len(examples) - 1) / (examples[-1] - examples[0])


def batch_rate(call, n, lanes, seconds):
    space, rng = Space({name: INPUTS[name] for name in arguments(call)}), np.random.default_rng(0)
    shapes = [space.random_shape(n, rng) for _ in range(SHAPES if space.discrete else 1)]

    def run(lanes):
        for shape in shapes:
            call(**space.values(space.sample(n, shape, lanes, rng), BATCH))

    run(1)  # Tables that depend only on sizes are built once in a search, and are not timed.
    cases, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        run(lanes)
        cases += lanes * len(shapes)
    return cases / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", help="measure only the calls that start with these")
    parser.add_argument("-n", type=int, help="points in a case: by default 8, or LARGEST_N")
    parser.add_argument("--seconds", type=float, default=0.2, help="for each call")
    options = parser.parse_args()
    rows = []
    for label, call in CALLS.items():
        if label.startswith(tuple(options.labels or [""])):
            n = options.n or LARGEST_N.get(label.split()[0], 8)
            ours = batch_rate(call, n, LANES, options.seconds)
            theirs = hypothesis_rate(tuple(sorted(arguments(call))), n)
            rows.append((ours / theirs, label, n, theirs, ours))
    if not rows:
        parser.error("no call starts with such a label")
    print("| call | n | plain Hypothesis | batch path | ratio |\n|---|--:|--:|--:|--:|")
    for ratio, label, n, theirs, ours in sorted(rows):
        print(f"| {label} | {n} | {theirs:,.0f} | {ours:,.0f} | {ratio:,.0f} |")
    ratios = [row[0] for row in rows]
    slow = sum(ratio < TARGET for ratio in ratios)
    print(f"\n{slow} of {len(rows)} are under {TARGET}; the median is {np.median(ratios):,.0f}.")
    return bool(slow)


if __name__ == "__main__":
    with threadpool_limits(1), np.errstate(all="ignore"):
        raise SystemExit(main())
