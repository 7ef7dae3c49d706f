"""The `sweep` folder inside an output folder: a journal, and one file for each claim."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from lemmata.harness.evidence import Json
from lemmata.harness.records import results
from lemmata.harness.store import (
    ADVICE,
    Refusal,
    Unreadable,
    digest,
    file_stem,
    prepare,
    read_json,
    write_json,
)
from lemmata.running.sweeps.memory import Memory
from lemmata.running.sweeps.news import Told, news

Stored = TypeVar("Stored")


@dataclass
class Run:
    id: str
    seed: int
    started: str
    seconds: float = 0
    cases: int = 0
    news: int = 0


@dataclass
class Journal:
    history: list[Run] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)
    """The ids that the last sweep was given, those of other shards included."""
    told: dict[str, Told] = field(default_factory=dict)
    """As of the last sweep that ran to its end."""
    news: list[Json] = field(default_factory=list)


ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Journal, Memory)}
UNUSED = {"findings": {"screened", "exact", "misjudged", "unchecked", "seconds"}}
"""A memory keeps these in its counts."""


class Folder:
    """Opening one reads every file, so nothing is written to a folder that has a bad one."""

    def __init__(self, out: Path) -> None:
        self.out, self.path = out, out / "sweep"
        file = self.path / "journal.json"
        self.journal = _load(file, Journal) if file.exists() else Journal()
        memories = (_load(file, Memory) for file in sorted(self.path.glob("claims/*.json")))
        self.memories = {memory.id: memory for memory in memories}

    def save(self, memory: Memory) -> None:
        self.memories[memory.id] = memory
        _save(self.path / "claims" / f"{file_stem(memory.id)}-{digest(memory.id)}.json", memory)

    def save_journal(self) -> None:
        _save(self.path / "journal.json", self.journal)

    def report(self, ids: list[str], problems: list[str], *, complete: bool = True) -> Json:
        records = [self.memories[id].record() for id in ids]
        report = results(records, self.journal.history[-1].seed, problems, complete=complete)
        history = [vars(run).copy() for run in self.journal.history]
        return report | {"since_last_sweep": news(self.journal.told, records), "history": history}

    def mark_told(self, report: Json) -> None:
        """Call it once the report is written: until then, its news is still news."""
        self.journal.told |= {record["id"]: Told.of(record) for record in report["claims"]}
        self.journal.news = report["since_last_sweep"]
        self.save_journal()


@contextmanager
def locked(out: Path) -> Iterator[Folder]:
    """The lock is the operating system's, so it ends with its process, however that ends."""
    prepare(out)
    try:
        lock = FileLock(out / "sweep" / "lock").acquire(timeout=1)
    except Timeout:
        raise Refusal(
            f"another sweep or merge is using {out}: wait for it, or choose another --out"
        ) from None
    with lock:
        for written in (".", "claims/**", "sweep/**", "witnesses"):
            for leftover in out.glob(f"{written}/.*.[0-9]*.partial"):
                leftover.unlink(missing_ok=True)
        yield Folder(out)


def _save(path: Path, value: object) -> None:
    content = ADAPTERS[type(value)].dump_python(value, mode="json", exclude=UNUSED)
    write_json(path, {"checksum": digest(content), "content": content})


def _load(path: Path, kind: type[Stored]) -> Stored:
    file = read_json(path)
    if file.get("checksum") != digest(file.get("content")):
        raise Unreadable(f"{path} is damaged (its checksum is wrong): {ADVICE}")
    try:
        value: Stored = ADAPTERS[kind].validate_python(file["content"])
    except ValidationError as error:
        raise Unreadable(f"{path} is damaged ({error.errors()[0]['msg']}): {ADVICE}") from None
    return value
