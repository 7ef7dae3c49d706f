"""`lemmata sweep`."""

import re
import time
from contextlib import closing
from typing import Annotated

import typer

from lemmata.cli import options as opt


def sweep(
    hours: Annotated[
        float, typer.Option(callback=opt.positive, help="How long to run. Fractions are allowed.")
    ],
    targets: opt.Targets = None,
    out: opt.Out = opt.DEFAULT_OUT,
    jobs: opt.Jobs = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Default: a fresh one. No night repeats either way.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    shard: Annotated[
        str, typer.Option(metavar="I/N", help="Take the I-th of N shares, for `lemmata merge`.")
    ] = "1/1",
) -> None:
    """Search for hours, adding to what earlier sweeps into the same folder have learnt."""
    start = time.monotonic()
    share = re.fullmatch(r"([0-9]+)/([0-9]+)", shard)
    if not share or not 1 <= int(share[1]) <= int(share[2]):
        raise typer.BadParameter("write I/N, with I from 1 to N", param_hint="--shard")
    if scheduler is not None and jobs:
        raise typer.BadParameter("a cluster runs one unit a thread", param_hint="--jobs")

    from lemmata.cli.finish import finish
    from lemmata.cli.terminal import progress
    from lemmata.harness.store import Refusal
    from lemmata.running.pool import LocalPool, cores
    from lemmata.running.publishing import publish
    from lemmata.running.stopping import stop_on_signal
    from lemmata.running.sweeps.folder import locked
    from lemmata.running.sweeps.sweep import Shard, Sweep, on_cluster
    from lemmata.running.targets import resolve

    addresses, problems = resolve(targets or [])
    opt.complain(problems)
    if not addresses:
        raise typer.Exit(opt.WRONG_INPUT)
    seconds = 3600 * hours
    with opt.refusing(Refusal, OSError), stop_on_signal() as stop, locked(out) as folder:
        run = Sweep(folder, addresses, Shard(int(share[1]), int(share[2])), seed)
        for_the_report = min(0.01 * seconds, 1 + 0.1 * len(run.roster))
        pool = (
            LocalPool(jobs or cores()) if scheduler is None else on_cluster(scheduler, run.roster)
        )
        with closing(pool), progress("Sweeping", seconds) as show:
            note = run.search(pool, start, start + seconds - for_the_report, stop, show)
        report = run.report(problems, complete=not stop.requested)
        publish(report, out)
        if report["complete"]:
            folder.mark_told(report)
    finish(report, out, note)
