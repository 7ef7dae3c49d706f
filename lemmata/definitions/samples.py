"""Samples from a distribution on n points, and clustering the whole space from a sample.

A sample is its counts: how often each point was drawn.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, combinations
from operator import mul
from typing import Any

import numpy as np
from flint import fmpq

from lemmata.definitions.arrays import as_points, as_weights
from lemmata.definitions.partitions import (
    Assignment,
    Clustering,
    all_partitions,
    as_partition,
    blocks_among,
)
from lemmata.definitions.risks import centres_of_gravity, distinct_blocks
from lemmata.definitions.sse import squared_distances, squares_to
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language.functions import argmin, concatenate, first_least, stack, where
from lemmata.harness.language.values import Number, Operand, number

MAX_SAMPLES = 200_000
MAX_SAMPLE_SIZE = 500


@lru_cache(maxsize=64)
def all_samples(n: int, m: int) -> Array:
    """Samples × points: the counts of every sample of size m from n points.

    >>> all_samples(2, 2).tolist()
    [[0, 2], [1, 1], [2, 0]]
    """
    if not (n >= 1 and 1 <= m <= MAX_SAMPLE_SIZE):
        raise ValueError(f"a sample needs a point, and a size from 1 to {MAX_SAMPLE_SIZE}, not {m}")
    if (many := math.comb(m + n - 1, m)) > MAX_SAMPLES:
        raise ValueError(
            f"{n} points have {many:,} samples of size {m}, and the limit is {MAX_SAMPLES:,}"
        )
    bars = [(-1, *inner, m + n - 1) for inner in combinations(range(m + n - 1), n - 1)]
    samples = np.diff(bars) - 1
    samples.flags.writeable = False
    return samples


def sample_probabilities(w: Operand, m: int) -> Number:
    r"""For each of `all_samples`: $m! \prod_i p_i^{c_i} / c_i!$, with $p$ proportional to w.

    >>> sample_probabilities([1, 2], 2)
    [4/9, 4/9, 1/9]
    """
    w = as_weights(w, len(w))
    samples, p = all_samples(len(w), m), w / w.sum()
    # Row c is p^c / c!, and the scale m^c keeps it within the range of floats.
    rows = stack(accumulate((p * m / c for c in range(1, m + 1)), mul, initial=p**0))
    scale = number(math.factorial(m)) / m**m
    factors = (rows[counts, i] for i, counts in enumerate(samples.T))
    return number(math.prod(factors, start=scale))


def extension(X: Operand, C: Clustering, counts: Sequence[int] | None = None) -> Assignment:
    """A clustering of some points, extended to all of X: each goes to the nearest block centre.

    A centre is the mean of its block, in which point i counts `counts[i]` times. A tie goes to
    the first block. Von Luxburg and Ben-David, "Towards a Statistical Theory of Clustering",
    section 4.

    >>> extension([[0], [2], [3], [6]], [[0], [3]])
    [[0, 1, 2], [3]]
    """
    X = as_points(X)
    C = blocks_among(as_partition(C), len(X))
    sampled = [i for block in C for i in block]
    local = [[sampled.index(i) for i in block] for block in C]
    w = [1] * len(sampled) if counts is None else as_weights(counts, len(X))[sampled]
    return Assignment(first_least(squares_to(centres_of_gravity(X[sampled], local, w), X)))


@dataclass(frozen=True)
class GlobalKMeans:
    """The algorithm that takes a sample's optimal k centres, and extends by the nearest one.

    With fewer than k points drawn, each is a centre. Ties go to the first of `all_partitions` of
    the drawn points, and then to the first centre.

    >>> GlobalKMeans(2)([[0], [2], [3], [6]], [5, 1, 0, 0])
    [[0], [1, 2, 3]]
    """

    k: int

    def __call__(self, X: Operand, counts: Sequence[int]) -> Assignment:
        labels = number(self.labels(as_points(X), np.array([counts]))[0])
        return Assignment(labels == np.arange(self.k)[:, None])

    def labels(self, X: Number, samples: Array) -> Any:
        """Samples × points: the centre that each point goes to. Many samples cost far less each."""
        if self.k < 1 or samples.shape[1] != len(X) or samples.min() < 0 or 0 in samples.sum(1):
            raise ValueError(f"k-means needs k ≥ 1, and counts for {len(X)} points, not all 0")
        supports, group = distinct_rows(samples > 0)
        parts = [
            self._on_support(X, np.flatnonzero(support), samples[group == g][:, support])
            for g, support in enumerate(supports)
        ]
        plain = all(isinstance(part, np.ndarray) for part in parts)
        grouped = np.concatenate(parts) if plain else concatenate(parts)
        return grouped[np.argsort(np.argsort(group, kind="stable"))]

    def _on_support(self, X: Number, drawn: Array, counts: Array) -> Any:
        if len(drawn) <= self.k:
            return _least(squared_distances(X)[drawn][None], 1)[[0] * len(counts)]
        member, index = distinct_blocks(*map(tuple, all_partitions(len(drawn), self.k)))
        # Many samples agree on a block's counts, and so on its centre and its risk.
        weighted, which = distinct_rows(member[:, None] * counts)
        w = number(weighted, X.arithmetic)
        squares = squares_to(w @ X[drawn] / w.sum(1)[:, None], X)
        risks, options = (w * squares[:, drawn]).sum(1), which[index]
        best = _least(risks[options].sum(1), 0)
        if isinstance(best, np.ndarray):
            return _least(squares[options[best, :, np.arange(len(counts))]], 1)
        wins = best == np.arange(len(options))[:, None]
        return _least(where(wins[:, None, :, None], squares[options], 0).sum(0), 0)


def distinct_rows(array: Array) -> tuple[Array, Array]:
    """Of non-negative integers: the distinct rows, and the position of each row among them."""
    rows = array.reshape(math.prod(array.shape[:-1]), array.shape[-1])
    # As bytes, rows sort several times faster than by `np.unique(axis=0)`.
    small = np.pad(rows.astype(np.min_scalar_type(int(rows.max(initial=0)))), [(0, 0), (0, 1)])
    codes = np.ascontiguousarray(small).view(f"V{small[0].nbytes}").ravel()
    _, first, position = np.unique(codes, return_index=True, return_inverse=True)
    return rows[first], position.reshape(array.shape[:-1])


def _least(values: Number, axis: int) -> Any:
    """`argmin`. Rationals give plain indices, which spares millions of margins."""
    if values.arithmetic is EXACT and set(map(type, values.concrete().flat)) == {fmpq}:
        return values.concrete().argmin(axis)
    return argmin(values, axis)
