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


def banded(n: int, lanes: int, rng: Generator) -> Array:
    """Vertices along a line or a circle, in runs of equal spacing, each joined to those near it."""
    run = (below(rng, n, n, lanes) < rng.integers(1, 5)).cumsum(axis=0) % 5
    spacing = np.array([0, 0, 3, 6, 6])[below(rng, 5, 5, lanes)]
    position = np.take_along_axis(spacing, run, axis=0).cumsum(axis=0)[rng.permutation(n)]
    first, second = pair_indices(n)
    apart = np.abs(position[first] - position[second])
    around = np.ptp(position, axis=0) + 6 - apart if rng.random() < 0.25 else apart
    return np.asarray(np.minimum(apart, around) <= 6)


def skeleton(n: int, lanes: int, earlier: Earlier, rng: Generator, spanning: bool) -> Array:
    """Which pairs are edges: a tree, a band, a sparse or a dense graph, or planted groups."""
    count, family = n * (n - 1) // 2, rng.random()
    if family < 0.15:
        return tree(n, lanes, rng)
    if family < 0.27:
        return banded(n, lanes, rng)
    if family < 0.45:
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


def reattach(entries: Array, n: int, vertex: Array, rng: Generator) -> None:
    """Join a vertex afresh: as a leaf or a twin of another, or in the middle of an edge."""
    lanes, table = np.arange(entries.shape[1]), pair_table(n)
    weight = np.maximum(entries.max(axis=0), 1 - entries.any(axis=0))
    others = (vertex + np.arange(1, n)[:, None]) % n
    host = others[below(rng, n - 1, len(lanes)), lanes]
    own, hosts = table[vertex, others], table[host, others]
    row = entries[hosts, lanes] * (others != host)
    style = below(rng, 5, len(lanes))
    splits, across = style == 0, _one_of(row > 0, rng)
    on_edge = (np.arange(n - 1)[:, None] == across) & (row > 0) & splits
    entries[hosts[on_edge], np.broadcast_to(lanes, on_edge.shape)[on_edge]] = 0
    entries[own, lanes] = row * (on_edge | (style > 2)) + weight * ((others == host) & (style < 4))


def close_triangles(entries: Array, n: int, rng: Generator) -> None:
    """Join some or all pairs among one vertex's neighbours."""
    lanes, (first, second) = np.arange(entries.shape[1]), pair_indices(n)
    row = pair_table(n)[:, below(rng, n, len(lanes))]
    around = entries[row, lanes] * (row >= 0)
    chosen = (entries == 0) & (below(rng, 4, *entries.shape) <= below(rng, 4, len(lanes)))
    entries += chosen * np.minimum(around[first], around[second])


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
        elif (choice := rng.random()) < 0.55:
            rewire(entries, dimensions[0], rng)
        elif choice < 0.85:
            reattach(entries, dimensions[0], below(rng, dimensions[0], entries.shape[1]), rng)
        elif choice < 0.92:
            close_triangles(entries, dimensions[0], rng)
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
        reattach(entries, dimensions[0], np.full(entries.shape[1], dimensions[0] - 1), rng)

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
