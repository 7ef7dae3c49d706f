"""What the records of an axiom's ladder say together."""

from collections.abc import Sequence

from lemmata.axioms.suite import WITHOUT_CHANCE, WITHOUT_TIES
from lemmata.harness.evidence import Json


def concluded(records: Sequence[Json]) -> list[Json]:
    """The records of the rungs that were tried, of which one keeps the cell and gets its note.

    Whichever way an axiom comes out that was never promised, that is no surprise.
    """
    failed = [record for record in records if record["verdict"] == "refuted"]
    shown = failed[-1] if failed else records[0]
    note = _note(shown, records[-1])
    return [
        record
        | {
            "surprise": record["surprise"]
            and (record["expect"] == "true" or record["verdict"] == "error"),
            "cell": record["cell"] | {"note": note} if record is shown else None,
        }
        for record in records
    ]


def _note(shown: Json, last: Json) -> str | None:
    if shown["quantifier"] == "exists":
        return {"witnessed": "reached", "inconclusive": "not shown"}.get(shown["verdict"])
    if shown["verdict"] == "suspect" and "is randomised" in shown["reason"]:
        return "randomised, with no seed to set"
    if shown["verdict"] != "refuted":
        return None
    if shown["id"].endswith(".repeatability"):
        return "randomised"
    if shown["id"].endswith(WITHOUT_TIES):
        return "even without ties"
    if last["verdict"] != "survived":
        return "cause not shown"
    return "only by chance" if last["id"].endswith(WITHOUT_CHANCE) else "only with ties"
