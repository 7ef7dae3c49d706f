"""Roots and eigenvalues, which SMT-LIB lacks, as unknowns with the facts that bind them."""

from itertools import pairwise
from math import isqrt

from lemmata.harness.proof.squares import Floor
from lemmata.harness.proof.terms import Formula, Rewriting, Term, Terms


class Opening(Rewriting):
    """Replaces the nodes of these kinds. Nothing is lost for a root; for an eigenvalue, much is."""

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
        if kind not in self.kinds:
            return super().rewritten(number)
        if kind == "eigenvalue":
            if operands[0] not in self.spectra:
                self.spectra[operands[0]] = self._spectrum(number, [self[t] for t in operands[0]])
            return self.spectra[operands[0]][int(operands[1])]
        root, radicand = terms.node("var", "#root", (number,)), self[operands[0]]
        squares = terms.zero(terms.add(terms.times(root, root), radicand, -1))
        self.facts += -terms.negative(root), terms.either(terms.negative(radicand), squares)
        return root

    def _spectrum(self, number: int, entries: list[Term]) -> list[Term]:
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
        self.facts += [-terms.positive(terms.add(a, b, -1)) for a, b in pairwise(values)]
        self.facts += [terms.zero(trace), *(fact for f in floors for fact in f.first_facts())]
        self.floors += floors
        return values
