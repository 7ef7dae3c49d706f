"""Running the axiom suite in worker processes."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lemmata.axioms import load
from lemmata.axioms.findings import concluded
from lemmata.axioms.implementation import Unsuitable
from lemmata.axioms.suite import ladders
from lemmata.harness.checking import Options
from lemmata.harness.evidence import Json
from lemmata.harness.records import shown_path
from lemmata.running.stopping import Stop
from lemmata.running.targets import Address
from lemmata.running.workers import check_all

DECLARATION = '''\
"""Written by `lemmata axioms`, so that `lemmata replay`, `check` and `sweep` find its claims."""

from pathlib import Path

from lemmata.axioms import axioms_of, load

folder = Path(__file__).resolve().parent / {folder!r}
globals().update(axioms_of(load({target!r}, folder, **{options!r})))
'''


def declare(
    targets: Sequence[str], options: dict[str, Any], only: Sequence[str], out: Path
) -> list[list[Address]]:
    """The ladder of each axiom of each target. Their claims are declared in files in `out`."""
    files: dict[Path, str] = {}
    found, names = [], set[str]()
    folder = os.path.relpath(Path.cwd(), out.resolve())
    for target in targets:
        implementation = load(target, Path.cwd(), **options)
        if (file := out.absolute() / f"{implementation.slug}_axioms.py") in files:
            raise Unsuitable(f"two algorithms are called {implementation}: give each a name")
        files[file] = DECLARATION.format(folder=folder, target=target, options=options)
        for name, ladder in ladders(implementation).items():
            names.add(name)
            if name in only or not only:
                found.append([Address(file, claim.id) for claim in ladder])
    if unknown := set(only) - names:
        raise Unsuitable(f"{min(unknown)!r} is none of the axioms {', '.join(sorted(names))}")
    out.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        file.write_text(text, "utf-8")
    return found


def descend(
    found: list[list[Address]],
    options: Options,
    stored: Sequence[Json],
    out: Path,
    jobs: int,
    stop: Stop,
) -> Iterator[Json]:
    """Each ladder's records, rung by rung. A rung is tried only if the one before has failed."""
    while found and not stop.requested:
        failed = set()
        for record in check_all([rungs[0] for rungs in found], options, stored, out, jobs, stop):
            failed |= {record["id"]} if record["verdict"] == "refuted" else set()
            yield record
        found = [rest for first, *rest in found if rest and first.id in failed]


def gathered(found: list[list[Address]], records: Sequence[Json]) -> list[Json]:
    """In the suite's order, with each axiom's finding in its cell."""
    by_id, ordered = {record["id"]: record for record in records}, []
    for ladder in found:
        file = {"file": ladder[0].file and shown_path(ladder[0].file)}
        if tried := [by_id[rung.id] | file for rung in ladder if rung.id in by_id]:
            ordered += concluded(tried)
    return ordered
