"""Files as people save them give the clean result, or a message with the cause and the way out."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from lemmata.audit import InputError

CLEAN = "x,y,kind\n0.5,1,a b\n1.5,1,a b\n7,2.25,c\n7,4.25,c\n"
SSE = 0.5 + 2
MATRIX = ",p,q,r,kind\np,0,1,4,a\nq,1,0,5,a\nr,4,5,0,b\n"
EDGES = "source,target,weight\na,b,2\nb,c,0.5\nc,d,1\n"
NCUT = 0.5 / 4.5 + 0.5 / 2.5
GRAPH = {"kind": "graph", "labels": None}


@pytest.fixture
def audit_text(tmp_path, quick_audit):
    def run(text, labels="kind", name="data.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return quick_audit(tmp_path / name, labels, **options)

    return run


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (CLEAN, {}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", ", "), {}),
        ("\ufeff" + CLEAN, {}),
        (CLEAN.replace("\n", "\r\n"), {}),
        ("Survey, spring\n\n" + CLEAN, {}),
        ("Survey,,\n,,\n" + CLEAN, {}),
        ("Survey,spring,draft\n" + CLEAN, {"skip_rows": 1}),
        (CLEAN.replace("\n", "\n\n"), {}),
        (CLEAN.replace("\n", ",\n"), {}),
        (CLEAN.replace("kind", " KIND "), {}),
        (CLEAN.replace("0.5", '"5E-1"'), {}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.partition("\n")[2], {"header": False, "labels": "2"}),
        ("x;kind\n1.000;a b\n1.001;a b\n7;c\n9;c\n", {"decimal": ","}),
        ("id,x,kind\n1,0,a b\n2,1,a b\n3,7,c\n4,9,c\n", {"id": "ID"}),
        ("id,kind\n0,a b\n1,a b\n7,c\n9,c\n", {"keep": ["id"]}),
        ("x,note,kind\n0,,a b\n1,odd,a b\n7,,c\n9,,c\n", {"ignore": ["note"]}),
    ],
)
def test_forms_of_one_table(audit_text, text, options):
    found = audit_text(text, **options)
    assert (found.sse, found.clusters) == (SSE, {"a b": 2, "c": 2})


def test_workbooks_and_arrays(tmp_path, quick_audit):
    X, labels = np.array([[0.1], [1.1], [7.3], [9.3]]), [0, 0, 1, 1]
    frame = pd.DataFrame({"x": X[:, 0], "kind": labels})
    frame.to_excel(tmp_path / "data.xlsx", index=False, startrow=2, startcol=1)
    np.save(tmp_path / "data.npy", X.astype(np.float32))
    np.save(tmp_path / "labels.npy", labels)
    workbook = quick_audit(tmp_path / "data.xlsx", "kind")
    assert (workbook.sse, workbook.names[0]) == (SSE, "row 4")
    assert quick_audit(tmp_path / "data.npy", label_file=tmp_path / "labels.npy").sse == SSE


def test_a_pickled_array_is_not_loaded(tmp_path, quick_audit):
    np.save(tmp_path / "data.npy", np.array([{}, {}]), allow_pickle=True)
    with pytest.raises(InputError, match=r"Cannot read data\.npy"):
        quick_audit(tmp_path / "data.npy")


@pytest.mark.parametrize("text", [MATRIX, ",r,p,q,kind\np,4,0,1,a\nq,5,1,0,a\nr,0,4,5,b\n"])
def test_a_distance_matrix_is_matched_by_name(audit_text, text):
    found = audit_text(text, kind="distances")
    assert (found.names, found.sse, found.attraction_gamma) == (["p", "q", "r"], 0.5, 3.5)


def test_graph_files(tmp_path, audit_text, quick_audit):
    nodes = tmp_path / "nodes.csv"
    nodes.write_text("node,kind\nd,y\na,x\nc,y\nb,x\n")
    assert audit_text(EDGES, kind="graph", label_file=nodes).ncut == pytest.approx(NCUT)
    bare = "# A path of four\na b 2\nb a 2\nb c 0.5\nc d 1\n"
    assert audit_text(bare, name="g.edges", label_file=nodes).ncut == pytest.approx(NCUT)
    graph = nx.read_weighted_edgelist(tmp_path / "g.edges")
    nx.write_edgelist(graph, tmp_path / "g.edgelist")
    assert quick_audit(tmp_path / "g.edgelist", "kind", label_file=nodes).ncut == pytest.approx(
        NCUT
    )
    nx.set_node_attributes(graph, dict(zip("abcd", "xxyy", strict=True)), "Kind")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    assert quick_audit(tmp_path / "g.graphml", "kind").ncut == pytest.approx(NCUT)
    with pytest.raises(InputError, match="'a' to 'b' goes one way"):
        quick_audit(nx.DiGraph([("a", "b")]))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN.replace("1.5", ""), {}, "row 3, column 'x' is missing.*remove the row"),
        (CLEAN.replace("1.5", "NaN"), {}, "row 3, column 'x' is missing"),
        (CLEAN.replace("2.25,c", "2.25"), {}, "row 4, column 'kind' is missing"),
        (CLEAN.replace("1.5", "inf"), {}, "'inf' in row 3, column 'x' is not a number"),
        (CLEAN.replace("1.5", "1e999"), {}, "row 3, column 'x' is out of range"),
        (CLEAN.replace("1.5", '"1,500"'), {}, "'1,500' in row 3.*--decimal"),
        (CLEAN.replace("1.5", "1,5"), {}, "Row 3 has 4 cells"),
        (CLEAN.replace("1.5", '"1.5'), {}, "Check the quotes"),
        (CLEAN, {"labels": None}, "Column 'kind' holds text.*--ignore 'kind'"),
        (CLEAN, {"labels": "type"}, "no column 'type'.*'x', 'y', 'kind'"),
        (CLEAN.replace("x,y", "kind,y"), {}, "2 columns are called 'kind'"),
        (CLEAN.replace(",c", ",a b"), {}, "2 to 200 clusters"),
        (CLEAN.encode("utf-16"), {}, "--encoding"),
        (
            CLEAN.replace("x,y", "x,Sample ID").replace(".25", ""),
            {},
            "'Sample ID' looks like an id",
        ),
        ("a,b,kind\n" + "".join(f"{i},1,{i % 2}\n" for i in range(12)), {}, "'a' looks.*--keep"),
        ("x;kind\n1,000;a\n2,500;b\n", {}, "'1,000' in row 2.*--decimal"),
        ("1,2\n3,4\n5,7\n", {"labels": None}, "Row 1 may be a header.*--no-header"),
        ("x,kind\n1,a\n1,b\n", {}, "All the points are the same"),
        ("", {}, "is empty"),
        (MATRIX, {"id": "unnamed 0"}, "--kind distances"),
        (MATRIX.replace("q,1", "q,2"), {"kind": "distances"}, "row 2, column 'q' has 1, but row 3"),
        (MATRIX.replace("q,1", "q,2"), {"id": "unnamed 0"}, "not symmetric"),
        (MATRIX.replace("p,0", "p,1"), {"kind": "distances"}, "row 2, column 'p'.*distance 0"),
        (MATRIX.replace("4", "-4"), {"kind": "distances"}, "-4 in row 2, column 'r'"),
        (EDGES, {"labels": None}, "--kind graph"),
        (EDGES + "b,a,3\n", GRAPH, r"\(row 5\) weighs differently"),
        (EDGES + "a,b,2\n", GRAPH, r"\(row 5\) is there twice"),
        (EDGES + "a,a,1\n", GRAPH, r"\(row 5\) is a loop"),
        (EDGES + "e,f,1\n", GRAPH, "no path joins 'a' and 'e'"),
        ("<graphml", {"name": "g.graphml"}, "Cannot read g.graphml"),
        ("x,y", {"name": "data.xlsx"}, "Cannot read data.xlsx"),
        pytest.param("x\n" + "1\n" * 50_001, {}, "more than 50,000 rows", id="too long"),
    ],
)
def test_refusals(audit_text, text, options, message):
    with pytest.raises(InputError, match=message):
        audit_text(text, **options)


def test_doubtful_labels_are_noted(audit_text):
    notes = " ".join(audit_text("x,kind\n0,a\n1,A\n5,NA\n6,NA\n").notes)
    assert "'a', 'A' count as different" in notes
    assert "'NA' counts as a cluster" in notes


def test_an_accent_is_one_letter_however_it_is_encoded(audit_text):
    found = audit_text("x,kind\n0,\u00e9\n1,e\u0301\n5,c\n6,c\n")
    assert found.clusters == {"\u00e9": 2, "c": 2}
    assert not any("single point" in note for note in found.notes)


def test_a_matrix_with_names_is_recognised(audit_text):
    with pytest.raises(InputError, match="Pass --kind distances"):
        audit_text(MATRIX)
