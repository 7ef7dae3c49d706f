"""`lemmata check`."""

import os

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
    from lemmata.cli.terminal import progress, summarise
    from lemmata.harness.checking import Options
    from lemmata.harness.records import results
    from lemmata.harness.store import Unreadable, write_json
    from lemmata.reports.site import write_pages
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
    with opt.refusing(Unreadable, OSError):
        out.mkdir(parents=True, exist_ok=True)
        try:
            finished = check_all(addresses, options, stored, out, jobs or os.cpu_count() or 1)
            for record in progress(finished, len(addresses)):
                records[record["id"]] = record
        except KeyboardInterrupt:
            pass
        done = [records[address.id] for address in addresses if address.id in records]
        report = results(done, seed, problems, complete=len(done) == len(addresses))
        write_json(out / "results.json", report)
        write_pages(report, out)
    summarise(report, out)
    if not report["complete"]:
        raise typer.Exit(opt.INTERRUPTED)
    if problems or any((record["error"] or {}).get("declaration") for record in done):
        raise typer.Exit(opt.WRONG_INPUT)
    raise typer.Exit(opt.SURPRISE if any(record["surprise"] for record in done) else 0)
