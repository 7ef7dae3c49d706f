"""The table of SciPy's linkages and scikit-learn's clusterers against the axioms.

    python benchmarks/implementations.py [ROW ...]

searches the named rows afresh, or all of them, and rewrites docs/implementations/. The file also
declares every claim of the table, so that this checks a row's witnesses:

    lemmata replay benchmarks/implementations.py docs/implementations/kmeans.json
"""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.metadata import version
from pathlib import Path

from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn import cluster as sk
from sklearn.mixture import GaussianMixture

from lemmata.axioms import Implementation, axioms_of
from lemmata.harness.store import read_json, write_json
from lemmata.reports.text import worked_check

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "implementations"
KEPT = ("id", "quantifier", "expect", "verdict", "surprise", "cases", "cell", "inputs", "witness")

ANY_LINKAGE = ["repeatability", "scale_invariance_without_ties", "order_invariance_without_ties"]
ON_POINTS = [*ANY_LINKAGE, "translation_invariance_without_ties"]
GREEDY = "greedy_merges"


def tree_of_distances(D, method):
    return hierarchy.linkage(squareform(D), method)


def scipy_linkage(method, on, promises):
    return Implementation(
        partial(tree_of_distances if on == "distances" else hierarchy.linkage, method=method),
        on=on,
        promises=promises,
        linkage=method if GREEDY in promises else None,
        name=f"SciPy {method}",
    )


single = scipy_linkage(
    "single", "distances", [*ANY_LINKAGE, GREEDY, "consistency", "strict_ordering"]
)
complete = scipy_linkage("complete", "distances", [*ANY_LINKAGE, GREEDY, "strict_ordering"])
average = scipy_linkage(
    "average", "distances", [*ANY_LINKAGE, GREEDY, "strict_ordering", "strong_stability"]
)
weighted = scipy_linkage("weighted", "distances", ANY_LINKAGE)
centroid = scipy_linkage("centroid", "points", [*ON_POINTS, GREEDY])
median = scipy_linkage("median", "points", ON_POINTS)
ward = scipy_linkage("ward", "points", [*ON_POINTS, GREEDY])
agglomerative = Implementation(sk.AgglomerativeClustering(), promises=ON_POINTS)
kmeans = Implementation(sk.KMeans(tol=0), promises=["lloyd_fixed_point"])
dbscan = Implementation(sk.DBSCAN(eps=2, min_samples=2))
hdbscan = Implementation(sk.HDBSCAN(min_cluster_size=2, copy=False), name="HDBSCAN", effort=0.7)
mixture = Implementation(GaussianMixture(), effort=0.4)
spectral = Implementation(sk.SpectralClustering(affinity="precomputed", n_init=1), effort=0.4)

ROWS = {name: row for name, row in dict(globals()).items() if isinstance(row, Implementation)}
globals().update({claim.id: claim for row in ROWS.values() for claim in axioms_of(row).values()})


def search(row):
    with tempfile.TemporaryDirectory() as out:
        command = ["lemmata", "axioms", f"{__file__}:{row}", "--fresh", "--jobs", "1", "--out", out]
        subprocess.run([sys.executable, "-m", *command], check=False)
        results = read_json(Path(out, "results.json"))
    versions = results["versions"] | {name: version(name) for name in ("scipy", "scikit-learn")}
    claims = [{key: record[key] for key in KEPT} for record in results["claims"]]
    write_json(FOLDER / f"{row}.json", {"versions": versions, "claims": claims})


def anchor(record):
    return record["id"].replace(".", "")


def cell_text(record):
    if record is None:
        return "–"
    note = record["cell"]["note"]
    if record["verdict"] == "refuted":
        word = {"even without ties": "fails", "only with ties": "ties", "only by chance": "chance"}
        text = f"[{word.get(note, note)}](#{anchor(record)})"
    elif record["verdict"] == "survived":
        text = f"✓ {record['cases']:,}"
    else:
        text = note or record["verdict"]
    return f"**{text}** !" if record["surprise"] else text


def page():
    rows = {row: read_json(file) for row in ROWS if (file := FOLDER / f"{row}.json").exists()}
    cells = {
        row: {r["cell"]["axiom"]: r for r in results["claims"] if r["cell"]}
        for row, results in rows.items()
    }
    axioms = list(dict.fromkeys(a for row in sorted(cells.values(), key=len)[::-1] for a in row))
    versions = sorted({(k, v) for results in rows.values() for k, v in results["versions"].items()})
    yield "# SciPy and scikit-learn against the axioms\n"
    yield "Written by `python benchmarks/implementations.py`, with seed 0 and"
    yield ", ".join(f"{name} {number}" for name, number in versions) + "."
    yield "[The manual](../implementations.md#the-table) explains the entries.\n"
    yield "| algorithm | on | " + " | ".join(axioms) + " |"
    yield "|---" * (len(axioms) + 2) + "|"
    for row, found in cells.items():
        entries = [cell_text(found.get(axiom)) for axiom in axioms]
        yield f"| [`{ROWS[row]}`]({row}.json) | {ROWS[row].kind.name} | {' | '.join(entries)} |"
    yield "\n## Witnesses"
    for record in (r for found in cells.values() for r in found.values()):
        if record["verdict"] == "refuted":
            yield f"\n### {record['id']}\n\n```text"
            yield from worked_check(record["witness"], record)
            yield "```"


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"there is no row {min(unknown)}: choose from {', '.join(ROWS)}")
    for row in sys.argv[1:] or ROWS:
        search(row)
        (FOLDER / "README.md").write_text("\n".join(page()) + "\n", "utf-8")
