"""The benchmark's tasks: each a false claim, a true neighbour and the smallest known witness.

A file of claims lists its tasks in `TASKS`, by grade. A grade describes the claim, not a run:
*easy* claims fail widely or on tiny grids, *medium* ones need a narrow region or a rare premise,
and *hard* ones many points in a particular structure. `witnesses/` holds a witness of each listed
size, which the tests replay and no contender sees.
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from lemmata import Claim

PARTS = ("tuning", "unseen")
GRADES = ("easy", "medium", "hard")


@dataclass(frozen=True)
class Task:
    claim: Claim
    neighbour: Claim
    n: int
    grade: str
    part: str


def load(part: str) -> list[Task]:
    """Only this part's files are imported, so that the other stays unseen."""
    files = sorted(Path(__file__).parent.glob(f"{part}*.py"))
    tables = [import_module(f".{file.stem}", __package__).TASKS for file in files]
    return [
        Task(*row, grade, part)
        for grade in GRADES
        for table in tables
        for row in table.get(grade, ())
    ]
