"""Terms as Python statements."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from lemmata.harness.arithmetic.reals import Real
from lemmata.harness.standalone.terms import DUAL, OPPOSITE, Term

WIDTH = 96
LONGEST_EXPRESSION = 240
LONGEST_REPEATED = 24
FUNCTIONS = ("sqrt", "log", "exp", "eigenvalues", "eigenvector")
UNNAMED = {"list": "matrix", "eigenvalues": "spectrum", "eigenvector": "vector"}
RESERVED = {
    *FUNCTIONS,
    *("F", "exact", "require", "same_branch", "sign", "by_size", "sys", "sympy", "isqrt"),
    *("is_partition", "refines", "any", "sum", "sorted", "zip", "enumerate", "set", "str", "int"),
    *("abs", "all", "len", "list", "map", "max", "min", "print", "range", "isinstance"),
}
IF, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(10)
BREAKS = re.compile(r"(?<=,)( )| (?=(if|else) |(or) |(and) |([<>]=?|[=!]=) |([-+]) |([*/]) )")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
BINDING = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT}


@dataclass(frozen=True)
class Expression:
    text: str
    binding: int = ATOM
    maybe_int: bool = False
    """Dividing one Python int by another would give a float."""
    rational: bool = True
    """Whether it is so for all rational inputs, so that Python can compare it."""
    operands: tuple[str, ...] = ()
    """Those of a min or a max."""

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def wrapped(start: str, text: str, end: str = "") -> list[str]:
    """`start(text, end)` for a call, or `start text` for an assignment, on as few lines as fit."""
    is_call = start.endswith("(")
    if len(line := f"{start}{text}{end and ', '}{end}{')' * is_call}") <= WIDTH:
        return [line]
    lines = _broken(text + "," * bool(end)) + [f"{end},"] * bool(end)
    return [start if is_call else f"{start}(", *(f"    {line}" for line in lines), ")"]


def _broken(text: str) -> list[str]:
    """Lines that end at the least deeply nested, most loosely binding operators."""
    if len(text) <= WIDTH - 4:
        return [text]
    depths = list(accumulate((c in "([") - (c in ")]") for c in text))
    gaps = {gap.start(): (depths[gap.start()], gap.lastindex or 0) for gap in BREAKS.finditer(text)}
    if not gaps:
        return [text]
    best = min(gaps.values())
    ends = [-1, *(at for at, rank in gaps.items() if rank == best), len(text)]
    lines: list[str] = []
    for piece in (text[a + 1 : b] for a, b in pairwise(ends)):
        if lines and len(lines[-1]) + len(piece) < WIDTH - 4:
            lines[-1] += " " + piece
        else:
            lines += _broken(piece)
    return lines


def _identifier(name: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9]+", name))[:40].lstrip("0123456789_") or "t"


class Printer:
    def __init__(
        self, roots: Iterable[Term], taken: Iterable[str], shown: Container[Term | None]
    ) -> None:
        self.shown = shown
        """Steps whose values the script prints."""
        self.uses = Counter(roots)
        pending = list(self.uses)
        self.final = {*pending}
        """Checks and the formulas of named steps: these are written in place, however long."""
        for term in pending:
            for arg in dict.fromkeys(term.args):
                pending += [arg] * (arg not in self.uses)
                self.uses[arg] += 1
        self.final |= {term.args[0] for term in pending if term.op == "name"}
        self.functions = [name for name in FUNCTIONS if any(t.op == name for t in self.uses)]
        self.irrational = bool({*self.functions} - {"sqrt"}) or any(
            isinstance(term.value, Real) for term in self.uses
        )
        self.taken = {*taken, *RESERVED, *keyword.kwlist, *dir(builtins)}
        self.expressions: dict[Term, Expression] = {}
        self.lines: list[str] = []

    def write(self, root: Term) -> Expression:
        """The term as an expression, after adding the statements that it needs to `lines`."""
        pending = [root]
        while pending:
            term = pending[-1]
            if missing := [arg for arg in term.args if arg not in self.expressions]:
                pending += reversed(missing)
            elif pending.pop() not in self.expressions:
                rational = all(self.expressions[arg].rational for arg in term.args)
                is_real = not rational or (self.irrational and term.op in FUNCTIONS)
                expression = replace(self._expression(term, rational), rational=not is_real)
                self.expressions[term] = self._stated(term, expression)
        return self.expressions[root]

    def _stated(self, term: Term, expression: Expression) -> Expression:
        longest = LONGEST_REPEATED if self.uses[term] > 1 else LONGEST_EXPRESSION
        if (
            term in self.final
            and not term.name
            and (self.uses[term] == 1 or len(expression.text) < 60)
        ):
            return expression
        if self._is_passing(term, expression):
            return expression
        is_step = term.name or term.op.startswith("eigen") or len(expression.text) > longest
        if not term.args or not is_step:
            return expression
        kind = "p" if isinstance(term.value, bool) else UNNAMED.get(term.op, "t")
        name = self._fresh(term.name or kind)
        self.lines += wrapped(f"{name} = ", expression.text)
        return Expression(name, ATOM, expression.maybe_int, expression.rational)

    def _is_passing(self, term: Term, expression: Expression) -> bool:
        """A sum over a block that is used once, and is short or has no name left to take."""
        if not (term.name and " of " in term.name and expression.binding == SUM):
            return False
        is_minor = self.uses[term] == 1 and term not in self.shown and term not in self.final
        return is_minor and (len(expression.text) <= 40 or _identifier(term.name) in self.taken)

    def _fresh(self, wanted: str) -> str:
        stem = _identifier(wanted)
        separator = "" if stem in ("t", "p") else "_v"
        name, copy = (stem, 1) if separator else (stem + "1", 1)
        while name in self.taken:
            name = f"{stem}{separator}{(copy := copy + 1)}"
        self.taken.add(name)
        return name

    def _expression(self, term: Term, rational: bool) -> Expression:
        op, args = term.op, [self.expressions[arg] for arg in term.args]
        texts = [arg.text for arg in args]
        if op == "input":
            return Expression(str(term.name))
        if op == "constant":
            if term.value.q != 1:
                return Expression(f"F({term.value.p}, {term.value.q})")
            return Expression(str(term.value), SIGN if term.value < 0 else ATOM, True)
        if op in OPPOSITE:
            a, b = args
            if term.args[0].op == "constant":
                a, b, op = b, a, MIRRORED.get(op, op)
            if rational:
                return Expression(f"{a.within(SUM)} {op} {b.within(SUM)}", COMPARISON)
            gap = a.text if b.text == "0" else f"{a.within(SUM)} - {b.within(PRODUCT)}"
            return Expression(f"sign({gap}) {op} 0", COMPARISON)
        if op in DUAL:
            return Expression(f" {op} ".join(arg.within(BINDING[op]) for arg in args), BINDING[op])
        if op in BINDING:
            return self._arithmetic(op, *args)
        match op:
            case "name":
                return args[0]
            case "not":
                return Expression(f"not {args[0].within(ATOM)}", NOT)
            case "neg":
                return Expression(f"-{args[0].within(POWER)}", SIGN, args[0].maybe_int)
            case "if":
                p, yes, no = (arg.within(OR) for arg in args)
                return Expression(f"{yes} if {p} else {no}", IF, any(x.maybe_int for x in args))
            case "list":
                return Expression(f"[{', '.join(texts)}]")
            case "item":
                return Expression(f"{texts[0]}[{texts[1]}]")
        maybe_int = op not in FUNCTIONS and any(arg.maybe_int for arg in args)
        if op not in ("min", "max"):
            return Expression(f"{op}({', '.join(texts)})", ATOM, maybe_int)
        nested = (x.operands if x.text.startswith(f"{op}(") else () for x in args)
        operands = (
            *{x: 0 for inner, text in zip(nested, texts, strict=True) for x in inner or [text]},
        )
        listed = ", ".join(operands) + ", key=by_size" * (not rational)
        text = f"{op}({listed})" if len(operands) > 1 else operands[0]
        return Expression(text, ATOM if len(operands) > 1 else IF, maybe_int, operands=operands)

    @staticmethod
    def _arithmetic(op: str, a: Expression, b: Expression) -> Expression:
        binding, maybe_int = BINDING[op], a.maybe_int and b.maybe_int
        if op == "*" and a is b:
            return Expression(f"{a.within(ATOM)}**2", POWER, maybe_int)
        if op == "/" and maybe_int:
            if a.text.isdigit() and b.text.isdigit():
                return Expression(f"F({a.text}, {b.text})")
            return Expression(f"F(1) * {a.within(PRODUCT)} / {b.within(SIGN)}", PRODUCT)
        right = b.within(binding + (op != "+"))
        return Expression(f"{a.within(binding)} {op} {right}", binding, maybe_int)
