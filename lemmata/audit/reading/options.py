"""What a user can say about how to read their data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from lemmata.audit.dataset import Kind


@dataclass(frozen=True)
class ReadOptions:
    """Each field is the command's option of the same name."""

    labels: str | Collection[object] | None = None
    label_file: Path | None = None
    kind: Kind | None = None
    id: str | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    weight: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None
