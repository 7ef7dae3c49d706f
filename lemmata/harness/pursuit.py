"""Running the engines in turn, and making the most of what they find."""

from collections.abc import Callable, Sequence

from lemmata.harness.engines import ENGINES
from lemmata.harness.evidence import Json
from lemmata.harness.explanation import explain
from lemmata.harness.search import Found, Search
from lemmata.harness.shrinking import shrink
from lemmata.harness.space import Cases
from lemmata.harness.standalone import program

SHORT = 3
"""A budget of more seconds than this starts with a shorter turn of every engine."""


def first_witness(search: Search, engines: Sequence[str] = ()) -> tuple[Cases, str] | None:
    """A witness and the engine that found it, unless the budget or the cases run out first."""
    budget = search.budget
    # So that a long budget does not keep the last engine waiting.
    if not engines and budget.left > SHORT:
        with budget.share(max(1, budget.left / 6)):
            if found := first_witness(search):
                return found
    for name in engines or ENGINES:
        engine = ENGINES[name]
        try:
            with budget.share(budget.left * (1 if len(engines) == 1 else engine.share(search))):
                engine.run(search)
        except Found as witness:
            return witness.case, name
        if set(search.sizes) <= search.evidence.exhausted:
            break
    return None


def pursue(
    search: Search,
    engines: Sequence[str] = (),
    on_witness: Callable[[Json], None] = lambda witness: None,
) -> None:
    """Search, and put any witness in the evidence: at once, and again when it has been shrunk."""
    if found := first_witness(search, engines):
        keep_witness(search, *found, on_witness)


def keep_witness(
    search: Search, case: Cases, engine: str, on_witness: Callable[[Json], None]
) -> None:
    claim = search.claim

    def keep(case: Cases, *, shrunk: bool) -> None:
        witness = explain(claim, case) | {"claim": claim.id, "engine": engine, "shrunk": shrunk}
        if claim.space.plain:
            witness["domain"] = repr(claim.inputs)
        if shrunk:
            witness["program"] = program(claim, case)
        search.evidence.witness = witness
        on_witness(witness)

    small = [w["inputs"] for w in search.stored if w["claim"] == claim.id and w.get("shrunk")]
    keep(case, shrunk=(shrunk := claim.space.to_json(case) in small))
    if not shrunk:
        keep(shrink(search, case, solved=engine == "solve"), shrunk=True)
