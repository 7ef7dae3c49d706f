"""From what people have to a `Dataset`, or to a message that says what to change."""

from pathlib import Path

import networkx as nx

from lemmata.audit.dataset import Dataset, Kind
from lemmata.audit.errors import InputError
from lemmata.audit.reading.graphs import read_graph
from lemmata.audit.reading.numeric import read_numeric
from lemmata.audit.reading.options import ReadOptions

_GRAPH_SUFFIXES = {".graphml", ".edgelist", ".edges"}


def read(source: object, options: ReadOptions) -> Dataset:
    if options.kind not in (None, *Kind):
        raise InputError(f"--kind takes one of {', '.join(Kind)}.")
    if options.decimal not in (None, ".", ","):
        raise InputError("--decimal takes '.' or ','.")
    if options.delimiter is not None and len(options.delimiter) != 1:
        raise InputError("--delimiter takes a single character.")
    is_graph_file = isinstance(source, Path) and source.suffix.lower() in _GRAPH_SUFFIXES
    if options.kind == Kind.GRAPH or is_graph_file or isinstance(source, nx.Graph):
        return read_graph(source, options)
    return read_numeric(source, options)
