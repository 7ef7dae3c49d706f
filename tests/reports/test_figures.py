import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmata.reports.figures import dependencies, graphs, panels, svg, trees
from lemmata.reports.figures.scene import Clustering

README_FIGURE = Path(__file__).parents[2] / "docs/figures/counterexample.svg"


def drawn(steps=(), **inputs):
    """Each input is its kind and its value."""
    record = {"inputs": {name: {"kind": kind} for name, (kind, _) in inputs.items()}}
    values = {name: value for name, (_, value) in inputs.items()}
    return panels({"n": len(next(iter(values.values()))), "inputs": values, "steps": steps}, record)


def labels(panel):
    return [node.text for node in ElementTree.fromstring(panel.svg()).iter("text")]


@pytest.mark.parametrize(
    ("id", "titles"),
    [
        ("sse.split_lowers", ["X clustered by C", "X clustered by D"]),
        ("ncut.nagai_as_printed", ["W clustered by C", "W clustered by D"]),
        ("linkage.single_prunes_strong_stability", ["D clustered by C", "a run of single linkage"]),
        ("risk.voronoi_is_optimal", ["X clustered by C", "X clustered by an optimum", "Risks"]),
        ("ncut.lemma12_inclusion_as_printed", ["The clustering C", "The clustering D"]),
    ],
)
def test_the_figure_suits_the_witness(id, titles, witnessed):
    assert [panel.title for panel in panels(witnessed[id]["witness"], witnessed[id])] == titles


def test_every_witness_has_a_figure(witnessed):
    assert [id for id, record in witnessed.items() if not panels(record["witness"], record)] == []


def test_coincident_points_share_a_label():
    (panel,) = drawn(X=("points", [["0", "0"], ["0", "0"], ["1", "2"]]))
    assert {"x₀,x₁", "x₂"} <= {*labels(panel)}


def test_a_clustering_is_drawn_on_the_data_that_it_came_from():
    steps = [
        {"text": "f(X)", "type": "partition", "value": [[0, 1]]},
        {"text": "moved", "type": "number", "value": [["0"], ["9"]]},
        {"text": "f(moved)", "type": "partition", "value": [[0], [1]]},
    ]
    titles = [panel.title for panel in drawn(steps, X=("points", [["0"], ["1"]]))]
    assert titles == ["X clustered by f(X)", "moved clustered by f(moved)"]


def test_the_cut_edges_are_dashed():
    W = [["0", "2", "1/3"], ["2", "0", "5"], ["1/3", "5", "0"]]
    (panel,) = drawn(W=("graphs", W), C=("partitions", [[0, 1], [2]]))
    assert panel.svg().count("dasharray") == 2 and {"2", "1/3", "5"} <= {*labels(panel)}


def test_no_two_vertices_of_a_tree_overlap():
    rng, W = np.random.default_rng(0), np.zeros((20, 20))
    for i in range(1, 20):
        W[i, rng.integers(i)] = 1
    places = np.array(graphs.layout(W + W.T))
    assert abs(places[:, None] - places)[np.triu_indices(20, 1)].min() > 22


def test_the_offending_merge_is_the_first_that_crosses_a_block():
    merges = [{"left": [2], "right": [3]}, {"left": [0], "right": [1]}]
    assert trees.offending(merges, Clustering("C", [[0], [1, 2, 3]])) is merges[1]
    assert trees.offending(merges, Clustering("C", [[0], [1], [2, 3]])) is None


NUMBERS = st.sampled_from(["0", "1", "2", "1/3", f"{10**15 + 1}", f"1/{10**200}", f"{10**400}"])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.data(), st.integers(1, 5), st.sampled_from(["points", "graphs", "distances", "matrices"]))
def test_awkward_numbers_give_valid_figures(data, n, kind):
    columns = data.draw(st.integers(1, 4)) if kind in ("points", "matrices") else n
    M = [[data.draw(NUMBERS) for _ in range(columns)] for _ in range(n)]
    if kind in ("graphs", "distances"):
        M = [[M[min(i, j)][max(i, j)] if i != j else "0" for j in range(n)] for i in range(n)]
    w, C = [data.draw(NUMBERS) for _ in range(n)], [[*range(0, n, 2)], [*range(1, n, 2)]][:n]
    for panel in drawn(M=(kind, M), w=("weights", w), C=("partitions", C)):
        assert not re.search(r"\b(nan|inf)\b", ElementTree.canonicalize(panel.svg()))


def test_the_map_survives_cycles_and_unknown_claims():
    uses = {"a": ["b", "gone"], "b": ["c"], "c": ["a", "c"], "alone": []}
    records = [{"id": id, "uses": used, "verdict": "refuted"} for id, used in uses.items()]
    (drawing,) = dependencies.maps(records, {id: id for id in uses})
    assert sorted(a.get("href") for a in ElementTree.fromstring(drawing).iter("a")) == [*"abc"]


def test_the_readme_shows_a_real_witness(witnessed):
    record = witnessed["linkage.ward_prunes_strict_ordering"]
    figure = svg.sheet(panels(record["witness"], record))
    assert README_FIGURE.read_text("utf-8").startswith(figure), "see docs/reports.md, on figures"
