"""Making a witness small: least n, least dimension, small integers, a clear margin."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from lemmata.harness.arithmetic.base import TIE, Array
from lemmata.harness.engines.climb import climb
from lemmata.harness.engines.enumeration import enumerate_small
from lemmata.harness.engines.solve import solve
from lemmata.harness.evaluation import OffTheBatchPath, PredicateError, decide, in_domain, screen
from lemmata.harness.search import Found, Search
from lemmata.harness.space import Cases

RANGES = np.unique(np.rint(1.12 ** np.arange(125)))
"""Candidates for the largest entry, from 1 to about a million."""
POLISHING_SECONDS = 0.25
LEAST_SECONDS = 0.25
"""The least time given to looking for a witness at smaller sizes."""


def shrink(search: Search, witness: Cases, *, solved: bool = False) -> Cases:
    """Smaller sizes are searched for longer if the witness is large, or was hard to find.

    Where it took the solver to find this one, the solver does most of the looking.
    """
    found_in, left = search.budget.used, search.budget.left

    def seconds(n: int) -> float:
        return max(LEAST_SECONDS * search.claim.effort, min(n * found_in, left / 2))

    witness = _reduced(search, witness)
    while smaller := _search_below(search, witness, seconds(witness.n), solved):
        witness = _reduced(search, smaller)
    for _ in range(3):
        polished = _polished(search, witness)
        witness = _reduced(search, polished)
        if witness is polished:
            break
    return witness


def confirmed(search: Search, case: Cases) -> bool:
    try:
        outcome = decide(search.claim, case)
    except PredicateError:
        return False
    return bool(
        outcome.witnesses[0] and not outcome.left_for_floats and in_domain(search.claim, case)
    )


def _reduced(search: Search, witness: Cases) -> Cases:
    """Drop points and coordinates while it stays a witness."""
    while smaller := next((c for c in _reductions(search, witness) if confirmed(search, c)), None):
        witness = smaller
    return witness


def _reductions(search: Search, witness: Cases) -> Iterator[Cases]:
    yield from (cases.exact() for cases in _without_a_point(search, witness))
    for name in search.space.numeric:
        yield from (c.exact() for c in search.space.flattened(witness.floats(), name, search.rng))


def _without_a_point(search: Search, witness: Cases) -> Iterator[Cases]:
    if witness.n - 1 in search.claim.sizes:
        for point in reversed(range(witness.n)):
            others = [i for i in range(witness.n) if i != point]
            if cases := search.space.taken(witness.floats(), others, search.rng):
                yield cases


def _search_below(search: Search, witness: Cases, seconds: float, solved: bool) -> Cases | None:
    below = [n for n in search.claim.sizes if n < witness.n and n not in search.evidence.settled]
    if not below or search.space.plain:
        return None
    search.leads[witness.n] = 0, witness
    turns = [
        (enumerate_small, below, 0.1),
        (climb, below, 0.2),
        (climb, below[-2:], 0.2),
        (climb, below[-1:], 0.5),
    ]
    if solved:
        turns = [(enumerate_small, below, 0.01), (solve, below, 0.15), (climb, below, 0.03)]
    try:
        for engine, search.sizes, share in turns:
            with search.budget.share(share * seconds):
                engine(search)
    except Found as found:
        return found.case
    except PredicateError:
        pass
    return None


def _polished(search: Search, witness: Cases) -> Cases:
    """The plainest witness of this shape that rounding and unit steps can reach."""
    if not witness.width:
        return witness
    with search.budget.share(POLISHING_SECONDS * max(1, witness.n / 5)):
        for proposals in (_respacings, _roundings, _unit_steps, _roundings, _unit_steps):
            misses = 0
            while misses < (6 if proposals is _unit_steps else 1):
                better = _plainer(search, witness, proposals(search, witness.floats()))
                witness, misses = (better, 0) if better else (witness, misses + 1)
                search.budget.check()
    return witness


def _plainer(search: Search, witness: Cases, proposals: Iterable[Cases]) -> Cases | None:
    """The plainest confirmed witness among the proposals, if it is plainer than this one."""
    margin = decide(search.claim, witness).margin
    to_beat = _awkwardness(search, witness.floats(), margin)[0]
    for cases in proposals:
        cases = search.space.repaired(cases, search.rng)
        margins = _apparent_margins(search, cases, margin[0])
        costs = np.where(margins < 0, _awkwardness(search, cases, margins), np.inf)
        _, distinct = np.unique(costs, return_index=True)
        plainer = distinct[costs[distinct] < to_beat - 1e-9]
        if not search.batched and len(plainer) > 40:
            # Unscreened, the plainest may all be too coarse to be witnesses.
            plainer = plainer[np.unique(np.geomspace(1, len(plainer), 50).astype(int)) - 1]
        for lane in plainer[: 6 if search.batched else 40]:
            if confirmed(search, case := cases.exact(lane)):
                return case
    return None


def _apparent_margins(search: Search, cases: Cases, known: float) -> Array:
    """Negative for likely witnesses. Where floats cannot tell, every lane is likely."""
    if search.batched:
        try:
            outcome = screen(search.claim, cases)
        except OffTheBatchPath:
            pass
        else:
            margins = np.where(np.abs(outcome.margin) < TIE, -TIE / 2, outcome.margin)
            return np.where(outcome.met, margins if known > -TIE else outcome.margin, 1)
    return np.full(cases.lanes, known)


def _awkwardness(search: Search, cases: Cases, margins: Array) -> Array:
    """Low for small integers and, less urgently, for a clear margin."""
    entries = np.concatenate(list(cases.entries.values()))
    sizes = np.abs(entries)
    # A fraction costs as much as the integers that it would take to write it.
    denominators = np.full(entries.shape, 1e7)
    for denominator in (10**6, 1024, 1000, 100, 16, 10, 8, 5, 4, 3, 2, 1):
        whole = np.rint(entries * denominator) / denominator == entries
        denominators[whole] = denominator
    digits = np.log2(1 + sizes) + 3 * np.log2(denominators) + 0.05 * (entries < 0)
    murk = np.clip(-np.log2(np.abs(margins) + 1e-300) - 6, 0, 10)
    cost: Array = digits.max(axis=0) + digits.mean(axis=0) + 0.3 * murk
    return cost


def _respacings(search: Search, witness: Cases) -> Iterator[Cases]:
    """The gaps between entries scaled and rounded, but never closed, so that their order stays."""
    centred = {
        name: kind.origin(witness.entries[name], witness.shape[name])
        for name, kind in search.space.numeric.items()
    }
    for entries in (witness.entries, centred):
        sizes = np.unique(np.abs(np.concatenate([[[0]], *entries.values()])))
        gaps = np.diff(sizes, prepend=0)[:, None] * RANGES / (sizes[-1] or 1)
        spaced = np.maximum(np.rint(gaps), 1).cumsum(axis=0) - 1
        yield replace(
            witness,
            entries={
                name: np.sign(rows) * spaced[np.searchsorted(sizes, np.abs(rows[:, 0]))]
                for name, rows in entries.items()
            },
        )


def _roundings(search: Search, witness: Cases) -> Iterator[Cases]:
    """Each input, and then all of them, scaled to many ranges and rounded."""
    numeric = search.space.numeric
    for names in ([*numeric], *([name] for name in numeric if len(numeric) > 1)):
        # A single number may be a threshold, which must scale with the rest, or a ratio.
        for shift, thresholds in ((True, False), (False, False), (False, True)):
            many = witness.pick([0] * (4 * len(RANGES)))
            entries = {
                name: numeric[name].origin(rows, witness.shape[name])
                if shift and name in names
                else rows
                for name, rows in many.entries.items()
            }
            scaled = [
                k for k in names if (numeric[k].sized or thresholds) and not numeric[k].finite
            ]
            largest = max((np.abs(entries[name]).max(initial=0) for name in scaled), default=0) or 1
            factors = np.tile(RANGES, 4) * np.repeat([1, 1, 1.04, 0.97], len(RANGES)) / largest
            for name in names:
                rows = entries[name]
                noise = search.rng.uniform(-0.5, 0.5, rows.shape) * (
                    np.arange(rows.shape[1]) >= 3 * len(RANGES)
                )
                if name in scaled:
                    entries[name] = np.rint(rows * factors + noise) + 0.0
                else:
                    grain = np.resize([1, 2, 3, 4, 5, 10, 100, 1000, 10**6], rows.shape[1])
                    entries[name] = np.rint(rows * grain + noise) / grain + 0.0
            yield replace(witness, entries=entries)


def _unit_steps(search: Search, witness: Cases) -> Iterator[Cases]:
    """A few entries each rounded, zeroed, halved or moved by one."""
    rng, many = search.rng, witness.pick([0] * max(64, search.lanes(witness.n, 1)))
    entries = {}
    for name, rows in many.entries.items():
        steps = [
            np.rint(rows),
            0 * rows,
            np.rint(rows / 2),
            np.rint(rows * 0.8),
            rows - np.sign(rows),
            rows + 1,
        ]
        steps += [np.sign(rows), rows[rng.permutation(len(rows))]]
        if not search.space.numeric[name].sized:
            steps += [np.sign(rows) / rng.choice([2, 3, 4, 5, 10, 100], rows.shape)] * 3
        stepped = np.choose(rng.integers(len(steps), size=rows.shape), steps)
        rate = rng.choice([1, 2, 4], size=many.lanes) / many.width
        entries[name] = np.where(rng.random(rows.shape) < rate, stepped, rows) + 0.0
    yield replace(many, entries=entries)
