"""The progress bar and the closing table."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table
from rich.text import Text

from lemmata.reports import wording
from lemmata.reports.text import describe
from lemmata.reports.values import printable

FEW = 3


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the amount done."""
    console = Console(stderr=True)
    # Workers are forked meanwhile, and must inherit neither a drawing thread nor its streams.
    with Progress(
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def _tell_news(news: list[dict[str, Any]], console: Console) -> None:
    console.print(f"Since the last sweep:{'' if news else ' nothing new.'}", style="bold")
    for item in news:
        console.print(printable(f"  {item['claim']}: {item['text']}"), soft_wrap=True)
    console.print()


def _proved(record: dict[str, Any]) -> str:
    if n := wording.no_example_up_to(record):
        return f"none to n = {n}"
    if not (n := record["proved_up_to"]):
        return ""
    return f"n ≤ {n}" if wording.is_sized(record) else "all"


def _notes(record: dict[str, Any], *, described: bool, swept: bool) -> Iterator[str]:
    if record["one_case"] and not record["error"]:
        yield f"ran one case at a time: {record['one_case']}"
    if described or record["witness"]:
        return
    if record["left_for_floats"]:
        yield f"is not exact from {record['left_for_floats']}"
    # In a sweep nearly every proof has stopped somewhere, and saying so would bury the news.
    elif (stopped := (record["proof"] or {}).get("stopped")) and not (record["one_case"] or swept):
        yield f"is not proved{wording.at_size(record, stopped['n'])}: {stopped['why']}"


def summarise(results: dict[str, Any], out: Path) -> None:
    console, records = Console(markup=False, highlight=False, emoji=False), results["claims"]
    if not console.is_terminal:
        console.width = 160
    if "since_last_sweep" in results:
        _tell_news(results["since_last_sweep"], console)
    numbers = (Column(name, justify="right") for name in ("cases", "exact", "seconds"))
    proofs = any(map(_proved, records))
    table = Table(
        Column("claim", overflow="fold"),
        "expect",
        Column("verdict", no_wrap=True),
        *[Column("proved", no_wrap=True)] * proofs,
        *numbers,
        box=None,
    )
    for record in records:
        witness = record["witness"]
        verdict = record["verdict"] + (wording.at_size(record, witness["n"]) if witness else "")
        table.add_row(
            Text(printable(record["id"])),
            Text(str(record["expect"])),
            Text(f"{verdict} !", "bold red") if record["surprise"] else Text(verdict, "green"),
            *[_proved(record)] * proofs,
            f"{record['cases']:,}",
            "–" if record["left_for_floats"] else f"{record['exact']:,}",
            f"{record['seconds']:.2f}",
        )
    console.print(table)
    notes: list[str] = []
    for record in records:
        has_more = record["witness"] or record["proof"] or record["diagnosis"]
        # A sweep diagnoses every claim unasked.
        swept = "history" in results
        was_asked = record["diagnosis"] and not swept
        if described := bool(record["surprise"] or was_asked or (has_more and len(records) <= FEW)):
            console.print(f"\n{describe(record)}", soft_wrap=True)
        own = _notes(record, described=described, swept=swept)
        notes += [f"{record['id']} {note}" for note in own]
    if notes:
        console.print("\n".join(["", *map(printable, notes)]), soft_wrap=True)
    verdicts = ", ".join(
        f"{n} {verdict}" for verdict, n in Counter(r["verdict"] for r in records).items()
    )
    surprises = sum(record["surprise"] for record in records)
    console.print(
        f"\n{'' if results['complete'] else 'Interrupted. '}{verdicts or 'No claim finished'}; "
        f"{surprises or 'no'} surprise{'s' * (surprises != 1)}. Report: {out / 'index.html'}",
        soft_wrap=True,
    )
