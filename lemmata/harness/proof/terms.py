"""Terms and formulas over the reals, each stored once and known by its number.

They are kept in a normal form: sums are collected, and the order of operands does not matter. So
two runs that differ only in the names of their variables differ only by that renaming.
"""

from collections.abc import Callable, Iterable
from functools import cache
from math import gcd, lcm
from operator import call
from typing import Any, TypeAlias

from flint import fmpq

from lemmata.harness.effort import METER, Budget

Term: TypeAlias = int
"""A `sum` of atoms, or one atom: ONE, `var`, `*`, `/`, `sqrt`, `if`, `min` or `eigenvalue`.

An eigenvalue has the matrix's entries and the formula for its being defined, and then an index.
"""
Formula: TypeAlias = int
"""An `and`, or a term compared with 0 by `<`, `>` or `=`. Its negation is its negative."""
Node: TypeAlias = tuple[Any, ...]

TRUE, FALSE, ONE, ZERO = 1, -1, 2, 3
RELATIONS = ("<", ">", "=")
MAX_NODES = 1_200_000
"""They take about 1.5 GB."""
MAX_LEVELS = 64
NODE_WORK = 3000


class Unprovable(BaseException):
    """The proof cannot go on, and the message says why. A predicate cannot swallow it."""


class Terms:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes: list[Node] = [(), ("and", frozenset()), ("one",), ("sum", frozenset(), 1)]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        for name in ("add", "both", "times", "primitive", "levels"):
            setattr(self, name, cache(getattr(self, name)))
        self.once: Callable[..., Any] = cache(call)
        """`once(f, *arguments)` is `f(*arguments)`, and the same object each time."""

    def node(self, *node: Any) -> int:
        number = self.numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
            METER.work += NODE_WORK
            if not number % 1024:
                self.check()
        return number

    def check(self) -> None:
        self.budget.check()
        if len(self.nodes) > MAX_NODES:
            raise Unprovable("its formulas are too large")

    def parts(self, t: Term) -> tuple[Iterable[tuple[Term, int]], int]:
        """Its atoms with their integer coefficients, and their common denominator."""
        node = self.nodes[t]
        return (node[1], node[2]) if node[0] == "sum" else (((t, 1),), 1)

    def constant(self, x: fmpq | int) -> Term:
        return self.combination([(ONE, int(x.numerator))], int(x.denominator))

    def value(self, t: Term) -> fmpq | None:
        """None unless it is a constant."""
        p, q, unit = self.primitive(t)
        return fmpq(p, q) if unit == ONE else None

    def combination(self, weighted: Iterable[tuple[Term, int]], denominator: int = 1) -> Term:
        """The sum of these multiples of terms, over a positive denominator."""
        coefficients: dict[Term, int] = {}
        common = 1
        for t, weight in weighted:
            node = self.nodes[t]
            if node[0] != "sum":
                coefficients[t] = coefficients.get(t, 0) + weight * common
                continue
            if common % node[2]:
                factor = lcm(common, node[2]) // common
                coefficients = {atom: c * factor for atom, c in coefficients.items()}
                common *= factor
            weight *= common // node[2]
            for atom, c in node[1]:
                coefficients[atom] = coefficients.get(atom, 0) + weight * c
        denominator *= common
        divisor = gcd(denominator, *coefficients.values())
        items = [(atom, c // divisor) for atom, c in coefficients.items() if c]
        METER.work += 1000 + 200 * len(coefficients)
        if len(items) == 1 and items[0][1] == 1 and denominator == divisor:
            return items[0][0]
        return self.node("sum", frozenset(items), denominator // divisor)

    def weighted(self, multiples: Iterable[tuple[Term, fmpq]]) -> Term:
        multiples = list(multiples)
        common = lcm(*(int(c.denominator) for _, c in multiples))
        return self.combination([(t, int((c * common).numerator)) for t, c in multiples], common)

    def add(self, a: Term, b: Term, sign: int = 1) -> Term:
        return self.combination(((a, 1), (b, sign)))

    def scaled(self, t: Term, p: int, q: int = 1) -> Term:
        return t if p == q else self.combination(((t, p if q > 0 else -p),), abs(q))

    def primitive(self, t: Term) -> tuple[int, int, Term]:
        """p, q > 0 and a term u with t = (p/q)·u, the same u for every multiple of t."""
        if t == ZERO:
            return 0, 1, ONE
        items, denominator = self.parts(t)
        p = gcd(*[c for _, c in items]) * (1 if max(items)[1] > 0 else -1)
        return p, denominator, self.scaled(t, denominator, p)

    def levels(self, t: Term) -> frozenset[fmpq] | None:
        """Constants among which its value must lie, if they are few."""
        node = self.nodes[t]
        if node[0] not in ("one", "sum", "if", "min"):
            return None
        found = {fmpq(t == ONE)} if node[0] in ("one", "sum") else set()
        for part in node[2:] if node[0] == "if" else node[1] if t != ONE else ():
            if (own := self.levels(part[0] if node[0] == "sum" else part)) is None:
                return None
            if node[0] == "sum":
                found = {x + y * fmpq(part[1], node[2]) for x in found for y in own}
            else:
                found |= own
            if len(found) > MAX_LEVELS:
                return None
        return frozenset(found)

    def _by_level(self, t: Term, result: Callable[[fmpq], Term]) -> Term:
        """A function of a term with few values, case by case: this keeps it linear."""
        cases = [(self.constant(x), result(x)) for x in sorted(self.levels(t) or ()) if x]
        chosen = [self.choice(self.zero(self.add(t, x, -1)), then, ZERO) for x, then in cases]
        return self.combination((term, 1) for term in chosen)

    def times(self, a: Term, b: Term) -> Term:
        (p, q, a), (r, s, b) = self.primitive(a), self.primitive(b)
        a, b = sorted((a, b))
        if a == ONE:
            return self.scaled(b, p * r, q * s)
        if self.levels(b) and not self.levels(a):
            a, b = b, a
        if self.levels(a):
            product = self._by_level(a, lambda x: self.weighted([(b, x)]))
        else:
            product = self.node("*", a, b)
        return self.scaled(product, p * r, q * s)

    def inverse(self, t: Term) -> Term:
        """1/t, and something arbitrary where t is 0."""
        p, q, t = self.primitive(t)
        if not p:
            return ZERO
        if self.levels(t):
            inverse = self._by_level(t, lambda x: self.constant(1 / x))
        elif self.nodes[t][0] == "sqrt":
            inverse = self.times(t, self.inverse(self.nodes[t][1]))
        else:
            inverse = self.node("/", t)
        return self.scaled(inverse, q, p)

    def sqrt(self, t: Term) -> Term:
        """The root of t, and something arbitrary where t is negative."""
        if (x := self.value(t)) is not None and x.p.is_square() and x.q.is_square():
            return self.constant(x.sqrt())
        if self.levels(t) and x is None:
            return self._by_level(t, lambda level: self.sqrt(self.constant(level)))
        return self.node("sqrt", t)

    def choice(self, condition: Formula, a: Term, b: Term) -> Term:
        if condition < 0:
            condition, a, b = -condition, b, a
        return a if condition == TRUE or a == b else self.node("if", condition, a, b)

    def least(self, ts: Iterable[Term]) -> Term:
        flat: set[Term] = set()
        for t in ts:
            flat.update(self.nodes[t][1] if self.nodes[t][0] == "min" else (t,))
        constants = sorted((x, t) for t in flat if (x := self.value(t)) is not None)
        flat.difference_update(t for _, t in constants[1:])
        return flat.pop() if len(flat) == 1 else self.node("min", frozenset(flat))

    def compared(self, relation: str, t: Term) -> Formula:
        """`t relation 0`."""
        p, _, unit = self.primitive(t)
        if unit == ONE:
            return TRUE if relation == ("<" if p < 0 else ">" if p else "=") else FALSE
        if p < 0 and relation != "=":
            relation = "<" if relation == ">" else ">"
        return self._indicated(relation, unit) or self.node(relation, unit)

    def _indicated(self, relation: str, t: Term) -> Formula | None:
        """A comparison that turns on a choice between two constants is that choice's condition."""
        items = list(self.parts(t)[0])
        if len(items) > 2 or (len(items) == 2 and min(items)[0] != ONE):
            return None
        atom, weight = max(items)
        node = self.nodes[atom]
        if node[0] != "if" or any(self.value(branch) is None for branch in node[2:]):
            return None
        rest = [item for item in items if item[0] == ONE]
        yes, no = (
            self.compared(relation, self.combination([(branch, weight), *rest]))
            for branch in node[2:]
        )
        return yes if yes == no else yes * int(node[1])

    def positive(self, t: Term) -> Formula:
        return self.compared(">", t)

    def negative(self, t: Term) -> Formula:
        return self.compared("<", t)

    def zero(self, t: Term) -> Formula:
        return self.compared("=", t)

    def conjuncts(self, f: Formula) -> Iterable[Formula]:
        return self.nodes[f][1] if f > 0 and self.nodes[f][0] == "and" else (f,)

    def all(self, formulas: Iterable[Formula]) -> Formula:
        flat: set[Formula] = set()
        nodes = self.nodes
        for f in formulas:
            if f > 0 and nodes[f][0] == "and":
                flat.update(nodes[f][1])
            else:
                flat.add(f)
        METER.work += 500 + 50 * len(flat)
        if FALSE in flat or not flat.isdisjoint([-f for f in flat]):
            return FALSE
        return flat.pop() if len(flat) == 1 else self.node("and", frozenset(flat))

    def any(self, formulas: Iterable[Formula]) -> Formula:
        return -self.all([-f for f in formulas])

    def both(self, f: Formula, g: Formula) -> Formula:
        return self.all((f, g))

    def either(self, f: Formula, g: Formula) -> Formula:
        return -self.both(-f, -g)

    def operands(self, number: int) -> Iterable[int]:
        kind, *rest = self.nodes[number]
        match kind:
            case "one" | "var":
                return ()
            case "sum":
                return [atom for atom, _ in rest[0]]
            case "and" | "min" | "eigenvalue":
                return map(abs, rest[0])
        return rest

    def below(self, *roots: int) -> list[int]:
        """All the nodes that these are made of, operands first."""
        found = {abs(root) for root in roots}
        pending = list(found)
        while pending:
            fresh = set(self.operands(pending.pop())) - found
            found |= fresh
            pending += fresh
        METER.work += 700 * len(found)
        return sorted(found)

    def kinds(self, *roots: int) -> set[str]:
        return {self.nodes[number][0] for number in self.below(*roots)}


class Rewriting(dict[int, int]):
    """Maps terms and formulas to their images. Its first entries say what to replace."""

    def __init__(self, terms: Terms, replacements: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(replacements)
        self.terms = terms

    def __missing__(self, number: int) -> int:
        image = self[number] = -self[-number] if number < 0 else self.rewritten(number)
        return image

    def rewritten(self, number: int) -> int:
        terms, node = self.terms, self.terms.nodes[number]
        match node[0]:
            case "and":
                return terms.all([self[f] for f in node[1]])
            case "sum":
                return terms.combination([(self[atom], c) for atom, c in node[1]], node[2])
            case "<" | ">" | "=":
                return terms.compared(node[0], self[node[1]])
            case "*":
                return terms.times(self[node[1]], self[node[2]])
            case "/":
                return terms.inverse(self[node[1]])
            case "sqrt":
                return terms.sqrt(self[node[1]])
            case "if":
                return terms.choice(self[node[1]], self[node[2]], self[node[3]])
            case "min":
                return terms.least([self[t] for t in node[1]])
            case "eigenvalue":
                return terms.node("eigenvalue", tuple(self[t] for t in node[1]), node[2])
        return number
