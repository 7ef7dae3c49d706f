"""Families of entries, and moves on them, that suit any numeric input.

Every array here is entries × lanes. A move changes it in place, each lane in its own way.
"""

import math
from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.inputs import Draw

LARGEST = 2.0**200
"""Products of a few entries must stay within the range of floats."""


def below(rng: Generator, bound: int | Array, *shape: int) -> Array:
    """Random integers from 0 up to a bound of at most 2¹⁶, several times faster than NumPy's."""
    size = math.prod(shape)
    bits = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size].reshape(shape)
    if isinstance(bound, int) and 1 < bound <= 256:
        return np.asarray(bits // -(-(1 << 16) // bound)).view(np.int16)
    integers: Array = (bits.astype(np.uint32) * np.asarray(bound, dtype=np.uint32) >> 16).view(
        np.int32
    )
    return integers


def at_some_scale(entries: Array, rng: Generator) -> Array:
    """Mostly as they are; sometimes near 1, or at any scale at all."""
    chance = rng.random()
    if chance > 0.25:
        return entries
    lanes, reach = entries.shape[-1], 110 if chance < 0.08 else 10
    return np.asarray(np.ldexp(entries, below(rng, 2 * reach, lanes) - reach - 4))


def positive(count: int, lanes: int, rng: Generator) -> Array:
    """Positive entries: small integers, a few levels, nearly equal, uniform, or of mixed scales."""
    family = rng.random()
    if family < 0.25:
        return below(rng, int(rng.integers(2, 10)), count, lanes) + 1.0
    if family < 0.35:
        levels = below(rng, int(rng.integers(2, 13)), int(rng.integers(1, 4)), lanes) + 1.0
        return np.take_along_axis(levels, below(rng, len(levels), count, lanes), axis=0)
    if family < 0.45:
        return below(rng, 16, count, lanes) + 2.0 ** rng.integers(3, 11)
    if family < 0.75:
        return below(rng, 2 ** int(rng.integers(4, 12)), count, lanes) + 1.0
    exponents = below(rng, int(rng.integers(3, 17)), count, lanes)
    return np.asarray(np.ldexp(below(rng, 4, count, lanes) + 4.0, exponents - 2))


def signed(count: int, lanes: int, rng: Generator) -> Array:
    if rng.random() < 0.7:
        reach = int(2 ** rng.uniform(0, 10))
        return below(rng, 2 * reach + 1, count, lanes) - float(reach)
    return np.asarray(positive(count, lanes, rng) * (2 * below(rng, 2, count, lanes) - 1))


def draw_entries(draw: Draw, count: int, least: int | None) -> Array:
    """Integers from Hypothesis, in a range narrow enough for ties or wide enough for none."""
    reach = draw(st.sampled_from([3, 12, 1000]))
    integers = st.integers(-reach if least is None else least, reach)
    return np.array([draw(integers) for _ in range(count)], dtype=float)[:, None]


def draw_scale(draw: Draw) -> float:
    return 2.0 ** int(draw(st.sampled_from([0, 0, 0, 0, 0, 0, -2, -10, 10, -100, 100])))


def step_sizes(rng: Generator, lanes: int) -> Array:
    """Signed factors from about 1 down to 2⁻¹², with few bits so that entries stay short."""
    finest = int(rng.integers(3, 14))
    return np.asarray(np.ldexp(below(rng, 16, lanes) - 7.5, -2 - below(rng, finest, lanes)))


def _one_each(entries: Array, rng: Generator) -> tuple[Array, Array]:
    count, lanes = entries.shape
    return below(rng, count, lanes), np.arange(lanes)


def nudge(entries: Array, rng: Generator) -> None:
    """Move one entry, by a share of its own size or of its gap to another."""
    here, there = _one_each(entries, rng), _one_each(entries, rng)
    own, other = entries[here], entries[there]
    reach = np.where((own == other) | (rng.random() < 0.5), np.abs(own) + (own == 0), own - other)
    entries[here] = own + reach * step_sizes(rng, len(own))


def unit_step(entries: Array, rng: Generator) -> None:
    entries[_one_each(entries, rng)] += 2 * below(rng, 2, entries.shape[1]) - 1


def rescale_one(entries: Array, rng: Generator) -> None:
    entries[_one_each(entries, rng)] *= np.ldexp(1.0, below(rng, 9, entries.shape[1]) - 4)


def tie(entries: Array, rng: Generator) -> None:
    entries[_one_each(entries, rng)] = entries[_one_each(entries, rng)]


def exchange(entries: Array, rng: Generator) -> None:
    here, there = _one_each(entries, rng), _one_each(entries, rng)
    entries[here], entries[there] = entries[there], entries[here]


def stretch_together(entries: Array, rng: Generator) -> None:
    """Scale the entries equal to one of them, or those above it, and so keep their ties."""
    level = entries[_one_each(entries, rng)]
    chosen = entries == level if rng.random() < 0.5 else entries >= level
    entries *= 1 + chosen * step_sizes(rng, len(level)).clip(-0.75)


def shake(entries: Array, rng: Generator) -> None:
    """Move every entry a little."""
    noise = below(rng, 33, *entries.shape) - 16.0
    entries *= 1 + noise * (step_sizes(rng, entries.shape[1]) / 64)


def follow_others(entries: Array, rng: Generator) -> None:
    """Move along the difference of two other lanes, which tends to follow a ridge."""
    lanes = entries.shape[1]
    first, second = (np.roll(entries, int(rng.integers(lanes)), axis=1) for _ in range(2))
    entries += (first - second) * ((below(rng, 8, lanes) + 1) / 8)


def coarsen(entries: Array, rng: Generator) -> None:
    """Round to a grid, which turns near-ties into ties."""
    _, exponent = np.frexp(np.abs(entries).max(axis=0))
    grain = np.ldexp(1.0, exponent - 2 - below(rng, 9, entries.shape[1]))
    entries[...] = np.rint(entries / grain) * grain


def rescale(entries: Array, rng: Generator) -> None:
    entries *= np.ldexp(1.0, (below(rng, 7, entries.shape[1]) - 3) * int(rng.integers(1, 4)))


MOVES: list[Callable[[Array, Generator], None]] = [
    *[nudge] * 6,
    *[follow_others] * 3,
    *[shake, stretch_together, unit_step] * 2,
    tie,
    exchange,
    rescale_one,
    coarsen,
    rescale,
]


def move(entries: Array, rng: Generator) -> None:
    if len(entries):
        MOVES[int(rng.random() * len(MOVES))](entries, rng)


def bounded(entries: Array) -> Array:
    return np.clip(entries, -LARGEST, LARGEST, out=entries)


def made_positive(entries: Array) -> Array:
    """Reflected if negative; a zero becomes the lane's least positive entry, or 1."""
    if entries.size and entries.min() < 1 / LARGEST:
        entries = np.abs(entries)
        zero = entries < 1 / LARGEST
        least = np.where(zero, np.inf, entries).min(axis=0)
        entries = np.where(zero, np.where(np.isinf(least), 1, least), entries)
    return bounded(entries)
