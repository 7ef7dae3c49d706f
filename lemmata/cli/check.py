"""`lemmata check`."""

import typer

from lemmata.cli import options as opt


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
    from lemmata.cli.finish import finish, publish
    from lemmata.cli.terminal import progress
    from lemmata.harness.checking import Options
    from lemmata.harness.records import results
    from lemmata.harness.store import Refusal, prepare
    from lemmata.running.pool import cores
    from lemmata.running.stopping import stop_on_signal
    from lemmata.running.targets import resolve, stored_witnesses
    from lemmata.running.workers import check_all

    with opt.refusing(ValueError, OSError):
        options = Options(seed, budget, engine, diagnose)
        addresses, problems = resolve(targets or [])
        stored = [] if fresh else stored_witnesses(out)
    opt.complain(problems)
    if not addresses:
        raise typer.Exit(opt.WRONG_INPUT)
    records = {}
    with opt.refusing(Refusal, OSError), stop_on_signal() as stop:
        prepare(out)
        with progress("Checking", len(addresses)) as show:
            for record in check_all(addresses, options, stored, out, jobs or cores(), stop):
                records[record["id"]] = record
                show(len(records))
        done = [records[address.id] for address in addresses if address.id in records]
        report = results(done, seed, problems, complete=not stop.requested)
        publish(report, out)
    finish(report, out)
