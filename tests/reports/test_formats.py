import json
import re
import shlex
import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from lemmata import check, claim, forall, points
from lemmata.reports import markup, snippets, wording
from lemmata.reports.site import pages
from lemmata.reports.text import describe
from lemmata.reports.values import number_latex, printable
from lemmata.running.targets import catalogue


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def files(run):
    return pages(run, Path("out"))


@pytest.fixture(scope="module")
def hostile_files(hostile):
    return pages(hostile, Path("out"))


def test_every_link_leads_to_a_file_of_the_report(files):
    links = [
        (name, attributes["href"])
        for name, content in files.items()
        if name.endswith(".html")
        for tag, attributes in Page(content).tags
        if tag == "a" and not attributes["href"].startswith("#")
    ]
    targets = {(Path("/", name).parent / href).resolve().as_posix()[1:] for name, href in links}
    assert targets == {*files, "results.json"}


def test_every_formula_of_the_catalogue_is_typeset():
    for theorem in catalogue().values():
        for text in [*theorem.statement.split("\n\n"), theorem.reading or ""]:
            assert "$" not in markup.prose(text), theorem.id


@pytest.mark.parametrize("text", ["$5 or $6", r"$\href{x}{y}$", r"$\newcommand{\a}{b}\a$", "$x_$"])
def test_what_is_no_formula_stays_text(text):
    assert markup.prose(text) == text


def test_markup_within_a_formula_stays_text():
    assert "<b>" not in markup.prose(r"$\text{<b>} \operatorname{<b>} a<b>c$")


def test_a_pass_shows_its_coverage_proof_and_premises(files, diagnosed):
    text = Page(files["claims/sse.proper_split_lowers.html"]).text
    assert diagnosed["proof"]["scope"] in text and "n = 2 to 4" in diagnosed["proof"]["scope"]
    assert f"{diagnosed['cases']:,} met every premise" in text
    assert "Needed: without it, the claim fails at n = 3." in text
    assert "Closest ratio found" in text and "sse.split_lowers" in text
    (code,) = (content for name, content in files.items() if "check-without" in name)
    assert "without the premise: D is proper" in code
    exec(code, {})


def test_markdown_lists_every_claim_and_the_errata(files, run):
    errata, claims = files["summary.md"].split("## Errata")[1].split("## Claims")
    for record in run["claims"]:
        assert f"| {record['id']} |" in claims
        assert record["standing"] != "erratum" or f"| {record['id']} |" in errata


@pytest.mark.parametrize("name", ["index.html", "summary.md"])
def test_news_comes_first(name, hostile_files, hostile, files):
    content = hostile_files[name]
    assert content.index("Since the last sweep") < content.index("Surprises")
    assert "Nothing new" in pages(hostile | {"since_last_sweep": []}, Path())[name]
    assert "Since the last sweep" not in files[name]


def test_junit_fails_on_surprises_alone(files, hostile_files, run):
    def counts(xml):
        suite = ElementTree.fromstring(xml)[0]
        return [int(suite.get(key)) for key in ("tests", "failures", "errors")]

    assert counts(files["junit.xml"]) == [len(run["claims"]), 0, 0]
    assert counts(hostile_files["junit.xml"]) == [3, 1, 2]


def test_a_users_text_stays_text_in_html(hostile_files):
    for name, content in hostile_files.items():
        if name.endswith(".html"):
            page = Page(content)
            tags = [tag for tag, _ in page.tags]
            assert tags.count("script") == (name == "index.html")
            assert not {"img", "b"} & {*tags}
            assert "<script>alert(1)</script>" in page.text and "{{ 7*7 }}" in page.text


def test_a_users_text_stays_text_in_markdown(hostile_files, hostile_text):
    page = Page(MarkdownIt("commonmark").enable("table").render(hostile_files["summary.md"]))
    assert not {"script", "img", "a", "em", "b"} & {tag for tag, _ in page.tags}
    assert f"Warning: {printable(hostile_text)}" in page.text
    assert [tag for tag, _ in page.tags].count("td") == 3 + 2 + 2 * 4


def test_a_users_text_stays_text_in_xml(hostile_files, hostile_text):
    problem = ElementTree.fromstring(hostile_files["junit.xml"])[0][-1][0]
    assert problem.get("message") == printable(hostile_text)
    (figure,) = (content for name, content in hostile_files.items() if name.endswith(".svg"))
    assert not any(node.tag.endswith("script") for node in ElementTree.fromstring(figure).iter())


