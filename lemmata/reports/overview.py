"""The groupings that a run's summaries share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lemmata.reports import wording
from lemmata.reports.values import Json

MAX_COLUMNS = 6


def errata(records: Sequence[Json]) -> dict[str, list[Json]]:
    """By text, the printed statements that this run refuted."""
    texts: dict[str, list[Json]] = {}
    for record in sorted(records, key=_place):
        if record["standing"] == "erratum" and record["verdict"] == "refuted":
            texts.setdefault(wording.text_and_place(record)[0] or "No source", []).append(record)
    return texts


def _place(record: Json) -> str:
    """So that Theorem 7 comes before Theorem 15."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(6), record["source"] or "")


class Table(NamedTuple):
    corner: str
    columns: list[str]
    rows: dict[str, dict[str, list[Json]]]
    """The claims in each cell."""


def axiom_table(records: Sequence[Json]) -> Table:
    """A row for each algorithm, unless there are too many axioms to fit across a page."""
    placed = [record for record in records if record["cell"]]
    names = {
        key: [*dict.fromkeys(r["cell"][key] for r in placed)] for key in ("algorithm", "axiom")
    }
    is_wide = len(names["axiom"]) > max(MAX_COLUMNS, len(names["algorithm"]))
    down, across = reversed(names) if is_wide else names
    rows: dict[str, dict[str, list[Json]]] = {name: {} for name in names[down]}
    for record in placed:
        rows[record["cell"][down]].setdefault(record["cell"][across], []).append(record)
    return Table(down, names[across], rows)
