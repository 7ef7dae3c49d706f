import time
from itertools import count
from textwrap import dedent

import pytest

from lemmata.harness.store import write_json
from lemmata.running.pool import Confirmed
from lemmata.running.stopping import Stop
from lemmata.running.sweeps import sweep as loop
from lemmata.running.sweeps.folder import locked
from lemmata.running.targets import resolve


@pytest.fixture
def claims(tmp_path, monkeypatch):
    """Writes `mine.py`. Each version gets its own folder, as a process loads a file only once."""
    monkeypatch.syspath_prepend(tmp_path)
    versions = count()

    def write(*sources):
        file = tmp_path / f"version{next(versions)}" / "mine.py"
        file.parent.mkdir()
        file.write_text("\n".join(["from lemmata import *", *map(dedent, sources)]))
        addresses, problems = resolve([str(file)])
        assert not problems
        return addresses

    return write


class InlinePool:
    """Runs each unit in this process, and keeps it for the test to look at."""

    def __init__(self):
        self.waiting, self.done = [], []

    @property
    def free(self):
        return 1 - len(self.waiting)

    def submit(self, unit):
        self.waiting.append(unit)

    def wait(self):
        unit, witnesses = self.waiting.pop(), []
        result = unit.run(witnesses.append)
        self.done.append(unit)
        return [(unit, message) for message in (*map(Confirmed, witnesses), result)]


@pytest.fixture
def night(tmp_path, monkeypatch):
    """Sweeps until nothing is left or `until(records, units)` holds, whatever the load."""
    monkeypatch.setattr(loop, "LONGEST_UNIT", 0.1)

    def sweep(addresses, until=None, *, out=tmp_path / "out", shard=(1, 1), seed=0):
        pool, stop = InlinePool(), Stop()
        with locked(out) as folder:
            run = loop.Sweep(folder, addresses, loop.Shard(*shard), seed)

            def look(_):
                records = [campaign.memory.record() for campaign in run.campaigns.values()]
                stop.requested = bool(until and until(records, pool.done))

            note = run.search(pool, now := time.monotonic(), now + 300, stop, look)
            assert stop.requested or note, "the sweep never got there"
            write_json(out / "results.json", report := run.report([], complete=True))
            folder.mark_told(report)
        return report | {"units": pool.done}

    return sweep


@pytest.fixture
def contents():
    return lambda folder: {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*.json")}
