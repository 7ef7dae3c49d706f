"""Sweeps of an hour, which these tests end as soon as they have seen enough."""

import json
import os
import signal

import psutil
import pytest

SWEEP = "lemmata sweep mine.py --hours 1"
# The first call waits, so that a test can kill a process in the middle of a unit.
GATED = """
    import os, time
    import helpers

    @claim(min_n=2, max_n=2, effort=100)
    @forall(k=choices(*range(helpers.COUNT)))
    def gated(k):
        if not os.path.exists(GATE):
            with open(GATE + ".new", "w") as file:
                file.write(f"{os.getpid()} {os.getppid()}")
            os.rename(GATE + ".new", GATE)
            time.sleep(3600)
        return k >= 0
"""


@pytest.fixture
def gate(user, false_claim):
    """Writes `mine.py`. Calling it waits for the gated call, and gives its process and parent."""
    file = user.folder / "gate"
    user.writes("helpers.py", "COUNT = 150")
    user.writes("mine.py", f"GATE = {str(file)!r}", false_claim, GATED)

    def processes():
        user.waits_for(file.exists)
        return [psutil.Process(int(pid)) for pid in file.read_text().split()]

    return processes


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_second_sweep_is_refused_and_the_first_resumes_after_kill_9(user, gate):
    first = user.starts(f"{SWEEP} --jobs 1")
    worker, _ = gate()
    code, output = user.runs(SWEEP)
    assert code == 2
    assert "another sweep or merge is using lemmata-report" in output

    first.kill()
    user.finishes(first)
    (witness,) = (json.loads(file.read_text()) for file in user.out.glob("witnesses/*"))
    code, output = user.runs(f"{SWEEP} --jobs 1")
    assert is_gone(worker)
    assert code == 0
    # The killed sweep told nobody, so its counterexample is still news.
    assert output.partition("\n")[0].startswith("Since the last sweep")
    assert "New counterexample at n = 3" in output
    assert user.records()["lowers"]["witness"]["inputs"] == witness["inputs"]
    assert len(user.results()["history"]) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_report(user, gate, number):
    sweep = user.starts(f"{SWEEP} --jobs 1")
    gate()
    os.killpg(sweep.pid, number)
    assert user.finishes(sweep)[0] == 130
    assert (user.results()["complete"], list(user.records())) == (False, ["lowers"])


def test_shards_merge_into_one_report_that_fails_on_a_surprise(user, false_claim):
    user.writes("mine.py", false_claim, "@forall(k=choices(1))\ndef exits(k): raise SystemExit")
    assert [user.runs(f"{SWEEP} --shard {i}/2 --out {i}")[0] for i in (1, 2)] == [0, 1]
    code, output = user.runs("lemmata merge 1")
    assert (code, "Nothing is known of mine.exits" in output) == (2, True)
    assert user.runs("lemmata merge 1 2")[0] == 1
    assert [record["verdict"] for record in user.records().values()] == ["refuted", "error"]


@pytest.mark.parametrize("options", ["--hours 0", "--hours nan", "--hours 1 --shard 0/4"])
def test_wrong_usage_is_refused(user, options):
    code, output = user.runs(f"lemmata sweep {options}")
    assert (code, user.out.exists()) == (2, False)
    assert options.split()[-2] in output


def test_a_dask_cluster_finishes_though_a_worker_is_killed(user, gate):
    pytest.importorskip("distributed")
    # The cluster works elsewhere, and so has the user's files only if the sweep sends them.
    cluster = type(user)(user.folder / "cluster")
    cluster.folder.mkdir()
    common = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file at"
    try:
        cluster.starts(f"dask scheduler --port 0 {common}")
        at = cluster.folder / "at"
        cluster.waits_for(lambda: at.exists() and at.read_text().endswith("}"))
        options = f"--nthreads 1 --no-nanny --local-directory . {common}"
        workers = {cluster.starts(f"dask worker {options}").pid for _ in range(2)}
        sweep = user.starts(f"{SWEEP} --scheduler {json.loads(at.read_text())['address']}")
        child, worker = gate()
        assert worker.pid in workers
        worker.kill()
        code, output = user.finishes(sweep)
        assert code == 0, output
        assert is_gone(child)
    finally:
        cluster.leaves()
    records = user.records()
    assert records["lowers"]["witness"]["smallest"]
    assert (records["gated"]["verdict"], records["gated"]["cases"]) == ("survived", 150)
