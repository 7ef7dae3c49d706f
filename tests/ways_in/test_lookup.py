"""`list`, `show` and `replay`, and how targets become claims."""

import pytest


@pytest.fixture
def checked(returning_user, false_claim):
    if not returning_user.out.exists():
        returning_user.writes("mine.py", false_claim)
        assert returning_user.runs("lemmata check mine.py")[0] == 0
    return returning_user


def ids(output):
    return [line.split()[0] for line in output.splitlines() if not line.startswith("error")]


def test_list_takes_topics_globs_and_files(checked):
    code, output = checked.runs("lemmata list lattice sse.*split* mine.py")
    assert code == 0
    assert {id.partition(".")[0] for id in ids(output)} == {"lattice", "sse", "mine"}
    assert all("split" in id for id in ids(output) if id.startswith("sse."))
    assert output.splitlines()[-1].split(maxsplit=2) == [
        "mine.lowers",
        "false",
        "Refining lowers SSE.",
    ]


def test_files_may_share_a_stem_but_not_an_id(user, false_claim, true_claim):
    for folder, claim in (("a", false_claim), ("b", true_claim), ("c", false_claim)):
        user.writes(f"{folder}/mine.py", claim)
    code, output = user.runs("lemmata list a/mine.py b/mine.py c/mine.py b/../a/mine.py")
    assert (code, ids(output)) == (2, ["mine.lowers", "mine.positive"])
    assert output.count("error") == 1
    assert "c/mine.py repeats the id mine.lowers" in output


def test_no_claim_runs_with_the_helpers_of_another_folder(user, true_claim):
    for folder in "ab":
        user.writes(f"{folder}/helpers.py")
        user.writes(f"{folder}/{folder}.py", "import helpers", true_claim)
    code, output = user.runs("lemmata list a/a.py b/b.py")
    assert (code, ids(output)) == (2, ["a.positive"])
    assert "check b.py in a run of its own" in output


def test_show_has_the_code_and_the_last_result(checked):
    code, output = checked.runs("lemmata show mine.py::lowers")
    assert code == 0
    assert "return sse(X, D) < sse(X, C)" in output
    assert "exact counterexample at n = 3" in output


def test_replay_confirms_a_witness_until_its_claim_is_repaired(checked, false_claim):
    code, output = checked.runs("lemmata replay mine.py")
    assert (code, output.splitlines()[0]) == (0, "mine.lowers: confirmed at n = 3")
    checked.writes("repaired/mine.py", false_claim.replace("<", "<="))
    code, output = checked.runs("lemmata replay repaired/mine.py lemmata-report/results.json")
    assert (code, output) == (1, "mine.lowers: NOT confirmed: the conclusion is true on it\n")


def test_a_witness_never_loads_the_file_of_its_claim(checked):
    code, output = checked.runs("lemmata replay lemmata-report/results.json")
    assert code == 2
    assert "mine.lowers is not in the catalogue: name its .py file too" in output


def test_help_loads_nothing_heavy(user):
    code, output = user.runs("lemmata --help", PYTHONPROFILEIMPORTTIME="1")
    assert code == 0
    assert "lemmata.cli" in output
    assert not any(name in output for name in ("numpy", "hypothesis", "lemmata.harness"))
