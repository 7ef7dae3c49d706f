"""Numbers side by side, and numbers against n."""

import math
from collections.abc import Sequence

from lemmata.reports.figures import svg
from lemmata.reports.figures.svg import WIDTH, Panel
from lemmata.reports.values import Json

TOP, FLOOR, LEFT = 14, 150, 62


def bars(title: str, rows: Sequence[tuple[str, str, float]], key: str = "") -> Panel:
    """Each row is a name, its value as text, and that value."""
    low, high = min(0, *(row[2] for row in rows)), max(0, *(row[2] for row in rows))
    scale = (WIDTH - 20) / (high - low or 1)
    zero, marks = 10 - low * scale, []
    for i, (name, text, x) in enumerate(rows):
        name = name if len(name) <= 30 else name[:29] + "…"
        marks.append(
            svg.label(complex(10, 38 * i + 10), f"{name} = {text}".replace("= ≈", "≈ "), "start")
        )
        corner, size = complex(zero + min(0, x) * scale, 38 * i + 21), abs(x) * scale + 12j
        marks.append(svg.box(corner, size, fill=svg.BLUE if x >= 0 else svg.ORANGE))
        marks.append(svg.line(complex(zero, 38 * i + 19), complex(zero, 38 * i + 35)))
    return Panel(title, marks, 38 * len(rows) + 4, key=key)


def margins(sizes: list[Json]) -> list[Panel]:
    """None, if the claim compares no numbers or always ties."""
    powers = {s["n"]: math.log10(s["margin"]) for s in sizes if 0 < (s["margin"] or 0) < math.inf}
    if len(powers) < 2 or not any(powers.values()):
        return []
    low, high = math.floor(min(powers.values()) - 0.01), math.ceil(max(powers.values()))
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    levels = range(high, low - 1, -math.ceil((high - low) / 5))
    names = {float(p): f"10{str(p).translate(raised)}" if p else "1" for p in levels}
    key = "The margin is the gap between the two sides, relative to their size. Ties are left out."
    return [_against_n("Least margin found", powers, low, high, names, key)]


def ratios(sizes: list[Json]) -> list[Panel]:
    found = {size["n"]: size["ratio"] for size in sizes}
    names = {y: f"{y:g}" for y in (0, 0.25, 0.5, 0.75, 1)}
    key = "The smaller side over the larger. At 1 they are equal."
    return [_against_n("Closest ratio found", found, 0, 1, names, key)] if found else []


def _against_n(
    title: str, ys: dict[int, float], low: float, high: float, names: dict[float, str], key: str
) -> Panel:
    first, last = min(ys) - 0.5, max(ys) + 0.5

    def at(n: float, y: float) -> complex:
        x = LEFT + (WIDTH - LEFT - 10) * (n - first) / (last - first)
        return complex(x, FLOOR - (FLOOR - TOP) * (y - low) / (high - low))

    marks = [svg.label(complex((WIDTH + LEFT) / 2, FLOOR + 34), "n", font_style="italic")]
    for y, name in names.items():
        marks.append(svg.line(at(first, y), at(last, y), opacity=0.15))
        marks.append(svg.label(at(first, y) - 6, name, "end", opacity=0.7))
    for n in range(min(ys), max(ys) + 1, math.ceil((last - first) / 10)):
        marks.append(svg.label(at(n, low) + 16j, n, opacity=0.7))
    points = [at(n, y) for n, y in sorted(ys.items())]
    marks.append(svg.line(*points, stroke=svg.BLUE, stroke_width=1.5))
    return Panel(title, marks + [svg.marker(z, 0, 3.5) for z in points], FLOOR + 46, key=key)
