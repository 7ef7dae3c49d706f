"""Samples and exact instability, against SciPy and a walk through every sequence of draws."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import multinomial

import lemmata as lm
from tests.definitions.oracles import agrees, fractions, labels, partitions, same_block, tied_points

POINTS = np.array([[[0], [1], [2], [4]], [[0], [5], [5], [1]], [[3], [0], [1], [2]]])
WEIGHTS = np.array([1, 2, 1, 3])


@pytest.mark.parametrize(("n", "m"), [(1, 3), (3, 1), (3, 4), (2, 300)])
def test_samples_are_multinomial(n, m):
    samples = lm.all_samples(n, m).tolist()
    assert samples == [list(c) for c in product(range(m + 1), repeat=n) if sum(c) == m]
    cases = [WEIGHTS[:n], WEIGHTS[-n:]]
    agrees(
        lambda w: lm.sample_probabilities(w, m),
        lambda w: multinomial(m, w / w.sum()).pmf(samples),
        cases,
    )


def nearest(X, C, counts):
    """Each point's label, and the risk of the sample."""
    X, counts = fractions(X), np.array(counts)
    squares = np.array([((X - counts[A] @ X[A] / int(counts[A].sum())) ** 2).sum(1) for A in C])
    return squares.argmin(0), sum(counts[A] @ squares[j, A] for j, A in enumerate(C))


def global_kmeans(X, counts, k):
    drawn = np.flatnonzero(counts)
    options = sorted(partitions(len(drawn), min(k, len(drawn))), key=labels)
    fits = [nearest(X, [drawn[A] for A in C], counts) for C in options]
    return min(fits, key=lambda fit: fit[1])[0]


@pytest.mark.parametrize("counts", [None, [3, 1, 1, 2, 0]])
def test_extension(counts):
    C = [[3, 0], [2]]
    agrees(
        lambda X: lm.extension(X, C, counts).member,
        lambda X: nearest(X, C, counts or [1] * 5)[0] == np.arange(2)[:, None],
        tied_points(8, 5),
    )


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("counts", [[1, 1, 1, 1, 1], [0, 4, 1, 0, 2], [0, 0, 2, 0, 0]])
def test_global_kmeans(k, counts):
    agrees(
        lambda X: lm.GlobalKMeans(k)(X, counts).member,
        lambda X: global_kmeans(X, counts, k) == np.arange(k)[:, None],
        tied_points(5, 5),
    )


def outputs(X, m, k):
    """The chance of each labelling, from every sequence of m draws."""
    fit = cache(lambda counts: tuple(global_kmeans(X, counts, k)))
    chances, p = Counter(), WEIGHTS / WEIGHTS.sum()
    for draws in product(range(4), repeat=m):
        chances[fit(tuple(np.bincount(draws, minlength=4)))] += p[list(draws)].prod()
    return chances


def matching(a, b):
    return min(WEIGHTS[np.take(p, a) != b].sum() for p in permutations(range(4))) / WEIGHTS.sum()


def rand(a, b):
    mass = np.triu(np.outer(WEIGHTS, WEIGHTS), 1)
    return mass[same_block(a) != same_block(b)].sum() / mass.sum()


def one_sample_at_a_time(k):
    return lambda X, counts: lm.GlobalKMeans(k)(X, counts)


@pytest.mark.parametrize("algorithm", [lm.GlobalKMeans, one_sample_at_a_time])
def test_output_probabilities(algorithm):
    def ours(X):
        chances = lm.output_probabilities(algorithm(2), X, WEIGHTS, 3)
        return [chances.get(C, 0) for C in lm.all_partitions(4)]

    def literal(X):
        chances = [(lm.Partition.from_labels(a), p) for a, p in outputs(X, 3, 2).items()]
        return [sum(p for D, p in chances if D == C) for C in lm.all_partitions(4)]

    agrees(ours, literal, POINTS)


@pytest.mark.parametrize(
    ("m", "k", "distance", "oracle"),
    [
        (1, 2, lm.matching_distance, matching),
        (3, 2, lm.matching_distance, matching),
        (4, 3, lm.matching_distance, matching),
        (4, 4, lm.matching_distance, matching),
        (3, 2, lm.rand_distance, rand),
    ],
)
def test_instability_is_the_mean_distance_between_two_runs(m, k, distance, oracle):
    def ours(X):
        setting = lm.GlobalKMeans(k), X, WEIGHTS, m, distance
        return lm.instability(*setting), lm.distance_law(*setting).deviation_above(0.15)

    def literal(X):
        twice = product(outputs(X, m, k).items(), repeat=2)
        values, chances = np.array([(oracle(a, b), p * q) for (a, p), (b, q) in twice]).T
        return values @ chances, chances[abs(values - values @ chances) > 0.15].sum()

    agrees(ours, literal, POINTS[:2])


def test_irrational_points_give_the_same_instability():
    X, algorithm = POINTS[0, :3], lm.GlobalKMeans(2)
    scaled = lm.instability(algorithm, X * lm.sqrt(lm.sqrt(2)), WEIGHTS[:3], 3)
    assert scaled == lm.instability(algorithm, X, WEIGHTS[:3], 3) > 0


def test_a_law_by_hand():
    coin = lm.Law(lm.number([0, 4]), lm.number([0.75, 0.25]))
    assert (coin.mean, coin.deviation_above(1), coin.deviation_above(3)) == (1, 0.25, 0)
    assert repr(coin.averaged(2)) == "Law(values=[4, 2, 0], probabilities=[1/16, 3/8, 9/16])"


def test_each_sample_gives_one_clustering():
    def ours(X):
        return sum(lm.output_probabilities(lm.GlobalKMeans(3), X, [1] * 6, 3).values())

    agrees(ours, lambda _: 1, tied_points(2, 6, side=9))


def test_counts_past_a_byte_stay_apart():
    X, samples = [[0], [10], [19]], np.array([[1, 2, 2], [257, 2, 2], [1, 2, 258]])
    found = lm.GlobalKMeans(2).labels(lm.number(X), samples)
    assert found.tolist() == [global_kmeans(X, counts, 2).tolist() for counts in samples]
