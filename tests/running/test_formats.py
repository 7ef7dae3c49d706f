"""`samples/format-1` is a promise to users. Never write it again: add a sample for a new format."""

import json
import re
import shutil
from pathlib import Path

import pytest

from lemmata.harness.explanation import recheck
from lemmata.harness.store import Refusal, Unreadable, WitnessKeeper, read_json, witnesses_in
from lemmata.reports.site import write_pages
from lemmata.running.sweeps.folder import Folder, locked
from lemmata.running.targets import resolve

SAMPLE = Path(__file__).parent / "samples" / "format-1"
FILES = ["results.json", "witnesses/*", "sweep/journal.json", "sweep/claims/*proper*"]
SPOILERS = {
    "cut short": lambda text: text[: len(text) // 2],
    "empty": lambda text: "",
    "not ours": lambda text: "[1, 2]",
    "newer": lambda text: text.replace('"format": 1', '"format": 2', 1),
}


@pytest.fixture
def out(tmp_path):
    return shutil.copytree(SAMPLE / "folder", tmp_path / "out")


@pytest.fixture
def refuted():
    return resolve([f"{SAMPLE / 'sample.py'}::refining_lowers_sse"])[0]


def test_the_sweep_folder_gives_the_results_that_it_gave(out):
    folder, then = Folder(out), read_json(out / "results.json")
    now = folder.report(folder.journal.claims, [])
    assert [record["verdict"] for record in now["claims"]] == ["refuted", "survived", "error"]
    assert (now["history"], now["since_last_sweep"]) == (then["history"], [])
    for new, old in zip(now["claims"], then["claims"], strict=True):
        for key in (
            "id",
            "cases",
            "exact",
            "proved_up_to",
            "proof",
            "witness",
            "diagnosis",
            "error",
        ):
            assert new[key] == old[key]
    memory = folder.memories["sample.proper_split_lowers_sse"]
    assert memory.leads[4].inputs.keys() == {"X", "C", "D"}
    assert memory.findings.proof["sizes"] and memory.findings.diagnosis["premises"]


def test_the_results_still_make_a_report(out):
    write_pages(read_json(out / "results.json"), out)
    assert "refining_lowers_sse" in (out / "index.html").read_text()


@pytest.mark.parametrize("place", [".", "results.json"])
def test_the_witness_still_stands(out, refuted, place):
    (witness,) = witnesses_in(out / place)
    assert recheck(refuted[0].claim(), witness)["n"] == 3


def test_a_sweep_goes_on_from_it(refuted, night, out):
    report = night(refuted, out=out)
    assert report["claims"][0]["witness"]["engine"] == "replay"
    assert (len(report["history"]), report["since_last_sweep"]) == (2, [])


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("pattern", FILES)
def test_a_bad_file_is_named_and_left_alone(out, refuted, night, contents, pattern, spoiler):
    (file,) = out.glob(pattern)
    file.write_text(SPOILERS[spoiler](file.read_text()))
    before = contents(out)
    with pytest.raises(Unreadable, match=re.escape(str(file))) as refusal:
        night(refuted, out=out)
    assert ("upgrade" in str(refusal.value)) == (spoiler == "newer")
    assert contents(out) == before


def test_one_changed_figure_is_noticed(out):
    (file,) = out.glob("sweep/claims/*proper*")
    stored = json.loads(file.read_text())
    stored["content"]["findings"]["proof"]["up_to"] += 1
    file.write_text(json.dumps(stored))
    with pytest.raises(Unreadable, match="checksum"):
        Folder(out)


def test_what_a_kill_left_half_written_is_cleared_away(out):
    leftovers = [f.with_name(f".{f.name}.1.partial") for p in FILES for f in out.glob(p)]
    for file in leftovers:
        file.write_text("{")
    with locked(out):
        assert not any(file.exists() for file in leftovers)


def test_a_folder_has_one_sweep_at_a_time(out):
    with locked(out), pytest.raises(Refusal, match="another sweep"), locked(out):
        pass


def test_a_smaller_witness_replaces_only_one_of_the_same_search(tmp_path):
    def witness(n):
        return {"claim": "../odd/name", "n": n, "inputs": {"k": n}, "shrunk": False}

    WitnessKeeper(tmp_path)(witness(9))
    keep = WitnessKeeper(tmp_path)
    for n in (9, 5, 3):
        keep(witness(n))
        assert {stored["n"] for stored in witnesses_in(tmp_path)} == {9, n}
