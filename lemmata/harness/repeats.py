"""Telling new cases from those already tried, so that no repeat is counted."""

import zlib
from functools import cache

import numpy as np

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER
from lemmata.harness.space import Cases

BITS = 27
CAPACITY = 1 << 23
SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


def _signature(cases: Cases) -> int:
    return zlib.crc32(repr((cases.n, [_name(v) for v in cases.shape.values()])).encode())


def _name(value: object) -> object:
    """A function's repr holds its address, which differs from run to run."""
    if isinstance(value, tuple) and any(map(callable, value)):
        return [_name(item) for item in value]
    code = getattr(value, "__code__", None)
    return (code.co_name, code.co_firstlineno) if code else value


@cache
def _mixers(position: int, width: int) -> Array:
    """Integers, so that on small integers, where repeats are common, no sum is rounded."""
    return np.random.default_rng(position).integers(1 << 40, size=width).astype(float)


def fingerprints(cases: Cases) -> Array:
    """A 64-bit hash of each lane."""
    hashes = np.full(cases.lanes, _signature(cases), dtype=np.uint64)
    for position, entries in enumerate(cases.entries.values()):
        mixed = _mixers(position, len(entries)) @ entries.astype(float, copy=False) + 0.0
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ mixed.view(np.uint64)) * SCRAMBLE
    METER.work += 25_000 + (15 + cases.width / 3) * cases.lanes
    return (hashes ^ (hashes >> np.uint64(32))) * SCRAMBLE


class Seen:
    """A one-bit Bloom filter. It may take a new case for a repeat, so counts err low.

    It starts again after CAPACITY cases, when about 6% of new cases would be missed.
    """

    def __init__(self) -> None:
        self.bits = np.zeros(1 << (BITS - 3), dtype=np.uint8)
        self.last_lane = np.zeros(1 << 18, dtype=np.uint16)
        self.count = 0

    def fresh(self, hashes: Array) -> Array:
        if self.count > CAPACITY:
            self.bits[:], self.count = 0, 0
        slot = (hashes >> np.uint64(64 - BITS)).view(np.int64)
        byte, bit = slot >> 3, np.uint8(1) << (slot & 7).astype(np.uint8)
        known = self.bits[byte]
        self.bits[byte] = known | bit
        lanes, cell = np.arange(len(slot), dtype=np.uint16), slot >> (BITS - 18)
        self.last_lane[cell] = lanes
        fresh: Array = (known & bit == 0) & (self.last_lane[cell] == lanes)
        self.count += int(np.count_nonzero(fresh))
        return fresh
