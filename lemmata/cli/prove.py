"""`lemmata prove`."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.cli import options as opt
from lemmata.cli.check import run_checks

Seconds = Annotated[
    float | None, typer.Option(min=0.001, help="Seconds for each claim, to check and to prove it.")
]
Export = Annotated[
    bool, typer.Option("--export", help="Write each obligation as SMT-LIB, under OUT/obligations.")
]


def prove(
    targets: opt.Targets = None,
    out: opt.Out = opt.DEFAULT_OUT,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = None,
    engine: opt.Engine = None,
    budget: Seconds = None,
    fresh: opt.Fresh = False,
    export: Export = False,
) -> None:
    """Check, then prove each claim for all inputs, size by size, as far as the budget allows."""
    from lemmata.harness.checking import Options

    folder: Path | None = out.absolute() / "obligations" if export else None
    with opt.refusing(ValueError):
        options = Options(seed, budget, engine, prove=True, export=folder)
    run_checks("Proving", targets, options, out, jobs, fresh=fresh)
