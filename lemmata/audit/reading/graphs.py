"""An edge list, a GraphML file or a NetworkX graph as a data set."""

from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from lemmata.audit.dataset import Dataset, Edges, Kind
from lemmata.audit.errors import InputError
from lemmata.audit.limits import MAX_EDGES, MAX_SQUARE, require_at_most
from lemmata.audit.reading.files import Row, opening
from lemmata.audit.reading.labels import (
    clustering_of,
    label_notes,
    labels_by_name,
    labels_in_order,
    own_label_column,
    separate_labels,
)
from lemmata.audit.reading.numerals import exact_numbers
from lemmata.audit.reading.options import ReadOptions
from lemmata.audit.reading.tables import Table, fold, listing, read_table
from lemmata.audit.spaces import Matrix

_END_NAMES = [("source", "target"), ("from", "to")]


def read_graph(source: object, options: ReadOptions) -> Dataset:
    if isinstance(source, Path):
        source = _read_by_networkx(source, options)
    if isinstance(source, nx.Graph):
        names, table = [str(node) for node in source], _edge_table(source, options)
    else:
        table = _edge_list(source, options)
        names = list(dict.fromkeys(table.cells[:, :2].ravel()))
    require_at_most(MAX_SQUARE, len(names), "nodes")
    labels = _labels(source, names, options)
    directed = isinstance(source, nx.DiGraph)
    edges = _edges(table, names, directed, options.decimal)
    weights = f"the weights in {table.columns[2]!r}" if table.columns[2:] else "weight 1 an edge"
    note = f"A distance is the number of edges on a shortest path. NCut uses {weights}."
    notes = [*table.notes, note, *label_notes(labels)]
    nodes = [f"node {name}" for name in names]
    return Dataset(Kind.GRAPH, nodes, _hops(edges, names), clustering_of(labels), notes, edges)


def _read_by_networkx(path: Path, options: ReadOptions) -> nx.Graph | Path:
    """GraphML, or the `u v {attributes}` of `write_edgelist`. A table is left as its path."""
    with opening(path):
        try:
            if path.suffix.lower() == ".graphml":
                return nx.read_graphml(path)
            if not path.read_bytes().rstrip().endswith(b"}"):
                return path
            # NetworkX reads the attributes as literals, so no code runs.
            lines = path.read_text(options.encoding).splitlines()
            return nx.parse_edgelist(lines, comments=None, create_using=nx.MultiGraph)
        except (nx.NetworkXError, TypeError) as error:
            raise ValueError(error) from error


def _edge_list(source: object, options: ReadOptions) -> Table:
    """The columns of the two ends, then that of the weights, if there is one."""
    is_bare = isinstance(source, Path) and source.suffix.lower() != ".csv"

    def has_header(rows: list[Row]) -> bool | None:
        if _end_columns(rows[0][1]):
            return True
        # A header's words do not come back as nodes.
        later = {cell for _, cells in rows[1:] for cell in cells[:2]}
        return False if is_bare and later.intersection(rows[0][1][:2]) else None

    table = read_table(source, options, has_header, MAX_EDGES)
    table = table.without(map(table.find, options.ignore))
    if len(table.columns) < 2:
        raise InputError("An edge list needs two columns, one for each end. Check --delimiter.")
    ends = _end_columns(table.columns) or [0, 1]
    for end in ends:
        table.filled(end)
    others = [column for column in range(len(table.columns)) if column not in ends]
    if options.weight is not None:
        others = [table.find(options.weight)]
    if len(others) > 1:
        raise InputError(
            f"Which of {listing(table.select(others).columns)} holds the weights? "
            "Name it with --weight, or pass --ignore for each."
        )
    return table.select(ends + others)


def _end_columns(columns: list[str]) -> list[int]:
    folded = list(map(fold, columns))
    return next(([*map(folded.index, ends)] for ends in _END_NAMES if {*ends} <= {*folded}), [])


