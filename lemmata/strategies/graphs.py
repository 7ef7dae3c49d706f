"""Graphs, as symmetric matrices of weights."""

from functools import cache
from typing import Any, ClassVar

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from lemmata.definitions.cuts import connected
from lemmata.definitions.partitions import pair_indices, pairs
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER
from lemmata.harness.inputs import Dimensions, Draw, Earlier, Input
from lemmata.harness.language.functions import every
from lemmata.harness.language.values import Number, Operand
from lemmata.strategies import entries as generic
from lemmata.strategies.entries import below
from lemmata.strategies.pairwise import Pairwise, by_group, exchange_or_twin, pair_table
from lemmata.strategies.points import planted_labels


def tree(n: int, lanes: int, rng: Generator) -> Array:
    """Pairs × lanes. Each vertex joins an earlier one: any, one of the last few, or a hub."""
    later = np.arange(1, n)[:, None]
    parents = below(rng, np.minimum(later, rng.choice([n, n, 1, 2, 3])), n - 1, lanes)
    parents = np.where(
        below(rng, 8, n - 1, lanes) < rng.choice([0, 1, 8]), later - 1 - parents, parents
    )
    order = rng.permutation(n)
    edges = np.zeros((n * (n - 1) // 2, lanes), dtype=bool)
    edges[pair_table(n)[order[later], order[parents]], np.arange(lanes)] = True
    return edges


def skeleton(n: int, lanes: int, earlier: Earlier, rng: Generator, spanning: bool) -> Array:
    """Which pairs are edges: a tree, a sparse or a dense graph, or one with planted groups."""
    count, family = n * (n - 1) // 2, rng.random()
    if family < 0.15:
        return tree(n, lanes, rng)
    if family < 0.4:
        density = below(rng, 512 // n + 1, lanes)
    elif family < 0.75:
        density = below(rng, 256, lanes) + 16
    else:
        labels = planted_labels(n, earlier, rng)
        density = by_group(below(rng, 3, (labels.max() + 1) ** 2, lanes) * 128, labels)
    edges: Array = below(rng, 256, count, lanes) < density
    return edges | tree(n, 1, rng) if spanning else edges


def _one_of(candidates: Array, rng: Generator) -> Array:
    """For each lane, a random row that is a candidate, if any is."""
    return np.asarray((candidates * (below(rng, 1 << 15, *candidates.shape) + 1)).argmax(axis=0))


def rewire(entries: Array, n: int, rng: Generator) -> None:
    """Add an edge, remove one, or move one end of one or two."""
    lanes, choice = np.arange(entries.shape[1]), rng.random()
    edge = _one_of(entries > 0, rng)
    weight = entries[edge, lanes]
    if choice < 0.25:
        entries[_one_of(entries == 0, rng), lanes] = weight + (weight == 0)
        return
    entries[edge, lanes] = 0
    if choice > 0.45:
        kept = np.array(pair_indices(n))[below(rng, 2, len(lanes)), edge]
        other = (kept + 1 + below(rng, n - 1, len(lanes))) % n
        entries[pair_table(n)[kept, other], lanes] = weight
        if choice > 0.85:
            rewire(entries, n, rng)


def reached(edges: Array, n: int) -> Array:
    """Vertices × lanes: those connected to vertex 0. Eight lanes share a byte."""
    table = pair_table(n)
    adjacent = np.packbits(edges, axis=1)[table]
    adjacent[table < 0] = 255
    front, known = adjacent[0], None
    while known is None or not np.array_equal(front, known):
        front, known = np.bitwise_or.reduce(adjacent & front[:, None], axis=0), front
        METER.work += 10_000 + adjacent.size / 4
    return np.unpackbits(front, axis=1, count=edges.shape[1]).view(bool)


@cache
def atlas(n: int) -> Array:
    """Every unlabelled graph on n <= 7 vertices."""
    import networkx as nx

    graphs = [pairs(nx.to_numpy_array(G)) for G in nx.graph_atlas_g() if len(G) == n]
    return np.array(graphs).T


class Graphs(Pairwise):
    kind = "graphs"
    qualities: ClassVar = {"connected": "connected"}
    least = 0

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.finite = not arguments["weighted"]
        self.levels = (0, 1) if self.finite else (0, 1, 2, 3, 4)

    def domain(self, value: Number, earlier: Earlier) -> Operand:
        w = pairs(value)
        allowed = every((w == 0) | (w == 1)) if self.finite else every(w >= 0)
        return allowed & connected(value) if self.arguments["connected"] else allowed

    def specimens(self, dimensions: Dimensions) -> Array | None:
        # Below six vertices the grid is small, and loading the atlas would take longer.
        return atlas(dimensions[0]) if self.finite and dimensions[0] in (6, 7) else None

    def sample(self, dimensions: Dimensions, lanes: int, earlier: Earlier, rng: Generator) -> Array:
        n = dimensions[0]
        edges = skeleton(n, lanes, earlier, rng, self.arguments["connected"])
        if self.finite or rng.random() < 0.1:
            return edges.astype(float)
        weights = generic.at_some_scale(self.positive(n, lanes, earlier, rng), rng)
        return weights if rng.random() < 0.2 else weights * edges

    def move(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> None:
        if not entries.size:
            return
        if not self.finite and rng.random() < 0.75:
            super().move(entries, dimensions, earlier, rng)
        elif rng.random() < 0.85:
            rewire(entries, dimensions[0], rng)
        else:
            exchange_or_twin(entries, dimensions[0], rng)

    def repair(
        self, entries: Array, dimensions: Dimensions, earlier: Earlier, rng: Generator
    ) -> Array:
        """Components are joined by random edges."""
        n = dimensions[0]
        entries = (
            (entries > 0.5) * 1.0
            if self.finite
            else np.clip(entries, 0, generic.LARGEST, out=entries)
        )
        lanes, edges = np.arange(entries.shape[1]), entries > 0
        while self.arguments["connected"] and n > 1:
            inside = reached(edges, n)
            if not len(apart := np.flatnonzero(~inside.all(axis=0))):
                break
            lanes, inside, edges = lanes[apart], inside[:, apart], edges[:, apart]
            bridge = pair_table(n)[_one_of(inside, rng), _one_of(~inside, rng)]
            entries[bridge, lanes] = generic.made_positive(entries[:, lanes]).min(axis=0)
            edges[bridge, np.arange(len(lanes))] = True
            METER.work += 60_000 + 8 * edges.size
        return entries

    def cloned(self, entries: Array, dimensions: Dimensions, rng: Generator) -> None:
        """The new vertex stays a twin, gains an edge, or hangs on a single one."""
        n, lanes = dimensions[0], np.arange(entries.shape[1])
        last, style = pair_table(n)[-1, :-1], below(rng, 3, len(lanes))
        weight = entries.max(axis=0)
        entries[last] *= style < 2
        entries[last[below(rng, n - 1, len(lanes))], lanes] += weight * (style > 0)

    def drawn_entries(self, draw: Draw, dimensions: Dimensions, earlier: Earlier) -> Array:
        n = dimensions[0]
        entries = np.array(
            [[draw(st.booleans())] for _ in range(n * (n - 1) // 2)], dtype=float
        ).reshape(-1, 1)
        for vertex in range(1, n) if self.arguments["connected"] else ():
            entries[pair_table(n)[vertex, draw(st.integers(0, vertex - 1))]] = 1
        if not self.finite:
            edges = entries[:, 0] > 0
            entries[edges] = generic.draw_entries(draw, edges.sum(), 1) * generic.draw_scale(draw)
        return entries


def graphs(weighted: bool = True, connected: bool = True) -> Input:
    """Symmetric, loop-free matrices with entries ≥ 0, or 0 and 1 if not `weighted`."""
    return Graphs(weighted=weighted, connected=connected)
