"""`lemmata check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from lemmata.cli import options as opt

if TYPE_CHECKING:
    from lemmata.harness.checking import Options


def check(
    targets: opt.Targets = None,
    out: opt.Out = opt.DEFAULT_OUT,
    seed: opt.Seed = 0,
    jobs: opt.Jobs = None,
    engine: opt.Engine = None,
    budget: opt.Seconds = None,
    fresh: opt.Fresh = False,
    diagnose: opt.Diagnose = False,
) -> None:
    """Hunt for counterexamples, and write the report."""
    from lemmata.harness.checking import Options

    with opt.refusing(ValueError):
        options = Options(seed, budget, engine, diagnose)
    run_checks("Checking", targets, options, out, jobs, fresh=fresh)


def run_checks(
    label: str,
    targets: list[str] | None,
    options: "Options",
    out: Path,
    jobs: int | None,
    *,
    fresh: bool,
) -> None:
    from lemmata.cli.finish import finish
    from lemmata.cli.terminal import progress
    from lemmata.harness.records import results
    from lemmata.harness.store import Refusal, prepare
    from lemmata.running.pool import cores
    from lemmata.running.publishing import publish
    from lemmata.running.stopping import stop_on_signal
    from lemmata.running.targets import resolve, stored_witnesses
    from lemmata.running.workers import check_all

    with opt.refusing(ValueError, OSError):
        addresses, problems = resolve(targets or [])
        stored = [] if fresh else stored_witnesses(out)
    opt.complain(problems)
    if not addresses:
        raise typer.Exit(opt.WRONG_INPUT)
    records = {}
    with opt.refusing(Refusal, OSError), stop_on_signal() as stop:
        prepare(out)
        with progress(label, len(addresses)) as show:
            for record in check_all(addresses, options, stored, out, jobs or cores(), stop):
                records[record["id"]] = record
                show(len(records))
        done = [records[address.id] for address in addresses if address.id in records]
        report = results(done, options.seed, problems, complete=not stop.requested)
        publish(report, out)
    finish(report, out)
