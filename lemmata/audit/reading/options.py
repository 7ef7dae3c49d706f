"""What a user can say about how to read their data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmata.audit.dataset import Kind
from lemmata.audit.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command's option of the same name."""

    labels: str | Collection[object] | None = None
    label_file: Path | str | None = None
    kind: Kind | None = None
    id: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    weight: str | None = None
    skip_rows: int = 0
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in (None, *Kind):
            raise InputError(f"--kind takes one of {', '.join(Kind)}.")
        if self.decimal not in (None, ".", ","):
            raise InputError("--decimal takes '.' or ','.")
        if self.delimiter is not None and len(self.delimiter) != 1:
            raise InputError("--delimiter takes a single character.")
        if not isinstance(self.labels, Collection | None):
            raise InputError("labels takes a column's name as text, or one label a point.")
        if isinstance(self.ignore, str) or isinstance(self.keep, str):
            raise InputError("ignore and keep take a list of names.")
