"""What has changed since the last sweep."""

from collections.abc import Iterator
from dataclasses import dataclass

from lemmata.harness.evidence import Json


@dataclass(frozen=True)
class Told:
    """What the last report said of a claim."""

    verdict: str | None = None
    witness_n: int | None = None
    proved_up_to: int | None = None

    @classmethod
    def of(cls, record: Json) -> "Told":
        return cls(record["verdict"], (record["witness"] or {}).get("n"), record["proved_up_to"])


def news(told: dict[str, Told], records: list[Json]) -> list[Json]:
    """Surprises come first."""
    return [
        {"claim": record["id"], "kind": kind, "text": text}
        for record in sorted(records, key=lambda record: not record["surprise"])
        for kind, text in _changes(told.get(record["id"], Told()), Told.of(record), record)
    ]


def _changes(old: Told, new: Told, record: Json) -> Iterator[tuple[str, str]]:
    example = "counterexample" if record["quantifier"] == "forall" else "example"
    if new.witness_n and not old.witness_n:
        expected = "a surprise" if record["surprise"] else "as expected"
        yield "counterexample", f"New {example} at n = {new.witness_n}, {expected}."
    elif new.witness_n and old.witness_n and new.witness_n < old.witness_n:
        yield "smaller witness", f"Smaller {example}: n = {new.witness_n}, was {old.witness_n}."
    elif new.verdict != old.verdict and (old.verdict or record["surprise"]):
        was = f", was {old.verdict}" if old.verdict else ""
        yield "verdict", f"Now {new.verdict}{was}: {record['reason']}."
    if (new.proved_up_to or 0) > (old.proved_up_to or 0):
        proof, scope = record["proof"], f"Proved up to n = {new.proved_up_to}, by exhaustion."
        if proof and proof["up_to"] == new.proved_up_to:
            scope = proof["scope"]
        yield "proof", scope + (f" Was n = {old.proved_up_to}." if old.proved_up_to else "")
