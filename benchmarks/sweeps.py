"""Measure `lemmata sweep` from outside, as an operator runs it.

python benchmarks/sweeps.py cores     two cores against one; needs a quiet machine
python benchmarks/sweeps.py kills     kill -9 at random moments
python benchmarks/sweeps.py memory    the catalogue for 20 minutes: memory, folder and timing
"""

import json
import os
import random
import signal
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import psutil
import typer

app = typer.Typer(help=__doc__, add_completion=False, rich_markup_mode=None)

# It has one size, no proof and no diagnosis, so that every unit does the same kind of work.
ENDLESS = """
from lemmata import *

@claim(expect="false", min_n=8, max_n=8)
@exists(X=points(dim=2), C=partitions(k=3))
def endless(X, C):
    return log(1 + sse(X, C)) < -1
"""
# Each round adds one, so that every kill can fall on a witness that is being found or shrunk.
FALSE = """
@claim(expect="false")
@forall(X=points(), C=partitions(), D=refinements("C"))
def false_{0}(X, C, D):
    return {0} * sse(X, D) < {0} * sse(X, C)
"""
# Notes each witness as the search confirms it, in the worker, before anything is stored.
LOGGING = """
from lemmata.harness import pursuit

def logged(search, *rest, keep=pursuit.keep_witness):
    with open("confirmed.log", "a") as file:
        print(search.claim.id, file=file)
    keep(search, *rest)

pursuit.keep_witness = logged
"""


def start(folder: Path, seconds: float, *arguments: str) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "lemmata", "sweep", f"--hours={seconds / 3600}", *arguments]
    with (folder / "output.txt").open("w") as output:
        return subprocess.Popen(command, cwd=folder, stdout=output, start_new_session=True)


def stored(file: Path) -> dict:
    return json.loads(file.read_text())["content"]


@app.command()
def cores(seconds: float = 30) -> None:
    """The cases of one sweep with --jobs 2, over those of one with --jobs 1."""
    folder, cases = Path(mkdtemp()), []
    (folder / "claims.py").write_text(ENDLESS)
    for jobs in (1, 2):
        start(folder, seconds, "claims.py", f"--jobs={jobs}", f"--out={jobs}").wait()
        cases.append(stored(folder / f"{jobs}/sweep/journal.json")["history"][0]["cases"])
        print(f"--jobs {jobs}: {cases[-1]:,} cases in {seconds:g} s")
    print(f"ratio: {cases[1] / cases[0]:.2f}")


@app.command()
def kills(rounds: int = 20, jobs: int = 2, seed: int = 0) -> None:
    """Kill a one-hour sweep again and again: in turn its main process, and all its processes."""
    folder, rng, source = Path(mkdtemp()), random.Random(seed), ENDLESS + LOGGING
    out, losses, lost_witnesses, held = folder / "lemmata-report", [], [], set()
    kept = 0.0
    (log := folder / "confirmed.log").touch()
    for turn in range(1, rounds + 1):
        (folder / "claims.py").write_text(source := source + FALSE.format(turn))
        started, sweep = time.time(), start(folder, 3600, "claims.py", f"--jobs={jobs}")
        time.sleep(rng.uniform(1, 25))
        assert sweep.poll() is None, "the sweep did not resume"
        killed = time.time()
        (os.kill if turn % 2 else os.killpg)(sweep.pid, signal.SIGKILL)
        sweep.wait()

        files = {file: json.loads(file.read_text()) for file in out.rglob("*.json")}
        counts = [part for file in out.glob("*/claims/*.json") for part in stored(file)["counts"]]
        earlier, kept = kept, sum(part["seconds"] for part in counts)
        # Starting up counts as lost too.
        losses.append(killed - started - (kept - earlier) / jobs)
        before, held = held, {c["claim"] for f, c in files.items() if f.parent.name == "witnesses"}
        confirmed = {line.split()[0] for line in log.read_text().splitlines()}
        lost_witnesses += (before | confirmed) - held
        print(f"kill {turn} at {killed - started:.1f} s: {losses[-1]:.1f} s of it not stored")
    code = start(folder, 30, "claims.py", f"--jobs={jobs}").wait()
    print(f"every file parsed; {len(held)} witnesses held; lost: {lost_witnesses or 'none'}")
    print(f"work lost: median {statistics.median(losses):.1f} s, most {max(losses):.1f} s")
    print(f"a last sweep of the folder exits with {code}")


@app.command()
def memory(minutes: float = 20, jobs: int = 2) -> None:
    """Sweep the catalogue, and print the state after each tenth of the budget."""
    folder, seconds, megabyte = Path(mkdtemp()), 60 * minutes, 1 << 20
    started, sweep = time.monotonic(), start(folder, seconds, f"--jobs={jobs}")
    main, samples, tenths = psutil.Process(sweep.pid), [], 1
    print(f"in {folder}\nminute  main MB  largest worker MB (median, most)  folder MB")
    while sweep.poll() is None:
        time.sleep(0.25)
        with suppress(psutil.Error, ValueError, FileNotFoundError):
            worker = max(child.memory_info().rss for child in main.children())
            samples.append(worker / megabyte)
            if (now := time.monotonic() - started) > (tenths / 10 - 0.02) * seconds:
                size = sum(file.stat().st_size for file in folder.rglob("*.json")) / megabyte
                print(
                    f"{now / 60:6.1f} {main.memory_info().rss / megabyte:8.0f} "
                    f"{statistics.median(samples):18.0f} {max(samples):14.0f} {size:10.1f}"
                )
                samples, tenths = [], tenths + 1
    taken = time.monotonic() - started
    print(f"{sum(os.times()[2:4]):.0f} CPU-seconds")
    print(f"exit {sweep.returncode} after {taken:.1f} s: {taken / seconds - 1:+.2%} of the budget")


if __name__ == "__main__":
    app()
