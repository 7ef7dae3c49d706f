"""Formulas as SMT-LIB text: what Z3 is given, and what is exported for a second solver."""

from collections.abc import Iterator
from urllib.parse import quote

from lemmata.harness.effort import METER
from lemmata.harness.proof.terms import ONE, Formula, Term, Terms

NONLINEAR = {"*", "/", "sqrt", "eigenvalue"}


def is_linear(terms: Terms, *roots: int) -> bool:
    return NONLINEAR.isdisjoint(terms.kinds(*roots))


def symbol(terms: Terms, variable: Term) -> str:
    _, name, index = terms.nodes[variable]
    return f"{quote(name, safe='#')}[{','.join(map(str, index))}]"


def assertion(terms: Terms, formula: Formula) -> str:
    """Its declarations and one `assert`. It may hold no root and no eigenvalue."""
    names = {ONE: "1.0"}
    declarations, bindings = [], []
    for number in terms.below(formula):
        if terms.nodes[number][0] == "var":
            names[number] = f"|{symbol(terms, number)}|"
            declarations.append(f"(declare-const {names[number]} Real)\n")
        elif number != ONE:
            names[number], names[-number] = f"t{number}", f"(not t{number})"
            bindings += [f"(let ((t{number} {e}))\n" for e in _expressions(terms, number, names)]
    METER.work += 4000 * len(names)
    body = "".join(bindings) + names[formula] + ")" * len(bindings)
    return f"{''.join(declarations)}(assert\n{body})\n"


def _expressions(terms: Terms, number: int, names: dict[int, str]) -> Iterator[str]:
    """Each is bound to the node's name in turn, so a later one can build on an earlier."""
    kind, *rest = terms.nodes[number]
    match kind:
        case "and":
            yield _applied("and", [names[f] for f in sorted(rest[0])], "true")
        case "sum":
            multiples = [_multiple(c, rest[1], names[atom]) for atom, c in sorted(rest[0])]
            yield _applied("+", multiples, "0.0")
        case "min":
            first, *others = (names[t] for t in sorted(rest[0]))
            yield first
            yield from (f"(ite (<= t{number} {t}) t{number} {t})" for t in others)
        case "<" | ">" | "=":
            yield f"({kind} {names[rest[0]]} 0.0)"
        case "/":
            yield f"(/ 1.0 {names[rest[0]]})"
        case _:
            yield _applied({"*": "*", "if": "ite"}[kind], [names[t] for t in rest], "")


def _applied(operator: str, operands: list[str], empty: str) -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else [*operands, empty][0]


def _multiple(p: int, q: int, name: str) -> str:
    size = f"{abs(p)}.0" if q == 1 else f"(/ {abs(p)}.0 {q}.0)"
    coefficient = size if p > 0 else f"(- {size})"
    return name if p == q else coefficient if name == "1.0" else f"(* {coefficient} {name})"


def script(terms: Terms, formula: Formula, comment: str) -> str:
    header = "".join(f"; {line}\n" for line in comment.splitlines())
    logic = "QF_LRA" if is_linear(terms, formula) else "QF_NRA"
    return f"{header}(set-logic {logic})\n{assertion(terms, formula)}(check-sat)\n"
