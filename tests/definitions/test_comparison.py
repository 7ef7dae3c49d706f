from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import entropy as scipy_entropy
from sklearn import metrics

import lemmata as lm
from lemmata.harness.arithmetic.batch import BATCH

WEIGHTED = [
    lm.matching_distance,
    lm.rand_distance,
    lm.mutual_information,
    lm.variation_of_information,
    lm.normalized_mutual_information,
]


def labelings(count=25):
    rng = np.random.default_rng(0)
    yield from [([0] * 3, [0] * 3), ([0, 1, 2], [0, 1, 2]), ([0] * 3, [0, 1, 2])]
    for n in rng.integers(2, 9, count):
        yield tuple(rng.integers(rng.integers(1, 5), size=n).tolist() for _ in range(2))


def as_partitions(*labels):
    return [lm.Partition.from_labels(row) for row in labels]


def test_indices_match_scikit_learn():
    for a, b in labelings():
        C, D = as_partitions(a, b)
        information = metrics.mutual_info_score(a, b)
        first, second = (scipy_entropy(np.bincount(row)) for row in (a, b))
        expected = {
            lm.rand_distance: 1 - metrics.rand_score(a, b),
            lm.adjusted_rand_index: metrics.adjusted_rand_score(a, b),
            lm.mutual_information: information,
            lm.normalized_mutual_information: metrics.normalized_mutual_info_score(a, b),
            lm.variation_of_information: first + second - 2 * information,
        }
        assert float(lm.entropy(C)) == pytest.approx(first)
        for index, value in expected.items():
            assert float(index(C, D)) == pytest.approx(value, abs=1e-12), (index, a, b)


def test_matching_is_the_best_relabelling():
    rng = np.random.default_rng(1)
    for a, b in labelings():
        for w in (None, rng.integers(1, 9, len(a))):
            mass = np.ones(len(a), dtype=int) if w is None else w
            least = min(mass[np.take(p, a) != b].sum() for p in permutations(range(4)))
            distance = lm.matching_distance(*as_partitions(a, b), w)
            assert distance == Fraction(int(least), int(mass.sum()))


def test_weights_count_like_repeated_points():
    a, b, w = [0, 0, 1, 1, 2], [0, 1, 1, 1, 0], [3, 1, 2, 1, 4]
    repeated = as_partitions(np.repeat(a, w), np.repeat(b, w))
    assert lm.entropy(as_partitions(a)[0], w) == lm.entropy(repeated[0])
    for index in set(WEIGHTED) - {lm.rand_distance}:
        assert float(index(*as_partitions(a, b), w)) == pytest.approx(float(index(*repeated)))


def test_rand_weighs_a_pair_by_the_product():
    a, b, w = [0, 0, 1, 1, 2], [0, 1, 1, 1, 0], [3, 1, 2, 1, 4]
    mass = {(i, j): w[i] * w[j] for i, j in combinations(range(5), 2)}
    differ = sum(m for (i, j), m in mass.items() if (a[i] == a[j]) != (b[i] == b[j]))
    assert lm.rand_distance(*as_partitions(a, b), w) == Fraction(differ, sum(mass.values()))


@pytest.mark.parametrize("index", [*WEIGHTED, lm.adjusted_rand_index])
def test_a_batch_of_computed_partitions_agrees_with_exact(index):
    rng = np.random.default_rng(2)
    a, b, w = rng.integers(3, size=(5, 20)), rng.integers(4, size=(5, 20)), rng.random((5, 20))
    a[:, 0] = b[:, 0] = 0
    w = np.ceil(5 * w) if index in WEIGHTED else None
    C, D = (lm.Assignment(lm.Number(1.0 * x, BATCH) == np.arange(4)[:, None]) for x in (a, b))
    batch = index(C, D) if w is None else index(C, D, lm.Number(w, BATCH))
    for lane in range(20):
        exact = index(*as_partitions(a[:, lane], b[:, lane]), *([] if w is None else [w[:, lane]]))
        assert batch.data[lane] == pytest.approx(float(exact), abs=1e-12)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="same points"):
        lm.rand_distance([[0, 1]], [[0], [1, 2]])
    with pytest.raises(ValueError, match="same points"):
        lm.matching_distance([[0, 1]], [[0], [0]])
    with pytest.raises(ValueError, match="2 weights"):
        lm.matching_distance([[0, 1]], [[0], [1]], [1])
    singletons = [[i] for i in range(13)]
    with pytest.raises(ValueError, match="at most 12 blocks"):
        lm.matching_distance(singletons, singletons, [1] * 13)
