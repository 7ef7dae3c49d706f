"""A claim's result as plain text, for the terminal and for a pytest failure."""

from collections.abc import Iterator

from lemmata.reports import wording
from lemmata.reports.values import Json, as_text, decisions, input_values, levels, printable


def worked_check(case: Json, record: Json | None = None) -> Iterator[str]:
    """The lines that the claim's page shows. With the record, partitions are written as sets."""
    return map(printable, _worked_check(case, record or {}))


def _worked_check(case: Json, record: Json) -> Iterator[str]:
    for name, value in input_values(case, record).items():
        yield f"{name} = {as_text(value)}"
    for premise in case.get("premises", []):
        yield f"premise {'holds' if premise['holds'] else 'fails'}: {premise['label']}"
        yield from (f"  {step['text']} = {as_text(step)}" for step in premise.get("steps", []))
    for level in levels(case):
        if "call" in level and level["steps"]:
            yield f"within {level['call']}:"
        for step in level.get("steps", []):
            verb = "is" if step["type"] == "truth" else "="
            yield f"{'  ' * ('call' in level)}{step['text']} {verb} {as_text(step)}"
    for i, comparison in enumerate(decisions(case)):
        line = f"it turns on {comparison['text']}, which" if i else comparison["text"]
        line += f" is {wording.truth(comparison['holds'])}"
        line += f" at {turn}" if (turn := wording.turn(comparison)) else ""
        if relation := comparison.get("relation"):
            line += f": {as_text(comparison['left'])} {relation} {as_text(comparison['right'])}"
        yield line


def describe(record: Json) -> str:
    case = record["witness"] or record["error"] or record["suspect"] or {}
    heading = f"{record['id']}: {record['verdict']} (expected {record['expect']}): "
    lines = [*worked_check(case, record), *map(printable, case.get("traceback", "").splitlines())]
    if not case:
        lines += [printable(line) for line in _coverage(record)]
    return "\n  ".join([printable(heading + record["reason"]), *lines])


def _coverage(record: Json) -> Iterator[str]:
    if scope := (record["proof"] or {}).get("scope") or wording.proof_scope(record):
        yield wording.sentence(scope)
    if record["left_for_floats"]:
        yield f"It is not exact from {record['left_for_floats']}"
    for premise in record["premises"]:
        yield f"{premise['cases']:,} cases met the premise: {premise['label']}"
    for kind in record["covers"]:
        yield f"{kind['cases']:,} cases were of the kind: {kind['label']}"
    diagnosis = record.get("diagnosis") or {}
    for premise in diagnosis.get("premises", []):
        yield f"{premise['label']}: {wording.necessity(premise, record)}"
        yield from (f"  {line}" for line in worked_check(premise["witness"] or {}, record))
    for inequality in diagnosis.get("inequalities", []):
        yield f"{inequality['text']}: {wording.tightness(inequality, record)}"
