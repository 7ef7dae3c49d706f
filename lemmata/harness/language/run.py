"""What one run of a predicate has stated and done so far."""

import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from lemmata.harness.arithmetic.base import Arithmetic
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.language import paths

LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[2]),
    "<frozen",
)
claim_files: set[str] = set()


class Unmet(BaseException):
    """No case of this run meets the premises, so the rest of the predicate need not run."""


class Indeterminate(BaseException):
    """The predicate branched on something that is neither true nor false."""


@dataclass
class Run:
    waived: frozenset[str] = frozenset()
    """Labels of premises to ignore."""
    observe: Callable[[str, int, str, Any], None] | None = None
    """Told the kind, line, source text and value of each step of the predicate."""
    arrays_as_floats: bool = False
    constants: Arithmetic = EXACT
    """The arithmetic of numbers that do not come from the inputs."""
    premises: list[tuple[str, Any]] = field(default_factory=list)
    covers: list[tuple[str, Any]] = field(default_factory=list)
    branches: list[tuple[bool, Any]] = field(default_factory=list)
    """Each truth that Python acted on, and its margin."""
    path: paths.Path | None = None
    """Set if a batch may branch."""
    gave_arrays: bool = False
    left_for_floats: str | None = None
    chance: str | None = None
    """The first line that drew from a generator which this run has not `seeded`."""
    seeded: list[Any] = field(default_factory=list)
    asserted: bool = False
    calls: list[Any] = field(default_factory=list)
    """Each `Call` of code that works in floats."""
    rounding: int = 0
    """Unless 0, the seed of another way to round what such code is given."""


current: ContextVar[Run | None] = ContextVar("current", default=None)


def is_authors(filename: str) -> bool:
    """Whether this file is a claim author's, not a library's."""
    return filename in claim_files or not in_library(filename)


@cache
def in_library(filename: str) -> bool:
    return filename.startswith(LIBRARIES) or "site-packages" in Path(filename).parts


def authors_line(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The first of these frames that is the author's, as `file:line: text`."""
    lines = [(f.f_code.co_filename, line) for f, line in frames if is_authors(f.f_code.co_filename)]
    # Generated code, such as a dataclass's `__lt__`, has no line worth naming.
    lines.sort(key=lambda line: line[0] == "<string>")
    return place(*lines[0]) if lines else "an unknown line"


def place(filename: str, line: int) -> str:
    text = traceback.FrameSummary(filename, line, "").line
    return f"{Path(filename).name}:{line}" + (f": {text}" if text else "")


def leave_for_floats() -> None:
    """From here on, the run's result rests on rounding and can confirm nothing."""
    if (run := current.get()) and not run.left_for_floats:
        run.left_for_floats = authors_line(traceback.walk_stack(sys._getframe()))


def leave_to_chance() -> None:
    """The run's result need not repeat, and so can confirm nothing. Outside code is asked again."""
    if (run := current.get()) and not run.chance and run.left_for_floats != "":
        run.chance = authors_line(traceback.walk_stack(sys._getframe()))
        run.left_for_floats = run.left_for_floats or f"{run.chance}, which is randomised"
