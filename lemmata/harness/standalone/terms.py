"""Formulas in the inputs. Each term also knows its exact value on the witness."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from lemmata.harness.arithmetic.reals import Infinity, Real, Undefined, identity

MAX_TERMS = 200_000
OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", ">=": "<", ">": "<=", "!=": "=="}
DUAL = {"and": "or", "or": "and"}


class Untraceable(BaseException):
    """No script can be written. The message says why."""


@dataclass(eq=False, slots=True)
class Term:
    graph: Graph
    op: str
    args: tuple[Term, ...]
    value: Any
    """An exact number, or a list of them, or a truth: True, False, or None if undefined."""
    serial: int
    """Greater than that of each argument."""
    name: str | None = None
    opposite: Term | None = None

    @property
    def usable(self) -> bool:
        """Whether plain Python could compute its value."""
        return not (self.value is None or isinstance(self.value, Infinity | Undefined))

    def is_constant(self, value: Any) -> bool:
        return self.op == "constant" and self.value == value

    def _with(self, op: str, other: Term, value: Any) -> Term:
        return self.graph.make(op, (self, other), value)

    def __add__(self, other: Term) -> Term:
        return self._with("+", other, self.value + other.value)

    def __sub__(self, other: Term) -> Term:
        return self._with("-", other, self.value - other.value)

    def __mul__(self, other: Term) -> Term:
        return self._with("*", other, self.value * other.value)

    def __neg__(self) -> Term:
        return self.graph.make("neg", (self,), -self.value)


class Graph:
    """Makes terms: each formula once, and without steps that change nothing."""

    def __init__(self, *, folding: bool = True) -> None:
        self.folding = folding
        """Whether arithmetic on rational constants is done here, and left out of the script."""
        self.terms: dict[Hashable, Term] = {}

    def _term(self, key: Hashable, op: str, args: tuple[Term, ...], value: Any) -> Term:
        if (term := self.terms.get(key)) is None:
            if len(self.terms) >= MAX_TERMS:
                raise Untraceable(f"the predicate takes more than {MAX_TERMS:,} steps")
            term = self.terms[key] = Term(self, op, args, value, len(self.terms))
        return term

    def input(self, source: str, value: Any) -> Term:
        term = self._term(source, "input", (), value)
        term.name = source
        return term

    def named(self, name: str, term: Term) -> Term:
        """The same value as a step of its own, though another name may have the same formula."""
        if not term.args or term.op == "name":
            return term
        alias = self._term(("name", name, term), "name", (term,), term.value)
        alias.name = name
        return alias

    def constant(self, value: Any) -> Term:
        if not isinstance(value, Real):
            return self._term(("constant", identity(value)), "constant", (), value)
        total = self.constant(fmpq(0))
        for monomial, coefficient in value.terms.items():
            product = self.constant(coefficient)
            for atom in monomial:
                product *= self._irrational(atom.kind, atom.argument, Real({(atom,): fmpq(1)}))
            total += product
        return total

    def _irrational(self, kind: str, argument: Any, value: Real) -> Term:
        if kind in ("sqrt", "log", "exp"):
            return self.make(kind, (self.constant(argument),), value)
        if kind == "inverse":
            return self.make("/", (self.constant(fmpq(1)), self.constant(argument)), value)
        if isinstance(argument, float):
            # The witness was confirmed for every number near this float, itself included.
            return self.constant(fmpq(*argument.as_integer_ratio()))
        raise Untraceable("the predicate uses an irrational constant that has no formula")

    def make(self, op: str, args: tuple[Term, ...], value: Any) -> Term:
        if op in DUAL:
            return self._junction(op, args, value)
        if op == "not":
            return self.negate(args[0])
        if op == "*" and args[0] is args[1] and args[0].op == "-":
            # (a − b)² and (b − a)² are one step.
            key: Hashable = ("squared gap", frozenset(args[0].args))
        else:
            key = (op, frozenset(args)) if op in ("+", "*", "min", "max") else (op, *args)
        return self._shortcut(op, args, value) or self._term(key, op, args, value)

    def _shortcut(self, op: str, args: tuple[Term, ...], value: Any) -> Term | None:
        a, b = args[0], args[-1]
        if op == "if":
            if a.op == "constant":
                return self.constant(value) if a.value is None else args[1 if a.value else 2]
            return b if args[1] is b and a.usable else None
        if all(x.op == "constant" or x.usable for x in args) and not all(x.usable for x in args):
            is_finite_extreme = op in ("min", "max") and isinstance(value, fmpq | Real)
            return (a if a.usable else b) if is_finite_extreme else self.constant(value)
        if not all(x.usable for x in args):
            return None
        is_plain = isinstance(value, fmpq | bool)
        if self.folding and is_plain and all(x.op == "constant" for x in args):
            return self.constant(value)
        if op in ("+", "*", "-", "/"):
            neutral = int(op in ("*", "/"))
            if b.is_constant(neutral):
                return a
            if op in ("+", "*") and a.is_constant(neutral):
                return b
            if op == "-" and a.is_constant(0):
                return self.make("neg", (b,), value)
            if op == "*" and (a.is_constant(0) or b.is_constant(0)):
                return self.constant(value)
        if len(args) == 2 and a is b:
            if op in ("min", "max"):
                return a
            if op == "-" or op in OPPOSITE:
                return self.constant(value)
        return None

    def _junction(self, op: str, args: tuple[Term, ...], value: bool | None) -> Term:
        neutral = op == "and"
        parts = (q for p in args for q in (p.args if p.op == op and len(p.args) < 4 else [p]))
        kept = tuple(dict.fromkeys(p for p in parts if not p.is_constant(neutral)))
        if all(p.op == "constant" for p in kept) or any(p.is_constant(not neutral) for p in kept):
            return self.constant(value)
        return kept[0] if len(kept) == 1 else self._term((op, *kept), op, kept, value)

    def negate(self, p: Term) -> Term:
        if p.opposite is None:
            value = None if p.value is None else not p.value
            if p.op == "constant":
                p.opposite = self.constant(value)
            elif p.op in OPPOSITE:
                p.opposite = self.make(OPPOSITE[p.op], p.args, value)
            elif p.op in DUAL and all(q.opposite or q.op in OPPOSITE for q in p.args):
                p.opposite = self.make(DUAL[p.op], tuple(map(self.negate, p.args)), value)
            else:
                p.opposite = self._term(("not", p), "not", (p,), value)
            p.opposite.opposite = p.opposite.opposite or p
        return p.opposite
