"""The axioms that apply to an implementation, as claims.

An axiom is a ladder of claims, each weaker than the last: as stated, then `_without_chance` for a
randomised algorithm, then `_without_ties`. The last rung to fail tells why the axiom does.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any

from lemmata import (
    Claim,
    assume,
    choices,
    ordered_distances,
    partitions,
    reals,
    stable_distances,
)
from lemmata.axioms import statements as axiom
from lemmata.axioms.implementation import Implementation, Unsuitable
from lemmata.axioms.inputs import near_ties
from lemmata.axioms.statements import Clusterer
from lemmata.harness.claims import Cell, Predicate

WITHOUT_CHANCE, WITHOUT_TIES = "_without_chance", "_without_ties"
RICH_N = 5
IMPLIED = ("number_of_clusters", "greedy_merges")
"""What an algorithm promises by taking a k, or by naming a linkage."""


@dataclass(frozen=True)
class Axiom:
    predicate: Predicate
    title: str
    inputs: dict[str, Any]
    compares_runs: bool = False
    """Two runs of a randomised algorithm may differ through no fault of its own."""
    effort: float = 2

    @property
    def name(self) -> str:
        return self.predicate.__name__


def _applicable(it: Implementation) -> Iterator[Axiom]:
    X, k, on = it.kind.inputs(it.dim), choices(*it.counts), it.kind.name
    given = {"X": X, "k": k}
    yield Axiom(axiom.repeatability, "repeatability", given, effort=1)
    if it.counts[0]:
        yield Axiom(axiom.number_of_clusters, "k clusters", given)
    scales = {"alpha": reals(1 / 100, 100)}
    yield Axiom(axiom.scale_invariance, "scale invariance", given | scales, True)
    if on == "points":
        shifts = {"shift": reals(-1000, 1000), "axis": choices(*range(it.dim or 2))}
        yield Axiom(axiom.translation_invariance, "translation invariance", given | shifts, True)
    orders = {"reordering": choices("reverse", "rotate", "swap")}
    yield Axiom(axiom.order_invariance, "order invariance", given | orders, True)
    change = {"Z": X, "change": choices(*it.kind.changes(it.dim))}
    yield Axiom(axiom.consistency, "consistency", given | change, True, effort=12)
    n = max(it.min_n, min(RICH_N, it.max_n), (it.counts[-1] or 0) + 1)
    layout = {"n": choices(n), "near": reals(1 / 1024, 1024), "far": reals(1 / 1024, 1024)}
    yield Axiom(axiom.richness, "richness", layout)
    sizes = (it.counts[0] or 2, it.counts[-1] or 3)
    for predicate, title, built in (
        (axiom.strict_ordering, "strict ordering", ordered_distances),
        (axiom.strong_stability, "strong stability", stable_distances),
    ):
        inputs = {"C": partitions(k=sizes), "X": built("C") if on == "distances" else X}
        yield Axiom(predicate, title, inputs, effort=5)
    if on == "points":
        yield Axiom(axiom.lloyd_fixed_point, "Lloyd's fixed point", given, effort=6)
    if it.rule and it.is_hierarchical:
        if it.rule in ("centroid", "ward") and on != "points":
            raise Unsuitable(f"{it.rule} linkage is defined on points, not on {on}")
        yield Axiom(
            axiom.greedy_merges, "greedy merges", {"X": X, "rule": choices(it.rule)}, effort=3
        )


def _without_chance(holds: Predicate) -> Predicate:
    def without_chance(f: Clusterer, **inputs: Any) -> Any:
        """Only a failure that is the same for every seed counts."""
        return holds(f, **inputs) or holds(f.with_every_seed(), **inputs)

    return without_chance


def _without_ties(holds: Predicate) -> Predicate:
    def without_ties(f: Clusterer, **inputs: Any) -> Any:
        """Only a failure that owes nothing to chance or to ties counts: the distances all differ,
        and it fails again when the data is nudged into general position."""
        assume(_untied(f, inputs), "no two distances are equal")
        if conclusion := holds(f, **inputs) or holds(f, **_nudged(f, inputs)):
            return conclusion
        return holds(f.with_every_seed(), **inputs)

    return without_ties


def _untied(f: Clusterer, inputs: dict[str, Any]) -> bool:
    return f.data.untied(f.data.realised(inputs["X"], inputs.get("change", "move")))


def _nudged(f: Clusterer, inputs: dict[str, Any]) -> dict[str, Any]:
    return inputs | {name: f.data.nudged(inputs[name]) for name in ("X", "Z") if name in inputs}


def _rungs(it: Implementation, which: Axiom) -> dict[str, Predicate]:
    rungs = {which.name: which.predicate}
    if which.predicate in (axiom.repeatability, axiom.richness):
        return rungs
    weakenings: dict[str, Callable[[Predicate], Predicate]] = {
        WITHOUT_CHANCE: _without_chance,
        WITHOUT_TIES: _without_ties,
    }
    for suffix, weaken in weakenings.items():
        if suffix == WITHOUT_TIES or it.is_randomised:
            weaker = rungs[which.name + suffix] = weaken(which.predicate)
            weaker.__doc__ = f"{inspect.getdoc(which.predicate)}\n\n{inspect.getdoc(weaker)}"
    return rungs


def ladders(it: Implementation, *, promising_all: bool = False) -> dict[str, list[Claim]]:
    """For each axiom, its claims. One that is promised expects "true", and the others are "open".

    If the implementation states no promises, `promising_all` says whether to assume them all.
    """
    axioms = {which.name: (which, _rungs(it, which)) for which in _applicable(it)}
    promises = set(it.promises or ())
    if unknown := promises - {name for _, rungs in axioms.values() for name in rungs}:
        raise Unsuitable(
            f"{min(unknown)!r} is not an axiom that applies to {it}: choose from "
            f"{', '.join(axioms)}, most of which may end in {WITHOUT_TIES}"
        )
    # A component of a mixture need not be the likeliest for any point.
    implied = set() if (it.count_key or "").endswith("n_components") else set(IMPLIED)
    promises |= implied - {name.partition("_without_")[0] for name in promises}
    if it.promises is None and promising_all:
        promises = set(axioms) - ({"repeatability"} if it.is_randomised else set())
    return {name: list(_claims(it, *axioms[name], promises)) for name in axioms}


def _claims(
    it: Implementation, which: Axiom, rungs: dict[str, Predicate], promises: set[str]
) -> Iterator[Claim]:
    binding = list(dropwhile(lambda name: name not in promises, rungs))
    if it.is_randomised and which.compares_runs:
        binding = [name for name in binding if name != which.name]
    proviso = binding[0].removeprefix(which.name).replace("_", " ") if binding else None
    is_rich = which.predicate is axiom.richness
    n = which.inputs["n"].options[0] if is_rich else None
    untied = {name: near_ties(kind) for name, kind in which.inputs.items()}
    for name, predicate in rungs.items():
        # A search for an example that is expected persists by itself.
        effort = which.effort / (10 if is_rich and binding else 1)
        yield Claim(
            predicate,
            "exists" if is_rich else "forall",
            {
                "f": choices(Clusterer(it)),
                **(untied if name.endswith(WITHOUT_TIES) else which.inputs),
            },
            expect="true" if name in binding else "open",
            reading=f"Promised{proviso}." if binding else "Never promised.",
            min_n=n or it.min_n,
            max_n=n or it.max_n,
            effort=effort * it.effort,
            cell=Cell(repr(it), which.title),
            name=f"{it.slug}_axioms.{name}",
        )


def axioms_of(implementation: Implementation) -> dict[str, Claim]:
    """Every claim of the suite, by name: `globals().update(...)` declares them in a file."""
    claims = (claim for ladder in ladders(implementation).values() for claim in ladder)
    return {claim.id.partition(".")[2]: claim for claim in claims}
