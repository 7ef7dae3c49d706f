import signal

import pytest

PYTEST = "pytest -q -p no:cacheprovider"
REPORTING = f"{PYTEST} --lemmata-out lemmata-report"
TROUBLE = """
    import os, time

    @forall(k=choices(1, 2))
    def wrong(k):
        return k == 1

    @forall(k=choices(1, 2))
    def sleeps(k):
        return k == 1 or time.sleep(3600)

    @forall(k=choices(1, 2))
    def exits(k):
        os._exit(3)

    def test_ordinary():
        assert len(list(all_partitions(3, 2))) == 3
"""


def test_xdist_gives_one_report_with_the_results_of_the_command(user, false_claim, true_claim):
    user.writes("strategies.py", "clouds = points()")
    claims = (claim.replace("points()", "clouds") for claim in (false_claim, true_claim))
    user.writes("theorems.py", "from strategies import clouds", *claims)
    code, output = user.runs(f"{REPORTING} -n 2 --lemmata-seed 3 --lemmata-fresh theorems.py")
    assert (code, "2 passed" in output) == (0, True)
    assert len(list(user.out.glob("witnesses/*"))) == 1
    assert (user.out / "index.html").exists()
    by_pytest = [record | {"seconds": 0} for record in user.records().values()]
    user.runs("lemmata check theorems.py --seed 3 --fresh")
    assert by_pytest == [record | {"seconds": 0} for record in user.records().values()]


def test_surprises_hangs_and_crashes_fail_only_their_own_tests(user):
    user.writes("test_mine.py", TROUBLE)
    user.writes("test_broken.py", "def f(:")
    code, output = user.runs(f"{REPORTING} -n 1", LEMMATA_HANG_SECONDS="1")
    assert code == 1
    assert "3 failed, 1 passed, 1 error" in output
    assert "test_mine.wrong: refuted" in output and "k = 2" in output
    assert {name: record["verdict"] for name, record in user.records().items()} == {
        "wrong": "refuted",
        "sleeps": "error",
    }
    assert user.results()["problems"] == [
        "pytest could not collect test_broken.py",
        "test_mine.py::exits ended without a result",
    ]


def test_the_report_has_each_id_once(user, false_claim):
    user.writes("a/test_mine.py", false_claim)
    user.writes("b/test_mine.py", false_claim)
    user.writes("test_more.py", "from a.test_mine import lowers")
    code, output = user.runs(f"{REPORTING} --import-mode importlib")
    assert (code, "3 passed" in output) == (0, True)
    assert len(user.results()["claims"]) == len(user.results()["problems"]) == 1
    assert "b/test_mine.py::lowers repeats the id test_mine.lowers" in output


def test_ctrl_c_leaves_a_report_of_the_work_done(user, false_claim, stuck_claim):
    user.writes("test_mine.py", false_claim, stuck_claim)
    run = user.starts(REPORTING)
    user.waits_for((user.folder / "stuck").exists)
    run.send_signal(signal.SIGINT)
    assert user.finishes(run)[0] == pytest.ExitCode.INTERRUPTED
    assert (user.results()["complete"], list(user.records())) == (False, ["lowers"])


def test_newer_results_are_not_overwritten(user):
    user.out.mkdir()
    (user.out / "results.json").write_text('{"format": 99}')
    code, output = user.runs(REPORTING)
    assert (code, user.results()) == (pytest.ExitCode.USAGE_ERROR, {"format": 99})
    assert "results.json has format 99" in output


def test_an_unrelated_run_loads_only_the_plugin(user):
    (user.folder / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    ours = {name for name in sys.modules if name.startswith(('lemmata', 'numpy'))}\n"
        "    assert ours == {'lemmata', 'lemmata.pytest_plugin'}\n"
    )
    code, output = user.runs(PYTEST)
    assert code == 0, output
