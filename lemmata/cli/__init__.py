"""The `lemmata` command. Each subcommand imports what it needs when it runs, to start quickly."""

import os

import typer

from lemmata.cli import audit, axioms, check, lookup, merge, prove, replay, report, sweep

app = typer.Typer(
    help="Check claims about clustering. "
    "Exit 0: no surprise. 1: a surprise. 2: wrong usage or input.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check.check)
app.command()(prove.prove)
app.command()(sweep.sweep)
app.command()(merge.merge)
app.command("list")(lookup.list_claims)
app.command()(lookup.show)
app.command()(replay.replay)
app.command()(report.report)
app.command()(axioms.axioms)
app.command()(audit.audit)


def main() -> None:
    # Workers fill the cores, and starting BLAS's own threads is a large part of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app(prog_name="lemmata")
