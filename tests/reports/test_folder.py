import json

import pytest
from typer.testing import CliRunner

from lemmata.cli import app
from lemmata.harness.records import results
from lemmata.reports.folder import file_stem
from lemmata.reports.site import write_pages


@pytest.fixture
def record(witnessed):
    return witnessed["sse.split_lowers"]


def named(record, *ids):
    return results([record | {"id": id} for id in ids], 0)


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_awkward_ids_get_safe_and_distinct_names():
    ids = ["a.b", "A.b", "a.B", "a b", "a/b", "../../b", "con.x", "é.ü", "é.ö", "", "a.html"]
    stems = [file_stem(id) for id in [*ids, "x" * 300 + ".a", "x" * 300 + ".b", "\ud800"]]
    assert len({stem.lower() for stem in stems}) == len(stems) and stems[0] == "a.b"
    assert all(stem.isascii() and stem[0].isalnum() and len(stem) < 130 for stem in stems)
    assert not any("/" in stem or " " in stem or stem.startswith("con.") for stem in stems)


def test_stale_pages_go_and_a_users_files_stay(record, tmp_path):
    write_pages(named(record, "a.old", "a.edited"), tmp_path)
    claims = tmp_path / "claims"
    (claims / "notes.html").write_text("mine")
    (claims / "a.edited/copy.py").write_bytes((claims / "a.edited/check.py").read_bytes())
    (claims / "a.edited/check.py").write_text("# mine\n" + (claims / "a.old/check.py").read_text())
    write_pages(named(record, "a.new"), tmp_path)
    assert listing(claims) == [
        *("a.edited", "a.edited/check.py", "a.edited/copy.py"),
        *("a.new", "a.new.html", "a.new/check.py", "a.new/figure.svg"),
        "notes.html",
    ]


def test_a_script_goes_once_its_claim_is_no_longer_refuted(record, diagnosed, tmp_path):
    write_pages(named(record, "a.b"), tmp_path)
    write_pages(named(diagnosed | {"diagnosis": None}, "a.b"), tmp_path)
    assert listing(tmp_path / "claims") == ["a.b.html"]


def test_a_users_file_in_the_way_is_backed_up_once(record, tmp_path):
    (tmp_path / "summary.md").write_text("mine")
    for _ in range(2):
        write_pages(named(record, "a.b"), tmp_path)
    assert [path.read_text() for path in tmp_path.glob("*~")] == ["mine"]
    assert (tmp_path / "summary.md").read_text("utf-8").startswith("# Lemmata report")


def report(*arguments):
    done = CliRunner().invoke(app, ["report", *map(str, arguments)], catch_exceptions=False)
    return done.exit_code, done.output


def test_report_rebuilds_the_pages_from_the_results_alone(record, tmp_path):
    (source := tmp_path / "run.json").write_text(json.dumps(named(record, "a.b")))
    out = tmp_path / "out"
    assert report(source, "--out", out)[0] == 0
    before = {path: path.read_bytes() for path in out.rglob("*.html")}
    for path in before:
        path.unlink()
    assert report("--out", out)[0] == 0
    assert len(before) == 2 and {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "run `lemmata check` first"),
        ("{", "results.json"),
        ('{"format": 99}', "upgrade Lemmata"),
        ('{"format": 1, "claims": [{"id": "a.b"}]}', "is damaged"),
    ],
)
def test_report_refuses_bad_results_and_writes_nothing(content, cause, tmp_path):
    if content:
        (tmp_path / "results.json").write_text(content)
    status, output = report(tmp_path)
    assert (status, cause in output) == (2, True)
    assert listing(tmp_path) == ["results.json"] * bool(content)


def test_report_does_not_replace_other_results(record, tmp_path):
    (source := tmp_path / "run.json").write_text(json.dumps(named(record, "a.b")))
    (tmp_path / "results.json").write_text(json.dumps(named(record, "a.c")))
    status, output = report(source)
    assert (status, "holds other results" in output) == (2, True)
