"""Shortening a truth by what is known where it stands."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lemmata.harness.standalone.terms import DUAL, Graph, Term

SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
MAX_PARTS = 40
DEPTH = 3

Known: TypeAlias = dict[tuple[Term, ...], set[int]]
"""The signs that the difference of two terms can still have."""


def conjuncts(truth: Term) -> Iterator[Term]:
    if truth.op == "and":
        for part in truth.args:
            yield from conjuncts(part)
    else:
        yield truth


def learnt(known: Known, truths: Iterable[Term], holds: bool = True) -> Known:
    """With those of these truths that are comparisons taken to hold, or to fail."""
    known = dict(known)
    for truth in truths:
        if truth.op in SIGNS and truth.usable:
            signs = SIGNS[truth.op] if holds else {-1, 0, 1} - SIGNS[truth.op]
            known[truth.args] = signs = signs & known.get(truth.args, signs)
            known[truth.args[::-1]] = {-sign for sign in signs}
    return known


def settled(truth: Term, known: Known) -> bool | None:
    if truth.op not in SIGNS or not (possible := known.get(truth.args)):
        return None
    return possible <= SIGNS[truth.op] or (None if possible & SIGNS[truth.op] else False)


def junction(graph: Graph, op: str, parts: Iterable[Term], known: Known, depth: int = 0) -> Term:
    """Within `and`, a part may take the comparisons beside it as true; within `or`, as false."""
    neutral, kept, later = op == "and", [], []
    for part in (q for p in parts for q in (p.args if p.op == op and len(p.args) < 8 else [p])):
        if (answer := settled(part, known)) is not None:
            kept.append(graph.constant(answer))
        elif part.op in DUAL:
            later.append(part)
        else:
            kept.append(part)
            known = learnt(known, [part], neutral) if len(kept) < MAX_PARTS else known
    for part in later:
        is_small = depth < DEPTH and len(later) * len(part.args) <= MAX_PARTS
        kept.append(junction(graph, part.op, part.args, known, depth + 1) if is_small else part)
    values = {part.value for part in kept}
    value = not neutral if (not neutral) in values else None if None in values else neutral
    return graph.make(op, tuple(kept), value)
