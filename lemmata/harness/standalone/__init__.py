"""A witness's check as plain Python statements, traced from the predicate.

The reports put the inputs and a few helper functions before them, which makes the script.
"""

import ast
import inspect
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import cast

import numpy as np

from lemmata.harness.arithmetic.base import NeedsOneCase
from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.space import Cases
from lemmata.harness.standalone.plain import as_plain_python
from lemmata.harness.standalone.printing import AND, Printer, wrapped
from lemmata.harness.standalone.pruning import Check, prune
from lemmata.harness.standalone.terms import Term, Untraceable
from lemmata.harness.standalone.tracing import Settled, Trace, trace

SHORT = 70
"""Up to this many lines, a program keeps every branch, and so decides any input of its shape."""
MAX_LINES = 5000
SETTLED = (
    "# ... which is {}, given the fixed inputs and the branches above: it compares no numbers."
)


def program(claim: Claim, case: Cases) -> Json:
    """The statements and what they need; or, under "missing", why there are none."""
    try:
        traced = trace(claim, case)
        plain = _plain_checks(claim, case, traced)
        best = _written(claim, traced, plain, follow=False)
        if len(best["lines"]) > SHORT:
            followed = _written(claim, traced, plain, follow=True)
            best = followed if len(followed["lines"]) < 0.8 * len(best["lines"]) else best
        if len(best["lines"]) > MAX_LINES:
            raise Untraceable(f"it would take more than {MAX_LINES:,} lines")
    except Untraceable as reason:
        return {"missing": str(reason)}
    except (Exception, NeedsOneCase) as error:
        # The witness is confirmed already, and a predicate may do things that only it can do.
        return {"missing": f"the predicate could not be traced ({type(error).__name__}: {error})"}
    return best | {
        "variables": traced.variables,
        "lines": [*_form(claim, case, traced), *best["lines"]],
    }


def _form(claim: Claim, case: Cases, traced: Trace) -> Iterator[str]:
    """Checks of what the statements take for granted: dimensions, symmetry and fixed zeros."""
    for name, discrete in claim.space.discrete.items():
        fact = f"{traced.variables[name]} == {discrete.to_json(case.shape[name])!r}"
        yield f"require({fact}, {f'the steps are written out for another {name}'!r})"
    for name, kind in claim.space.numeric.items():
        x, dimensions = traced.variables[name], case.shape[name]
        layout, facts = kind.layout(dimensions), []
        if len(dimensions) == 2:
            rows, columns = dimensions
            facts.append(f"list(map(len, {x})) == [{columns}] * {rows}")
            if rows > 1 and np.array_equal(layout, layout.T):
                facts.append(f"{x} == list(map(list, zip(*{x})))")
                layout = np.where(np.tri(rows, k=-1), layout.max() + 1, layout)
            if rows == columns and (layout.diagonal() < 0).all():
                facts.append(f"not any(row[i] for i, row in enumerate({x}))")
                layout = np.where(np.eye(rows), 0, layout)
        elif dimensions:
            facts.append(f"len({x}) == {dimensions[0]}")
        for index in np.argwhere(layout < 0):
            facts.append(x + "".join(f"[{i}]" for i in index) + " == 0")
        if facts:
            yield from wrapped("require(", " and ".join(facts), repr(f"{name} has the wrong form"))


def _plain_checks(claim: Claim, case: Cases, traced: Trace) -> dict[Settled, str]:
    """Those of the settled truths that the script can work out from their own source."""
    inputs = {
        name: stored
        for name, kind in claim.space.discrete.items()
        if traced.variables[name] == name
        and not isinstance(stored := kind.to_json(case.shape[name]), dict | str)
    }
    # Only their lengths can matter.
    inputs |= {
        name: np.zeros(case.shape[name]).tolist()
        for name in claim.space.numeric
        if traced.variables[name] == name
    }
    sources = {s: s.text and as_plain_python(s.text, inputs, s.truth) for s in traced.settled}
    return {settled: source for settled, source in sources.items() if source}


def _written(claim: Claim, traced: Trace, plain: dict[Settled, str], *, follow: bool) -> Json:
    pruned = prune(traced.graph, traced.checks, follow=follow)
    unseen = [settled for settled in traced.settled if settled not in plain]
    if not (pruned.checks or claim.space.numeric) and any(s.is_conclusion for s in unseen):
        raise Untraceable("the predicate does no exact arithmetic that a script could repeat")
    quantities = {pruned.copies.get(term): text for text, term in traced.quantities.items()}
    printer = Printer((c.truth for c in pruned.checks), traced.variables.values(), quantities)
    agenda: list[tuple[int, Term | Check]] = [
        *((pruned.positions[term], term) for term in printer.uses if term.args and term.name),
        *((check.position, check) for check in pruned.checks),
    ]
    statements = [(0, []), *_statements(claim)]
    sections: list[list[Term | Check]] = [[] for _ in statements]
    section = 0
    for position, item in sorted(agenda, key=itemgetter(0)):
        event = min(bisect_right(traced.lines, position, key=itemgetter(0)), len(traced.lines) - 1)
        line = traced.lines[event][1]
        section = max(section, bisect_right(statements, line, key=itemgetter(0)) - 1)
        sections[section].append(item)
    for i, ((_, source), items) in enumerate(zip(statements, sections, strict=True)):
        follows_code = not printer.lines or printer.lines[-1][:1] not in ("#", "")
        printer.lines += [""] * bool(source and follows_code)
        printer.lines += [f"# {text}".rstrip() for text in source]
        for failure, alike in groupby(items, lambda item: isinstance(item, Check) and item.failure):
            if failure is False:
                _steps(printer, cast(Iterator[Term], alike), quantities)
            else:
                _checks(printer, [check.truth for check in cast(Iterator[Check], alike)], failure)
        for settled in traced.settled:
            if bisect_right(statements, settled.line, key=itemgetter(0)) - 1 != i:
                continue
            if settled in plain:
                printer.lines += wrapped("require(", plain[settled], repr(settled.failure))
            else:
                printer.lines += [SETTLED.format(str(settled.truth).lower()), ""]
    return {
        "lines": printer.lines,
        "functions": printer.functions,
        "irrational": printer.irrational,
        "taken": ["the truths that compare no numbers"] * bool(unseen),
    }


def _steps(printer: Printer, terms: Iterable[Term], quantities: dict[Term | None, str]) -> None:
    for term in terms:
        name = printer.write(term).text
        if term in quantities:
            printer.lines.append(f"print({quantities[term] + ' ='!r}, {name})")


def _checks(printer: Printer, truths: list[Term], failure: str | None) -> None:
    text = " and ".join(printer.write(truth).within(AND * (len(truths) > 1)) for truth in truths)
    call = ("require(", text, repr(failure)) if failure else ("same_branch(", text)
    printer.lines += wrapped(*call)


def _statements(claim: Claim) -> list[tuple[int, list[str]]]:
    """The predicate's statements: the line where each starts, and its text."""
    try:
        source, first = inspect.getsourcelines(claim.predicate)
        function = ast.parse(textwrap.dedent("".join(source))).body[0]
    except (OSError, SyntaxError):
        return []
    if not isinstance(function, ast.FunctionDef):
        return []
    return [
        (
            first + node.lineno - 1,
            textwrap.dedent("".join(source[node.lineno - 1 : node.end_lineno])).splitlines(),
        )
        for node in function.body[ast.get_docstring(function) is not None :]
    ]
