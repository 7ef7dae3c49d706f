"""The ties engine: cases made of a few repeated values, for a pass that would else be hollow.

Equations, and the rare kinds of case that `cover` names, hold where many entries coincide.
Climbing only creeps towards such a case, and enumeration reaches it late.
"""

import numpy as np
from numpy.random import Generator

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.evidence import EXACT_FLOOR, FLOOR
from lemmata.harness.inputs import Dimensions, Numeric
from lemmata.harness.search import Search
from lemmata.harness.space import Cases

GLANCE = 0.3
"""The part of its time after which it gives up on premises that it has never met."""


def try_ties(search: Search) -> None:
    """Go on while a kind of case is unreached, or too few cases have met the premises."""
    space, rng, budget, evidence = search.space, search.rng, search.budget, search.evidence
    if space.plain or not space.numeric:
        return
    give_up = budget.used + GLANCE * budget.left
    while True:
        tally = evidence.counted()
        cases = tally.met.total()
        few = cases < FLOOR or evidence.exact.met.total() < EXACT_FLOOR
        starved = few and (cases > 0 or budget.used < give_up)
        if not starved and all(evidence.exact.covers[label] for label in tally.covers):
            return
        shares = np.array([(0.02 + search.novelty[n]) / n**2 for n in search.sizes])
        n = int(rng.choice(search.sizes, p=shares / shares.sum()))
        shape, lanes = space.random_shape(n, rng), search.lanes(n, 2)
        entries = {k: _tied(kind, shape[k], lanes, rng) for k, kind in space.numeric.items()}
        search.attempt(space.repaired(Cases(n, shape, entries), rng))


def _tied(kind: Numeric, dimensions: Dimensions, lanes: int, rng: Generator) -> Array:
    """Each lane takes its entries from its own one, two or three of the input's levels."""
    palette = rng.choice(np.array(kind.levels, dtype=float), (3, lanes))
    picks = rng.random((len(kind.positions(dimensions)), lanes)) * rng.choice([1, 2, 2, 3], lanes)
    return np.take_along_axis(palette, picks.astype(int), axis=0)
