"""Named columns of text cells, from a file, an array or a data frame."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import dropwhile
from pathlib import Path
from statistics import multimode
from unicodedata import normalize

import numpy as np
import pandas as pd

from lemmata.audit.dataset import Kind
from lemmata.audit.errors import InputError
from lemmata.audit.limits import MAX_CELLS, MAX_POINTS, require_at_most
from lemmata.audit.reading.files import Row, load_array, opening, sheet_rows, text_rows
from lemmata.audit.reading.options import ReadOptions
from lemmata.audit.types import Texts

HeaderTest = Callable[[list[Row]], bool | None]
"""Whether the first of these rows is a header; None if only the user can tell."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[int]
    cells: Texts
    notes: list[str]
    delimiter: str | None = None

    def find(self, name: str) -> int:
        """The column of this name, in any case unless two columns differ only by case."""
        found = [i for i, column in enumerate(self.columns) if column == name] or [
            i for i, column in enumerate(self.columns) if fold(column) == fold(name)
        ]
        if not found:
            raise InputError(
                f"There is no column {name!r}. Choose from {listing(self.columns)}, "
                "or pass --no-header or --skip-rows if that is not the header."
                + "".join(f" {note}" for note in self.notes)
            )
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called {name!r}. Rename all but one.")
        return found[0]

    def select(self, columns: Iterable[int]) -> "Table":
        kept = list(columns)
        return replace(self, columns=[self.columns[i] for i in kept], cells=self.cells[:, kept])

    def without(self, columns: Iterable[int]) -> "Table":
        return self.select(sorted(set(range(len(self.columns))) - set(columns)))

    def place(self, row: int, column: int) -> str:
        return f"row {self.rows[row]}, column {self.columns[column]!r}"

    def filled(self, column: int) -> list[str]:
        """A column's cells, of which none may be empty."""
        cells: list[str] = self.cells[:, column].tolist()
        if "" in cells:
            raise InputError(
                f"The value in {self.place(cells.index(''), column)} is missing. "
                "Fill it in or remove the row."
            )
        return cells


def read_table(
    source: object, options: ReadOptions, has_header: HeaderTest, max_rows: int = MAX_POINTS
) -> Table:
    if not isinstance(source, Path):
        return _from_array(source, max_rows)
    with opening(source):
        match source.suffix.lower():
            case ".npy":
                return _from_array(load_array(source), max_rows)
            case ".xlsx" | ".xlsm":
                rows, delimiter = sheet_rows(source, options, max_rows), None
            case ".xls" | ".ods" | ".npz" | ".pkl" | ".parquet" | ".json" | ".gz" | ".zip":
                raise InputError(f"{source.suffix} files are not read. Save the data as CSV.")
            case _:
                rows, delimiter = text_rows(source, options, max_rows)
    rows = [(number, cells) for number, cells in rows if number > options.skip_rows]
    if options.kind == Kind.GRAPH:
        rows = list(dropwhile(lambda row: row[1][0].partition(" ")[0] == "#", rows))
    if not rows:
        raise InputError(f"{source.name} is empty. Check the path.")
    table = _from_rows(rows, options.header, has_header)
    require_at_most(max_rows, len(table.rows), "rows")
    return replace(table, delimiter=delimiter)


def fold(name: str) -> str:
    return " ".join(normalize("NFKC", name).split()).casefold()


def listing(names: list[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more


def _from_array(source: object, max_rows: int) -> Table:
    """Rows count from 0, as in NumPy. A float stands for its shortest decimal, as it prints."""
    try:
        frame = pd.DataFrame(source)
    except (ValueError, TypeError) as error:
        raise InputError(f"The data must be a table, one row a point: {error}.") from error
    require_at_most(max_rows, len(frame), "rows")
    require_at_most(MAX_CELLS, frame.size, "cells")
    cells = np.empty(frame.shape, dtype=object)
    for i, (_, column) in enumerate(frame.items()):
        cells[:, i] = np.where(column.isna(), "", np.strings.strip(column.to_numpy().astype(str)))
    return Table([str(name) for name in frame.columns], list(range(len(frame))), cells, [])


def _from_rows(rows: list[Row], header: bool | None, has_header: HeaderTest) -> Table:
    usual_width = max(multimode(len(cells) for _, cells in rows))
    start = next(i for i, (_, cells) in enumerate(rows) if len(cells) >= usual_width)
    if header is False:
        start = 0  # a short first row may then be data with a missing value
    titles, rows = rows[:start], rows[start:]
    notes = [f"Skipped row {number} as a title: {listing(cells)}." for number, cells in titles]
    number, first = rows[0]
    header = has_header(rows) if header is None else header
    if header is None:
        raise InputError(
            f"Row {number} may be a header or data: {listing(first)}. Pass --header or --no-header"
            + (", or --delimiter if the cells are split wrongly." if titles else ".")
        )
    body = rows[1:] if header else rows
    if not body:
        raise InputError(f"There is no data below the header in row {number}. Check the file.")

    cells = np.full((len(body), len(first)), "", dtype=object)
    for i, (row_number, row) in enumerate(body):
        if len(row) > len(first):
            raise InputError(
                f"Row {row_number} has {len(row)} cells, but row {number} has {len(first)}. "
                "Remove the extra cells, or quote a cell that holds the delimiter."
            )
        cells[i, : len(row)] = row
    names = [(name or f"unnamed {i}") if header else str(i) for i, name in enumerate(first)]
    blank = [i for i, name in enumerate(first) if not name and not any(cells[:, i])]
    return Table(names, [number for number, _ in body], cells, notes).without(blank)
