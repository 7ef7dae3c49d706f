"""The better of two findings about one claim. Taking in the same finding again changes nothing."""

from collections.abc import Callable, Iterable
from typing import Any

from lemmata.harness.diagnosis import creeps
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.proof.proving import OUT_OF_TIME


def combined(old: Evidence, new: Evidence) -> Evidence:
    """Everything but the counts."""
    margins = [*old.margins.items(), *new.margins.items()]
    return Evidence(
        margins=dict(sorted(margins, reverse=True)),
        exhausted=old.exhausted | new.exhausted,
        witness=_least([old.witness, new.witness], lambda w: (w["n"], not w.get("shrunk"))),
        suspect=_least([old.suspect, new.suspect], lambda suspect: suspect["n"]),
        error=old.error or new.error,
        one_case=old.one_case or new.one_case,
        left_for_floats=old.left_for_floats or new.left_for_floats,
        diagnosis=_diagnosis(old.diagnosis, new.diagnosis),
        proof=max(filter(None, [old.proof, new.proof]), key=_worth, default=None),
    )


def extent(proof: Json | None) -> tuple[int, int]:
    """The sizes that a proof covers, and the shapes of the next."""
    if not proof:
        return 0, 0
    return len(proof["sizes"]), (proof.get("unfinished") or {}).get("shapes", 0)


def _worth(proof: Json) -> tuple[tuple[int, int], bool]:
    """Of two that end at one place, the one that knows why says more."""
    return extent(proof), (proof["stopped"] or {}).get("why") != OUT_OF_TIME


def _least(options: Iterable[Json | None], cost: Callable[[Json], Any]) -> Json | None:
    return min(filter(None, options), key=cost, default=None)


def _best_by(key: str, entries: list[Json], cost: Callable[[Json], Any]) -> list[Json]:
    """One entry for each value of the key."""
    values = dict.fromkeys(entry[key] for entry in entries)
    return [min((entry for entry in entries if entry[key] == v), key=cost) for v in values]


def _diagnosis(old: Json | None, new: Json | None) -> Json | None:
    if not (old and new):
        return old or new

    def weakness(premise: Json) -> tuple[Any, ...]:
        witness = premise["witness"]
        return (0, witness["n"]) if witness else (1, not premise["needed"], -premise["cases"])

    # A comparison that either search has seen to fail is no bound of the claim's.
    return old | {
        "premises": _best_by("label", old["premises"] + new["premises"], weakness),
        "inequalities": [
            _inequality(ours, theirs)
            for ours in old["inequalities"]
            for theirs in new["inequalities"]
            if ours["text"] == theirs["text"]
        ],
    }


def _inequality(old: Json, new: Json) -> Json:
    def by_size(field: str) -> list[Json]:
        entries = sorted(old[field] + new[field], key=lambda entry: entry["n"])
        return _best_by("n", entries, lambda entry: entry.get("margin", 0))

    sizes = by_size("sizes")
    creeping = creeps([size["margin"] for size in sizes])
    return old | {"sizes": sizes, "equalities": by_size("equalities"), "creeping": creeping}
