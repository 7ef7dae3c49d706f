"""`lemmata audit`: what the theory says about one data set."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer


def _reading(description: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=description, metavar=metavar, show_default=False)


def audit(
    data: Annotated[
        Path, typer.Argument(help="A table (CSV, TSV, xlsx, npy), an edge list or a GraphML file.")
    ],
    labels: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The column or node attribute that holds the labels."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the report goes.")] = Path(
        "lemmata-audit"
    ),
    seed: Annotated[int, typer.Option(help="Seeds the chain and the resampling.")] = 0,
    max_k: Annotated[int, typer.Option(help="The greatest k to resample for.")] = 10,
    resamples: Annotated[int, typer.Option(help="Repeats for each k.")] = 20,
    kind: Annotated[
        Literal["points", "distances", "graph"] | None, _reading("What a table holds.")
    ] = None,
    label_file: Annotated[
        Path | None, _reading("A table of labels, if the data has none.", metavar="FILE")
    ] = None,
    id: Annotated[str | None, _reading("Names the points.", "--id", metavar="COLUMN")] = None,
    ignore: Annotated[
        list[str] | None, _reading("Leave out a column. Repeatable.", metavar="COLUMN")
    ] = None,
    keep: Annotated[
        list[str] | None, _reading("Use a column that looks like an id.", metavar="COLUMN")
    ] = None,
    weight: Annotated[str | None, _reading("Holds the edge weights.", metavar="COLUMN")] = None,
    skip_rows: Annotated[int, _reading("Rows above the table to leave out.")] = 0,
    header: Annotated[
        bool | None, _reading("Whether the first row names the columns.", "--header/--no-header")
    ] = None,
    delimiter: Annotated[str | None, _reading("What separates cells.", metavar="CHAR")] = None,
    decimal: Annotated[str | None, _reading("The decimal mark.", metavar="CHAR")] = None,
    encoding: Annotated[str, _reading("If not UTF-8.", metavar="NAME")] = "utf-8-sig",
    sheet: Annotated[str | None, _reading("The sheet of a workbook.", metavar="NAME")] = None,
) -> None:
    """Report which guarantees of clustering theory apply to a data set.

    Takes up to 50,000 points, or 2,000 as a distance matrix or a graph.
    """
    # Imported here, so that --help stays fast.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeElapsedColumn

    from lemmata.audit import InputError, audit, summary, write_report

    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    bars = Progress(*columns, console=console, transient=console.is_terminal)
    tasks: dict[str, TaskID] = {}

    def show(stage: str, share: float) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=1)
        bars.update(tasks[stage], completed=share)

    try:
        with bars:
            findings = audit(
                data,
                labels,
                seed=seed,
                max_k=max_k,
                resamples=resamples,
                progress=show,
                kind=kind,
                label_file=label_file,
                id=id,
                ignore=ignore or (),
                keep=keep or (),
                weight=weight,
                skip_rows=skip_rows,
                header=header,
                delimiter=delimiter,
                decimal=decimal,
                encoding=encoding,
                sheet=sheet,
            )
        page = write_report(findings, out)
    except InputError as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from error
    except OSError as error:
        typer.echo(
            f"Error: Cannot write to {out}: {error.strerror}. Choose another --out.", err=True
        )
        raise typer.Exit(2) from error

    clusters = f" in {findings.k} clusters" if findings.k else ", no labels"
    things = "nodes" if findings.kind == "graph" else "points"
    typer.echo(f"{findings.source}: {findings.n:,} {things}{clusters}")
    for note in findings.notes:
        typer.echo(f"Note: {note}")
    typer.echo()
    lines = summary(findings)
    width = max(len(line.question) for line in lines)
    for line in lines:
        typer.echo(f"{line.question:{width}}  {line.answer}: {line.detail}")
    typer.echo(f"\nReport: {page}")
