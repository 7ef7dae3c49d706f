"""The replay engine: stored witnesses, of this claim and of any claim whose inputs fit."""

from collections.abc import Iterator
from contextlib import suppress

from lemmata.harness.evaluation import in_domain
from lemmata.harness.evidence import Json
from lemmata.harness.search import Search
from lemmata.harness.space import Cases


def replay(search: Search) -> None:
    for witness in sorted(
        search.stored, key=lambda w: (w["claim"] != search.claim.id, w["n"], not w.get("shrunk"))
    ):
        for case in _as_case(search, witness):
            search.attempt_exactly(case)
            search.budget.check()


def _as_case(search: Search, witness: Json) -> Iterator[Cases]:
    """Inputs are matched by name, or else by position."""
    names, stored = list(search.space.inputs), witness["inputs"]
    own = witness["claim"] == search.claim.id
    if witness["n"] not in search.sizes or len(stored) < len(names):
        return
    # Nothing can tell whether a plain strategy still yields a stored value.
    if search.space.plain and not (own and witness.get("domain") == repr(search.claim.inputs)):
        return
    if set(names) <= set(stored):
        inputs = {name: stored[name] for name in names}
    else:
        inputs = dict(zip(names, stored.values(), strict=False))
    with suppress(ValueError):
        case = search.space.from_json(witness["n"], inputs)
        if in_domain(search.claim, case):
            yield case
