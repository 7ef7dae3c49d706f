"""The arguments that several commands share, and how a command refuses wrong input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_OUT = Path("lemmata-report")
SURPRISE, WRONG_INPUT, INTERRUPTED = 1, 2, 130


def positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < float("inf"):
        raise typer.BadParameter("it must be a positive number")
    return value


Targets = Annotated[
    list[str] | None,
    typer.Argument(help="Ids, globs of ids, FILE.py or FILE.py::NAME. None: the whole catalogue."),
]
Out = Annotated[
    Path, typer.Option(file_okay=False, help="The folder for the report and witnesses.")
]
Seed = Annotated[int, typer.Option(min=0, help="The same seed gives the same search.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: one a core.")]
Engine = Annotated[str | None, typer.Option(help="Run only this engine.")]
Seconds = Annotated[
    float | None,
    typer.Option(callback=positive, help="Seconds for each claim, ending early at a witness."),
]
Diagnose = Annotated[
    bool, typer.Option("--diagnose", help="Drop each premise in turn, and rate each inequality.")
]
Fresh = Annotated[bool, typer.Option("--fresh", help="Use no stored witness.")]


def complain(problems: Iterable[str]) -> None:
    for problem in problems:
        typer.echo(f"error: {problem}", err=True)


@contextmanager
def refusing(*errors: type[Exception]) -> Iterator[None]:
    """Turn these errors into a one-line message and exit code 2."""
    try:
        yield
    except errors as error:
        complain([str(error)])
        raise typer.Exit(WRONG_INPUT) from None
