"""How a command that has results ends: the summary and the exit code."""

from pathlib import Path
from typing import NoReturn

import typer

from lemmata.cli import options as opt
from lemmata.cli.terminal import summarise
from lemmata.harness.evidence import Json


def finish(report: Json, out: Path, note: str | None = None) -> NoReturn:
    summarise(report, out)
    if note:
        typer.echo(note, err=True)
    leave(report)


def leave(report: Json) -> NoReturn:
    records = report["claims"]
    if not report["complete"]:
        raise typer.Exit(opt.INTERRUPTED)
    if report["problems"] or any((r["error"] or {}).get("declaration") for r in records):
        raise typer.Exit(opt.WRONG_INPUT)
    raise typer.Exit(opt.SURPRISE if any(record["surprise"] for record in records) else 0)
