"""A run in Markdown, for a pull request or a CI job's summary."""

import re
from collections.abc import Iterator

from lemmata.reports import wording
from lemmata.reports.overview import axiom_table, errata
from lemmata.reports.text import describe
from lemmata.reports.values import Json, printable


def escaped(text: str) -> str:
    """Text that Markdown prints as it is. An underscore within a word starts nothing."""
    return re.sub(
        r"[\\`*\[\]<>|$&~#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)", r"\\\g<0>", printable(text)
    )


def _table(headings: list[str], rows: list[list[str]]) -> Iterator[str]:
    for row in [
        [*map(escaped, headings)],
        ["---"] * len(headings),
        *([*map(escaped, r)] for r in rows),
    ]:
        yield f"| {' | '.join(row)} |"
    yield ""


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}\n"


def _verdict(record: Json) -> str:
    return f"{wording.MARKS[record['verdict']]} {record['verdict']}"


def summary(results: Json) -> str:
    return "\n".join(_lines(results))


def _lines(results: Json) -> Iterator[str]:
    records = results["claims"]
    yield "# Lemmata report\n"
    if (news := results.get("since_last_sweep")) is not None:
        yield "## Since the last sweep\n"
        yield from (f"- **{escaped(item['claim'])}**: {escaped(item['text'])}" for item in news)
        yield "" if news else "Nothing new.\n"
        yield "## This sweep\n"
    yield f"{wording.headline(results)}\n"
    yield from (f"**Warning:** {escaped(warning)}\n" for warning in wording.warnings(results))
    if surprises := [record for record in records if record["surprise"]]:
        yield "## Surprises\n"
        yield from (_fenced(describe(record)) for record in surprises)
    if texts := errata(records):
        yield "## Errata\n"
    for text, wrong in texts.items():
        yield f"### {escaped(text)}\n"
        rows = [[wording.text_and_place(r)[1], r["id"], r["repair"] or ""] for r in wrong]
        yield from _table(["where", "false as printed", "repaired"], rows)
    if (axioms := axiom_table(records)).rows:
        yield "## Algorithms and axioms\n"
        rows = [
            [name, *("; ".join(map(_cell, cells.get(column, []))) for column in axioms.columns)]
            for name, cells in axioms.rows.items()
        ]
        yield from _table([axioms.corner, *axioms.columns], rows)
    if records:
        yield "## Claims\n"
        rows = [[r["id"], str(r["expect"]), _verdict(r), wording.evidence(r)] for r in records]
        yield from _table(["claim", "expected", "verdict", "evidence"], rows)
    yield escaped(wording.provenance(results))


def _cell(record: Json) -> str:
    note = wording.cell_note(record)
    return f"{wording.MARKS[record['verdict']]} {wording.cell(record)}" + f" ({note})" * bool(note)
