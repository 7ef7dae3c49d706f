"""`lemmata merge`."""

from pathlib import Path
from typing import Annotated

import typer

from lemmata.cli import options as opt


def merge(
    folders: Annotated[
        list[Path],
        typer.Argument(exists=True, file_okay=False, help="The output folders of sweeps."),
    ],
    out: opt.Out = opt.DEFAULT_OUT,
) -> None:
    """Add the sweeps in these folders to the output folder, and write one report."""
    from lemmata.cli.finish import finish
    from lemmata.harness.store import Refusal
    from lemmata.running.publishing import publish
    from lemmata.running.sweeps import merging
    from lemmata.running.sweeps.folder import locked

    with opt.refusing(Refusal, OSError), locked(out) as folder:
        report = merging.merge(folders, folder)
        publish(report, out)
        folder.mark_told(report)
    opt.complain(report["problems"])
    finish(report, out)
