"""The sign of a sum of quotients of linear forms, found without a common denominator."""

from collections import defaultdict
from collections.abc import Container

from flint import fmpq

from lemmata.harness.effort import METER
from lemmata.harness.proof.terms import ONE, Formula, Term, Terms


def dominance(terms: Terms, t: Term, unsigned: Container[Term]) -> tuple[int, Formula] | None:
    """A sign s with s·t ≥ 0, and the formula for s·t > 0. Both are right where t is defined.

    t must be a sum of terms c·x/V, with x and the variables of V among the `unsigned`, which are
    never negative. Each x then has a sum of terms c/V as its coefficient. That is at least 0 if
    each negative term has a positive one of its own, with no greater a denominator.
    """

    def is_unsigned(form: Term) -> bool:
        return all(c > 0 and (x == ONE or x in unsigned) for x, c in terms.parts(form)[0])

    coefficients: dict[Term, dict[Term, fmpq]] = defaultdict(lambda: defaultdict(fmpq))
    for atom, weight in terms.parts(t)[0]:
        kind, *factors = terms.nodes[atom]
        if kind != "*":
            return None
        inverse, numerator = factors if terms.nodes[factors[0]][0] == "/" else factors[::-1]
        if terms.nodes[inverse][0] != "/" or not is_unsigned(terms.nodes[inverse][1]):
            return None
        # The factors of a product have integer coefficients.
        for x, c in terms.parts(numerator)[0]:
            if x != ONE and x not in unsigned:
                return None
            coefficients[x][terms.nodes[inverse][1]] += weight * c
            METER.work += 3000

    def surplus(coefficient: dict[Term, fmpq], sign: int) -> Formula | None:
        gains, losses = (
            [terms.weighted([(V, 1 / abs(c))]) for V, c in sorted(coefficient.items()) if c * s > 0]
            for s in (sign, -sign)
        )
        gaps = []
        for loss in losses:
            gain = next((g for g in gains if is_unsigned(terms.add(loss, g, -1))), None)
            if gain is None:
                return None
            gains.remove(gain)
            gaps.append(terms.add(loss, gain, -1))
        return terms.any(map(terms.positive, [ONE] if gains else gaps))

    for sign in (1, -1):
        ways = []
        for x, coefficient in coefficients.items():
            if (formula := surplus(coefficient, sign)) is None:
                break
            ways.append(terms.both(terms.positive(x), formula))
        else:
            return sign, terms.any(ways)
    return None
