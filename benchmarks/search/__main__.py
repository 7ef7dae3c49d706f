"""Run from the repository's root: `python -m benchmarks.search run`, then `... report`."""

from enum import StrEnum
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from . import results
from .contenders import CONTENDERS, race, warm_up
from .tasks import PARTS, Task, load

Contender = StrEnum("Contender", {name: name for name in CONTENDERS})
Part = StrEnum("Part", [*PARTS, "all"])
Truth = StrEnum("Truth", ["false", "true", "both"])
Record = Annotated[Path, typer.Argument(help="The record of runs, in JSON lines.", dir_okay=False)]

app = typer.Typer(help=__doc__, add_completion=False)


def tasks_of(part: str) -> list[Task]:
    return [task for name in PARTS if part in (name, "all") for task in load(name)]


@app.command()
def run(
    record: Record,
    contender: Annotated[list[Contender], typer.Option(help="May repeat.")] = [Contender.lemmata],  # noqa: B006
    part: Part = Part.tuning,
    claims: Annotated[list[str], typer.Option(help="A glob of ids. May repeat.")] = ["*"],  # noqa: B006
    truth: Annotated[
        Truth, typer.Option(help="False claims, true neighbours or both.")
    ] = Truth.both,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds.")] = 5,
    first_seed: Annotated[int, typer.Option(min=0)] = 0,
    limit: Annotated[float, typer.Option(min=0.01, help="CPU seconds for each run.")] = 60,
    shrink: Annotated[bool, typer.Option(help="Go on to make the witness small.")] = True,
) -> None:
    """Add the runs that the record lacks. Several processes may share one record."""
    tasks = tasks_of(part)
    groups = {"false": [task.claim for task in tasks], "true": [task.neighbour for task in tasks]}
    chosen = [
        [claim for claim in group if any(fnmatchcase(claim.id, glob) for glob in claims)]
        for name, group in groups.items()
        if truth in (name, "both")
    ]
    if not any(chosen):
        raise typer.BadParameter(f"no {part} claim matches {' or '.join(claims)}")
    record.parent.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        warm_up()
        for group in chosen:
            for seed, claim, name in product(
                range(first_seed, first_seed + seeds), group, contender
            ):
                job = {"contender": name, "claim": claim.id, "seed": seed}
                with results.reserved(record, job, limit, shrink) as mine:
                    if mine:
                        outcome = race(name, claim, seed, limit, shrink)
                        results.append(record, job | {"limit": limit, "shrink": shrink} | outcome)
                        found = outcome["witness"]
                        news = found and f"n = {found['n']} in {outcome['seconds']:.2f} s"
                        print(*job.values(), news or outcome["error"] or "no witness", flush=True)


@app.command()
def report(
    record: Record,
    part: Part = Part.tuning,
    plot: Annotated[Path | None, typer.Option(help="Where to draw the plot: SVG or PNG.")] = None,
) -> None:
    """Print the Markdown tables."""
    tasks = tasks_of(part)
    if (runs := results.tabulate(results.read(record), tasks)).empty:
        raise typer.BadParameter(f"{record} holds no runs of {part} claims")
    print(results.markdown(runs, tasks), end="")
    if plot:
        results.plot(runs, plot)


if __name__ == "__main__":
    app()
