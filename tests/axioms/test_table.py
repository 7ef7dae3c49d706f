"""The published table says what its stored results say, and its witnesses stand."""

import runpy
from importlib.metadata import version
from pathlib import Path

import pytest

from lemmata.harness.explanation import recheck
from lemmata.harness.store import read_json

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs" / "implementations"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(ROOT / "benchmarks" / "implementations.py"))


def test_every_row_is_published_and_every_failure_has_its_witness(script):
    page = (FOLDER / "README.md").read_text("utf-8")
    for row in script["ROWS"]:
        cells = [record for record in read_json(FOLDER / f"{row}.json")["claims"] if record["cell"]]
        assert all(script["cell_text"](record) in page for record in cells)
        assert all(f"### {r['id']}\n" in page for r in cells if r["verdict"] == "refuted")


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.json")), ids=lambda file: file.stem)
def test_a_row_replays(script, file):
    results = read_json(file)
    if any(version(name) != results["versions"][name] for name in ("scipy", "scikit-learn")):
        pytest.skip("other versions of the libraries may behave otherwise")
    failures = [r for r in results["claims"] if r["cell"] and r["verdict"] == "refuted"]
    assert failures
    # A randomised row's later witnesses take hundreds of fits each.
    for record in failures[: 2 if script["ROWS"][file.stem].is_randomised else None]:
        assert not recheck(script[record["id"]], record["witness"])["conclusion"]["holds"]
