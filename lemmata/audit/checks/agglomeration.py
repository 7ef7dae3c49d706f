"""Run a linkage against the labels, under as many ways of breaking ties as can be afforded."""

from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from lemmata.audit.budget import Budget, OutOfBudget
from lemmata.audit.checks.forests import Forest, Pair
from lemmata.audit.checks.survey import Survey
from lemmata.audit.types import Advance, Indices

# The first run gives an answer. Later ones only widen it to other tie-breaks, so they get less.
_REPEAT_MERGES = 3_000
_REPEAT_UNITS = 300_000


@dataclass
class Runs:
    recovered: bool = False
    wrong_merge: tuple[Indices, Indices] | None = None
    """A part of one cluster, and the outside points that some run merged it with."""
    exhaustive: bool = False


@dataclass
class _Tie:
    options: int
    chosen: int = 0


@dataclass
class _Search:
    """A depth-first search. Each run starts afresh and repeats the choices in `ties`."""

    ties: list[_Tie] = field(default_factory=list)
    seen: set[bytes] = field(default_factory=set)

    def step(self) -> bool:
        while self.ties and self.ties[-1].chosen + 1 == self.ties[-1].options:
            self.ties.pop()
        if self.ties:
            self.ties[-1].chosen += 1
        return bool(self.ties)


def run_linkage(survey: Survey, linkage: type[Forest], advance: Advance) -> Runs:
    runs, search = Runs(), _Search()
    repeats = [Budget(_REPEAT_UNITS)] * (_REPEAT_MERGES // survey.space.n)
    for budget in [Budget(), *repeats]:
        try:
            _run(survey, linkage(survey), search, runs, budget, advance)
        except OutOfBudget:
            break
        runs.exhaustive = not search.step()
        if runs.exhaustive or (runs.recovered and runs.wrong_merge):
            break
    return runs


def _run(
    survey: Survey, forest: Forest, search: _Search, runs: Runs, budget: Budget, advance: Advance
) -> None:
    """Merge until every cluster is a group, or until one no longer can be."""
    assignment, sizes = survey.clustering.assignment, survey.clustering.sizes
    group_of = np.arange(forest.count)
    needed = forest.count - len(sizes)
    left = needed - _merge_repeats(survey, forest)
    depth = 0
    while left:
        pairs = _rival_pairs(forest, budget)
        a, b = pairs[0]
        if len(pairs) > 1:
            if depth == len(search.ties):
                state = blake2b(group_of.tobytes()).digest()
                if state in search.seen:
                    return
                search.seen.add(state)
                search.ties.append(_Tie(len(pairs)))
            a, b = pairs[search.ties[depth].chosen]
            depth += 1
        groups = forest.members[a], forest.members[b]
        parts = [len(group) < sizes[assignment[group[0]]] for group in groups]
        if any(parts):
            if assignment[groups[0][0]] != assignment[groups[1][0]]:
                runs.wrong_merge = runs.wrong_merge or (groups if parts[0] else groups[::-1])
                return
            left -= 1
        forest.merge(a, b)
        group_of[forest.members[a]] = forest.members[a].min()
        advance(1 - left / needed)
    runs.recovered = True


def _merge_repeats(survey: Survey, forest: Forest) -> int:
    """Merge copies of a point that share a label: in whatever order, they end up as one group."""
    space, assignment = survey.space, survey.clustering.assignment
    copies: dict[tuple[int, ...], list[int]] = {}
    for point in np.flatnonzero(survey.nearest_friend.distance == 0).tolist():
        copies.setdefault((assignment[point], *space.units[point]), []).append(point)
    merges = [
        (first, other)
        for first, *others in copies.values()
        # Any further point at distance 0 would be a true tie.
        if (forest.costs(first, slice(None)) == 0).sum() == len(others) + 1
        for other in others
    ]
    # From the last slot down, so that no merge moves a group that a later one needs.
    for first, other in sorted(merges, key=lambda pair: -pair[1]):
        forest.merge(first, other)
    return len(merges)


def _rival_pairs(forest: Forest, budget: Budget) -> list[Pair]:
    """The cheapest pairs whose order can matter."""
    pairs = forest.cheapest_pairs(budget)
    if len(pairs) == 1 or not forest.reducible:
        return pairs
    # Pairs that share no group, even through others, can be merged in any order.
    linked, size = set(pairs[0]), 0
    while len(linked) > size:
        budget.spend(len(pairs) // 10)
        size = len(linked)
        linked.update(*(pair for pair in pairs if not linked.isdisjoint(pair)))
    return [pair for pair in pairs if pair[0] in linked]
