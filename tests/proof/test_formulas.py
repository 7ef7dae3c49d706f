"""Random predicates, point by point: the prover must agree with the exact arithmetic."""

import math
import operator
import random
from collections import Counter
from functools import reduce
from itertools import product

import pytest
from flint import fmpq

from lemmata import (
    argmin,
    assume,
    count,
    eigenvalues,
    exists,
    forall,
    implies,
    maximum,
    minimum,
    number,
    reals,
    sqrt,
    stack,
    where,
)
from lemmata.harness.effort import Budget
from lemmata.harness.evaluation import PredicateError, decide, in_domain
from lemmata.harness.proof.obligations import Frame
from lemmata.harness.proof.refuting import Refuter
from lemmata.harness.proof.solver import Solver
from lemmata.harness.proof.symbolic import Symbolic
from lemmata.harness.proof.terms import Terms

# Each is a function, and its operands: t for a term, and p for a proposition.
TERMS = [
    *[(operator.add, "tt"), (operator.sub, "tt"), (operator.mul, "tt"), (operator.truediv, "tt")]
    * 3,
    (sqrt, "t"),
    (abs, "t"),
    (lambda a: a**2, "t"),
    (lambda a, b: minimum([a, b]), "tt"),
    (lambda a, b: maximum([a, b]), "tt"),
    (where, "ptt"),
    (lambda p, a: where(p, a, math.inf), "pt"),
    (lambda p, q: count([p, q]) + 0, "pp"),
    (lambda a, b: stack([b, a])[argmin([a, b])], "tt"),
    (lambda a, b: eigenvalues([[a, b], [b, a]])[0], "tt"),
]
RELATIONS = [(getattr(operator, name), "tt") for name in ("lt", "le", "eq", "ne", "ge")]
CONNECTIVES = [
    (operator.and_, "pp"),
    (operator.or_, "pp"),
    (implies, "pp"),
    (lambda *ps: count(ps) >= 2, "ppp"),
]


def expression(rng, kind, depth):
    if kind == "t" and (depth <= 0 or rng.random() < 0.15):
        leaf = rng.choice(["x", "y", "z", "x", "y", "z", 0, 1, -1, 2])
        return lambda inputs: inputs[leaf] if leaf in inputs else inputs["x"] * 0 + leaf
    options = TERMS if kind == "t" else RELATIONS + CONNECTIVES * (depth > 2)
    function, kinds = rng.choice(options)
    operands = [expression(rng, k, depth - 1) for k in kinds]
    return lambda inputs: function(*(operand(inputs) for operand in operands))


def random_claim(rng):
    premise, conclusion = expression(rng, "p", 2), expression(rng, "p", rng.choice([3, 4]))
    assumes = rng.random() < 0.3

    def predicate(**inputs):
        assume(premise(inputs) if assumes else True)
        return conclusion(inputs)

    return rng.choice([forall, exists])(x=reals(), y=reals(0), z=reals(0))(predicate)


def quotient_claim(rng):
    """A sum of quotients of linear forms, some of them alike."""

    def form():
        return [rng.choice([0, 0, 1, 1, 2]) for _ in range(3)]

    numerator, below = form(), form()
    wider = [a + b for a, b in zip(below, form(), strict=True)]
    parts = [(1, numerator, below), (rng.choice([-1, -1, -2]), numerator, wider)]
    parts += [(rng.choice([1, -1]), form(), form()) for _ in range(rng.choice([0, 0, 1]))]
    relation, _ = rng.choice(RELATIONS)

    def predicate(x, y, z):
        v = number([x, y, z])
        return relation(sum(c * (v @ a) / (v @ b) for c, a, b in parts), 0)

    return forall(x=reals(0), y=reals(0), z=reals(0))(predicate)


def product_claim(rng):
    """Two products of extremes and inputs."""
    factors = [[rng.randrange(5) for _ in range(2)] for _ in range(2)]
    relation, _ = rng.choice(RELATIONS)

    def predicate(x, y, z):
        pool = [x, y, z, minimum([x, y]), maximum([x, z])]
        return relation(*(reduce(operator.mul, [pool[i] for i in side]) for side in factors))

    return forall(x=reals(), y=reals(), z=reals(0))(predicate)


def holds_exactly(claim, case):
    """None where it is unmet only by an undefined premise: the prover may say either."""
    try:
        outcome = decide(claim, case)
    except PredicateError:
        return False
    if outcome.undecided:
        return None
    if outcome.met[0]:
        return bool(outcome.margin[0] > 0)
    return True if outcome.margin[0] < 0 else None


def compare_at_points(claim, rng):
    """Counts of (holds exactly, is proved), with the inputs pinned to one point at a time."""
    terms = Terms(Budget(60, timed=False))
    frame = Frame(claim, Symbolic(terms), 2, dict.fromkeys("xyz", ()))
    refuter, shape = Refuter(frame, Solver(terms), {}), dict.fromkeys("xyz", ())
    escape, outcomes = frame.obligation(shape).escape, Counter()
    for point in rng.sample(list(product([-1, 0, 1, 2], [-1, 0, 1, 2], [0, 1, 4])), 6):
        if in_domain(claim, case := frame.case(shape, list(map(fmpq, point)))):
            pins = [
                terms.zero(terms.add(v, terms.constant(x), -1))
                for v, x in zip(frame.unknowns, point, strict=True)
            ]
            proved = refuter.refute(terms.all([escape, *pins]), 0.2).method is not None
            outcomes[holds_exactly(claim, case), proved] += 1
    return outcomes


@pytest.mark.parametrize(
    ("make", "claims"), [(random_claim, 120), (quotient_claim, 50), (product_claim, 40)]
)
def test_a_point_is_proved_only_if_the_claim_holds_there(make, claims):
    total = Counter()
    for seed in range(claims):
        rng = random.Random(seed)
        total += compare_at_points(make(rng), rng)
        assert not total[False, True], seed
    assert min(total[False, False], total[True, True]) > claims / 2
    # Eigenvalues are bound loosely, so a few true points stay unproved.
    assert total[True, False] < total[True, True] / 10
