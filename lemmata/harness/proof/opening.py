"""Roots, eigenvalues and minima as unknowns, with the facts that bind them."""

from itertools import pairwise
from math import isqrt

from lemmata.harness.proof.smtlib import is_linear
from lemmata.harness.proof.squares import Floor
from lemmata.harness.proof.terms import Formula, Rewriting, Term, Terms


class Opening(Rewriting):
    """Replaces the nodes of these kinds. Only for an eigenvalue is anything lost.

    A `min` is replaced only if it is linear.
    """

    def __init__(self, terms: Terms, *kinds: str) -> None:
        super().__init__(terms)
        self.kinds = kinds
        self.facts: list[Formula] = []
        self.floors: list[Floor] = []
        self.spectra: dict[tuple[Term, ...], list[Term]] = {}

    def opened(self, formula: Formula) -> Formula:
        return self.terms.all([self[formula], *self.facts])

    def rewritten(self, number: int) -> int:
        terms, (kind, *operands) = self.terms, self.terms.nodes[number]
        if kind not in self.kinds or (kind == "min" and not is_linear(terms, number)):
            return super().rewritten(number)
        if kind == "min":
            return self._least(number, [self[t] for t in sorted(operands[0])])
        if kind == "eigenvalue":
            if operands[0] not in self.spectra:
                *entries, defined = (self[t] for t in operands[0])
                self.spectra[operands[0]] = self._spectrum(number, entries, defined)
            return self.spectra[operands[0]][int(operands[1])]
        root, radicand = terms.node("var", "#root", (number,)), self[operands[0]]
        squares = terms.zero(terms.add(terms.times(root, root), radicand, -1))
        self.facts += -terms.negative(root), terms.either(terms.negative(radicand), squares)
        return root

    def _least(self, number: int, options: list[Term]) -> Term:
        terms, least = self.terms, self.terms.node("var", "#extreme", (number,))
        # A maximum is stored as −min(−x). Its unknown is the maximum itself.
        if all(terms.primitive(t)[0] < 0 for t in options):
            least = terms.scaled(least, -1)
        gaps = [terms.add(t, least, -1) for t in options]
        self.facts += [-terms.negative(gap) for gap in gaps]
        self.facts.append(terms.any(-terms.positive(gap) for gap in gaps))
        return least

    def _spectrum(self, number: int, entries: list[Term], defined: Formula) -> list[Term]:
        """Of the matrix's symmetric part, which is the matrix wherever they are defined."""
        terms, span = self.terms, range(n := isqrt(len(entries)))

        def part(sign: int) -> list[list[Term]]:
            pairs = [[(entries[i * n + j], entries[j * n + i]) for j in span] for i in span]
            return [[terms.combination([(a, sign), (b, sign)], 2) for a, b in row] for row in pairs]

        values = [terms.node("var", "#eigenvalue", (number, i)) for i in span]
        floors = (
            Floor(terms, part(1), values[0]),
            Floor(terms, part(-1), terms.scaled(values[-1], -1)),
        )
        trace = terms.combination(
            [*((v, 1) for v in values), *((t, -1) for t in entries[:: n + 1])]
        )
        facts = [-terms.positive(terms.add(a, b, -1)) for a, b in pairwise(values)]
        facts += [terms.zero(trace), *(fact for f in floors for fact in f.first_facts())]
        # Sign certificates may read an undefined entry differently in each comparison.
        self.facts.append(terms.either(-defined, terms.all(facts)))
        self.floors += floors
        return values