def _edge_table(graph: nx.Graph, options: ReadOptions) -> Table:
    require_at_most(MAX_EDGES, graph.number_of_edges(), "edges")
    default = graph.graph.get("edge_default", {})
    edges = [(u, v, default | data) for u, v, data in graph.edges(data=True)]
    found = sorted({key for *_, data in edges for key in data} - {*options.ignore, "id"}, key=str)
    weight = [key for key in found if fold(str(key)) == fold(options.weight or "weight")][:1]
    if options.weight and not weight:
        raise InputError(f"No edge has {options.weight!r}. Choose --weight from {found}.")
    rows = [[str(u), str(v), *(str(data.get(key, "")) for key in weight)] for u, v, data in edges]
    cells = np.array(rows, dtype=object).reshape(len(rows), 2 + len(weight))
    table = Table(["source", "target", *weight], list(range(1, len(rows) + 1)), cells, [])
    if found and not weight:
        return replace(table, notes=[f"Edges have {listing(found)}. To use one, pass --weight."])
    return table


def _edges(table: Table, names: list[str], directed: bool, decimal: str | None) -> Edges:
    if not table.rows:
        raise InputError("The graph has no edges. Check the file.")
    index = {name: i for i, name in enumerate(names)}
    weights = [1] * len(table.rows)
    if table.columns[2:]:
        weights = exact_numbers(table.select([2]), decimal)[0].ravel().tolist()
    arcs: dict[tuple[int, int], int] = {}
    for row, (u, v), weight in zip(table.rows, table.cells[:, :2], weights, strict=True):
        arc, edge = (index[u], index[v]), f"The edge from {u!r} to {v!r} (row {row})"
        if u == v:
            raise InputError(f"{edge} is a loop. Remove it.")
        if weight <= 0:
            raise InputError(f"{edge} needs a positive weight. Correct it or remove the edge.")
        if arc in arcs:
            raise InputError(f"{edge} is there twice. Keep one, with the total weight.")
        if arcs.get(arc[::-1], weight) != weight:
            raise InputError(f"{edge} weighs differently the other way. Give both one weight.")
        arcs[arc] = weight
    for i, j in arcs:
        if directed and (j, i) not in arcs:
            raise InputError(
                f"The edge from {names[i]!r} to {names[j]!r} goes one way only. "
                "Save the graph as undirected."
            )
    edges = {(min(arc), max(arc)): weight for arc, weight in arcs.items()}
    sources, targets = np.array(list(edges)).T
    return Edges(sources, targets, np.array(list(edges.values()), dtype=object))


def _hops(edges: Edges, names: list[str]) -> Matrix:
    shape = len(names), len(names)
    adjacency = coo_array((np.ones(len(edges.weights)), (edges.sources, edges.targets)), shape)
    hops = shortest_path(adjacency.tocsr(), directed=False, unweighted=True)
    if np.isinf(hops[0]).any():
        raise InputError(
            f"The graph is not connected: no path joins {names[0]!r} and "
            f"{names[hops[0].argmax()]!r}. Audit one component at a time."
        )
    return Matrix(hops.astype(np.int64), 1)


def _labels(source: object, names: list[str], options: ReadOptions) -> list[str] | None:
    if (separate := separate_labels(options)) is not None:
        if options.label_file is None and isinstance(source, nx.Graph):
            return labels_in_order(*separate, len(names))
        return labels_by_name(*separate, names)
    if (attribute := own_label_column(options)) is None:
        return None
    if not isinstance(source, nx.Graph) or not any(data for _, data in source.nodes(data=True)):
        raise InputError(
            "The graph holds no labels. Pass --label-file with a table of nodes and labels."
        )
    default = source.graph.get("node_default", {})
    nodes = [default | data for _, data in source.nodes(data=True)]
    found = sorted({key for data in nodes for key in data}, key=lambda key: key != attribute)
    key = next((key for key in found if fold(str(key)) == fold(attribute)), None)
    if key is None:
        raise InputError(f"No node has {attribute!r}. Choose --labels from {sorted(found)}.")
    labels = [str(data.get(key, "")).strip() for data in nodes]
    if "" in labels:
        raise InputError(f"Node {names[labels.index('')]!r} has no {key!r}. Give it a label.")
    return labels
