"""Formulas that see vectors only through inner products. They are linear in the Gram matrix."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.proof.squares import Floor, completed_squares
from lemmata.harness.proof.terms import RELATIONS, ZERO, Formula, Rewriting, Term, Terms

Vector = tuple[int, ...]


class NotGram(Exception):
    pass


class InnerProducts(Rewriting):
    """An equivalent formula in the Gram matrix of `rows`, or else NotGram.

    The image does not mention the dimension, and a proof of it holds in every dimension.
    """

    def __init__(self, terms: Terms, rows: Sequence[Sequence[Term]]) -> None:
        super().__init__(terms)
        self.rows, self.dimension = rows, len(rows[0])
        self.places = {x: (i, c) for i, row in enumerate(rows) for c, x in enumerate(row)}
        span = range(len(rows))
        matrix = [[terms.node("var", "#gram", (min(i, j), max(i, j))) for j in span] for i in span]
        self.floor = Floor(terms, matrix, ZERO)
        self.entries = {entry: (i, j) for i in span for j, entry in enumerate(matrix[i])}
        self.hints: dict[int, Vector] = {}

    def _along(self, t: Term) -> tuple[int, Vector] | None:
        """The coordinate c and the vector v with t = vᵀX[:, c], if there are such."""
        parts, denominator = self.terms.parts(t)
        columns = {self.places.get(atom, (0, -1))[1] for atom, _ in parts}
        if len(columns) != 1 or -1 in columns or denominator != 1:
            return None
        weights = {self.places[atom][0]: c for atom, c in parts}
        return columns.pop(), tuple(weights.get(i, 0) for i in range(len(self.rows)))

    def _inner(self, u: Vector, v: Vector) -> Term:
        G = self.floor.matrix
        return self.terms.combination(
            [(G[i][j], a * b) for i, a in enumerate(u) if a for j, b in enumerate(v) if b]
        )

    def _vanishing(self, formulas: Sequence[Formula]) -> Formula:
        """A conjunction. Where it sets every coordinate of a vector to 0, its norm is 0."""
        terms, vectors, others = self.terms, Counter[Vector](), []
        for f in formulas:
            if f > 0 and terms.nodes[f][0] == "=" and (along := self._along(terms.nodes[f][1])):
                vectors[along[1]] += 1
            else:
                others.append(self[f])
        if any(coordinates != self.dimension for coordinates in vectors.values()):
            raise NotGram
        return terms.all([*others, *(-terms.positive(self._inner(v, v)) for v in vectors)])

    def _quadratic(self, parts: Sequence[tuple[Term, int]], denominator: int) -> Term:
        """A sum. Its products must add up to the same in each coordinate."""
        terms, others = self.terms, []
        columns: list[list[tuple[Term, int]]] = [[] for _ in range(self.dimension)]
        for atom, c in parts:
            if terms.nodes[atom][0] != "*":
                others.append((self[atom], c))
                continue
            left, right = map(self._along, terms.nodes[atom][1:])
            if not left or not right or left[0] != right[0]:
                raise NotGram
            columns[left[0]].append((self._inner(left[1], right[1]), c))
            self.hints[atom] = left[1]
        if len(shares := set(map(terms.combination, columns))) > 1:
            raise NotGram
        return terms.combination([*others, (shares.pop(), 1)], denominator)

    def rewritten(self, number: int) -> int:
        terms, node = self.terms, self.terms.nodes[number]
        if node[0] == "and" or (node[0] == "=" and self._along(node[1])):
            return self._vanishing(sorted(terms.conjuncts(number)))
        if node[0] in ("sum", "*"):
            parts, denominator = terms.parts(number)
            return self._quadratic(sorted(parts), denominator)
        if number in self.places or node[0] in ("/", "sqrt", "eigenvalue"):
            raise NotGram
        return super().rewritten(number)

    def facts(self, formula: Formula, image: Formula) -> list[Formula]:
        """That the Gram matrix is semidefinite, along the vectors that these speak of."""
        terms = self.terms
        vectors = {self.hints[t] for t in terms.below(formula) if t in self.hints}
        for number in terms.below(image):
            if terms.nodes[number][0] in RELATIONS:
                _, squares = completed_squares(self._form(terms.nodes[number][1])) or (0, [])
                vectors.update(map(tuple, squares))
        return list(map(self.floor.fact, sorted(vectors)))

    def _form(self, t: Term) -> Array:
        form = np.full((len(self.rows),) * 2, fmpq(0))
        for atom, c in self.terms.parts(t)[0]:
            if atom in self.entries:
                form[self.entries[atom]] += c
        return np.asarray(form + form.T)
