"""What linkage does under every way of breaking ties.

A run climbs the lattice of partitions, one cheapest merge at a time. Each question here is whether
some run can take a certain step, so only the part of the lattice below such steps is built.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate, combinations, groupby, pairwise
from math import comb
from typing import TypeAlias

import numpy as np

from lemmata.definitions.lattice import bottom
from lemmata.definitions.linkage import Merge, MergeCosts, between_points
from lemmata.definitions.partitions import Clustering, Partition, clustering_of
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import concatenate, some
from lemmata.harness.language.values import Number, Operand, Proposition, proposition

State: TypeAlias = tuple[tuple[int, ...], ...]
"""The current clusters, in order."""
Question: TypeAlias = Callable[[Partition, State], bool | None]
"""Of a run that arrives at this state: the answer, or None if it is still open."""

MAX_STATES = 30_000


@dataclass(frozen=True)
class Level:
    """The open states with one number of clusters, and what their merges lead to."""

    merges: Array
    """Merges × states, as positions in the table of costs. Those that answer yes come first."""
    answering: Array
    """How many of each state's merges answer yes."""
    onward: Array
    """The rows and the columns of the merges that lead to open states, in groups."""
    groups: list[tuple[int, int]]
    """The shape of each group: the ways into a state × the next level's states with so many."""


@lru_cache(maxsize=256)
def _lattice(question: Question, C: Partition) -> tuple[MergeCosts, list[Level]]:
    states: list[State] = [tuple(bottom(C.n))]
    answer = cache(partial(question, C))
    positions: dict[Merge, int] = {}
    levels = []
    while states:
        table, answering, ways = [], [], dict[State, list[tuple[int, int]]]()
        for column, state in enumerate(states):
            if answer.cache_info().currsize + comb(len(state), 2) > MAX_STATES:
                raise ValueError(
                    f"covering every tie-break for blocks of sizes {[*map(len, C)]} takes more "
                    f"than {MAX_STATES:,} states: lower max_n, or name a tie rule with linkage()"
                )
            after = {merge: _merged(state, merge) for merge in combinations(state, 2)}
            yes = {merge: answer(result) is True for merge, result in after.items()}
            merges = sorted(after, key=yes.__getitem__, reverse=True)
            table.append([positions.setdefault(merge, len(positions)) for merge in merges])
            answering.append(sum(yes.values()))
            for row, merge in enumerate(merges):
                if answer(after[merge]) is None:
                    ways.setdefault(after[merge], []).append((row, column))
        states = sorted(ways, key=lambda state: len(ways[state]))
        groups = [list(group) for _, group in groupby(map(ways.__getitem__, states), key=len)]
        onward = [way for group in groups for row in zip(*group, strict=True) for way in row]
        shapes = [(len(group[0]), len(group)) for group in groups]
        levels.append(Level(np.array(table).T, np.array(answering), np.array(onward).T, shapes))
    return MergeCosts(C.n, list(positions)), levels


def _merged(state: State, merge: Merge) -> State:
    A, B = merge
    return tuple(sorted([tuple(sorted(A + B)), *(K for K in state if K not in merge)]))


def _some_run(
    question: Question, data: Operand, method: str, clustering: Clustering
) -> Proposition:
    between = between_points(data, method)
    # Partitions with the same sizes of blocks share a lattice, once the points are renumbered.
    ordered = sorted(clustering_of(clustering, len(between)), key=len)
    order = np.concatenate(ordered)
    C = Partition.from_labels(label for label, block in enumerate(ordered) for _ in block)
    if (answer := question(C, tuple(bottom(C.n)))) is not None:
        return proposition(answer)
    merge_costs, levels = _lattice(question, C)
    costs = merge_costs(between[order[:, None], order], method)
    reached, answers = proposition([True]), []
    for level in levels:
        options = _Options(costs[level.merges])
        asked = np.flatnonzero(level.answering)
        answers.append(reached[asked] & options.least_is_in_first(level.answering[asked], asked))
        if level.groups:
            rows, columns = level.onward
            reached = _arrivals(reached[columns] & options.is_least(rows, columns), level.groups)
    return some(answers)


def _arrivals(taken: Proposition, groups: list[tuple[int, int]]) -> Proposition:
    bounds = pairwise(accumulate((ways * states for ways, states in groups), initial=0))
    parts = (taken[slice(*ends)].reshape(shape) for ends, shape in zip(bounds, groups, strict=True))
    reached: Proposition = concatenate(part.any(0) for part in parts)
    return reached


class _Options:
    """Costs of merges × states. A margin is against rivals, so only a true tie looks like one."""

    def __init__(self, costs: Number) -> None:
        self.costs = costs
        # Row r is the least of the rows up to r; and row −1 − r, the least of the rows from r on.
        lesser = costs.arithmetic.lesser
        runs = [*accumulate(costs.data, lesser), *accumulate(costs.data[::-1], lesser)]
        self.least = costs.like(np.array(runs))

    def least_is_in_first(self, many: Array, columns: Array) -> Proposition:
        return self.least[many - 1, columns] <= self.least[-1 - many, columns]

    def is_least(self, rows: Array, columns: Array) -> Proposition:
        before, after = rows - 1, -2 - rows
        before, after = (
            np.where(rows > 0, before, after),
            np.where(rows < len(self.costs) - 1, after, before),
        )
        rivals = self.least[np.array([before, after]), columns].min(0)
        return self.costs[rows, columns] <= rivals


def _crosses(C: Partition, state: State) -> bool | None:
    """Whether a cluster cuts across a block. None can, once each block lies in one cluster."""
    divided, labels = False, C.labels.tolist()
    for cluster in state:
        touched = {labels[i] for i in cluster}
        if len(cluster) < sum(len(C[label]) for label in touched):
            if len(touched) > 1:
                return True
            divided = True
    return None if divided and len(C) > 1 else False


def _arrives(C: Partition, state: State) -> bool | None:
    labels = C.labels.tolist()
    if any(labels[i] != labels[cluster[0]] for cluster in state for i in cluster):
        return False
    return True if len(state) == len(C) or len(C) == 1 else None


def _misses(C: Partition, state: State) -> bool | None:
    return None if (arrives := _arrives(C, state)) is None else not arrives


def always_prunes(data: Operand, method: str, C: Clustering) -> Proposition:
    """C is a pruning of `linkage(data, method)`, however ties are broken.

    "Finding meaningful clusters in data", Claim 5.

    >>> always_prunes([[0], [1], [3]], "ward", [[0, 1], [2]])
    True
    >>> always_prunes([[0], [1], [2]], "ward", [[0, 1], [2]])
    False
    """
    return ~_some_run(_crosses, data, method, C)


def always_reaches(data: Operand, method: str, C: Clustering) -> Proposition:
    """Linkage stopped at `len(C)` clusters gives C, however ties are broken.

    >>> always_reaches([[0], [1], [2]], "ward", [[0, 1], [2]])
    False
    """
    return ~_some_run(_misses, data, method, C)


def can_reach(data: Operand, method: str, C: Clustering) -> Proposition:
    """Linkage stopped at `len(C)` clusters gives C, for some way of breaking ties.

    >>> can_reach([[0], [1], [2]], "ward", [[0], [1, 2]])
    True
    """
    return _some_run(_arrives, data, method, C)
