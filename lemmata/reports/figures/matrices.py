"""Heat maps: of distances, of Hessians, and of any other matrix."""

import numpy as np

from lemmata.reports.figures import svg
from lemmata.reports.figures.scene import Array, Clustering
from lemmata.reports.figures.svg import WIDTH, Panel


def draw(M: Array, C: Clustering | None = None, before: Array | None = None) -> Panel:
    """`before` is a matrix to compare with: the two get one scale, and changes are marked."""
    rows, columns = (list(range(size)) for size in M.floats.shape)
    if C:
        rows = columns = [i for block in C.blocks for i in block]
    side = max(14, min(44, (WIDTH - 30) // max(len(rows), len(columns))))
    width = max(WIDTH, side * len(columns) + 30)
    corner = complex((width - side * len(columns)) / 2 + 10, 22)
    largest = max(abs(A.floats).max() for A in (M, before or M)) or 1
    size = min(13, side - 4)
    marks = [
        svg.label(corner + side * (a + 0.5) * along - offset, i, opacity=0.7, font_size=size)
        for indices, along, offset in ((rows, 1j, 12), (columns, 1, 11j))
        for a, i in enumerate(indices)
    ]
    for a, b in np.ndindex(M.floats.shape):
        i, j, at = rows[a], columns[b], corner + side * complex(b, a)
        x = float(M.floats[i, j] / largest)
        fill = svg.BLUE if x >= 0 else svg.ORANGE
        marks.append(svg.box(at, (side - 1) * (1 + 1j), fill=fill, opacity=0.04 + 0.6 * abs(x)))
        if side >= 26:
            text = M.text(i, j, room=side // 7)
            changed = before and before.exact[i][j] != M.exact[i][j]
            style = {"font_weight": "bold", "text_decoration": "underline"} if changed else {}
            size = min(13, round(1.55 * side / len(text)))
            marks.append(svg.label(at + side * (0.5 + 0.5j), text, font_size=size, **style))
    for block in C.blocks if C else []:
        marks.append(svg.box(corner, side * len(block) * (1 + 1j), fill="none", stroke=svg.INK))
        corner += side * len(block) * (1 + 1j)
    keys = ["Stronger colour is a larger entry."]
    keys += ["Orange is negative."] * bool((M.floats < 0).any())
    keys += ["Boxes are clusters."] * bool(C)
    keys += (
        [f"Underlined entries differ from {before.name}."]
        if before and before.exact != M.exact and side >= 26
        else []
    )
    title = f"{M.name} clustered by {C.name}" if C else M.name
    return Panel(title, marks, side * len(rows) + 28, width, " ".join(keys), C.facts if C else ())
