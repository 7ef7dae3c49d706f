import json

from typer.testing import CliRunner

from lemmata.cli import app

QUICK = ["--max-k", "2", "--resamples", "2"]


def run(*arguments):
    return CliRunner().invoke(app, ["audit", *map(str, arguments), *QUICK])


def test_it_writes_the_page_and_the_record(iris_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(iris_path, "--labels", "species")
    assert result.exit_code == 0
    assert "49 of 150 points" in result.stdout
    assert "100%" in result.stderr
    record = json.loads((tmp_path / "lemmata-audit" / "audit.json").read_text())
    numbers = [record[key] for key in ["n", "k", "sse", "strictly_ordered_points"]]
    assert numbers == [150, 3, 89.2974, 49]
    assert round(record["attraction_gamma"], 5) == -0.76743
    page = (tmp_path / "lemmata-audit" / "index.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 5
    assert "89.2974" in page


def test_text_from_the_data_stays_text(tmp_path):
    data = tmp_path / "data.csv"
    data.write_text("<u>x,name,kind\n0,<i>p,<b>$\\a$\n5,q,<b>$\\a$\n1,r,[/red]\n")
    result = run(data, "--labels", "kind", "--id", "name", "--out", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "[/red]" in result.stdout
    for tag in "bui":
        assert f"<{tag}>" not in page
        assert f"&lt;{tag}&gt;" in page


def test_two_points_without_labels_make_a_page(tmp_path):
    (tmp_path / "data.csv").write_text("x\n0\n1\n")
    assert run(tmp_path / "data.csv", "--out", tmp_path).exit_code == 0
    assert json.loads((tmp_path / "audit.json").read_text())["sse"] is None


def test_bad_input_exits_with_2_and_writes_nothing(iris_path, tmp_path):
    result = run(iris_path, "--labels", "genus", "--out", tmp_path / "out")
    assert result.exit_code == 2
    assert "There is no column 'genus'" in result.stderr
    assert not (tmp_path / "out").exists()
