"""From what a user names (ids, globs, files) to claims."""

import difflib
import importlib
import importlib.util
import sys
import traceback
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from types import ModuleType

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.language.run import authors_line
from lemmata.harness.store import witnesses_in

CATALOGUE = Path(__file__).parents[1] / "theorems"
_folders: set[Path] = set()
"""Those of the claim files loaded so far."""


class BadTarget(ValueError):
    pass


@dataclass(frozen=True)
class Address:
    """Where any process can find a claim: in this file, or else in the catalogue."""

    file: Path | None
    id: str

    def claim(self) -> Claim:
        return (claims_in(self.file) if self.file else topic(self.id.partition(".")[0]))[self.id]


def _claims_of(module: ModuleType) -> dict[str, Claim]:
    return {value.id: value for value in vars(module).values() if isinstance(value, Claim)}


def topics() -> list[str]:
    return sorted(file.stem for file in CATALOGUE.glob("[!_]*.py"))


@cache
def topic(name: str) -> dict[str, Claim]:
    claims = _claims_of(importlib.import_module(f"lemmata.theorems.{name}"))
    return {id: claim for id, claim in claims.items() if id.startswith(f"{name}.")}


def catalogue() -> dict[str, Claim]:
    return {id: claim for name in topics() for id, claim in topic(name).items()}


@cache
def claims_in(file: Path) -> dict[str, Claim]:
    """The file is run as Python would run it, with its folder first on the path."""
    name = f"{file.stem}_{zlib.crc32(bytes(file)):x}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise BadTarget(f"{file.name} is not a Python file")
    _refuse_namesakes(file)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(file.parent))
    try:
        spec.loader.exec_module(module)
    except SyntaxError as error:
        where = f"{Path(error.filename or file).name}:{error.lineno}: {(error.text or '').strip()}"
        raise BadTarget(f"SyntaxError: {error.msg} ({where})") from None
    except (Exception, SystemExit) as error:
        line = authors_line(reversed(list(traceback.walk_tb(error.__traceback__))))
        raise BadTarget(f"{type(error).__name__}: {error} ({line})") from None
    if not (claims := _claims_of(module)):
        raise BadTarget(f"{file.name} declares no claim: decorate one with @claim and @forall")
    return claims


def _refuse_namesakes(file: Path) -> None:
    """Python loads one module of each name, so a claim could be judged with another's code."""
    for ours in file.parent.iterdir():
        loaded = getattr(sys.modules.get(ours.name.removesuffix(".py")), "__file__", None)
        for theirs in (folder / ours.name for folder in _folders - {file.parent}):
            if loaded and Path(loaded).is_relative_to(theirs):
                raise BadTarget(
                    f"{ours} has the name of {theirs}, which is loaded already: "
                    f"check {file.name} in a run of its own"
                )
    _folders.add(file.parent)


def resolve(targets: Sequence[str]) -> tuple[list[Address], list[str]]:
    """The claims that the targets name, and a message for each target that is wrong."""
    found: dict[str, Address] = {}
    problems = []
    for target in targets or ["*"]:
        try:
            for address in _resolve(target):
                if found.setdefault(address.id, address) != address:
                    raise BadTarget(
                        f"{target} repeats the id {address.id}: rename one of the files"
                    )
        except BadTarget as problem:
            problems.append(str(problem))
    return list(found.values()), problems


def _resolve(target: str) -> list[Address]:
    name, _, pattern = target.partition("::")
    if not name.endswith(".py") and not Path(name).is_file():
        prefix = target.partition(".")[0]
        ids = list(topic(prefix) if prefix in topics() else catalogue())
        return [Address(None, id) for id in _matching(target, ids)]
    if not (file := Path(name).parent.resolve() / Path(name).name).is_file():
        raise BadTarget(f"there is no file {name}")
    ids = list(claims_in(file))
    return [
        Address(file, id) for id in (_matching(f"{file.stem}.{pattern}", ids) if pattern else ids)
    ]


def _matching(pattern: str, ids: list[str]) -> list[str]:
    matches = [
        id for id in ids if pattern in (id, id.partition(".")[0]) or fnmatchcase(id, pattern)
    ]
    if not matches:
        close = difflib.get_close_matches(pattern, ids, 1)
        hint = f"did you mean {close[0]}?" if close else "see `lemmata list`, or name a .py file"
        raise BadTarget(f"no claim has the id {pattern}: {hint}")
    return matches


def stored_witnesses(folder: Path | None) -> list[Json]:
    """Those that ship with the catalogue, and those in an output folder."""
    return witnesses_in(CATALOGUE) + (witnesses_in(folder) if folder and folder.is_dir() else [])
