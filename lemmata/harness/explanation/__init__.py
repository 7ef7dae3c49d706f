"""The worked check of one case: each premise, each named quantity, the deciding comparison."""

from typing import Any

from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.claims import Claim
from lemmata.harness.evaluation import (
    PredicateError,
    conclude,
    decide,
    failure,
    in_domain,
    running,
)
from lemmata.harness.evidence import Json
from lemmata.harness.explanation.calls import explains, look_into, meanings, reasons_for
from lemmata.harness.explanation.describing import describe
from lemmata.harness.explanation.events import Event, Events, worked
from lemmata.harness.explanation.source import assumed
from lemmata.harness.language.outside import steps_outside
from lemmata.harness.language.run import Run
from lemmata.harness.space import Cases

__all__ = ["NotAWitness", "describe", "explain", "explains", "recheck"]

FICKLE = "the predicate gave another answer on the same input: it keeps state, or draws at random"


def explain(claim: Claim, case: Cases) -> Json:
    """A witness as it is stored: its inputs, and how the predicate comes out on them."""
    events = Events()
    stated: list[Event] = []

    def observe(kind: str, line: int, text: str, value: Any) -> None:
        events.observe(kind, line, text, value, depth=3)
        stated.extend(events[-1:] * (len(run.premises) - len(stated)))

    run = Run(claim.waived, observe=observe)
    with running(run):
        try:
            conclusion = conclude(claim, claim.space.values(case, EXACT), run)
            stands = conclusion if claim.quantifier == "exists" else ~conclusion
            if not all(p.concrete() > 0 for _, p in [*run.premises, ("", stands)]):
                raise RuntimeError(FICKLE)
        except Exception as error:
            raise failure(claim, case, error) from None
    with running(Run(claim.waived)):
        premises: dict[str, Json] = {
            label: {"label": label, "holds": bool(p.concrete() > 0), "text": assumed(call.text)}
            for (label, p), call in zip(run.premises, stated, strict=True)
        }
        for premise in premises.values():
            premise["steps"] = reasons_for(premise["text"], claim.predicate, events)
        check, deciding = worked(claim.predicate, claim.inputs, events, conclusion)
        within = list(look_into(claim.predicate, check, deciding, run))
    return {
        "n": case.n,
        "inputs": claim.space.to_json(case),
        "premises": list(premises.values()),
        **check,
        "steps": steps_outside(run) + check["steps"],
        "within": within,
        "meanings": meanings(claim.predicate, events),
    }


class NotAWitness(ValueError):
    pass


def recheck(claim: Claim, witness: Json) -> Json:
    """Work a stored witness out again from its inputs alone. Raises NotAWitness, saying why."""
    try:
        if witness["n"] not in claim.widened(witness["n"]).sizes:
            raise ValueError(f"n = {witness['n']} is outside the claim's sizes")
        case = claim.space.from_json(witness["n"], witness["inputs"])
        if not in_domain(claim, case):
            raise ValueError("it lies outside the inputs' domain")
        outcome = decide(claim, case)
    except (ValueError, PredicateError) as error:
        raise NotAWitness(str(error)) from None
    if not outcome.met[0]:
        raise NotAWitness(f"it does not meet the premise: {list(outcome.premises)[-1]}")
    if outcome.left_for_floats:
        raise NotAWitness(f"the predicate leaves for floats at {outcome.left_for_floats}")
    if outcome.unrepeatable:
        raise NotAWitness(f"{outcome.unrepeatable} is randomised")
    if not outcome.witnesses[0]:
        truth = "undefined" if not outcome.margin[0] else str(claim.quantifier == "forall").lower()
        raise NotAWitness(f"the conclusion is {truth} on it")
    try:
        return explain(claim, case)
    except PredicateError as error:
        raise NotAWitness(str(error)) from None
