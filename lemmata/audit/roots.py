"""Exact comparison of sums of square roots, which is what average distances are."""

from collections import Counter
from fractions import Fraction
from math import isqrt

from lemmata.audit.budget import Budget
from lemmata.audit.types import Integers

RootSum = dict[int, Fraction]
"""Σ coefficient·√radicand, by radicand."""


def mean_of_roots(squares: Integers) -> RootSum:
    counts = Counter(squares.ravel().tolist())
    return {square: Fraction(count, squares.size) for square, count in counts.items()}


def subtract(left: RootSum, right: RootSum, budget: Budget) -> Fraction:
    """left − right to 64 significant bits: its sign is exact, and it is 0 only in a true tie.

    >>> subtract({2: Fraction(1), 8: Fraction(1)}, {18: Fraction(1)}, Budget())
    Fraction(0, 1)
    """
    if left == right:
        return Fraction(0)
    terms = {
        radicand: Fraction(coefficient)
        for radicand in left.keys() | right.keys()
        if radicand and (coefficient := left.get(radicand, 0) - right.get(radicand, 0))
    }
    bits = 256
    while terms:
        budget.spend(len(terms))
        scaled = sum(c * isqrt(r << 2 * bits) for r, c in terms.items())
        rounding = sum(abs(c) for c in terms.values())
        if not -rounding <= Fraction(scaled, 2**64) <= rounding:
            return Fraction(scaled, 2**bits)
        terms = _collect(terms, budget)
        bits *= 2
    return Fraction(0)


def _collect(terms: RootSum, budget: Budget) -> RootSum:
    """Add up the roots that are rational multiples of one another.

    The roots that remain are linearly independent, so the sum is 0 only if none remains.
    """
    collected: RootSum = {}
    for radicand, coefficient in terms.items():
        budget.spend(len(collected))
        for base in collected:
            root = isqrt(base * radicand)
            if root * root == base * radicand:
                collected[base] += coefficient * Fraction(root, base)
                break
        else:
            collected[radicand] = coefficient
    return {base: coefficient for base, coefficient in collected.items() if coefficient}
