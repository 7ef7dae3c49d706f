"""The groupings that a run's summaries share."""

import re
from collections.abc import Sequence

from lemmata.reports import wording
from lemmata.reports.values import Json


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


def axiom_table(records: Sequence[Json]) -> tuple[list[str], dict[str, dict[str, list[Json]]]]:
    """The axioms; and for each algorithm, the claims under each axiom."""
    placed = [record for record in records if record["cell"]]
    rows: dict[str, dict[str, list[Json]]] = {}
    for record in placed:
        cell = record["cell"]
        rows.setdefault(cell["algorithm"], {}).setdefault(cell["axiom"], []).append(record)
    return list(dict.fromkeys(record["cell"]["axiom"] for record in placed)), rows


def notes(records: Sequence[Json]) -> list[str]:
    """The table's footnotes."""
    return list(dict.fromkeys(filter(None, (r["cell"]["note"] for r in records if r["cell"]))))
