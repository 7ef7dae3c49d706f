"""Points with their clusters and centroids."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

import numpy as np
from markupsafe import Markup

from lemmata.reports.figures import svg
from lemmata.reports.figures.scene import Array, Clustering, Floats
from lemmata.reports.figures.svg import WIDTH, Panel

EDGE = 44
LANE = 42
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def draw(X: Array, C: Clustering | None, weights: Array | None) -> Panel:
    n = len(X.floats)
    w = weights.floats if weights else np.ones(n)
    coordinates, key = _flattened(X.floats)
    blocks = C.blocks if C else [list(range(n))]
    centres = [np.average(coordinates[b], 0, w[b]) for b in blocks] if C else []
    radii = 5.5 * np.clip(np.sqrt(w / w.mean()), 0.55, 1.9)
    drawing = _on_a_line if coordinates.shape[1] == 1 else _in_a_plane
    marks, height = drawing(coordinates, blocks, centres, radii)
    keys = [f"× is a cluster's {'weighted ' * bool(weights)}centroid."] * bool(C)
    keys += [f"A point's area shows its weight in {weights.name}."] if weights else []
    title = f"{X.name} clustered by {C.name}" if C else f"The points {X.name}"
    return Panel(
        title, marks, height, key=" ".join([*keys, key]).strip(), facts=C.facts if C else ()
    )


def _flattened(X: Floats) -> tuple[Floats, str]:
    if X.shape[1] <= 2:
        return X, ""
    directions, lengths, _ = np.linalg.svd(X - X.mean(0), full_matrices=False)
    is_flat = lengths[2:].sum() <= 1e-9 * lengths[0]
    fate = (
        "drawn in their own plane" if is_flat else "projected on a plane, which shortens distances"
    )
    return (directions * lengths)[
        :, :2
    ], f"The points have {X.shape[1]} coordinates, and are {fate}."


def _together(places: dict[int, complex], *, in_a_row: bool) -> dict[complex, str]:
    """Points too close for a label each share one. In a row, longer labels need more room."""
    groups = [[i] for i in places]

    def middle(group: list[int]) -> complex:
        return sum(places[i] for i in group) / len(group)

    def clash(pair: tuple[list[int], list[int]]) -> bool:
        room = 3.8 * sum(len(_name(group)) for group in pair) + 2 if in_a_row else 13
        return abs(middle(pair[0]) - middle(pair[1])) < room

    while pair := next(filter(clash, combinations(groups, 2)), None):
        groups = [sorted(pair[0] + pair[1]), *(group for group in groups if group not in pair)]
    return {middle(group): _name(group) for group in groups}


def _name(group: list[int]) -> str:
    names = ",".join(f"x{i}".translate(SUBSCRIPTS) for i in group)
    return names if len(group) <= 4 else f"{len(group)} points"


def _on_a_line(
    X: Floats, blocks: list[list[int]], centres: list[Floats], radii: Floats
) -> tuple[list[Markup], float]:
    """Each cluster has its own lane, so that centroids which coincide can both be seen."""
    low, high, floor = X.min(), X.max(), LANE * len(blocks) + 14

    def across(x: float) -> float:
        return float(EDGE + (WIDTH - 2 * EDGE) * ((x - low) / (high - low) if high > low else 0.5))

    marks = [svg.line(complex(EDGE / 2, floor), complex(WIDTH - EDGE / 2, floor))]
    for x in svg.ticks(low, high):
        marks.append(svg.line(complex(across(x), 8), complex(across(x), floor + 4), opacity=0.15))
        marks.append(svg.label(complex(across(x), floor + 14), svg.numeral(x), opacity=0.7))
    for j, block in enumerate(blocks):
        places = {i: complex(across(X[i, 0]), LANE * j + 32) for i in block}
        marks += [svg.cross(complex(across(c[0]), LANE * j + 32)) for c in centres[j : j + 1]]
        marks += _cluster(places, j, radii, banded=bool(centres))
        marks += [svg.haloed(z - 20j, name) for z, name in _together(places, in_a_row=True).items()]
    return marks, floor + 28


def _in_a_plane(
    X: Floats, blocks: list[list[int]], centres: list[Floats], radii: Floats
) -> tuple[list[Markup], float]:
    """Both axes have one scale."""
    middle, extent = (X.min(0) + X.max(0)) / 2, np.ptp(X, axis=0)
    scale = 1 / (max(extent[0] / (WIDTH - 2 * EDGE - 20), extent[1] / 190) or 1)
    height = max(extent[1] * scale, 50) + 2 * EDGE

    def at(x: Iterable[float]) -> complex:
        right, up = (np.array(x) - middle) * scale
        return complex(WIDTH / 2 + 12 + right, height / 2 - 10 - up)

    marks = []
    reach = np.array([WIDTH / 2 - 30, height / 2 - 18]) / scale
    for x in svg.ticks(
        middle[0] - reach[0], middle[0] + reach[0], 7 if 0.1 < reach[0] < 100 else 5
    ):
        u = at([x, 0]).real
        marks.append(svg.line(complex(u, 4), complex(u, height - 24), opacity=0.12))
        marks.append(svg.label(complex(u, height - 12), svg.numeral(x), opacity=0.7))
    for y in svg.ticks(middle[1] - reach[1], middle[1] + reach[1], round(height / 45)):
        v = at([0, y]).imag
        marks.append(svg.line(complex(38, v), complex(WIDTH - 4, v), opacity=0.12))
        marks.append(svg.label(complex(34, v), svg.numeral(y), "end", opacity=0.7))
    places = dict(enumerate(map(at, X)))
    marks += [svg.cross(at(centre)) for centre in centres]
    # Points that coincide, but in different clusters, are nudged apart.
    earlier: Counter[complex] = Counter()
    for j, block in enumerate(blocks):
        marks += _cluster(
            {i: places[i] + (7 + 4j) * earlier[places[i]] for i in block},
            j,
            radii,
            banded=bool(centres),
        )
        earlier.update({places[i] for i in block})
    taken = [*places.values(), *map(at, centres)]
    for z, name in _together(places, in_a_row=False).items():
        around = (svg.on_circle(turn) for turn in (-90, -45, -135, 0, 180, 45, 135, 90))
        reach_of_name = 4 * len(name)
        spots = [z + 21 * u + (reach_of_name - 4) * u.real for u in around]
        spots = [spot for spot in spots if spot.real + reach_of_name < WIDTH] or spots
        taken.append(svg.clearest(spots, [other for other in taken if abs(other - z) > 7]))
        marks.append(svg.haloed(taken[-1], name))
    return marks, height


def _cluster(
    places: dict[int, complex], j: int, radii: Floats, *, banded: bool
) -> Iterator[Markup]:
    hull = _hull(places.values())
    band = {"stroke": svg.colour(j), "stroke_width": 22, "stroke_linejoin": "round"}
    if banded:
        yield svg.polygon([*hull, hull[0] + 0.1], fill=svg.colour(j), opacity=0.17, **band)
    yield from (svg.marker(z, j, radii[i]) for i, z in places.items())


def _hull(points: Iterable[complex]) -> list[complex]:
    """Andrew's monotone chain."""
    ordered, hull = sorted(set(points), key=lambda z: (z.real, z.imag)), []
    for side in (ordered, ordered[::-1]):
        chain: list[complex] = []
        for z in side:
            while (
                len(chain) > 1 and ((chain[-1] - chain[-2]).conjugate() * (z - chain[-2])).imag <= 0
            ):
                chain.pop()
            chain.append(z)
        hull += chain
    return hull


def draw_blocks(C: Clustering) -> Panel:
    """A partition of points that have no position."""
    step, n = 30, sum(map(len, C.blocks))
    marks, at = [], complex(max(24, (WIDTH - step * (n - 1.5 + len(C.blocks) / 2)) / 2), 22)
    for j, block in enumerate(C.blocks):
        places = []
        for _ in block:
            at = at if at.real < WIDTH - 20 else complex(24, at.imag + 40)
            places.append(at)
            at += step
        links = [(a, b) for a, b in pairwise(places) if a.imag == b.imag]
        marks += [svg.line(*link, stroke=svg.colour(j), stroke_width=5) for link in links]
        marks += [svg.node(z, i, j) for i, z in zip(block, places, strict=True)]
        at += step / 2
    return Panel(f"The clustering {C.name}", marks, at.imag + 22, facts=C.facts)
