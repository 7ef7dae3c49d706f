"""The worked check of one exact case: each premise, each named quantity, the deciding comparison."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.arithmetic.exact import EXACT, reason
from lemmata.harness.claims import Claim
from lemmata.harness.evaluation import PredicateError, conclude, decide, in_domain, running
from lemmata.harness.evidence import Json
from lemmata.harness.language.run import Run
from lemmata.harness.language.values import Number, Proposition, number
from lemmata.harness.space import Cases, texts

MAX_STEPS = 24
MAX_ENTRIES = 100
MAX_ITEMS = 12


@dataclass(frozen=True, eq=False)
class Event:
    """An assignment, call, comparison or side of a comparison, each time that it ran."""

    position: int
    kind: str
    line: int
    text: str
    value: Any
    scope: dict[str, Any] | None
    """The predicate's variables, if the value is a truth."""


def explain(claim: Claim, case: Cases) -> Json:
    """A witness as it is stored: its inputs, and how the predicate comes out on them."""
    events: list[Event] = []
    stated: list[Event] = []

    def observe(kind: str, line: int, text: str, value: Any) -> None:
        scope = dict(sys._getframe(2).f_locals) if isinstance(value, Proposition | bool) else None
        events.append(Event(len(events), kind, line, text, value, scope))
        stated.extend(events[-1:] * (len(run.premises) - len(stated)))

    run = Run(claim.waived, observe=observe)
    with running(run):
        conclusion = conclude(claim, claim.space.values(case, EXACT), run)
        events = _without_asides(events)
        deciding = _deciding(conclusion, events)
        premises = {
            label: {"label": label, "holds": bool(p.concrete() > 0), "text": _assumed(call.text)}
            for (label, p), call in zip(run.premises, stated, strict=True)
        }
        return {
            "n": case.n,
            "inputs": claim.space.to_json(case),
            "premises": list(premises.values()),
            "steps": _steps(events, deciding, claim),
            "comparison": deciding and _comparison(deciding, conclusion, events, claim),
            "conclusion": {
                "text": _returned(claim, events),
                "holds": bool(conclusion.concrete() > 0),
            },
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
    if not outcome.witnesses[0]:
        truth = "undefined" if not outcome.margin[0] else str(claim.quantifier == "forall").lower()
        raise NotAWitness(f"the conclusion is {truth} on it")
    return explain(claim, case)


def describe(value: Any) -> Json:
    """A value's type and content in JSON, with decimals beside numbers; empty if it has none."""
    if isinstance(value, Proposition):
        return {} if value.ndim or not value.concrete() else describe(bool(value.concrete() > 0))
    if isinstance(value, bool | np.bool_):
        return {"type": "truth", "value": bool(value)}
    if hasattr(value, "described") and not isinstance(value, type):
        return dict(value.described())
    if _is_numeric(value):
        if not 0 < (value := number(value)).size <= MAX_ENTRIES:
            return {}
        decimals = np.vectorize(_decimal, otypes=[object])(value.concrete())
        return {"type": "number", "value": texts(value), "decimal": decimals.tolist()}
    if isinstance(value, list | tuple) and 0 < len(value) <= MAX_ITEMS:
        items = [*map(describe, value)]
        return {"type": "sequence", "value": items} if all(items) else {}
    return {"type": "text", "value": value} if isinstance(value, str) else {}


def _is_numeric(value: Any) -> bool:
    if isinstance(value, float):
        return not np.isfinite(value) or intended(value) is not None
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iu"
    return isinstance(value, Number | int | np.integer | Fraction) and not isinstance(value, bool)


def _decimal(x: Any) -> str:
    try:
        return f"{float(x):.6g}"
    except OverflowError:
        return "beyond floats"


@lru_cache(maxsize=1024)
def _parsed(text: str) -> ast.expr:
    return ast.parse(f"({text})", mode="eval").body


def _names(text: str) -> list[str]:
    return [node.id for node in ast.walk(_parsed(text)) if isinstance(node, ast.Name)]


def _parts(text: str, *, loops: bool = True) -> set[str]:
    """Its subexpressions; without `loops`, none that lie within a comprehension."""
    nodes: list[ast.AST] = [_parsed(text)]
    for node in nodes:
        if loops or not hasattr(node, "generators"):
            nodes += ast.iter_child_nodes(node)
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.expr)}


def _tidy(text: str) -> str:
    """Without the second pair of brackets that `ast.unparse` puts round a generator."""
    for node in ast.walk(_parsed(text)):
        if isinstance(node, ast.GeneratorExp):
            text = text.replace(f"({ast.unparse(node)})", ast.unparse(node))
    return text


def _without_asides(events: list[Event]) -> list[Event]:
    """Truths within `assume` and `cover` are no part of the conclusion."""
    kept: list[Event] = []
    aside, parts = None, set[str]()
    for event in reversed(events):
        if event.text.startswith(("assume(", "cover(")):
            aside, parts = event, _parts(event.text)
        if not (
            aside and event.line >= aside.line and event.text in parts and event.scope is not None
        ):
            kept.append(event)
    return kept[::-1]


def _assumed(call: str) -> str | None:
    """What `assume` was given, unless a helper stated the premise."""
    node = _parsed(call)
    is_direct = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("assume")
    return _tidy(ast.unparse(node.args[0])) if is_direct and node.args else None  # type: ignore[attr-defined]


