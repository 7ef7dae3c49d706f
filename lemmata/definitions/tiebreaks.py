"""What linkage does under every way of breaking ties.

A run climbs the lattice of partitions, one cheapest merge at a time. Each question here is whether
some run can take a certain step, so only the part of the lattice below such steps is built.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

import numpy as np

from lemmata.definitions.linkage import Merge, MergeCosts
from lemmata.definitions.partitions import Clustering, Partition, as_partition
from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.functions import concatenate, minimum, some
from lemmata.harness.language.values import Number, Operand, Proposition, number, proposition

State: TypeAlias = tuple[tuple[int, ...], ...]
"""The current clusters, in order."""
Question: TypeAlias = Callable[[Partition, State], bool | None]
"""Of a run that arrives at this state: the answer, or None if it is still open."""

MAX_STATES = 30_000


@dataclass(frozen=True)
class Level:
    """The open states with one number of clusters. Their merges are numbered state by state."""

    merges: slice
    answering: Array
    """The merges that make the answer yes."""
    arrivals: Array
    """For each open state of the next level, the merges that lead to it, padded with −1."""


@lru_cache(maxsize=4096)
def _lattice(question: Question, C: Partition) -> tuple[MergeCosts, list[Level]]:
    states: list[State] = [tuple((i,) for i in range(C.n))]
    merges: list[Merge] = []
    levels, visited = [], 0
    while states:
        start, arrivals = len(merges), dict[State, list[int]]()
        for state in states:
            for A, B in combinations(state, 2):
                after = sorted([tuple(sorted(A + B)), *(K for K in state if K not in (A, B))])
                arrivals.setdefault(tuple(after), []).append(len(merges) - start)
                merges.append((A, B))
            if visited + len(arrivals) > MAX_STATES:
                raise ValueError(
                    f"covering every tie-break for {C} takes more than {MAX_STATES:,} states: "
                    "lower max_n, or name a tie rule with linkage()"
                )
        visited += len(arrivals)
        answers = {state: question(C, state) for state in arrivals}
        states = [state for state, answer in answers.items() if answer is None]
        width = max((len(arrivals[state]) for state in states), default=0)
        padded = [arrivals[state] + [-1] * (width - len(arrivals[state])) for state in states]
        answering = [merge for state, yes in answers.items() if yes for merge in arrivals[state]]
        levels.append(
            Level(slice(start, len(merges)), np.array(answering, dtype=int), np.array(padded))
        )
    return MergeCosts(C.n, merges), levels


def _some_run(
    question: Question, data: Operand, method: str, clustering: Clustering
) -> Proposition:
    data, C = number(data), Partition(sorted(as_partition(clustering)))
    if not C.is_partition_of(len(data)):
        raise ValueError(f"{C} is not a partition of {len(data)} points")
    if (answer := question(C, tuple((i,) for i in range(C.n)))) is not None:
        MergeCosts(C.n, [])(data, method)  # Wrong data is refused even where it does not matter.
        return proposition(answer)
    merge_costs, levels = _lattice(question, C)
    costs, reached, answers = merge_costs(data, method), proposition([True]), []
    for level in levels:
        taken = (
            reached[:, None] & _cheapest(costs[level.merges].reshape(len(reached), -1))
        ).ravel()
        answers.append(taken[level.answering])
        if len(level.arrivals):
            reached = concatenate([taken, [False]])[level.arrivals].any(1)
    return some(answers)


def _cheapest(costs: Number) -> Proposition:
    """Whether each entry is least in its row. The margin is against the others, not itself."""
    m = costs.shape[1]
    if m == 1:
        return proposition(np.ones(costs.shape, dtype=bool))
    columns = np.arange(m)
    rivals, seen = costs[:, columns - 1], 1
    while shift := min(seen, m - 1 - seen):
        rivals, seen = minimum([rivals, rivals[:, columns - shift]], 0), seen + shift
    return costs <= rivals


def _crosses(C: Partition, state: State) -> bool | None:
    """Whether a cluster cuts across a block. None can, once each block lies in one cluster."""
    divided = False
    for cluster in state:
        touched = {C.labels[i] for i in cluster}
        if len(cluster) < sum(len(C[label]) for label in touched):
            if len(touched) > 1:
                return True
            divided = True
    return None if divided and len(C) > 1 else False


def _arrives(C: Partition, state: State) -> bool | None:
    if any(C.labels[i] != C.labels[cluster[0]] for cluster in state for i in cluster):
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
