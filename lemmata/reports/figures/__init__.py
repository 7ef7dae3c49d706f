"""Choosing the figures that suit a case, from the kinds of its inputs and quantities."""

from collections.abc import Iterator, Sequence

import numpy as np

from lemmata.reports.figures import charts, graphs, matrices, points, trees
from lemmata.reports.figures.scene import Array, Clustering, Scene
from lemmata.reports.figures.svg import Panel
from lemmata.reports.values import Json

MAX_N = 60
MAX_PANELS = 8
MAX_BARS = 12


def panels(case: Json, record: Json) -> list[Panel]:
    if (case.get("n") or 0) > MAX_N:
        return []
    scene = Scene(case, record)
    data = [*_inputs(scene)] or [*map(points.draw_blocks, scene.clusterings(case.get("n", 0)))]
    found = [*data, *_hierarchies(scene), *_computed(scene)]
    return (found or [*_numbers(scene)])[:MAX_PANELS]


def _inputs(scene: Scene) -> Iterator[Panel]:
    weights, data = scene.of_kind("weights"), scene.data()
    w = weights[0] if len(weights) == 1 and np.ptp(weights[0].floats) else None
    for X in data:
        clusterings: Sequence[Clustering | None] = scene.clusterings(len(X.floats), X) or [None]
        # Of several data sets, each is shown as it is last clustered.
        clusterings = clusterings if len(data) == 1 else clusterings[-1:]
        if X.kind == "points":
            yield from (points.draw(X, C, w if w and w.floats.all() else None) for C in clusterings)
        elif X.kind == "graphs":
            places = graphs.layout(X.floats)
            yield from (graphs.draw(X, C, places) for C in clusterings)
        else:
            before = data[0] if X.kind == "enhancements" else None
            yield from (matrices.draw(X, C, before) for C in clusterings)
    for M in scene.of_kind("matrices"):
        if M.floats.ndim == 2:
            yield matrices.draw(M)
    if not scene.of_kind("points"):
        yield from (_entries(w) for w in weights if np.ptp(w.floats) and len(w.floats) <= MAX_BARS)


def _hierarchies(scene: Scene) -> Iterator[Panel]:
    for name, merges in scene.of_type("hierarchy").items():
        if merges:
            clusterings = scene.clusterings(len(merges) + 1)
            yield trees.draw(name, merges, clusterings[0] if clusterings else None)


def _computed(scene: Scene) -> Iterator[Panel]:
    """Risks, and the square matrices that the predicate gives a name: Hessians, above all."""
    computed = scene.of_kind(None)
    risks = [x for x in computed if not x.floats.ndim and "risk" in x.name.lower()]
    if len(risks) > 1:
        yield _side_by_side("Risks", risks)
    squares = [M for M in computed if M.floats.ndim == 2 and len(M.floats) == len(M.floats.T) > 1]
    hessians = [M for M in squares if "hessian" in M.name.lower()]
    named = [M for M in squares if M.name in scene.own and M.name.isidentifier()]
    yield from map(matrices.draw, hessians or named)


def _numbers(scene: Scene) -> Iterator[Panel]:
    if len(scalars := [x for x in scene.arrays if not x.floats.ndim]) > 1:
        yield _side_by_side("The quantities", scalars)
    yield from (_entries(x) for x in scene.arrays if x.floats.ndim == 1 < len(x.floats) <= MAX_BARS)


def _side_by_side(title: str, scalars: list[Array]) -> Panel:
    return charts.bars(
        title, [(x.name, x.text(room=9), float(x.floats)) for x in scalars[-MAX_BARS:]]
    )


def _entries(x: Array) -> Panel:
    rows = [(f"{x.name}[{i}]", x.text(i, room=9), value) for i, value in enumerate(x.floats)]
    return charts.bars(x.name, rows)
