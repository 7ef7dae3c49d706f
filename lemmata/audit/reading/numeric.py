"""A table as points or as a distance matrix, with the checks that tell one from the other."""

import re

import numpy as np

from lemmata.audit.dataset import Dataset, Kind
from lemmata.audit.errors import InputError
from lemmata.audit.limits import MAX_DIFFERENCES, MAX_SQUARE, require_at_most
from lemmata.audit.reading.files import Row
from lemmata.audit.reading.labels import (
    clustering_of,
    label_notes,
    labels_by_name,
    labels_in_order,
    own_label_column,
    separate_labels,
    unique_names,
)
from lemmata.audit.reading.numerals import exact_numbers, is_numeral
from lemmata.audit.reading.options import ReadOptions
from lemmata.audit.reading.tables import Table, fold, listing, read_table
from lemmata.audit.spaces import Matrix, Points, Space
from lemmata.audit.types import Integers

_ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|index|idx)|id[ _.-].*|row|no\.?|nr\.?|#|unnamed:? 0)|.*[a-z](Id|ID)"
)
_LABEL_NAMES = {"class", "cluster", "group", "label", "labels", "target"}
_SHORTEST_ID_RUN = 10  # a shorter run of whole numbers is as likely to be a worked example


def read_numeric(source: object, options: ReadOptions) -> Dataset:
    is_matrix = options.kind == Kind.DISTANCES
    whole = read_table(source, options, _matrix_has_header if is_matrix else _has_header)
    label_name = own_label_column(options)
    label_column = None if label_name is None else whole.find(label_name)
    id_column = None if options.id is None else whole.find(options.id)
    if is_matrix and id_column is None and _starts_with_names(whole):
        id_column = 0
    aside = [label_column, id_column, *map(whole.find, options.ignore)]
    table = whole.without(column for column in aside if column is not None)
    if len(table.rows) < 2 or not table.columns:
        raise InputError("An audit needs two rows and a column of numbers. Check the file.")

    ids = None if id_column is None else unique_names(whole, id_column)
    labels = _labels(whole, label_column, ids, options)
    clustering = clustering_of(labels)
    space: Space = _matrix(table, ids, options) if is_matrix else _points(table, options)
    if not space.floats.any():
        raise InputError("All the points are the same, so nothing can be clustered.")
    return Dataset(
        Kind.DISTANCES if is_matrix else Kind.POINTS,
        ids or [f"row {number}" for number in table.rows],
        space,
        clustering,
        table.notes + ([] if is_matrix else _column_notes(table)) + label_notes(labels),
    )


def _has_header(rows: list[Row]) -> bool | None:
    return None if all(map(is_numeral, rows[0][1])) else True


def _matrix_has_header(rows: list[Row]) -> bool:
    return _has_header(rows) or len(rows) > len(rows[0][1])


def _starts_with_names(table: Table) -> bool:
    return table.columns[0] == "unnamed 0" or set(table.cells[:, 0]) <= set(table.columns[1:])


def _labels(
    table: Table, column: int | None, ids: list[str] | None, options: ReadOptions
) -> list[str] | None:
    if column is not None:
        return table.filled(column)
    if (separate := separate_labels(options)) is None:
        return None
    if len(separate[0].columns) == 1:
        return labels_in_order(*separate, len(table.rows))
    if ids is None:
        raise InputError(
            "The label file has several columns, so its rows are matched by name. Name the "
            "data's column of names with --id, or keep only the labels, in the data's order."
        )
    return labels_by_name(*separate, ids)


def _points(table: Table, options: ReadOptions) -> Points:
    n, dimension = table.cells.shape
    require_at_most(MAX_DIFFERENCES, n * n * dimension, "in rows² × columns")
    if options.kind is None and {"source", "target"} <= set(map(fold, table.columns)):
        raise InputError(
            "The columns 'source' and 'target' suggest an edge list. "
            "Pass --kind graph, or --kind points if they are coordinates."
        )
    if options.kind is None and n > 2 and list(table.cells[:, 0]) == table.columns[1:]:
        raise InputError(
            "The rows have the columns' names, as in a distance matrix. Pass --kind distances, or "
            "--kind points if the rows are coordinates."
        )
    units, scale = exact_numbers(table, options.decimal)
    if options.kind is None:
        _refuse_matrix(table, units)
    kept = set(map(table.find, options.keep))
    for column, name in enumerate(table.columns):
        if column not in kept and _is_id(name, units[:, column], scale, dimension):
            raise InputError(
                f"Column {name!r} looks like an id, which would distort every distance. "
                f"Pass --id {name!r} or --ignore {name!r}, or --keep {name!r} to use it."
            )
    return Points(units, scale)


def _is_id(name: str, units: Integers, scale: int, dimension: int) -> bool:
    if _ID_NAME.fullmatch(name):
        return not (units % scale).any()
    is_run = (np.diff(np.sort(units)) == scale).all() and units[0] % scale == 0
    return bool(is_run and dimension > 1 and len(units) >= _SHORTEST_ID_RUN)


def _refuse_matrix(table: Table, units: Integers) -> None:
    n, width = units.shape
    square = units[:, -n:]
    if n < 3 or width not in (n, n + 1):
        return
    if not square.diagonal().any() or (square == square.T).all():
        flaw = _asymmetry(table.select(range(width - n, width)), square)
        raise InputError(
            "The table looks like a distance matrix. Pass --kind distances, or --kind points "
            f"if its rows are coordinates. {flaw}".strip()
        )


def _matrix(table: Table, ids: list[str] | None, options: ReadOptions) -> Matrix:
    n, width = table.cells.shape
    require_at_most(MAX_SQUARE, n, "rows in a distance matrix")
    if n != width:
        raise InputError(
            f"A distance matrix is square, but this has {n} rows and {width} columns: "
            f"{listing(table.columns)}. Name the other columns with --labels, --id or --ignore."
        )
    if ids and set(ids) == set(table.columns):
        table = table.select(map(table.columns.index, ids))
    units, scale = exact_numbers(table, options.decimal)
    for wrong, rule in [
        (np.diag(units.diagonal() != 0), "a point is at distance 0 from itself"),
        (units < 0, "no distance is negative"),
    ]:
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(
                f"The matrix has {table.cells[row, column]} in {table.place(row, column)}, but "
                f"{rule}. Correct it, or turn similarities into distances first."
            )
    if flaw := _asymmetry(table, units):
        raise InputError(flaw)
    return Matrix(units, scale)


def _asymmetry(table: Table, units: Integers) -> str:
    if not (unequal := np.argwhere(units != units.T)).size:
        return ""
    i, j = unequal[0]
    return (
        f"The matrix is not symmetric: {table.place(i, j)} has {table.cells[i, j]}, but "
        f"{table.place(j, i)} has {table.cells[j, i]}. Correct one, or save (D + D.T) / 2."
    )


def _column_notes(table: Table) -> list[str]:
    return [f"Distances are Euclidean, on the columns as given: {listing(table.columns)}."] + [
        f"Column {name!r} counts as a coordinate. If it holds labels, pass --labels or --ignore."
        for name in table.columns
        if fold(name) in _LABEL_NAMES
    ]
