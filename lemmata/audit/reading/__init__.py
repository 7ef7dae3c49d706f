"""From what people have to a `Dataset`, or to a message that says what to change."""

from dataclasses import replace
from pathlib import Path

import networkx as nx

from lemmata.audit.dataset import Dataset, Kind
from lemmata.audit.reading.graphs import read_graph
from lemmata.audit.reading.numeric import read_numeric
from lemmata.audit.reading.options import ReadOptions

_GRAPH_SUFFIXES = {".graphml", ".edgelist", ".edges"}


def read(source: object, options: ReadOptions) -> Dataset:
    is_graph_file = isinstance(source, Path) and source.suffix.lower() in _GRAPH_SUFFIXES
    if options.kind == Kind.GRAPH or is_graph_file or isinstance(source, nx.Graph):
        return read_graph(source, replace(options, kind=Kind.GRAPH))
    return read_numeric(source, options)
