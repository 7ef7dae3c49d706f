import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from textwrap import dedent

import psutil
import pytest

PATIENCE = 300
"""Only a failing test waits this long."""


class User:
    """Someone at a terminal, in a folder of their own."""

    def __init__(self, folder):
        self.folder, self.started = folder, []
        self.out = folder / "lemmata-report"

    def writes(self, name, *sources):
        (file := self.folder / name).parent.mkdir(exist_ok=True)
        file.write_text("\n".join(["from lemmata import *", *map(dedent, sources)]))

    def starts(self, command, **settings):
        """`command` follows `python -m`."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        process = subprocess.Popen(
            [sys.executable, "-m", *command.split()],
            cwd=self.folder,
            env=inherited | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        self.started.append(process)
        return process

    def finishes(self, process):
        """Its exit code, and all that it printed."""
        output = process.communicate(timeout=PATIENCE)[0]
        return process.returncode, output

    def runs(self, command, **settings):
        return self.finishes(self.starts(command, **settings))

    def waits_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline
            if self.started[-1].poll() is not None:
                assert condition(), self.finishes(self.started[-1])
            time.sleep(0.05)
        return value

    def results(self):
        return json.loads((self.out / "results.json").read_text())

    def records(self):
        return {record["id"].partition(".")[2]: record for record in self.results()["claims"]}

    def leaves(self):
        for process in self.started:
            if process.poll() is None:
                for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.communicate()


@pytest.fixture
def user(tmp_path):
    yield (user := User(tmp_path))
    user.leaves()


@pytest.fixture(scope="module")
def returning_user(tmp_path_factory):
    """For a run that several tests look at."""
    yield (user := User(tmp_path_factory.mktemp("user")))
    user.leaves()


@pytest.fixture(scope="session")
def false_claim():
    return """
        @claim(expect="false")
        @forall(X=points(), C=partitions(), D=refinements("C"))
        def lowers(X, C, D):
            "Refining lowers SSE."
            return sse(X, D) < sse(X, C)
    """


@pytest.fixture(scope="session")
def true_claim():
    return """
        @claim(effort=0.2)
        @forall(X=points(), C=partitions())
        def positive(X, C):
            return sse(X, C) >= 0
    """


@pytest.fixture(scope="session")
def stuck_claim():
    """It leaves a file named `stuck`, and does not return for an hour."""
    return """
        import pathlib, time

        @claim(effort=200)
        @forall(k=choices(1))
        def stuck(k):
            pathlib.Path("stuck").touch()
            time.sleep(3600)
    """
