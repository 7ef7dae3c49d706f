"""Files as rows of text cells. Numbers stay text, so that no digit is lost."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from lemmata.audit.errors import InputError
from lemmata.audit.limits import MAX_CELLS, MAX_FILE_BYTES, require_at_most
from lemmata.audit.reading.options import ReadOptions

Row = tuple[int, list[str]]
"""A row's number as a spreadsheet shows it, and its cells up to the last filled one."""

# A comma comes late because it may be a decimal mark, a space last because labels hold spaces.
_DELIMITERS = "\t;|, "
_TITLE_ROWS = 100


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Refuse a file that is too large, and say why a library could not read one."""
    try:
        require_at_most(MAX_FILE_BYTES, path.stat().st_size, "bytes")
        yield
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"{path.name} is not text in the expected encoding. Save it as UTF-8, "
            "or name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except (ValueError, LookupError, SyntaxError, EOFError, BadZipFile, csv.Error) as error:
        raise InputError(f"Cannot read {path.name}: {error}. Check its format.") from error


def text_rows(path: Path, options: ReadOptions, max_rows: int) -> tuple[list[Row], str]:
    """The rows of a delimited file, and its delimiter."""
    with path.open(encoding=options.encoding, newline="") as file:
        delimiter = options.delimiter or _delimiter(list(islice(filter(str.strip, file), 50)))
        file.seek(0)
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            return _filled_rows(reader, max_rows), delimiter
        except csv.Error as error:
            raise InputError(
                f"Line {reader.line_num} of {path.name}: {error}. Check the quotes up to there."
            ) from error


def sheet_rows(path: Path, options: ReadOptions, max_rows: int) -> list[Row]:
    with pd.ExcelFile(path, engine="openpyxl") as book:
        sheets = book.sheet_names
        sheet = options.sheet or (sheets[0] if len(sheets) == 1 else None)
        if sheet not in sheets:
            raise InputError(f"{path.name} has the sheets {sheets}. Choose one with --sheet NAME.")
        frame = pd.read_excel(
            book, sheet, header=None, dtype=str, na_filter=False, nrows=2 * max_rows
        )
    require_at_most(2 * max_rows - 1, len(frame), "rows, blank ones included")
    return _filled_rows(frame.fillna("").to_numpy().tolist(), max_rows)


def load_array(path: Path) -> object:
    return np.load(path, mmap_mode="r", allow_pickle=False)


def _delimiter(lines: list[str]) -> str:
    """The first delimiter that splits most of the lines."""
    starts = [line[:1000].strip(" ") for line in lines]
    for delimiter in _DELIMITERS:
        rows = (next(csv.reader([start], delimiter=delimiter)) for start in starts)
        if 2 * sum(len(row) > 1 for row in rows) > len(lines):
            return delimiter
    return ","


def _filled_rows(rows: Iterable[list[str]], max_rows: int) -> list[Row]:
    filled: list[Row] = []
    count = 0
    for number, row in enumerate(rows, start=1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled.append((number, cells))
        count += len(cells)
        require_at_most(max_rows, len(filled) - _TITLE_ROWS, "rows")
        require_at_most(MAX_CELLS, count, "cells")
    return filled
