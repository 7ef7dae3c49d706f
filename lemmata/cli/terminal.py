"""The progress bar and the closing table."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from lemmata.reports.text import describe

Item = TypeVar("Item")
FEW = 3


def progress(items: Iterable[Item], total: int) -> Iterable[Item]:
    console = Console(stderr=True)
    return track(
        items, "Checking", total, console=console, transient=True, disable=not console.is_terminal
    )


def summarise(results: dict[str, Any], out: Path) -> None:
    console, records = Console(markup=False, highlight=False, emoji=False), results["claims"]
    if not console.is_terminal:
        console.width = 160
    numbers = (Column(name, justify="right") for name in ("cases", "exact", "seconds"))
    table = Table(
        Column("claim", overflow="fold"),
        "expect",
        Column("verdict", no_wrap=True),
        *numbers,
        box=None,
    )
    for record in records:
        verdict = record["verdict"] + (
            f" at n = {record['witness']['n']}" if record["witness"] else ""
        )
        table.add_row(
            Text(record["id"]),
            Text(str(record["expect"])),
            Text(f"{verdict} !", "bold red") if record["surprise"] else Text(verdict, "green"),
            f"{record['cases']:,}",
            f"{record['exact']:,}",
            f"{record['seconds']:.2f}",
        )
    console.print(table)
    for record in records:
        if record["surprise"] or (record["witness"] and len(records) <= FEW):
            console.print(f"\n{describe(record)}", soft_wrap=True)
    for record in records:
        if record["one_case"] and not record["error"]:
            console.print(
                f"\n{record['id']} ran one case at a time: {record['one_case']}", soft_wrap=True
            )
    verdicts = ", ".join(
        f"{n} {verdict}" for verdict, n in Counter(r["verdict"] for r in records).items()
    )
    surprises = sum(record["surprise"] for record in records)
    console.print(
        f"\n{'' if results['complete'] else 'Interrupted. '}{verdicts or 'No claim finished'}; "
        f"{surprises or 'no'} surprise{'s' * (surprises != 1)}. Report: {out / 'index.html'}",
        soft_wrap=True,
    )
