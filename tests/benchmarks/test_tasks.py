"""The search benchmark is what it says: each claim is false at its listed size."""

import json
from pathlib import Path

import pytest

from benchmarks.search import tasks
from benchmarks.search.contenders import CONTENDERS, race
from lemmata.harness.evaluation import decide, in_domain

TASKS = [task for part in tasks.PARTS for task in tasks.load(part)]


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.claim.id)
def test_the_listed_witness_is_one(task):
    file = Path(tasks.__file__).with_name("witnesses") / f"{task.part}.json"
    case = task.claim.space.from_json(task.n, json.loads(file.read_text())[task.claim.id]["inputs"])
    outcome = decide(task.claim, case)
    assert outcome.witnesses[0] and not outcome.left_for_floats and in_domain(task.claim, case)


@pytest.mark.parametrize("contender", CONTENDERS)
def test_each_contender_refutes_an_easy_claim(contender):
    easy = next(task.claim for task in TASKS if task.claim.id.endswith("refining_lowers_sse"))
    assert race(contender, easy, seed=0, limit=30, shrink=False)["witness"]
