"""The record of runs, one JSON object a line, and the tables and plot made from it."""

import json
import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout

from .tasks import Task

Run = dict[str, Any]
DEADLINES = (0.1, 1, 10, 60)
RELIABLE_WITHIN, RELIABLE_SHARE = 10, 0.8


def read(file: Path) -> list[Run]:
    if not file.exists():
        return []
    with FileLock(Path(f"{file}.locks", "record")):
        return [json.loads(line) for line in file.read_text().splitlines()]


def append(file: Path, run: Run) -> None:
    with FileLock(Path(f"{file}.locks", "record")), file.open("a") as lines:
        lines.write(json.dumps(run) + "\n")


@contextmanager
def reserved(file: Path, job: Run, limit: float, shrink: bool) -> Iterator[bool]:
    """Whether the job is ours to do: no other process is at it, and no earlier run answers it."""

    def answers(run: Run) -> bool:
        if run["error"] or not job.items() <= run.items():
            return False
        return bool(run["shrink"] >= shrink if run["witness"] else run["limit"] >= limit)

    with ExitStack() as held:
        try:
            name = "-".join(map(str, job.values()))
            held.enter_context(FileLock(Path(f"{file}.locks", name), blocking=False))
        except Timeout:
            yield False
        else:
            yield not any(map(answers, read(file)))


def tabulate(runs: list[Run], tasks: Iterable[Task]) -> pd.DataFrame:
    """The latest run of each contender, claim and seed, for these tasks and their neighbours."""
    known = {
        claim.id: {"part": task.part, "grade": task.grade, "listed": task.n, "false": is_false}
        for task in tasks
        for claim, is_false in ((task.claim, True), (task.neighbour, False))
    }
    latest = {(run["contender"], run["claim"], run["seed"]): run for run in runs}
    return pd.DataFrame(
        run
        | known[run["claim"]]
        | {
            "seconds": run["seconds"] if run["witness"] else math.inf,
            "n": run["witness"]["n"] if run["witness"] else math.nan,
        }
        for run in latest.values()
        if run["claim"] in known
    )


def markdown(runs: pd.DataFrame, tasks: list[Task]) -> str:
    sections = []
    for part, of_part in runs.groupby("part"):
        chosen = [task for task in tasks if task.part == part]
        sections += [
            f"## {str(part).capitalize()} claims",
            _table(
                [_summary(str(name), own, chosen) for name, own in of_part.groupby("contender")]
            ),
            "By claim: median CPU seconds (runs that refuted it / runs), and the least n found.",
            _table([_detail(task, of_part[of_part.claim == task.claim.id]) for task in chosen]),
        ]
    return "\n\n".join(sections) + "\n"


def _summary(contender: str, runs: pd.DataFrame, tasks: list[Task]) -> dict[str, Any]:
    false, true = runs[runs.false], runs[~runs.false]
    shrunk = false[false.n.notna() & false.shrink]
    shares = (false.seconds <= RELIABLE_WITHIN).groupby(false.claim).mean()
    reliable = f"{(shares >= RELIABLE_SHARE).sum()}/{len(shares)}"
    return {
        "contender": contender,
        "claims run": f"{len(shares)}/{len(tasks)}",
        "runs": len(false),
        **{f"{deadline} s": _share(false, deadline) for deadline in DEADLINES},
        f"claims refuted in {RELIABLE_WITHIN} s by {RELIABLE_SHARE:.0%} of seeds": (
            reliable if _observed(false, RELIABLE_WITHIN) else "–"
        ),
        "shrunk to the listed n": f"{(shrunk.n <= shrunk.listed).sum()}/{len(shrunk)}",
        "true neighbours refuted": f"{true.n.notna().sum()}/{len(true)}",
        "errors": runs.error.notna().sum(),
    }


def _observed(runs: pd.DataFrame, deadline: float) -> bool:
    """Whether each run found a witness or went on this long, so that a share is not a guess."""
    return bool(len(runs) and (runs.n.notna() | (runs.limit >= deadline)).all())


def _horizon(runs: pd.DataFrame) -> pd.Series:
    """For each run: how long its seed was given, on every claim that it did not refute sooner."""
    longest = runs.limit.groupby(runs.seed).transform("max")
    return runs.limit.where(runs.n.isna(), longest).groupby(runs.seed).transform("min")


def _share(runs: pd.DataFrame, deadline: float) -> str:
    """Over the seeds that ran this long on every claim."""
    seeds = runs if _observed(runs, deadline) else runs[_horizon(runs) >= deadline]
    if seeds.empty:
        return "–"
    fewer = f" ({seeds.seed.nunique()} of the seeds)" if len(seeds) < len(runs) else ""
    return f"{(seeds.seconds <= deadline).mean():.0%}{fewer}"


def _detail(task: Task, runs: pd.DataFrame) -> dict[str, Any]:
    row = {"claim": f"`{task.claim.id}`", "grade": task.grade, "listed n": task.n}
    for contender, own in runs.groupby("contender"):
        median = own.seconds.median()
        time = f"{median:.2f}" if math.isfinite(median) else f"> {own.limit.min():g}"
        size = f", n = {own.n.min():g}" if own.n.count() else ""
        row[str(contender)] = f"{time} ({own.n.count()}/{len(own)}){size}"
    return row


def _table(rows: list[dict[str, Any]]) -> str:
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([row.get(name, "") for name in names] for row in rows)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def plot(runs: pd.DataFrame, file: Path) -> None:
    """The share of runs that have refuted their claim, against time."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    false = runs[runs.false]
    parts = sorted(set(runs.part))
    colours = {name: f"C{i}" for i, name in enumerate(sorted(set(runs.contender)))}
    figure = Figure(figsize=(2 + 4 * len(parts), 4), layout="constrained")
    panels = figure.subplots(1, len(parts), sharex=True, sharey=True, squeeze=False)[0]
    curves = {}
    for part, panel in zip(parts, panels, strict=True):
        for name, own in false[false.part == part].groupby("contender"):
            end = (horizon := _horizon(own)).max()
            times = [1e-3, *sorted(own.seconds[own.seconds <= end]), end]
            shares = [(own.seconds[horizon >= time] <= time).mean() for time in times]
            (curves[name],) = panel.step(times, shares, where="post", color=colours[name])
        panel.set(title=f"{part} claims", xlabel="CPU seconds", xscale="log", ylim=(0, 1.02))
        panel.set_xlim(0.01, runs.limit.max())
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("runs that refuted their claim")
    figure.legend(curves.values(), curves, loc="outside right center", frameon=False)
    figure.savefig(file)
