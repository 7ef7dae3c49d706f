"""One run of a function, step by step, and the steps that a reader needs."""

import ast
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.exact import reason
from lemmata.harness.evidence import Json
from lemmata.harness.explanation.describing import describe, is_numeric
from lemmata.harness.explanation.source import atoms, names, parsed, parts, returned, tidy
from lemmata.harness.language.values import Number, Proposition, number

MAX_STEPS = 24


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


class Events(list[Event]):
    def observe(self, kind: str, line: int, text: str, value: Any, depth: int = 2) -> None:
        """`depth` is how far up the stack the observed function is."""
        is_truth = isinstance(value, Proposition | bool)
        scope = dict(sys._getframe(depth).f_locals) if is_truth else None
        self.append(Event(len(self), kind, line, text, value, scope))


def worked(
    function: Callable[..., Any], given: Collection[str], events: list[Event], result: Proposition
) -> tuple[Json, Event | None]:
    """Its steps, comparison and conclusion; and the event on which the result turns."""
    events = _without_asides(events)
    text, holds = returned(function, events[-1].line if events else 0), bool(result.concrete() > 0)
    deciding = _deciding(result, text, events)
    return {
        "steps": _steps(events, deciding, text, given),
        "comparison": deciding and _comparison(deciding, result, events, given),
        "conclusion": {"text": text, "holds": holds},
    }, deciding


def _without_asides(events: list[Event]) -> list[Event]:
    """Truths within `assume` and `cover` are no part of the conclusion."""
    kept: list[Event] = []
    aside, inside = None, set[str]()
    for event in reversed(events):
        if event.text.startswith(("assume(", "cover(")):
            aside, inside = event, parts(event.text)
        if not (
            aside and event.line >= aside.line and event.text in inside and event.scope is not None
        ):
            kept.append(event)
    return kept[::-1]


def _deciding(conclusion: Proposition, text: str | None, events: list[Event]) -> Event | None:
    """The innermost comparison or call on which the conclusion turns."""
    if turning := [event for event in events if _entries(event.value, conclusion)]:
        return turning[0]
    # Truths that compare no inputs do not remember their cause, so the source must tell.
    truths = [event for event in events if _truth(event) is not None]
    if text:
        wanted = {*atoms(parsed(text), bool(conclusion.concrete() > 0))}
        return next((event for event in truths if (event.text, _truth(event)) in wanted), None)
    last = events[-1] if events else None
    is_result = last and (last.value is conclusion or not isinstance(last.value, Proposition))
    return last if last in truths and is_result else None


def _truth(event: Event) -> bool | None:
    return None if event.scope is None else describe(event.value).get("value")


def _entries(value: Any, conclusion: Proposition) -> list[tuple[int, ...]]:
    """Where an array of truths rests on the comparison that the conclusion rests on."""
    cause = reason(conclusion.concrete().item())
    if cause is None or not isinstance(value, Proposition):
        return []
    return [index for index, margin in np.ndenumerate(value.concrete()) if reason(margin) is cause]


def _comparison(
    event: Event, conclusion: Proposition, events: list[Event], given: Collection[str]
) -> Json:
    """Its text and truth; in a loop or an array, at which turn; and its sides, if it has two."""
    entry = next(iter(_entries(event.value, conclusion)), ())
    holds = bool(event.value[entry] if entry else event.value)
    assigned = {
        name for text in {e.text for e in events if e.kind == "name"} for name in names(text)
    }
    turn = {
        name: described
        for name in names(event.text)
        if event.scope and name in event.scope and name not in assigned and name not in given
        if (described := describe(event.scope[name]))
    }
    result = {"text": tidy(event.text), "holds": holds, "where": turn, "entry": list(entry)}
    node = parsed(event.text)
    if event.kind != "comparison" or not isinstance(node, ast.Compare) or len(node.ops) > 1:
        return result
    earlier = {e.text: e.value for e in events if e.kind == "side" and e.position < event.position}
    sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
    if not all(name in earlier for name in sides):
        return result
    left, right = (earlier[name] for name in sides)
    if is_numeric(left) and is_numeric(right):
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
        "left": {"text": tidy(sides[0])} | describe(left),
        "relation": relation,
        "right": {"text": tidy(sides[1])} | describe(right),
    }


def _steps(
    events: list[Event], deciding: Event | None, conclusion: str | None, given: Collection[str]
) -> list[Json]:
    """Each quantity that has one value; and those that vary, at the turn that decides."""
    runs: dict[str, list[Event]] = {}
    for event in _quantities(events):
        runs.setdefault(event.text, []).append(event)
    steps, shown_last = [], (deciding and tidy(deciding.text), conclusion)
    for text, same in runs.items():
        is_plain = text in ("_", *given, *(f"len({name})" for name in given))
        if is_plain or not names(text) or not (first := describe(same[0].value)):
            continue
        if any(describe(event.value) != first for event in same[1:]):
            if not (deciding and text in parts(deciding.text, loops=False)):
                continue
            before = [e for e in same if e.position < deciding.position]
            first = describe(before[-1].value) if before else {}
        repeats = deciding and first.get("type") == "truth" and deciding.text in parts(text)
        if first and first["value"] != text and tidy(text) not in shown_last and not repeats:
            steps.append({"text": tidy(text)} | first)
    return steps[-MAX_STEPS:]


def _quantities(events: list[Event]) -> Iterator[Event]:
    """The events, with tuples unpacked, and without a call whose result is named at once."""
    named = [x for event in events if event.kind == "name" for x in _unpacked(event)]
    arrays = {id(event.value) for event in named if isinstance(event.value, Number | Fraction)}
    for event, following in zip(events, [*events[1:], None], strict=False):
        if following and following.kind == "name" and following.value is event.value:
            continue
        if event.kind == "call" and id(event.value) in arrays:
            continue
        if event.kind == "side" and event.text.isidentifier():
            continue
        if event.kind == "call" and type(event.value) in (list, tuple, set, dict):
            continue
        yield from _unpacked(event)


def _unpacked(event: Event) -> Iterator[Event]:
    if event.kind != "name" or not isinstance(target := parsed(event.text), ast.Tuple):
        yield event
    elif isinstance(event.value, list | tuple | Number) and len(target.elts) == len(event.value):
        for part, value in zip(target.elts, event.value, strict=True):
            yield from _unpacked(replace(event, text=ast.unparse(part).lstrip("*"), value=value))