def test_a_users_text_stays_text_in_code_and_commands(hostile_files, hostile, hostile_text):
    record, printed = hostile["claims"][0], []
    (code,) = (content for name, content in hostile_files.items() if name.endswith(".py"))
    exec(code, {"print": lambda *values: printed.append(values[0])})
    assert 1 not in printed and printed[-1].startswith("Confirmed")
    exec(snippets.numpy_code(record, record["witness"]), scope := {})
    assert scope["word"] == hostile_text
    assert shlex.split(wording.command("replay", record))[2:] == [f"./-{hostile_text}.py::x"]
    assert "\x1b" not in describe(record)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(witnessed, hostile, tmp_path):
    records = [*witnessed.values(), hostile["claims"][0]]
    body = "\n\n".join(snippets.latex(record, record["witness"]) for record in records)
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "a.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}", "utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-600:]


def test_a_users_text_stays_text_in_latex(hostile):
    latex = snippets.latex(record := hostile["claims"][0], record["witness"])
    assert not re.search(r"\\input|\^\^|(?<!\\)[%#&](?! )", latex)


def test_the_numpy_code_holds_the_inputs(witnessed):
    for record in witnessed.values():
        exec(snippets.numpy_code(record, record["witness"]), scope := {})
        for name, declared in record["inputs"].items():
            if declared["kind"] in ("points", "graphs"):
                exact = record["witness"]["inputs"][name]
                assert scope[name].tolist() == [[float(Fraction(x)) for x in row] for row in exact]
            if declared["kind"] == "graphs":
                assert 2 * scope[f"{name}_graph"].size("weight") == pytest.approx(scope[name].sum())


@pytest.mark.parametrize(
    ("text", "decimal", "latex"),
    [
        ("-3/2", None, r"-\frac{3}{2}"),
        ("1/2 - 3/4*sqrt(2)*sqrt(3)", None, r"\frac{1}{2} - \frac{3 \, \sqrt{6}}{4}"),
        ("-1/2*sqrt(2)", None, r"-\frac{\sqrt{2}}{2}"),
        ("1/2*sqrt(2)*log(3)", None, r"\frac{1}{2} \, \sqrt{2} \, \log(3)"),
        (f"{10**40 + 1}/{3 * 10**40}", None, r"0.333333\ldots"),
        ("root 2 of x^3 - 2", "1.25992", r"1.25992\ldots"),
    ],
)
def test_exact_numbers_in_latex(text, decimal, latex):
    assert number_latex(text, decimal) == latex


def test_a_result_reads_well_at_a_prompt_and_in_a_notebook():
    @forall(X=points(dim=1))
    def ordered(X):
        """The first point is the least."""
        return X[0, 0] < X[1, 0]

    result = check(ordered)
    assert json.loads(json.dumps(result))["verdict"] == "refuted"
    assert "X[0, 0] < X[1, 0] is false" in repr(result).splitlines()[-1]
    ((tag, attributes),) = Page(result._repr_html_()).tags
    page = Page(attributes["srcdoc"])
    assert tag == "iframe" and "The first point is the least." in page.text
    assert {"svg", "a"} & {tag for tag, _ in page.tags} == {"svg"}


def test_check_says_what_is_wrong():
    with pytest.raises(TypeError, match="decorate it"):
        check(lambda X: True)
    with pytest.raises(ValueError, match="positive number of seconds"):
        check(catalogue()["sse.split_lowers"], budget=0)


def test_a_creeping_bound_does_not_look_like_a_theorem(diagnosed, run):
    (inequality,) = diagnosed["diagnosis"]["inequalities"]
    for creeping in (True, False):
        diagnosis = {"premises": [], "inequalities": [inequality | {"creeping": creeping}]}
        files = pages(run | {"claims": [diagnosed | {"diagnosis": diagnosis}]}, Path())
        for name in ("index.html", "summary.md", "claims/sse.proper_split_lowers.html"):
            assert ("closer to failing" in files[name]) == creeping


@pytest.mark.parametrize("wrong", [{"source": 2013}, {"repair": ["a.b"]}, {"uses": "a.b"}])
def test_what_a_page_could_not_show_is_refused_at_once(wrong):
    with pytest.raises(TypeError, match=r"strings|list of ids"):
        claim(**wrong)
