"""The marks that figures are made of. SVG is written directly: Matplotlib is slow to import."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from lemmata.reports import wording
from lemmata.reports.values import printable

WIDTH = 340
INK = "currentColor"
PAPER = "var(--paper, #fff)"
COLOURS = ("#2b8cd6", "#e08a00", "#10a37a", "#cc79a7", "#8a8f98", "#d55e00", "#56b4e9")
"""After Okabe and Ito, for colour-blind readers. Clusters differ in shape too."""
BLUE, ORANGE = COLOURS[:2]
ALARM = "#e0531f"
SHAPES = ((24, 0, 1), (4, 45, 1.25), (4, 0, 1.3), (3, -90, 1.55), (5, -90, 1.15), (3, 90, 1.55))
"""Regular polygons: corners, turn and radius."""


@dataclass(frozen=True)
class Panel:
    title: str
    marks: Sequence[Markup]
    height: float
    width: float = WIDTH
    key: str = ""
    """How to read it."""
    facts: Sequence[str] = ()

    def svg(self) -> Markup:
        return canvas(self.width, self.height, self.marks, role="img", aria_label=self.title)


def tag(name: str, /, *children: str, **attributes: Any) -> Markup:
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_brief(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{''.join(map(escape, children))}</{name}>")


def _brief(value: Any) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else printable(str(value))


def canvas(width: float, height: float, marks: Iterable[Markup], **more: Any) -> Markup:
    box = f"0 0 {width:.0f} {height:.0f}"
    return tag("svg", *marks, viewBox=box, width=round(width), fill=INK, font_size=13, **more)


def label(at: complex, text: Any, anchor: str = "middle", **more: Any) -> Markup:
    """Positions are complex numbers: x + iy, with y downwards."""
    return tag("text", printable(str(text)), x=at.real, y=at.imag + 4.5, text_anchor=anchor, **more)


def haloed(at: complex, text: Any, anchor: str = "middle", **more: Any) -> Markup:
    """A label that stays legible over lines."""
    halo = f"stroke: {PAPER}; stroke-width: 5; stroke-linejoin: round; paint-order: stroke"
    return label(at, text, anchor, style=halo, **more)


def _listed(points: Iterable[complex]) -> str:
    return " ".join(f"{z.real:.1f},{z.imag:.1f}" for z in points)


def line(*points: complex, stroke: str = INK, **more: Any) -> Markup:
    return tag("polyline", points=_listed(points), fill="none", stroke=stroke, **more)


def polygon(points: Iterable[complex], **more: Any) -> Markup:
    return tag("polygon", points=_listed(points), **more)


def box(corner: complex, size: complex, **more: Any) -> Markup:
    return tag("rect", x=corner.real, y=corner.imag, width=size.real, height=size.imag, **more)


def on_circle(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def colour(cluster: int) -> str:
    return COLOURS[cluster % len(COLOURS)]


def marker(at: complex, cluster: int, radius: float = 5.5, **more: Any) -> Markup:
    corners, turn, scale = SHAPES[cluster % len(SHAPES)]
    outline = (at + radius * scale * on_circle(turn + 360 * i / corners) for i in range(corners))
    return polygon(outline, **{"fill": colour(cluster)} | more)


def node(at: complex, index: int, cluster: int, radius: float = 11) -> Markup:
    """A marker with its number inside."""
    return (
        marker(at, cluster, radius, style=f"fill: {PAPER}")
        + marker(at, cluster, radius, fill_opacity=0.3, stroke=colour(cluster), stroke_width=2)
        + label(at, index)
    )


def cross(at: complex) -> Markup:
    """Wider than a marker, so that it shows from behind one."""
    strokes = (line(at - arm, at + arm, stroke_width=1.5) for arm in (8 + 8j, 8 - 8j))
    return Markup().join(strokes)


def ticks(low: float, high: float, most: int = 6) -> list[float]:
    """Round numbers between the two."""
    if not 1e-9 * max(abs(low), abs(high), 1e-290) < high - low:
        return [low]
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(s * power for s in (1, 2, 5, 10, 20) if (high - low) / (s * power) <= most)
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def numeral(x: float) -> str:
    return f"{x:.4g}".replace("-", "−")


def clearest(options: Iterable[complex], taken: Sequence[complex], enough: float = 24) -> complex:
    """The first place that is far enough from all that are taken; else the farthest."""
    return max(options, key=lambda z: min([enough, *(abs(z - other) for other in taken)]))


def sheet(panels: Sequence[Panel]) -> str:
    """One SVG file, on its own white ground, so that it reads on any page."""
    marks, x = [], 12.0
    top = 38 + 18 * max(len(panel.facts) for panel in panels)
    for panel in panels:
        middle, size = x + panel.width / 2, min(13, 1.6 * panel.width / len(panel.title))
        marks.append(label(middle + 22j, panel.title, font_weight="bold", font_size=size))
        marks += [label(middle + (42 + 18 * i) * 1j, fact) for i, fact in enumerate(panel.facts)]
        marks.append(tag("g", *panel.marks, transform=f"translate({x:.0f} {top})"))
        x += panel.width + 12
    y = top + max(panel.height for panel in panels) + 8
    for row in textwrap.wrap(wording.key(panel.key for panel in panels), int(x / 6.8)):
        marks.append(label(complex(x / 2, y), row, font_size=12, opacity=0.75))
        y += 17
    ground = box(0j, complex(x, y + 4), rx=8, fill="#fff")
    style = {"color": "#1c2128", "font_family": "system-ui, sans-serif"}
    return str(canvas(x, y + 4, [ground, *marks], xmlns="http://www.w3.org/2000/svg", **style))
