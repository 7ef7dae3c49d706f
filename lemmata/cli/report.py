"""`lemmata report`."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.cli import options as opt


def report(
    results: Annotated[
        Path | None,
        typer.Argument(exists=True, help="A results file, or its folder. Default: that in --out."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="The folder for the pages. Default: that of RESULTS."),
    ] = None,
) -> None:
    """Build the pages again from results.json. It runs no claim."""
    from jinja2 import UndefinedError

    from lemmata.harness.store import Unreadable, read_json, write_json
    from lemmata.reports.site import pages, save

    source = results or out or opt.DEFAULT_OUT
    file = source if source.is_file() else source / "results.json"
    folder = out or file.parent
    copy = folder / "results.json"
    with opt.refusing(Unreadable, OSError):
        if not file.exists():
            raise Unreadable(f"there is no {file}: run `lemmata check` first, or name the results")
        content = read_json(file)
        try:
            files = pages(content, folder)
        except (LookupError, TypeError, ValueError, AttributeError, UndefinedError) as error:
            raise Unreadable(f"{file} is damaged, or holds no results: {error!r}") from None
        if not copy.exists():
            write_json(copy, content)
        elif read_json(copy) != content:
            raise Unreadable(f"{copy} holds other results: choose another --out")
        save(files, folder)
    typer.echo(f"Report: {folder / 'index.html'}")
