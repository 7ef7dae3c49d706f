"""Text cells as the exact numbers that they spell."""

import re
from decimal import Decimal
from math import lcm

import numpy as np
import pandas as pd

from lemmata.audit.errors import InputError
from lemmata.audit.reading.tables import Table
from lemmata.audit.types import Integers

MISSING = {"", "-", "?", "#n/a", "n/a", "na", "nan", "none", "null"}

_MAX_DIGITS = 100  # on each side of the decimal mark, so that squares stay within floats
_NUMERAL = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]{1,4})?")
_ONE_GROUP = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPED = {
    ".": re.compile(r"[-+−]?[1-9][0-9]{0,2}([,'’\s][0-9]{3})+(\.[0-9]*)?"),
    ",": re.compile(r"[-+−]?[1-9][0-9]{0,2}([.'’\s][0-9]{3})+(,[0-9]*)?"),
}


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text) is not None


def exact_numbers(table: Table, decimal: str | None) -> tuple[Integers, int]:
    """Whole numbers, and the scale that divides them to give the cells."""
    codes, texts = pd.factorize(table.cells.ravel())
    mark = decimal or _decimal_mark(table, texts.tolist())
    ratios = []
    for text in texts:
        # Marks between thousands are safe to drop only once the user has named the decimal mark.
        grouped = decimal and _GROUPED[mark].fullmatch(text)
        plain = re.sub(rf"[^-+−0-9{mark}]", "", text) if grouped else text
        if not is_numeral(plain) or ("," if mark == "." else ".") in plain:
            raise _not_a_number(table, text, mark)
        number = Decimal(plain.replace(",", ".").replace("−", "-"))
        if len(plain) > _MAX_DIGITS or (number and abs(number.adjusted()) > _MAX_DIGITS):
            raise InputError(
                f"{_quote(table, text)} is out of range: a number has at most {_MAX_DIGITS} "
                f"characters and a size from 1e-{_MAX_DIGITS} to 1e{_MAX_DIGITS}. Round or rescale."
            )
        ratios.append(number.as_integer_ratio())
    scale = lcm(*{denominator for _, denominator in ratios})
    units = np.array([top * (scale // bottom) for top, bottom in ratios], dtype=object)
    return units[codes].reshape(table.cells.shape), scale


def _decimal_mark(table: Table, texts: list[str]) -> str:
    commas = [text for text in texts if "," in text and is_numeral(text)]
    points = [text for text in texts if "." in text and is_numeral(text)]
    mark, marked = (",", commas) if len(commas) > len(points) else (".", points)
    # Semicolons come from countries where a point may separate thousands.
    may_group = mark == "," or table.delimiter == ";"
    if may_group and marked and all(map(_ONE_GROUP.fullmatch, marked)):
        raise InputError(
            f"{_quote(table, marked[0])} may be in thousands or have three decimals. "
            "Name the decimal mark: --decimal ',' or --decimal '.'."
        )
    return mark


def _not_a_number(table: Table, text: str, mark: str) -> InputError:
    row, column = _locate(table, text)
    leave_out = f"--ignore {table.columns[column]!r}"
    if text.casefold() in MISSING:
        return InputError(
            f"The value in {table.place(row, column)} is missing. "
            f"Fill it in, remove the row, or pass {leave_out}."
        )
    if is_numeral(text) or any(pattern.fullmatch(text) for pattern in _GROUPED.values()):
        return InputError(
            f"{_quote(table, text)} is not a plain number with the decimal mark {mark!r}. "
            "Correct it, or name the mark with --decimal, which also admits thousands separators."
        )
    if not any(map(is_numeral, table.cells[:, column])):
        return InputError(
            f"Column {table.columns[column]!r} holds text, such as {text!r} in row "
            f"{table.rows[row]}. Pass {leave_out}, or name it with --labels or --id."
        )
    return InputError(f"{_quote(table, text)} is not a number. Correct it, or pass {leave_out}.")


def _locate(table: Table, text: str) -> tuple[int, int]:
    row, column = np.argwhere(table.cells == text)[0]
    return row, column


def _quote(table: Table, text: str) -> str:
    return f"{text!r} in {table.place(*_locate(table, text))}"
