"""`lemmata axioms`."""

import ast
from pathlib import Path
from typing import Annotated, Any

import typer

from lemmata.cli import options as opt


def axioms(
    targets: Annotated[
        list[str], typer.Argument(help="Functions or estimators: MODULE:OBJECT or FILE.py:OBJECT.")
    ],
    on: Annotated[str | None, typer.Option(help="points, distances or graphs.")] = None,
    promise: Annotated[
        list[str] | None, typer.Option(help="An axiom that it must meet. May be repeated.")
    ] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", help="A parameter, as NAME=VALUE. May be repeated.")
    ] = None,
    linkage: Annotated[str | None, typer.Option(help="The rule that its merges follow.")] = None,
    k: Annotated[int | None, typer.Option(min=1, help="Only this number of clusters.")] = None,
    dim: Annotated[int | None, typer.Option(min=1, help="Only this dimension.")] = None,
    min_n: Annotated[int | None, typer.Option(help="The fewest points. Default: 3.")] = None,
    max_n: Annotated[int | None, typer.Option(help="The most points. Default: 6.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(help="Check only this axiom. May be repeated.")
    ] = None,
    out: opt.Out = opt.DEFAULT_OUT,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = None,
    budget: opt.Seconds = None,
    fresh: opt.Fresh = False,
) -> None:
    """Hold a clustering algorithm against the axioms. Exit 1 if it breaks a promise."""
    from lemmata.cli.finish import leave
    from lemmata.cli.terminal import progress
    from lemmata.harness.checking import Options
    from lemmata.harness.records import results
    from lemmata.harness.store import Refusal, prepare
    from lemmata.running.axioms import declare, descend, gathered
    from lemmata.running.pool import cores
    from lemmata.running.publishing import publish
    from lemmata.running.stopping import stop_on_signal
    from lemmata.running.targets import stored_witnesses

    with opt.refusing(ValueError, OSError):
        described = {
            "on": on,
            "promises": promise,
            "parameters": dict(map(_parameter, setting or [])),
            "linkage": linkage,
            "k": k,
            "dim": dim,
            "min_n": min_n,
            "max_n": max_n,
        }
        given = {key: value for key, value in described.items() if value}
        found = declare(targets, given, only or [], out)
        stored = [] if fresh else stored_witnesses(out)
    records = []
    with opt.refusing(Refusal, OSError), stop_on_signal() as stop:
        prepare(out)
        with progress("Checking", sum(map(len, found))) as show:
            for record in descend(found, Options(seed, budget), stored, out, jobs or cores(), stop):
                records.append(record)
                show(len(records))
        report = results(gathered(found, records), seed, complete=not stop.requested)
        publish(report, out)
    _summarise(report, out)
    leave(report)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"--set takes NAME=VALUE, not {text!r}")
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name, value


def _summarise(report: dict[str, Any], out: Path) -> None:
    from lemmata.reports import wording
    from lemmata.reports.text import describe
    from lemmata.reports.values import printable

    algorithm = None
    for record in report["claims"]:
        if not (cell := record["cell"]):
            continue
        if algorithm != (algorithm := cell["algorithm"]):
            data = record["inputs"].get("X", {}).get("kind")
            typer.echo("\n" + printable(f"{algorithm}{f', on {data}' * bool(data)}"))
        note, promise = cell["note"], record["reading"].lower().rstrip(".")
        finding = wording.cell(record) + f", {note}" * bool(note)
        finding = note if note and record["quantifier"] == "exists" else finding
        standing = "BROKEN PROMISE" if record["surprise"] and record["witness"] else promise
        typer.echo(f"  {cell['axiom']:<24}{finding:<42}{standing}")
    surprises = [record for record in report["claims"] if record["surprise"]]
    for record in surprises:
        typer.echo(f"\n{describe(record)}")
    typer.echo(
        f"\n{'' if report['complete'] else 'Interrupted. '}{len(surprises) or 'No'} "
        f"surprise{'s' * (len(surprises) > 1)}. Report: {out / 'index.html'}"
    )
