"""What every format says about a result, in the same words."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable
from typing import Any

from lemmata.reports.values import Json, arguments, as_text

MEANINGS = {
    "refuted": "It has a counterexample, confirmed in exact arithmetic.",
    "witnessed": "It says that something exists, and has an example, confirmed in the same way.",
    "survived": "It failed in no case tried. That is a proof only at the sizes named as proved.",
    "suspect": "It seems to fail, but exact arithmetic cannot confirm that.",
    "inconclusive": "Too few cases met its premises, or the search for an example found none.",
    "error": "Its predicate raised, hung, crashed or kept state between calls.",
}
MARKS = dict(zip(MEANINGS, "✗∃✓?○!", strict=True))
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


UNSIZED = ("choices", "strategy", "reals")
ROLES = {
    "points": "points, one a row",
    "graphs": "edge weights",
    "distances": "distances",
    "enhancements": "{of}, no larger within clusters and no smaller between them",
    "weights": "weights",
    "partitions": "a clustering",
    "ordered_partitions": "a clustering, in this order",
    "refinements": "a refinement of {of}",
    "ordered_refinements": "a refinement of {of}, in this order",
    "rivals": "as many clusters as {of}",
    "chains": "each refines the one before",
}


def role(name: str, record: Json) -> str:
    """What an input is, in a few words."""
    declaration = record["inputs"].get(name, {"kind": None, "declared": ""})
    return ROLES.get(declaration["kind"], "").format(
        of=arguments(declaration["declared"]).get("of")
    )


def truth(holds: bool) -> str:
    return "true" if holds else "false"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def sentence(text: str) -> str:
    """With a full stop, and a capital unless it starts with a name or a symbol."""
    start = text[:1].upper() if re.match("[a-z]{2,}[ :]", text) else text[:1]
    return f"{start}{text[1:].rstrip('.')}."


def key(keys: Iterable[str]) -> str:
    """The keys of several figures, with each sentence once."""
    return " ".join(dict.fromkeys(part for key in keys for part in re.split(r"(?<=\.) ", key)))


def coverage(record: Json) -> str:
    if line := record["left_for_floats"]:
        return (
            f"Of {counted(record['evaluated'], 'case')} tried, {record['cases']:,} met every "
            f"premise. Those counted as exact are not, once they reach {line}"
        )
    told = [
        f"Of {counted(record['evaluated'], 'case')} tried, {record['cases']:,} met every premise, "
        f"and {record['exact']:,} of those were decided in exact arithmetic."
    ]
    told += ["The rest were screened in floating point."] * (record["cases"] > record["exact"])
    for count, what in [
        (record["undefined"], "Cases in which the claim is undefined"),
        (record["undecided"], "Cases that exact arithmetic could not decide"),
        (record["unchecked"], "Apparent failures left unchecked, as others proved to be rounding"),
    ]:
        told += [f"{what}: {count:,}."] * bool(count)
    return " ".join(told)


def summary(record: Json) -> str:
    """The statement's first paragraph, on one line."""
    return " ".join(record["statement"].partition("\n\n")[0].split())


def text_and_place(record: Json) -> tuple[str, str]:
    text, _, place = (record["source"] or "").partition(":")
    return text.strip(), place.strip()


def witness_noun(record: Json) -> str:
    return "counterexample" if record["quantifier"] == "forall" else "example"


def is_sized(record: Json) -> bool:
    return any(kind["kind"] not in UNSIZED for kind in record["inputs"].values())


def _size_of_witness(record: Json) -> str:
    if not is_sized(record):
        return ""
    witness = record["witness"]
    if not witness.get("shrunk", True):
        return f" at n = {witness['n']}, not yet shrunk"
    return (
        f" at n = {witness['n']}, the smallest {'possible' if witness.get('smallest') else 'found'}"
    )


def proof_scope(record: Json) -> str | None:
    """The word "proved" never stands without sizes and method."""
    if (n := record["proved_up_to"]) is None:
        return None
    if (proof := record["proof"]) and proof["up_to"] == n:
        scope = proof["scope"].partition("; stopped")[0].removesuffix(".")
        return f"{scope[0].lower()}{scope[1:]}"
    return f"proved for n ≤ {n}, by deciding every input exactly"


def no_example_up_to(record: Json) -> int | None:
    """How far an `exists` claim is proved to have none."""
    return (record["proof"] or {}).get("up_to") if record["quantifier"] == "exists" else None


