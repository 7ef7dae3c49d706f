"""The worked check of one exact case: each premise, each named quantity, the deciding comparison."""

import ast
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.exact import EXACT, Comparison, reason
from lemmata.harness.claims import Claim
from lemmata.harness.evaluation import PredicateError, conclude, decide, in_domain, running
from lemmata.harness.evidence import Json
from lemmata.harness.language.run import Run
from lemmata.harness.language.values import Number, Proposition
from lemmata.harness.space import Cases, texts

MAX_STEPS = 24
MAX_ENTRIES = 100


def explain(claim: Claim, case: Cases) -> Json:
    """A witness as it is stored: its inputs, and how the predicate comes out on them."""
    events: list[tuple[str, int, str, Any]] = []
    run = Run(claim.waived, observe=lambda *event: events.append(event))
    with running(run):
        conclusion = conclude(claim, claim.space.values(case, EXACT), run)
    truths = {label: bool(p.concrete() > 0) for label, p in run.premises}
    return {
        "n": case.n,
        "inputs": claim.space.to_json(case),
        "premises": [{"label": label, "holds": holds} for label, holds in truths.items()],
        "steps": _steps(events),
        "comparison": _deciding_comparison(conclusion, events),
    }


class NotAWitness(ValueError):
    pass


def recheck(claim: Claim, witness: Json) -> Json:
    """Work a stored witness out again from its inputs alone. Raises NotAWitness, saying why."""
    try:
        if witness["n"] not in claim.sizes:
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
    if not outcome.witnesses[0]:
        truth = "undefined" if not outcome.margin[0] else str(claim.quantifier == "forall").lower()
        raise NotAWitness(f"the conclusion is {truth} on it")
    return explain(claim, case)


def _steps(events: list[tuple[str, int, str, Any]]) -> list[Json]:
    """The value of each assignment, call and comparison that ran once, or always alike."""
    shown: dict[str, list[Json]] = {}
    for kind, line, text, value in events:
        if len(seen := shown.setdefault(text, [])) < 2:
            step = {"kind": kind, "line": line, "text": text} | describe(value)
            seen += [step] * (not seen or seen[0].get("value") != step.get("value"))
    steps = [seen[0] for seen in shown.values() if len(seen) == 1 and "value" in seen[0]]
    return steps[-MAX_STEPS:]


def describe(value: Any) -> Json:
    """A value's type and content in JSON, with decimals beside numbers; empty if it has none."""
    if isinstance(value, Number):
        if value.size > MAX_ENTRIES:
            return {}
        decimals = np.vectorize(lambda x: f"{float(x):.6g}", otypes=[object])(value.concrete())
        return {"type": "number", "value": texts(value), "decimal": decimals.tolist()}
    if isinstance(value, Proposition):
        return {} if value.ndim or not value.concrete() else describe(bool(value.concrete() > 0))
    if isinstance(value, bool | np.bool_):
        return {"type": "truth", "value": bool(value)}
    if hasattr(value, "described"):
        return dict(value.described())
    return {}


def _deciding_comparison(conclusion: Proposition, events: list[Any]) -> Json | None:
    """The comparison on which the conclusion turns: both sides, and how they in fact relate."""
    comparison = reason(conclusion.concrete().item())
    if comparison is None:
        return None
    sides = [
        Number(np.array([x], dtype=object), EXACT) for x in (comparison.left, comparison.right)
    ]
    text = next(
        (text for kind, _, text, p in events if kind == "comparison" and made(p, comparison)), None
    )
    names: list[str | None] = [None, None]
    written = ast.parse(text, mode="eval").body if text else None
    if isinstance(written, ast.Compare) and len(written.ops) == 1:
        names = [ast.unparse(written.left), ast.unparse(written.comparators[0])]
        if isinstance(written.ops[0], ast.Gt | ast.GtE):
            sides.reverse()
    left, right = sides
    return {
        "text": text,
        "left": {"text": names[0]} | describe(left),
        "relation": "<" if left < right else ">" if left > right else "=",
        "right": {"text": names[1]} | describe(right),
    }


def made(value: Any, comparison: Comparison) -> bool:
    return isinstance(value, Proposition) and any(reason(m) is comparison for m in value.data.flat)
