"""The sign of an exact real. Non-zero is shown by an enclosure, zero by a proof."""

from collections import Counter, defaultdict
from math import factorial, lcm, perm, prod

from flint import arb, ctx, fmpq

from lemmata.harness.arithmetic.reals import (
    ONE,
    ZERO,
    Atom,
    Infinity,
    Monomial,
    Real,
    Scalar,
    ball,
    by_age,
    polynomial,
)
from lemmata.harness.effort import METER

MAX_BITS = 1 << 14
MAX_TERMS = 2000


class Undecidable(ArithmeticError):
    """Neither enclosures nor algebra settle this sign."""


def sign(x: Scalar) -> int:
    if isinstance(x, Infinity):
        return x.sign
    if not isinstance(x, Real):
        return 0 if not x else 1 if x > 0 else -1
    for bits in (64, 256, 2048, MAX_BITS):
        with ctx.workprec(bits):
            enclosure = ball(x)
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if bits == 256 and _vanishes(x):
            return 0
    raise Undecidable


def _vanishes(x: Scalar) -> bool:
    """True only where x = 0 is proved."""
    if not isinstance(x, Real):
        return not x
    if len(x.terms) > MAX_TERMS:
        return False
    atoms = {a for monomial in x.terms for a in monomial}
    nested = [a for a in atoms if a.kind in ("sqrt", "inverse") and isinstance(a.argument, Real)]
    if nested:
        return _vanishes_without(max(nested, key=by_age), x)
    by_transcendental: dict[Monomial, dict[Monomial, fmpq]] = defaultdict(dict)
    for monomial, c in x.terms.items():
        algebraic = tuple(a for a in monomial if a.kind in ("sqrt", "root"))
        by_transcendental[tuple(a for a in monomial if a not in algebraic)][algebraic] = c
    return all(_below_separation(polynomial(terms)) for terms in by_transcendental.values())


def _vanishes_without(outer: Atom, x: Real) -> bool:
    """Clear a denominator, or square a root away, and ask again."""
    powers: dict[int, dict[Monomial, fmpq]] = defaultdict(dict)
    for monomial, c in x.terms.items():
        powers[monomial.count(outer)][tuple(a for a in monomial if a is not outer)] = c
    coefficients = [polynomial(powers[power]) for power in range(max(powers) + 1)]
    if outer.kind == "inverse":
        cleared = ZERO
        for coefficient in coefficients:
            cleared = cleared * outer.argument + coefficient
        return _vanishes(cleared)
    a, b = coefficients
    return sign(a) == -sign(b) and _vanishes(a * a - b * b * outer.argument)


def _below_separation(x: Scalar) -> bool:
    """Whether an algebraic x is smaller than any non-zero number of its kind can be.

    `scale * x` is an algebraic integer with at most `degree` conjugates, none above `height`.
    Unless it is 0, their product is at least 1.
    """
    if not isinstance(x, Real):
        return not x
    atoms = {a for monomial in x.terms for a in monomial}
    families: dict[tuple[int, ...], list[Atom]] = defaultdict(list)
    for a in sorted(atoms, key=by_age):
        minimal = a.argument[0] if a.kind == "root" else (-int(a.argument), 0, 1)
        families[minimal].append(a)
    scale = lcm(*(int(c.q) for c in x.terms.values()))
    degree, bound = 1, {}
    for minimal, roots in families.items():
        scale *= minimal[-1] ** max(monomial.count(a) for monomial in x.terms for a in roots)
        degree *= perm(len(minimal) - 1, len(roots)) // _symmetries(x, roots)
        bound.update(dict.fromkeys(roots, _root_bound(minimal)))
    total = sum((abs(c) * prod(bound[a] for a in m) for m, c in x.terms.items()), ONE)
    bits = degree * int((scale * total).ceil()).bit_length()
    if bits > MAX_BITS:
        return False
    METER.work += 300 * bits * len(families)
    with ctx.workprec(1 << (bits + 128).bit_length()):
        return bool(abs(ball(x)) < arb(2) ** -bits)


def _root_bound(minimal: tuple[int, ...]) -> fmpq:
    """The roots are all real, so none exceeds the root of the sum of their squares."""
    e1, e2 = fmpq(minimal[-2], minimal[-1]), fmpq(minimal[-3], minimal[-1])
    return fmpq((e1 * e1 - 2 * e2).ceil().isqrt() + 1)


def _symmetries(x: Real, roots: list[Atom]) -> int:
    """A count of permutations of these roots that leave x as it is."""

    def interchangeable(a: Atom, b: Atom) -> bool:
        swap = {a: b, b: a}
        return all(
            x.terms.get(tuple(sorted((swap.get(t, t) for t in m), key=by_age)), ZERO) == c
            for m, c in x.terms.items()
        )

    classes = Counter(next(b for b in roots if interchangeable(a, b)) for a in roots)
    return prod(map(factorial, classes.values()))
