"""Run a predicate on its witness in the recording arithmetic, and name what it computes."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.claims import Claim
from lemmata.harness.evaluation import conclude, running
from lemmata.harness.explanation.source import assumed, returned
from lemmata.harness.language.arrays import Value
from lemmata.harness.language.run import Run
from lemmata.harness.language.values import Number, proposition
from lemmata.harness.space import Cases
from lemmata.harness.standalone.printing import RESERVED
from lemmata.harness.standalone.pruning import Check
from lemmata.harness.standalone.recording import Recording
from lemmata.harness.standalone.terms import DUAL, Graph, Term, Untraceable

UNNAMED = (str(Path(__file__).parents[1]), str(Path(np.__file__).parent))
"""Functions in these folders are plumbing: their names say nothing of the mathematics."""
TANGLED = 3
"""A domain nested this deeply is shown by its reasons: a spanning tree, say, for connectedness."""
LONGEST_NAME = 24


class Settled(NamedTuple):
    """A premise or a conclusion that no number bears on."""

    line: int
    text: str | None
    truth: bool
    failure: str
    is_conclusion: bool = False


@dataclass
class Trace:
    graph: Graph
    variables: dict[str, str]
    """What the script calls each input."""
    checks: list[Check] = field(default_factory=list)
    lines: list[tuple[int, int]] = field(default_factory=list)
    """After how many terms the predicate was at which line. Line 0 is the inputs' domain."""
    quantities: dict[str, Term] = field(default_factory=dict)
    """The numbers that the predicate itself names, by their source text."""
    settled: list[Settled] = field(default_factory=list)


def trace(claim: Claim, case: Cases) -> Trace:
    # A claim without numeric inputs is about its own constants, so the script must work on those.
    graph = Graph(folding=bool(claim.space.numeric))
    arithmetic = Recording(graph)
    result = Trace(graph, {name: name + "_" * (name in RESERVED) for name in claim.inputs})
    values = claim.space.values(case, EXACT)
    for name, kind in claim.space.numeric.items():
        entries = case.entries[name].copy()
        for entry, position in enumerate(kind.positions(case.shape[name])):
            index = "".join(f"[{i}]" for i in np.unravel_index(position, case.shape[name]))
            entries[entry, 0] = graph.input(result.variables[name] + index, entries[entry, 0])
        values[name] = kind.arranged(entries, case.shape[name], arithmetic)

    def check(truth: Value, failure: str, position: int, *, pinned: bool = False) -> bool:
        """Returns whether it depends on no number."""
        term = truth.data_in(arithmetic).item()
        if term.value is not True:
            raise Untraceable("the predicate gave another answer when it was run again")
        result.checks.append(Check(term, failure, position, pinned))
        return bool(term.op == "constant")

    steps: dict[str, list[Term]] = {}
    calls: set[str] = set()
    premise_ends: list[tuple[int, int, str]] = []

    def observe(kind: str, line: int, text: str, value: Any) -> None:
        result.lines.append((len(graph.terms), line))
        stated = len(run.premises) - len(premise_ends)
        premise_ends.extend([(len(graph.terms) - 1, line, text)] * stated)
        if isinstance(value, Number) and value.arithmetic is arithmetic:
            if kind == "name" and text.isidentifier():
                _label(value, text, graph, anew=False)
            if not value.ndim and text not in claim.inputs:
                steps.setdefault(text, []).append(value.data.item())
                calls.update([text] * (kind == "call"))

    run = Run(claim.waived, observe, constants=EXACT if claim.space.numeric else arithmetic)
    with running(run):
        for name, kind in claim.space.numeric.items():
            domain = proposition(kind.domain(values[name], values))
            tangled = _depth(domain.data_in(arithmetic).item()) == TANGLED
            check(domain, f"{name} is not one of {kind!r}", len(graph.terms) - 1, pinned=tangled)
        result.lines.append((len(graph.terms), 0))
        with _naming_results(arithmetic):
            conclusion = conclude(claim, values, run)
        if run.calls:
            raise Untraceable(f"it rests on what {run.calls[0].name()} returns")
        for (label, premise), (end, line, call) in zip(run.premises, premise_ends, strict=True):
            if check(premise, failure := f"a premise fails: {label}", end):
                result.settled.append(Settled(line, assumed(call), True, failure))
        wanted, line = claim.quantifier == "exists", result.lines[-1][1]
        failure = f"the conclusion {'fails' if wanted else 'holds'} on these inputs"
        if check(conclusion if wanted else ~conclusion, failure, len(graph.terms)):
            result.settled.append(
                Settled(line, returned(claim.predicate, line), wanted, failure, True)
            )
    result.checks += [Check(truth, None, truth.serial, True) for truth in arithmetic.branches]
    result.quantities = {text: terms[0] for text, terms in steps.items() if len({*terms}) == 1}
    for text, term in result.quantities.items():
        if term.args and " of " not in (term.name or ""):
            brief = text.partition("(")[0] if text in calls else "quantity"
            term.name = text if len(text) <= LONGEST_NAME else term.name or brief
    return result


def _depth(truth: Term) -> int:
    """How deeply its `and` and `or` are nested, as far as it matters."""
    level = {truth}
    for depth in range(TANGLED):
        if not (level := {part for p in level if p.op in (*DUAL, "not") for part in p.args}):
            return depth
    return TANGLED


def _label(value: Number, name: str, graph: Graph, *, anew: bool) -> None:
    """Make each entry a named step. With `anew`, the name replaces one that it has."""
    value.data = value.data.copy()
    steps: dict[Term, Term] = {}
    for index, term in np.ndenumerate(value.data):
        if term not in steps:
            label = " ".join(map(str, [name, *index[:-1] * (value.size > 1)]))
            steps[term] = graph.named(label, term.args[0] if anew and term.op == "name" else term)
        value.data[index] = steps[term]


@contextmanager
def _naming_results(arithmetic: Recording) -> Iterator[None]:
    """Name each number after the definition that returned it, and the indices it was given."""

    def on_event(frame: FrameType, event: str, value: Any) -> None:
        if not (event == "return" and type(value) is Number and value.arithmetic is arithmetic):
            return
        code = frame.f_code
        if not code.co_name.isidentifier() or code.co_filename.startswith(UNNAMED):
            return
        arguments: list[Any] = [*map(frame.f_locals.get, code.co_varnames[: code.co_argcount])]
        indices = [
            "".join(map(str, argument))
            for argument in arguments
            if type(argument) in (tuple, list) and all(type(i) is int for i in argument)
        ]
        if not any(argument is value for argument in arguments):
            name = " ".join([_name_of(code), *["of"] * bool(indices), *indices])
            _label(value, name, arithmetic.graph, anew=bool(indices))

    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(before)


def _name_of(code: CodeType) -> str:
    """A callable object goes by the name of its class."""
    name = code.co_qualname.partition(".")[0] if code.co_name == "__call__" else code.co_name
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
