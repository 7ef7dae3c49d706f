"""The enumerate engine: the simplest cases first, and all of them where they are finitely many."""

from collections.abc import Iterator
from heapq import merge
from itertools import accumulate, product
from math import prod

import numpy as np

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.effort import METER
from lemmata.harness.evaluation import in_domain
from lemmata.harness.search import Search
from lemmata.harness.space import Cases, Shape

GROWTH = 1.5
"""How much less of the effort each size gets than the one before."""
LARGEST_GRID = 1 << 40
EXHAUSTIBLE = 1 << 10
GLIMPSE = 0.005
"""Seconds too few to tell how fast the cases grow."""


def enumeration_share(search: Search) -> float:
    """Large only where exhaustion has a chance of covering every size."""
    if not search.space.finite:
        return 0.05
    return 0.6 if _combinations(search, search.sizes[-1]) <= EXHAUSTIBLE else 0.08


def _combinations(search: Search, n: int) -> int:
    """How many values the finite numeric inputs have together, for one shape."""
    shape = search.space.random_shape(n, search.rng)
    return prod(
        len(kind.levels) ** len(kind.positions(shape[name]))
        for name, kind in search.space.numeric.items()
    )


def enumerate_small(search: Search) -> None:
    if search.space.plain:
        return
    walks = [_grids(search, n) for n in search.sizes] if search.space.numeric else []
    ranked = [_ranked(walk, GROWTH**rank) for rank, walk in enumerate(walks)]
    # Even where the inputs are finitely many, floats reach a witness sooner than exhaustion.
    with search.budget.share(search.budget.left / (2 if search.space.finite else 1)):
        for _ in merge(*ranked):
            pass
    if search.space.finite:
        _exhaust_in_turn(search)


def _exhaust_in_turn(search: Search) -> None:
    """Stop before a size that the growth so far puts out of reach."""
    budget, last = search.budget, np.inf
    for n in search.sizes:
        start = budget.used
        if n not in search.evidence.exhausted:
            exhaust(search, n)
        before, last = last, max(budget.used - start, GLIMPSE)
        if last * last / before > 2 * budget.left:
            return


def _ranked(walk: Iterator[None], price: float) -> Iterator[float]:
    """The priced work that a walk has had so far, after each of its steps."""
    spent = price * 1e5
    yield spent
    work = METER.work
    for _ in walk:
        spent += price * (METER.work - work)
        yield spent
        work = METER.work


def _grids(search: Search, n: int) -> Iterator[None]:
    """Every shape with the first two levels for each entry, then the first three, and so on."""
    kinds = search.space.numeric.values()
    for depth in range(2, 1 + max(2, *(len(kind.levels) for kind in kinds))):
        for shape in search.space.shapes(n):
            for cases in _grid(search, n, shape, depth):
                search.attempt(search.space.repaired(cases, search.rng))
                yield


def _grid(search: Search, n: int, shape: Shape, depth: int) -> Iterator[Cases]:
    """Each combination of the inputs' specimens, or of their entries' levels."""
    factors: list[tuple[str, Array]] = []
    for name, kind in search.space.numeric.items():
        specimens = kind.specimens(shape[name]) if depth == 2 else None
        if specimens is None:
            levels = np.array([kind.levels[:depth]], dtype=float)
            factors += [(name, levels)] * len(kind.positions(shape[name]))
        else:
            factors.append((name, specimens))
    radices = [options.shape[1] for _, options in factors]
    total, start = min(prod(radices), LARGEST_GRID), 0
    # Other shapes must get their turn, so a large grid is cut short.
    for _ in range(4 ** (depth - 1)):
        index = np.arange(start, start := min(total, start + search.lanes(n, 4)))
        rows = {name: [np.empty((0, len(index)))] for name in search.space.numeric}
        for name, options in factors:
            index, digit = np.divmod(index, options.shape[1])
            rows[name].append(options[:, digit])
        METER.work += len(factors) * (6000 + 10 * len(index))
        yield Cases(n, shape, {name: np.concatenate(parts) for name, parts in rows.items()})
        if start == total:
            return


def exhaust(search: Search, n: int) -> None:
    """Decide every input of this size exactly, each labelling too."""
    evidence, numeric = search.evidence, search.space.numeric
    for shape in search.space.shapes(n):
        widths = {name: len(kind.positions(shape[name])) for name, kind in numeric.items()}
        levels = [numeric[name].levels for name, width in widths.items() for _ in range(width)]
        for row in product(*levels):
            search.budget.check()
            columns = np.split(np.array(row, dtype=float)[:, None], [*accumulate(widths.values())])
            case = Cases(n, shape, dict(zip(numeric, columns, strict=False))).exact()
            if not case.entries or in_domain(search.claim, case):
                search.attempt_exactly(case)
    if not (evidence.exact.undecided[n] or evidence.exact.undefined[n] or evidence.left_for_floats):
        evidence.exhausted.add(n)