def _no_example(record: Json) -> str | None:
    scope = no_example_up_to(record) and record["proof"]["scope"].partition("; stopped")[0]
    return f"{scope[0].lower()}{scope[1:].removesuffix('.')}" if scope else None


def at_size(record: Json, *sizes: int) -> str:
    """Nothing, where no input has a size."""
    return f" at n = {', '.join(map(str, sizes))}" * is_sized(record)


def evidence(record: Json) -> str:
    """How strong the verdict is, in a line."""
    if record["witness"]:
        return f"exact {witness_noun(record)}{_size_of_witness(record)}"
    if record["verdict"] != "survived":
        return "; ".join(filter(None, [record["reason"], _no_example(record)]))
    sizes = [size["n"] for size in record["sizes"] if size["cases"]]
    searched = f"held in {counted(record['cases'], 'case')}"
    searched += f" up to n = {max(sizes)}" if sizes and is_sized(record) else ""
    exact = "all" if record["exact"] == record["cases"] else f"{record['exact']:,}"
    searched += " (not exactly)" if record["left_for_floats"] else f" ({exact} decided exactly)"
    creeps = any(each["creeping"] for each in (record["diagnosis"] or {}).get("inequalities", []))
    caution = "but it comes closer to failing as n grows" * creeps
    return "; ".join(filter(None, [proof_scope(record), searched, caution]))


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
        f"{counts[verdict]:,} {verdict}" for verdict in MEANINGS if counts[verdict]
    )
    surprises = sum(record["surprise"] for record in records)
    ending = counted(surprises, "surprise") if surprises else "No surprises"
    return f"{counted(len(records), 'claim')}{': ' * bool(records)}{verdicts}. {ending}."


def necessity(premise: Json, record: Json) -> str:
    if premise["witness"]:
        return f"needed: without it, the claim fails{at_size(record, premise['witness']['n'])}"
    if error := premise.get("error"):
        return f"needed: without it, the predicate fails: {error}"
    return (
        f"perhaps not needed: no counterexample without it in {counted(premise['cases'], 'case')}"
    )


def tightness(inequality: Json, record: Json) -> str:
    facts = []
    if equalities := inequality["equalities"]:
        facts.append(f"equality holds{at_size(record, *(case['n'] for case in equalities))}")
    if ratios := [size for size in inequality["sizes"] if size["ratio"] is not None]:
        best = max(ratios, key=lambda size: size["ratio"])
        place = f",{at_size(record, best['n'])}".removesuffix(",")
        facts.append(f"the closest ratio short of equality is {ratio(best['ratio'])}{place}")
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
    return shell("lemmata", name, target, *more)


def shell(*words: Any) -> str:
    return shlex.join(map(str, words))


def turn(comparison: Json) -> str:
    """Where in a loop or an array the comparison stands."""
    places = [f"{name} = {as_text(value)}" for name, value in comparison["where"].items()]
    return ", ".join(places + [f"entry {comparison['entry']}"] * bool(comparison["entry"]))


def finding(record: Json) -> str:
    """The verdict, for a reader who does not know its name."""
    return {
        "refuted": "The claim is false.",
        "witnessed": "The claim is true.",
        "survived": "No counterexample was found.",
        "suspect": MEANINGS["suspect"],
        "inconclusive": "No example was found."
        if no_example_up_to(record)
        else "Nothing is settled.",
        "error": "The claim could not be checked.",
    }[record["verdict"]]


def cell(record: Json) -> str:
    """The verdict, as the table of algorithms and axioms has it."""
    if witness := record["witness"]:
        return f"{'fails' if record['verdict'] == 'refuted' else 'example'} at n = {witness['n']}"
    if record["verdict"] != "survived":
        return str(record["verdict"])
    if n := record["proved_up_to"]:
        return f"proved to n = {n}"
    return f"held in {counted(record['cases'], 'case')}"


def cell_note(record: Json) -> str:
    is_broken = record["cell"]["promised"] and record["verdict"] == "refuted"
    return "; ".join(filter(None, [record["cell"]["note"], "a broken promise" * is_broken]))


def warnings(results: Json) -> list[str]:
    interrupted = ["The run was interrupted, so some claims are missing or unfinished."]
    return [*interrupted * (not results["complete"]), *results["problems"]]


def provenance(results: Json) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in results["versions"].items())
    return f"Seed {results['seed']}; {versions}."