def _returned(claim: Claim, events: list[Event]) -> str | None:
    """The source of the conclusion, where it is plain which statement gave it."""
    try:
        source, first = inspect.getsourcelines(claim.predicate)
        function = ast.parse(textwrap.dedent("".join(source))).body[0]
    except (OSError, SyntaxError):
        return None
    if not isinstance(function, ast.FunctionDef):
        return None
    last = function.body[-1]
    is_only = sum(isinstance(node, ast.Return | ast.Assert) for node in ast.walk(function)) == 1
    reached = bool(events) and events[-1].line >= first + last.lineno - 1
    if isinstance(last, ast.Return) and last.value and (is_only or reached):
        return _tidy(ast.unparse(last.value))
    return None


def _deciding(conclusion: Proposition, events: list[Event]) -> Event | None:
    """The innermost comparison or call on which the conclusion turns."""
    if turning := [event for event in events if _entries(event.value, conclusion)]:
        return turning[0]
    last = events[-1] if events else None
    is_truth = last and describe(last.value).get("type") == "truth"
    is_result = last and (last.value is conclusion or not isinstance(last.value, Proposition))
    return last if is_truth and is_result else None


def _entries(value: Any, conclusion: Proposition) -> list[tuple[int, ...]]:
    """Where an array of truths rests on the comparison that the conclusion rests on."""
    cause = reason(conclusion.concrete().item())
    if cause is None or not isinstance(value, Proposition):
        return []
    return [index for index, margin in np.ndenumerate(value.concrete()) if reason(margin) is cause]


def _comparison(event: Event, conclusion: Proposition, events: list[Event], claim: Claim) -> Json:
    """Its text and truth; in a loop or an array, at which turn; and its sides, if it has two."""
    entry = next(iter(_entries(event.value, conclusion)), ())
    holds = bool(event.value[entry] if entry else event.value)
    assigned = {
        name for text in {e.text for e in events if e.kind == "name"} for name in _names(text)
    }
    turn = {
        name: described
        for name in _names(event.text)
        if event.scope and name in event.scope and name not in assigned and name not in claim.inputs
        if (described := describe(event.scope[name]))
    }
    result = {"text": _tidy(event.text), "holds": holds, "where": turn, "entry": list(entry)}
    node = _parsed(event.text)
    if event.kind != "comparison" or not isinstance(node, ast.Compare) or len(node.ops) > 1:
        return result
    earlier = {e.text: e.value for e in events if e.kind == "side" and e.position < event.position}
    names = [ast.unparse(side) for side in (node.left, *node.comparators)]
    if not all(name in earlier for name in names):
        return result
    left, right = (earlier[name] for name in names)
    if _is_numeric(left) and _is_numeric(right):
        zeros = np.zeros(event.value.shape if entry else (), dtype=int)
        left, right = ((number(side) + zeros)[entry] for side in (left, right))
        relation = "<" if left < right else ">" if left > right else "="
    elif isinstance(node.ops[0], ast.Eq | ast.NotEq) and not entry:
        relation = "=" if holds == isinstance(node.ops[0], ast.Eq) else "≠"
    else:
        return result
    if not (describe(left) and describe(right)):
        return result
    return result | {
        "left": {"text": _tidy(names[0])} | describe(left),
        "relation": relation,
        "right": {"text": _tidy(names[1])} | describe(right),
    }


def _steps(events: list[Event], deciding: Event | None, claim: Claim) -> list[Json]:
    """Each quantity that has one value; and those that vary, at the turn that decides."""
    runs: dict[str, list[Event]] = {}
    for event in _quantities(events):
        runs.setdefault(event.text, []).append(event)
    steps, shown_last = [], (deciding and _tidy(deciding.text), _returned(claim, events))
    for text, same in runs.items():
        is_plain = text in claim.inputs or text in (f"len({name})" for name in claim.inputs)
        if is_plain or not _names(text) or not (first := describe(same[0].value)):
            continue
        if any(describe(event.value) != first for event in same[1:]):
            if not (deciding and text in _parts(deciding.text, loops=False)):
                continue
            before = [e for e in same if e.position < deciding.position]
            first = describe(before[-1].value) if before else {}
        if first and first["value"] != text and _tidy(text) not in shown_last:
            steps.append({"kind": same[0].kind, "line": same[0].line, "text": _tidy(text)} | first)
    return steps[-MAX_STEPS:]


def _quantities(events: list[Event]) -> Iterator[Event]:
    """The events, with tuples unpacked, and without a call whose result is named at once."""
    for event, following in zip(events, [*events[1:], None], strict=False):
        if following and following.kind == "name" and following.value is event.value:
            continue
        if event.kind == "side" and event.text.isidentifier():
            continue
        if event.kind == "call" and type(event.value) in (list, tuple):
            continue
        target = _parsed(event.text) if event.kind == "name" else None
        if isinstance(target, ast.Tuple):
            if isinstance(event.value, list | tuple | Number) and len(target.elts) == len(
                event.value
            ):
                for part, value in zip(target.elts, event.value, strict=True):
                    yield replace(event, text=ast.unparse(part).lstrip("*"), value=value)
        else:
            yield event
