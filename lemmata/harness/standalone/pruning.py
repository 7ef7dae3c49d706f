"""Cut a recording down to what its checks need.

A truth can be *pinned*: the script then requires the comparisons that settle it on the witness,
and takes the branch that the witness takes. This shortens the script, and never lets it confirm
an input wrongly.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lemmata.harness.standalone.logic import Known, conjuncts, junction, learnt, settled
from lemmata.harness.standalone.terms import DUAL, OPPOSITE, Graph, Term


@dataclass(frozen=True)
class Check:
    truth: Term
    """It holds on the witness."""
    failure: str | None
    """What it means if it does not. None: only that the predicate would take another branch."""
    position: int
    """How many terms had been recorded by then."""
    pinned: bool = False


@dataclass(frozen=True)
class Pruned:
    checks: list[Check]
    positions: dict[Term, int]
    """Where each term was first recorded."""
    copies: dict[Term, Term]


def prune(graph: Graph, checks: Iterable[Check], *, follow: bool) -> Pruned:
    """With `follow`, every branch is pinned; else only those that lead to an undefined value."""
    checks = [replace(check, truth=part) for check in checks for part in conjuncts(check.truth)]
    kept = [check for check in checks if not (follow or check.pinned)]
    needed = {check.truth for check in kept}
    pinned = {check.truth: check.failure for check in reversed(checks) if check not in kept}
    stand_ins: dict[Term, Term | None] = {}
    for term in reversed(graph.terms.values()):
        is_branch = term in needed and (term.op == "if" or term.op in DUAL)
        if is_branch and (follow or not all(arg.usable for arg in term.args)):
            truth = term.args[0] if term.op == "if" else term
            pinned.setdefault(truth, None)
            stand_ins[term] = term.args[1 if truth.value else 2] if term.op == "if" else None
        if term in pinned and term.op in OPPOSITE:
            needed.add(term)
            kept.append(Check(term, pinned[term], term.serial))
        elif term in pinned:
            reasons = _reasons(term, pinned)
            failure = pinned[term]
            if failure and len(reasons) < len(term.args):
                failure = "perhaps " + failure.removeprefix("perhaps ")
            pinned |= {reason: pinned.get(reason) or failure for reason in reasons}
        if term in needed:
            needed.update(filter(None, [stand_ins[term]] if term in stand_ins else term.args))

    fresh, copies, positions = Graph(folding=graph.folding), dict[Term, Term](), dict[Term, int]()
    required = {check.truth for check in kept}
    known: Known = {}
    for term in sorted(needed, key=lambda term: term.serial):
        if stand_in := stand_ins.get(term):
            copy = copies[stand_in]
        elif term.op == "constant" or term in stand_ins:
            copy = fresh.constant(term.value)
        elif term.op == "input":
            copy = fresh.input(str(term.name), term.value)
        elif term.op == "name":
            copy = fresh.named(str(term.name), copies[term.args[0]])
        elif term.op in DUAL:
            copy = junction(fresh, term.op, (copies[arg] for arg in term.args), known)
        else:
            copy = fresh.make(term.op, tuple(copies[arg] for arg in term.args), term.value)
        if term in required and not follow:
            known = learnt(known, [copy], bool(term.value))
        copies[term], copy.name = copy, copy.name or term.name
        positions.setdefault(copy, term.serial)
    final: dict[Term, Check] = {}
    known = {}
    for check in sorted(kept, key=lambda check: check.position):
        truth = copies[check.truth] if check.truth.value else fresh.negate(copies[check.truth])
        if not check.failure and settled(truth, known):
            continue
        if truth.op != "constant" and not (truth in final and final[truth].failure):
            known = learnt(known, [truth])
            position = final[truth].position if truth in final else check.position
            final[truth] = replace(check, truth=truth, position=position)
    return Pruned(list(final.values()), positions, copies)


def _reasons(truth: Term, pinned: dict[Term, str | None]) -> list[Term]:
    """The parts that settle it: all of them, or one that is enough."""
    if truth.op not in DUAL or truth.value == (truth.op == "and"):
        return list(truth.args)
    enough = [part for part in truth.args if part.value is truth.value]
    return [next((part for part in enough if part in pinned), enough[0])]
