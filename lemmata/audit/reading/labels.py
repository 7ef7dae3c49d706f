"""The clustering that a data set's labels describe."""

import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from lemmata.audit.dataset import Clustering
from lemmata.audit.errors import InputError
from lemmata.audit.limits import MAX_CLUSTERS
from lemmata.audit.reading.numerals import MISSING, is_numeral
from lemmata.audit.reading.options import ReadOptions
from lemmata.audit.reading.tables import Table, fold, listing, read_table


def own_label_column(options: ReadOptions) -> str | None:
    """The name of the labels, if they are in the data itself."""
    in_data = isinstance(options.labels, str) and options.label_file is None
    return str(options.labels) if in_data else None


def separate_labels(options: ReadOptions) -> tuple[Table, int] | None:
    """The table and the column of labels that come apart from the data, if any do."""
    column = options.labels if isinstance(options.labels, str) else None
    source: object = None if options.label_file is None else Path(options.label_file)
    if source is None and column is None and options.labels is not None:
        source = list(options.labels)
    if source is None:
        return None
    table = read_table(source, ReadOptions(encoding=options.encoding), lambda _: bool(column))
    if column is not None:
        return table, table.find(column)
    return table, len(table.columns) - 1


def labels_in_order(table: Table, column: int, n: int) -> list[str]:
    if len(table.rows) != n:
        raise InputError(
            f"There are {len(table.rows):,} labels for {n:,} points. Give one label a point, "
            "and name the column with --labels if the label file has a header."
        )
    return table.filled(column)


def labels_by_name(table: Table, column: int, names: list[str]) -> list[str]:
    """Labels for the named points, whose names are in the table's first other column."""
    if len(table.columns) < 2:
        raise InputError("The label file needs two columns: first the names, then the labels.")
    label_of = dict(zip(unique_names(table, int(column == 0)), table.filled(column), strict=True))
    if unlabelled := [name for name in names if name not in label_of]:
        raise InputError(f"There is no label for {listing(unlabelled)}. Add it to the label file.")
    if unknown := sorted(label_of.keys() - names):
        raise InputError(
            f"The label file names {listing(unknown)}, which the data lacks. Remove those rows, "
            "or name the column with --labels if the label file has a header."
        )
    return [label_of[name] for name in names]


def unique_names(table: Table, column: int) -> list[str]:
    names = table.filled(column)
    if (repeated := np.flatnonzero(pd.Index(names).duplicated())).size:
        raise InputError(
            f"{names[repeated[0]]!r} in {table.place(repeated[0], column)} is there twice. "
            "Give each point a name of its own."
        )
    return names


def _composed(labels: list[str]) -> list[str]:
    """An accent may be a character of its own, and no reader could tell."""
    return [unicodedata.normalize("NFC", label) for label in labels]


def clustering_of(labels: list[str] | None) -> Clustering | None:
    if labels is None:
        return None
    assignment, distinct = pd.factorize(np.array(_composed(labels), dtype=object))
    if not 2 <= len(distinct) <= MAX_CLUSTERS:
        raise InputError(
            f"An audit takes 2 to {MAX_CLUSTERS} clusters, and the labels give {len(distinct):,}: "
            f"{listing(distinct.tolist(), 3)}. Choose another column, or leave out --labels."
        )
    return Clustering(distinct.tolist(), assignment)


def label_notes(labels: list[str] | None) -> list[str]:
    """Warnings about labels that may be slips of the pen."""
    counts = Counter(_composed(labels or []))
    spellings = defaultdict(list)
    for label in counts:
        spellings[float(label.replace(",", ".")) if is_numeral(label) else fold(label)].append(
            label
        )
    notes = [
        f"The labels {listing(alike)} count as different clusters. Respell them if they are one."
        for alike in spellings.values()
        if len(alike) > 1
    ]
    notes += [
        f"The label {label!r} counts as a cluster. Remove its rows if it means missing."
        for label in counts
        if fold(label) in MISSING or label == "-1"
    ]
    if alone := [label for label, count in counts.items() if count == 1]:
        notes.append(f"Clusters of a single point: {listing(alone)}.")
    return notes
