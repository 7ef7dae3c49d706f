"""A dendrogram, with the first merge that goes against a clustering."""

from lemmata.reports.figures import svg
from lemmata.reports.figures.scene import Clustering, brief
from lemmata.reports.figures.svg import WIDTH, Panel
from lemmata.reports.values import Json, approximately, block_text

TOP, FLOOR = 22, 170


def offending(merges: list[Json], C: Clustering) -> Json | None:
    """The first merge whose cluster neither lies within a block nor is a union of blocks."""
    for merge in merges:
        merged = {*merge["left"], *merge["right"]}
        if any(merged & {*b} and not (merged <= {*b} or merged >= {*b}) for b in C.blocks):
            return merge
    return None


def _is_legible(merges: list[Json], heights: list[float]) -> bool:
    """Whether each merge would stand clear above its parts. Ties and inversions do not."""
    below: dict[int, float] = {}
    for merge, height in zip(merges, heights, strict=True):
        firsts = min(merge["left"]), min(merge["right"])
        parts = [below[first] for first in firsts if first in below]
        if height <= 0 or any(height - part < max(heights) / 8 for part in parts):
            return False
        below[min(firsts)] = height
    return True


def draw(name: str, merges: list[Json], C: Clustering | None) -> Panel:
    heights = [approximately(merge["height"]) for merge in merges]
    known = [height or 0 for height in heights]
    to_scale = _is_legible(merges, known)
    levels = known if to_scale else range(1, len(merges) + 1)
    order = {i: [i] for i in range(len(merges) + 1)}
    for merge in merges:
        a, b = sorted((min(merge["left"]), min(merge["right"])))
        order[a] += order.pop(b)
    width = max(WIDTH, 28 * len(order[0]))
    step = (width - 20) / len(order[0])
    tops = {i: complex(10 + step * (place + 0.5), FLOOR) for place, i in enumerate(order[0])}
    leaves = [svg.node(z + 14j, i, C.cluster_of(i) if C else 0) for i, z in tops.items()]
    marks, labels, wrong = [], [], C and offending(merges, C)
    for merge, level, height in zip(merges, levels, heights, strict=True):
        a, b = sorted((min(merge["left"]), min(merge["right"])))
        left, right, y = tops[a], tops.pop(b), FLOOR - (FLOOR - TOP) * level / max(levels)
        corners = left, complex(left.real, y), complex(right.real, y), right
        stroke, thickness = (svg.ALARM, 4) if merge is wrong else (svg.INK, 1.4)
        marks.append(svg.line(*corners, stroke=stroke, stroke_width=thickness))
        tops[a] = complex((left + right).real / 2, y)
        if len(merges) < 12 and (height is not None or len(merge["height"]) < 16):
            text = brief(merge["height"], height or 0, room=16 if height is None else 7)
            labels.append(svg.haloed(tops[a] + 5 - 10j, text, "start", font_size=12))
    key, facts = "Numbers on merges are their heights.", []
    key += "" if to_scale else " Merges are drawn in their order, not to scale."
    if C and wrong:
        key += f" The thick merge is the first to go against {C.name}."
        facts = [
            f"against {C.name}, {block_text(wrong['left'])} joins {block_text(wrong['right'])}"
        ]
    facts = [fact for fact in facts if len(fact) <= 48]
    return Panel(name, marks + labels + leaves, FLOOR + 34, width, key, facts)
