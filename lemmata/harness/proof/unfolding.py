"""Turning a comparison of choices (`if`, `min`) into cases, each a plain comparison."""

from collections.abc import Callable
from functools import cache

from lemmata.harness.proof.smtlib import NONLINEAR
from lemmata.harness.proof.terms import RELATIONS, Formula, Rewriting, Term, Terms

CHOICES = ("if", "min")


class Unfolding(Rewriting):
    """An equivalent formula in which no nonlinear comparison holds a choice.

    Linear ones lose their minima where that comes cheaply, since Z3 is much quicker without.
    """

    def __init__(self, terms: Terms) -> None:
        super().__init__(terms)
        self.is_linear = cache(self._is_linear)
        self.compared = cache(self._compared)
        self.lifted = cache(self._lifted)

    def _is_linear(self, t: Term) -> bool:
        """Whatever its conditions are."""
        node = self.terms.nodes[t]
        values = node[2:] if node[0] == "if" else self.terms.operands(t)
        return node[0] not in NONLINEAR and all(map(self.is_linear, values))

    def __missing__(self, number: int) -> int:
        """A negation is unfolded in its own right, since another form suits it."""
        image = self[number] = self.rewritten(number)
        return image

    def rewritten(self, number: int) -> int:
        terms, (kind, *operands) = self.terms, self.terms.nodes[abs(number)]
        if kind in RELATIONS:
            comparison: Formula = self.compared(kind, self[operands[0]], number > 0)
            return comparison if number > 0 else -comparison
        if number < 0:
            return terms.any([self[-f] for f in operands[0]])
        if kind in ("*", "/", "sqrt"):
            function = {"*": terms.times, "/": terms.inverse, "sqrt": terms.sqrt}[kind]
            return self.lifted(function, *(self[t] for t in operands))
        return super().rewritten(number)

    def _choices(self, t: Term) -> list[tuple[Term, int]]:
        parts = self.terms.parts(t)[0]
        return sorted(part for part in parts if self.terms.nodes[part[0]][0] in CHOICES)

    def _replaced(self, t: Term, replacements: dict[Term, Term]) -> Term:
        parts, denominator = self.terms.parts(t)
        return self.terms.combination([(replacements.get(a, a), c) for a, c in parts], denominator)

    def _cases(self, choice: Term, *ts: Term) -> tuple[Formula, list[Term], list[Term]]:
        """A condition that this choice turns on, and the terms if it holds and if not."""
        terms, (kind, *operands) = self.terms, self.terms.nodes[choice]
        if kind == "min":
            first, *others = sorted(operands[0])
            rest = terms.least(others)
            condition = -self.compared(">", terms.add(first, rest, -1), False)
            branches = {choice: (first, rest)}
        else:
            condition = operands[0]
            nodes = {atom: terms.nodes[atom] for t in ts for atom, _ in self._choices(t)}
            branches = {atom: node[2:] for atom, node in nodes.items() if node[1] == condition}
        yes, no = ({atom: pair[side] for atom, pair in branches.items()} for side in (0, 1))
        return condition, [self._replaced(t, yes) for t in ts], [self._replaced(t, no) for t in ts]

    def _lifted(self, function: Callable[..., Term], *ts: Term) -> Term:
        """The function of these terms, with their choices made outside it."""
        if not (choices := [atom for t in ts for atom, _ in self._choices(t)]):
            return function(*ts)
        condition, yes, no = self._cases(max(choices), *ts)
        return self.terms.choice(condition, self.lifted(function, *yes), self.lifted(function, *no))

    def _compared(self, relation: str, t: Term, asserted: bool) -> Formula:
        """Of two minima, "some a is below every b" is far easier for Z3 than "every b has an a"."""
        terms, choices = self.terms, self._choices(t)
        only_minima = len(choices) <= 2 and all(terms.nodes[a][0] == "min" for a, _ in choices)
        if not choices or (self.is_linear(t) and not only_minima):
            return terms.compared(relation, t)
        if only_minima:
            choices.sort(key=lambda part: ((part[1] > 0) == (relation == ">")) != asserted)
        choice, weight = choices[-1]
        if terms.nodes[choice][0] == "if":
            condition, (yes,), (no,) = self._cases(choice, t)
            cases = (condition, yes), (-condition, no)
            return terms.any(
                terms.both(when, self.compared(relation, u, asserted)) for when, u in cases
            )
        if relation == "=":
            return terms.both(*(-self.compared(side, t, not asserted) for side in "<>"))
        options = (self._replaced(t, {choice: option}) for option in terms.nodes[choice][1])
        join = terms.all if (weight > 0) == (relation == ">") else terms.any
        return join([self.compared(relation, option, asserted) for option in options])
