"""Looking into the call on which a conclusion turns."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeAlias

from lemmata.harness.claims import Claim
from lemmata.harness.evaluation import running
from lemmata.harness.evidence import Json
from lemmata.harness.explanation.describing import describe
from lemmata.harness.explanation.events import Event, Events, worked
from lemmata.harness.explanation.source import names, tidy
from lemmata.harness.language.reading import as_mathematics
from lemmata.harness.language.rewriting import Rewriter
from lemmata.harness.language.run import Indeterminate, Run, Unmet, is_authors
from lemmata.harness.language.values import proposition

MAX_DEPTH = 3

Reasons: TypeAlias = Callable[..., dict[str, Any]]
REASONS: dict[Callable[..., Any], Reasons] = {}


def explains(*definitions: Callable[..., Any]) -> Callable[[Reasons], Reasons]:
    """From a definition's arguments, the function names the values that show why it holds."""

    def register(reasons: Reasons) -> Reasons:
        REASONS.update(dict.fromkeys(definitions, reasons))
        return reasons

    return register


def meanings(function: Callable[..., Any], events: Iterable[Event]) -> dict[str, str]:
    """The first paragraph of the docstring of each definition and helper that it calls."""
    found = {}
    for text in dict.fromkeys(event.text for event in events if event.kind == "call"):
        for name in names(text):
            callee = inspect.unwrap(function).__globals__.get(name)
            if not isinstance(callee, FunctionType) or not callee.__doc__:
                continue
            is_definition = callee.__module__.startswith("lemmata.definitions")
            if is_definition or is_authors(inspect.unwrap(callee).__code__.co_filename):
                found[name] = " ".join(callee.__doc__.partition("\n\n")[0].split())
    return found


def look_into(
    caller: Callable[..., Any], level: Json, event: Event | None, run: Run, depth: int = 1
) -> Iterator[Json]:
    """A worked check of each author's function on the way down. A definition adds to `level`."""
    if not event or event.kind != "call" or depth > MAX_DEPTH:
        return
    # The verdict does not rest on this, and an author's code may object to being run again.
    with suppress(Exception, Unmet, Indeterminate):
        callee, arguments, texts = _evaluated(event, caller)
        if callee in REASONS:
            _add(level, REASONS[callee](*arguments.args, **arguments.kwargs))
        elif not is_authors(callee.__code__.co_filename):
            _add(
                level,
                {t: x for t, x in zip(texts, arguments.args, strict=True) if not t.isidentifier()},
            )
        else:
            events = Events()
            with running(Run(run.waived, events.observe)):
                observed = as_mathematics(callee, observed=True)
                result = proposition(observed(*arguments.args, **arguments.kwargs))
            if describe(result) != describe(event.value):
                return
            inner, deciding = worked(callee, arguments.arguments, events, result)
            passed = {name: x for name, x in arguments.arguments.items() if name not in texts}
            inner["steps"][:0] = _described(passed)
            inner |= {"call": tidy(event.text), "meanings": meanings(callee, events)}
            yield inner
            yield from look_into(callee, inner, deciding, run, depth + 1)


def reasons_for(premise: str | None, caller: Callable[..., Any], events: Events) -> list[Json]:
    """The values that show why a premise holds, if it is one call of a definition that has them."""
    for event in events:
        if event.kind == "call" and tidy(event.text) == premise:
            with suppress(Exception, Unmet, Indeterminate):
                callee, arguments, _ = _evaluated(event, caller)
                if callee in REASONS:
                    return _described(REASONS[callee](*arguments.args, **arguments.kwargs))
    return []


def _evaluated(
    event: Event, caller: Callable[..., Any]
) -> tuple[Any, inspect.BoundArguments, list[str]]:
    """The function called, its arguments, and the source of those given by position."""
    call = ast.parse(event.text, mode="eval").body
    assert isinstance(call, ast.Call)
    texts = [tidy(ast.unparse(argument)) for argument in call.args]
    scope = inspect.unwrap(caller).__globals__ | (event.scope or {})

    def value(node: ast.expr) -> Any:
        tree = ast.fix_missing_locations(ast.Expression(Rewriter(False).visit(node)))
        return eval(compile(tree, "<call>", "eval"), scope)

    callee = value(call.func)
    callee = callee.predicate if isinstance(callee, Claim) else callee
    named = {str(keyword.arg): value(keyword.value) for keyword in call.keywords}
    return callee, inspect.signature(callee).bind(*map(value, call.args), **named), texts


def _described(values: dict[str, Any]) -> list[Json]:
    described = ((text, describe(value)) for text, value in values.items())
    return [{"text": text} | x for text, x in described if x and text.strip("'") != x["value"]]


def _add(level: Json, values: dict[str, Any]) -> None:
    shown = {step["text"] for step in level["steps"]}
    level["steps"] += [step for step in _described(values) if step["text"] not in shown]
