"""What every format says about a result, in the same words."""

import shlex
from collections import Counter
from typing import Any

from lemmata.reports.values import Json

VERDICTS = ("refuted", "witnessed", "survived", "suspect", "inconclusive", "error")
MARKS = dict(zip(VERDICTS, "✗∃✓?…!", strict=True))
"""Colour is never the only sign of a verdict."""
STANDINGS = {
    "text": "stated by the text",
    "erratum": "the statement as printed",
    "repair": "a repair of a printed statement",
    "reading": "our reading of the text",
    "question": "a question that the text leaves open",
    "denied": "the text itself says that this is false",
    "ours": "our addition",
}


def truth(holds: bool) -> str:
    return "true" if holds else "false"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary(record: Json) -> str:
    """The statement's first paragraph, on one line."""
    return " ".join(record["statement"].partition("\n\n")[0].split())


def text_and_place(record: Json) -> tuple[str, str]:
    text, _, place = (record["source"] or "").partition(":")
    return text.strip(), place.strip()


def witness_noun(record: Json) -> str:
    return "counterexample" if record["quantifier"] == "forall" else "example"


def size_of_witness(witness: Json) -> str:
    if not witness.get("shrunk", True):
        return f"n = {witness['n']}, not yet shrunk"
    return f"n = {witness['n']}, the smallest{'' if witness.get('smallest') else ' found'}"


def proof_scope(record: Json) -> str | None:
    """The word "proved" never stands without sizes and method."""
    if (n := record["proved_up_to"]) is None:
        return None
    if scope := (record.get("proof") or {}).get("scope"):
        return str(scope) if "proved" in str(scope).lower() else f"proved {scope}"
    return f"proved for n ≤ {n}, by deciding every input exactly"


def evidence(record: Json) -> str:
    """How strong the verdict is, in a line."""
    if witness := record["witness"]:
        return f"exact {witness_noun(record)} at {size_of_witness(witness)}"
    if record["verdict"] != "survived":
        return str(record["reason"])
    sizes = [size["n"] for size in record["sizes"] if size["cases"]]
    searched = f"{counted(record['cases'], 'case')} ({record['exact']:,} exact)"
    searched += f" up to n = {max(sizes)}" if sizes else ""
    return "; ".join(filter(None, [proof_scope(record), searched]))


def strength(record: Json) -> str:
    if record["witness"]:
        return "witness"
    if record["verdict"] != "survived":
        return "none"
    return "searched" if record["proved_up_to"] is None else "proved"


def headline(results: Json) -> str:
    records = results["claims"]
    counts = Counter(record["verdict"] for record in records)
    verdicts = ", ".join(
        f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if counts[verdict]
    )
    surprises = sum(record["surprise"] for record in records)
    ending = counted(surprises, "surprise") if surprises else "No surprises"
    return f"{counted(len(records), 'claim')}{': ' * bool(records)}{verdicts}. {ending}."


def necessity(premise: Json) -> str:
    if premise["witness"]:
        return f"needed: without it, the claim fails at n = {premise['witness']['n']}"
    if error := premise.get("error"):
        return f"needed: without it, the predicate fails: {error}"
    return (
        f"perhaps not needed: no counterexample without it in {counted(premise['cases'], 'case')}"
    )


def tightness(inequality: Json) -> str:
    facts = []
    if equalities := inequality["equalities"]:
        facts.append(f"equality at n = {', '.join(str(case['n']) for case in equalities)}")
    if ratios := [size for size in inequality["sizes"] if size["ratio"] is not None]:
        best = max(ratios, key=lambda size: size["ratio"])
        facts.append(f"closest ratio short of equality {ratio(best['ratio'])}, at n = {best['n']}")
    if inequality["creeping"]:
        facts.append("it keeps getting closer as n grows, so it may fail at a larger size")
    return "; ".join(facts) or "no case came close"


def ratio(x: float | None) -> str:
    """Never rounded up to 1, which would read as equality."""
    if x is None:
        return "–"
    return f"1 − {1 - x:.1e}" if 0.9999 < x < 1 else f"{x:.4g}"


def command(name: str, record: Json, *more: Any) -> str:
    target = record["id"]
    if file := record["file"]:
        target = f"{'./' * file.startswith('-')}{file}::{target.rpartition('.')[2]}"
    return shlex.join(["lemmata", name, target, *map(str, more)])
