import os
import signal

import pytest

TROUBLE = """
    import collections, itertools, os, signal, time

    @claim(min_n=5, max_n=3)
    @forall(X=points())
    def no_size(X):
        return True

    @forall(X=points())
    def silent(X):
        X[0, 0] > 0

    @forall(k=choices(1, 2))
    def raises(k):
        return {1: True}[k]

    @forall(k=choices(1, 2))
    def sleeps(k):
        return k == 1 or time.sleep(3600)

    @forall(k=choices(1, 2))
    def spins_in_c(k):
        return k == 1 or collections.deque(itertools.repeat(0), 0)

    @forall(k=choices(1, 2))
    def exits(k):
        return k == 1 or os._exit(3)

    @forall(k=choices(1, 2))
    def is_killed(k):
        return k == 1 or os.kill(os.getpid(), signal.SIGKILL)

    @claim(effort=100)
    @forall(k=choices(1, 2))
    def hoards(k):
        return k == 1 or (b"x" * 500_000_000, time.sleep(3600))

    @forall(k=choices(1, 2))
    def is_killed_once(k):
        if not os.path.exists("killed"):
            open("killed", "w").close()
            os.kill(os.getpid(), signal.SIGKILL)
        return k > 0
"""
ERRORS = {
    "no_size": "no size n has min_n = 5 <= n <= max_n = 3 (mine.py:5: ",
    "silent": "returned nothing: end it with `return <proposition>` (mine.py:10: ",
    "raises": "KeyError: 2 (mine.py:16: return {1: True}[k])",
    "sleeps": "did not return within 1 s (mine.py:20: ",
    "spins_in_c": "the predicate did not return within",
    "exits": "killed its process (exit code 3)",
    "is_killed": "killed its process (signal 9",
    "hoards": "took more than 0.4 GB of memory",
}


def test_each_kind_of_trouble_is_named_and_the_rest_go_on(user, false_claim):
    user.writes("mine.py", TROUBLE, false_claim)
    user.writes("broken.py", "def f(:")
    user.writes("failing.py", "1 / 0")
    user.writes("empty.py")
    code, output = user.runs(
        "lemmata check broken.py failing.py empty.py absent.py mine.py::lowerz mine.py --jobs 2",
        LEMMATA_HANG_SECONDS="1",
        LEMMATA_MEMORY_GB="0.4",
    )
    assert code == 2
    assert user.results()["problems"] == [
        "SyntaxError: invalid syntax (broken.py:2: def f(:)",
        "ZeroDivisionError: division by zero (failing.py:2: 1 / 0)",
        "empty.py declares no claim: decorate one with @claim and @forall",
        "there is no file absent.py",
        "no claim has the id mine.lowerz: did you mean mine.lowers?",
    ]
    assert all(f"error: {problem}\n" in output for problem in user.results()["problems"])
    records = user.records()
    for name, message in ERRORS.items():
        assert records[name]["verdict"] == "error"
        assert message in records[name]["reason"]
        assert message in output
        if name not in ("no_size", "silent"):
            assert records[name]["error"]["inputs"] == {"k": 2}
    assert records["is_killed_once"]["verdict"] == "survived"
    assert records["lowers"]["verdict"] == "refuted"


def test_results_do_not_depend_on_the_number_of_jobs(user, false_claim, true_claim):
    user.writes("mine.py", true_claim, false_claim, true_claim.replace("positive", "again"))
    runs = []
    for jobs in (1, 2):
        assert user.runs(f"lemmata check mine.py --fresh --seed 3 --jobs {jobs}")[0] == 0
        runs.append([record | {"seconds": 0} for record in user.records().values()])
    assert runs[0] == runs[1]


def test_a_surprise_exits_with_1_from_files_named_like_our_packages(user, false_claim):
    user.writes("own/strategies.py", "clouds = points()")
    claim = false_claim.replace("points()", "clouds").replace('expect="false"', "")
    user.writes("own/theorems.py", "from strategies import clouds", claim)
    code, output = user.runs("lemmata check own/theorems.py")
    assert code == 1
    assert "theorems.lowers: refuted" in output
    assert (user.out / "index.html").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("sse.no_such_claim", "no claim has the id sse.no_such_claim"),
        ("--engine steam", "there is no engine 'steam'"),
        ("--jobs 0", "--jobs"),
        ("--budget nan", "--budget"),
    ],
)
def test_wrong_usage_exits_with_2_and_writes_nothing(user, options, message):
    code, output = user.runs(f"lemmata check {options}")
    assert (code, user.out.exists()) == (2, False)
    assert message in output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_report_of_the_work_done(user, false_claim, stuck_claim, number):
    user.writes("mine.py", false_claim, stuck_claim)
    check = user.starts("lemmata check mine.py --jobs 1")
    user.waits_for((user.folder / "stuck").exists)
    os.killpg(check.pid, number)
    code, output = user.finishes(check)
    assert code == 130
    assert "Traceback" not in output
    assert not user.results()["complete"]
    assert [record["verdict"] for record in user.records().values()] == ["refuted"]
