"""What a worked check shows when a conclusion turns on one of these definitions.

Each runs once, on an exact witness, and has no bearing on a verdict.
"""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, islice, product
from typing import Any

from lemmata.definitions.dendrograms import Hierarchy, is_pruning
from lemmata.definitions.linalg import is_eigenvector, vanishes
from lemmata.definitions.linkage import Merge, linkage_distance
from lemmata.definitions.partitions import Clustering, all_partitions, as_partition
from lemmata.definitions.prominence import strictly_ordered
from lemmata.definitions.risks import Risk, indefinite, minimizes, only_minimizers
from lemmata.definitions.sse import centroid, proper
from lemmata.definitions.tiebreaks import always_prunes, always_reaches, can_reach
from lemmata.harness.explanation import explains
from lemmata.harness.language.functions import eigenvalues
from lemmata.harness.language.values import Number, Operand, number

MAX_RUNS = 200


@explains(proper)
def _centroids(X: Operand, C: Clustering) -> dict[str, Any]:
    return {f"centroid of {{{', '.join(map(str, A))}}}": centroid(X, A) for A in as_partition(C)}


@explains(vanishes)
def _residual(residual: Operand, scale: Operand) -> dict[str, Any]:
    return {"what should vanish": number(residual)}


@explains(is_eigenvector)
def _images(M: Operand, v: Operand, value: Operand) -> dict[str, Any]:
    return {"v": number(v), "M v": number(M) @ v, "λ v": number(v) * value}


@explains(indefinite)
def _spectrum(M: Operand) -> dict[str, Any]:
    return {"its eigenvalues": eigenvalues(M)}


@explains(strictly_ordered)
def _disorder(D: Operand, C: Clustering) -> dict[str, Any]:
    D, labels = number(D), as_partition(C).labels
    for x, y, z in product(range(len(D)), repeat=3):
        if labels[x] == labels[y] != labels[z] and D[x, y] >= D[x, z]:
            return {f"d({x}, {y}), within a block": D[x, y], f"d({x}, {z}), across": D[x, z]}
    return {}


@explains(minimizes)
def _best(risk: Risk, data: Operand, C: Clustering, w: Operand) -> dict[str, Any]:
    best = min(all_partitions(len(data), len(as_partition(C))), key=lambda D: risk(data, D, w))
    return {"its risk": risk(data, C, w), "an optimum": best, "the least risk": risk(data, best, w)}


@explains(only_minimizers)
def _runner_up(risk: Risk, data: Operand, Cs: list[Clustering], w: Operand) -> dict[str, Any]:
    chosen = [*map(as_partition, Cs)]
    risks = {f"risk of clustering {i}": risk(data, C, w) for i, C in enumerate(chosen, 1)}
    others = [
        risk(data, C, w) for C in all_partitions(len(data), len(chosen[0])) if C not in chosen
    ]
    return risks | ({"least risk of the others": min(others)} if others else {})


@explains(always_prunes)
def _unpruned(data: Operand, method: str, C: Clustering) -> dict[str, Any]:
    return _run(data, method, C, lambda tree: not is_pruning(C, tree), across=True)


@explains(always_reaches)
def _missing(data: Operand, method: str, C: Clustering) -> dict[str, Any]:
    return _run(data, method, C, lambda tree: not _reaches(tree, C), across=True)


@explains(can_reach)
def _reaching(data: Operand, method: str, C: Clustering) -> dict[str, Any]:
    return _run(data, method, C, lambda tree: _reaches(tree, C), across=False)


def _reaches(tree: Hierarchy, C: Clustering) -> bool:
    return bool(tree.cut(len(as_partition(C))).plain() == as_partition(C))


def _run(
    data: Operand, method: str, C: Clustering, wanted: Callable[[Hierarchy], bool], *, across: bool
) -> dict[str, Any]:
    """A run of the linkage: a wanted one, if it is found. `across` says which ties to try first."""
    labels = as_partition(C).labels

    @cache
    def height(merge: Merge) -> Number:
        return linkage_distance(data, method, *merge)

    def runs(clusters: list[tuple[int, ...]]) -> Iterator[list[Merge]]:
        if len(clusters) == 1:
            yield []
            return
        least = min(map(height, merges := list(combinations(clusters, 2))))
        cheapest = [merge for merge in merges if height(merge) == least]
        for A, B in sorted(cheapest, key=lambda m: (labels[m[0][0]] == labels[m[1][0]]) == across):
            after = sorted([tuple(sorted(A + B)), *(K for K in clusters if K not in (A, B))])
            yield from ([(A, B), *rest] for rest in runs(after))

    def trees() -> Iterator[Hierarchy]:
        for run in islice(runs([(i,) for i in range(len(labels))]), MAX_RUNS):
            yield Hierarchy.from_merges((*merge, height(merge)) for merge in run)

    return {f"a run of {method} linkage": next(filter(wanted, trees()), None) or next(trees())}
