"""The map of which claims rest on which."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from statistics import fmean

from markupsafe import Markup

from lemmata.reports import wording
from lemmata.reports.figures import svg
from lemmata.reports.values import Json

ROW, GAP, LETTER = 38, 40, 6.7
LONGEST_LINE = 22


def maps(records: Sequence[Json], links: Mapping[str, str]) -> Iterator[Markup]:
    """One drawing for each group of connected claims, the largest first."""
    by_id = {record["id"]: record for record in records}
    uses = {id: [used for used in r["uses"] if used in by_id] for id, r in by_id.items()}
    groups = {id: [id] for id in by_id}
    for id in uses:
        for used in uses[id]:
            if groups[id] is not groups[used]:
                groups |= dict.fromkeys(merged := groups[used] + groups[id], merged)
    depths = _depths(uses)
    for group in sorted({g[0]: g for g in groups.values()}.values(), key=len, reverse=True):
        if len(group) > 1:
            yield _draw({id: by_id[id] for id in group}, uses, depths, links)


def _depths(uses: Mapping[str, list[str]]) -> dict[str, int]:
    """Each claim stands to the right of all that it rests on, but for one link of any cycle."""
    uses = {id: list(used) for id, used in uses.items()}
    while True:
        try:
            order = list(TopologicalSorter(uses).static_order())
            break
        except CycleError as error:
            used, id = error.args[1][:2]
            uses[id].remove(used)
    depths: dict[str, int] = {}
    for id in order:
        depths[id] = max((depths[used] + 1 for used in uses[id]), default=0)
    return depths


def _draw(
    records: dict[str, Json],
    uses: Mapping[str, list[str]],
    depths: dict[str, int],
    links: Mapping[str, str],
) -> Markup:
    # A link that skips columns gets a waypoint in each, so that it runs behind no box.
    columns: dict[int, dict[tuple[str, int], set[tuple[str, int]]]] = defaultdict(dict)
    for id in records:
        columns[depths[id]][id, depths[id]] = {(used, depths[id] - 1) for used in uses[id]}
        for used in uses[id]:
            for depth in range(depths[used] + 1, depths[id]):
                columns[depth][used, depth] = {(used, depth - 1)}
    names = {id: _lines(record) for id, record in records.items()}
    ends: dict[tuple[str, int], tuple[complex, complex]] = {}
    wires, boxes, x = [], [], 1.0
    for depth, column in sorted(columns.items()):
        width = (
            max(len(line) for id, _ in column if depths[id] == depth for line in names[id]) * LETTER
            + 14
        )
        wanted = {
            stop: fmean([ends[s][1].imag for s in sources if s in ends] or [0])
            for stop, sources in column.items()
        }
        floor = 0.0
        for stop in sorted(column, key=wanted.__getitem__):
            id, room = stop[0], ROW if depths[stop[0]] == depth else 8
            y = max(floor + room / 2, wanted[stop] - ROW)
            floor, left = y + room / 2, complex(x, y)
            ends[stop] = left, left + width
            wires += [_wire(ends[s][1], left) for s in sorted(column[stop]) if s in ends]
            if depths[id] < depth:
                wires.append(svg.line(*ends[stop]))
                continue
            outline = svg.box(left - 16j, width + 32j, rx=4)
            top = left + 7 - 1j - 6.5j * (len(names[id]) - 1)
            text = [svg.label(top + 13j * i, line, "start") for i, line in enumerate(names[id])]
            verdict = records[id]["verdict"]
            title = svg.tag("title", f"{id}: {verdict}")
            boxes.append(svg.tag("a", title, outline, *text, href=links[id], class_=verdict))
        x += width + GAP
    height = max(left.imag for left, _ in ends.values()) + ROW / 2
    return svg.canvas(x - GAP + 1, height, [svg.tag("g", *wires, opacity=0.5), *boxes])


def _lines(record: Json) -> list[str]:
    words = f"{wording.MARKS[record['verdict']]}\N{NO-BREAK SPACE}{record['id']}".replace("_", " ")
    width = max(LONGEST_LINE, min(len(words) // 2 + 4, 2 * LONGEST_LINE))
    lines = textwrap.wrap(words.replace(".", ". "), width, max_lines=2, placeholder="…")
    return [line.replace(". ", ".") for line in lines]


def _wire(a: complex, b: complex) -> Markup:
    path = "M{} C{} {} {}".format(
        *(f"{z.real:.0f},{z.imag:.0f}" for z in (a, a + GAP / 2, b - GAP / 2, b))
    )
    return svg.tag("path", d=path, fill="none", stroke=svg.INK)
