"""Proving a claim size by size, and saying exactly how far that went."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from lemmata.harness.claims import Claim
from lemmata.harness.effort import Budget, Spent
from lemmata.harness.engines.enumeration import exhaust
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.proof.scope import summary
from lemmata.harness.proof.terms import Unprovable
from lemmata.harness.pursuit import keep_witness
from lemmata.harness.search import Found, Search

OUT_OF_TIME = "time ran out"


def prove(
    claim: Claim,
    seconds: float,
    start_above: int | None = None,
    *,
    timed: bool = True,
    evidence: Evidence | None = None,
    export: Path | None = None,
    on_witness: Callable[[Json], None] = lambda witness: None,
) -> Json:
    """Cover every input, from the least size up. The proof is also put in `evidence.proof`.

    Sizes up to `start_above` are taken as proved earlier: `scope.joined` adds that proof.
    A witness that turns up goes to `evidence.witness`. Obligations are written under `export`.
    """
    budget, rng = Budget(seconds, timed=timed), np.random.default_rng(0)
    search = Search(claim, budget, rng, claim.sizes, evidence=evidence or Evidence())
    return extend(search, start_above, export, on_witness)


def extend(
    search: Search,
    start_above: int | None,
    export: Path | None,
    on_witness: Callable[[Json], None],
    unfinished: Json | None = None,
) -> Json:
    """`prove`, carrying on from a search and within what is left of its budget.

    If time runs out within a size, the proof holds the part done as `unfinished`, to go on from.
    """
    claim, evidence, sizes = search.claim, search.evidence, list[Json]()
    why = stopped = part = None
    for n in (n for n in claim.sizes if n > (start_above or 0)):
        try:
            if not (evidence.witness and evidence.witness["n"] <= n):
                begun = unfinished if unfinished and unfinished["n"] == n else None
                sizes.append({"n": n} | _size(search, n, export, begun))
                continue
        except Found as found:
            evidence.proof = summary(claim, sizes, None, start_above)
            keep_witness(search, found.case, "solve", on_witness)
        except Spent as spent:
            why, part = OUT_OF_TIME, {"n": n} | spent.args[0] if spent.args else None
        except RecursionError:
            why = "its formulas are too deep"
        except Unprovable as reason:
            why = str(reason)
        stopped = {"n": n, "why": why or "there is a witness"}
        break
    evidence.proof = summary(claim, sizes, stopped, start_above) | {"unfinished": part}
    return evidence.proof


def _size(search: Search, n: int, export: Path | None, begun: Json | None) -> Json:
    if search.space.plain:
        raise Unprovable("an input is a plain Hypothesis strategy, whose values are not known")
    if search.space.finite:
        return _exhausted(search, n)
    # Z3 is slow to import, and most runs never need it.
    from lemmata.harness.proof.sizes import SizeProof

    return SizeProof(search, n, export).run(begun)


def _exhausted(search: Search, n: int) -> Json:
    evidence = search.evidence
    if n not in evidence.exhausted:
        exhaust(search, n)
    if evidence.left_for_floats and n not in evidence.exhausted:
        raise Unprovable(f"it leaves for floats ({evidence.left_for_floats})")
    if n not in evidence.exhausted:
        raise Unprovable("in some cases it is undefined, or too close to decide")
    return {
        "method": "exhaustion",
        "shapes": sum(1 for _ in search.space.shapes(n)),
        "obligations": 0,
        "dimensions": [],
        "status": "proved" if evidence.exact.met[n] else "vacuous",
    }
