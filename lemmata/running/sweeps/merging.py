"""Adding up the folders of several sweeps."""

from collections.abc import Sequence
from pathlib import Path

from lemmata.harness.evidence import Json
from lemmata.harness.store import Refusal, WitnessKeeper, witness_name, witnesses_in
from lemmata.running.sweeps.folder import Folder, Journal


def merge(sources: Sequence[Path], into: Folder) -> Json:
    """Returns the report. Every source is read before anything is written."""
    folders = [Folder(source) for source in sources]
    for folder in folders:
        if not folder.journal.history:
            raise Refusal(f"{folder.out} holds no sweep: name the --out folder of `lemmata sweep`")
    witnesses = [witness for source in sources for witness in witnesses_in(source)]
    known = {witness_name(witness): witness for witness in witnesses_in(into.out)}
    for witness in witnesses:
        ours = known.get(name := witness_name(witness))
        if not ours or (witness.get("shrunk") and not ours.get("shrunk")):
            WitnessKeeper(into.out)(witness)
            known[name] = witness

    before = dict(into.memories)
    for folder in folders:
        for id, memory in folder.memories.items():
            into.memories[id] = into.memories.get(id, memory).merged(memory)
    for id, memory in into.memories.items():
        if memory != before.get(id):
            into.save(memory)

    journal, history = into.journal, into.journal.history
    journals = [journal, *(folder.journal for folder in folders)]
    journal.claims = _current_claims(journals)
    runs = sorted((run for j in journals for run in j.history), key=lambda r: (r.seconds, r.news))
    journal.history = sorted({r.id: r for r in runs}.values(), key=lambda r: (r.started, r.id))
    missing = ", ".join(id for id in journal.claims if id not in into.memories)
    problems = [f"Is a shard missing? Nothing is known of {missing}."] if missing else []
    report = into.report([id for id in journal.claims if id in into.memories], problems)
    if journal.history == history and not report["since_last_sweep"]:
        report["since_last_sweep"] = journal.news
    return report


def _current_claims(journals: list[Journal]) -> list[str]:
    """A journal that another one continues may still list claims that have since been removed."""
    runs = [{run.id for run in journal.history} for journal in journals]
    current = [j for j, own in zip(journals, runs, strict=True) if not any(own < r for r in runs)]
    return list(dict.fromkeys(id for journal in current for id in journal.claims))
