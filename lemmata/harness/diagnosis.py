"""Why a claim holds: which premises it needs, and how close each inequality comes to failing."""

import ast
import inspect
import textwrap
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lemmata.harness.claims import Claim
from lemmata.harness.effort import Budget
from lemmata.harness.evaluation import PredicateError, decide
from lemmata.harness.evidence import Json
from lemmata.harness.explanation import explain
from lemmata.harness.explanation.source import tidy
from lemmata.harness.pursuit import first_witness, pursue
from lemmata.harness.search import Search
from lemmata.harness.shrinking import confirmed

TIGHT = 1e-3
"""A margin below this is approaching equality, not a bound that the next size might cross."""


def diagnose(claim: Claim, seconds: float, seed: int = 0, timed: bool = False) -> Json:
    """Search each variant of the claim for a share of `seconds`.

    If that happens on a counterexample to the claim itself, it is returned as `witness`.
    """

    def search(variant: Claim, share: float) -> Search:
        rng = np.random.default_rng([seed, zlib.crc32(claim.id.encode()), 1])
        return Search(variant, Budget(share * seconds, timed=timed), rng, variant.sizes)

    weakened = dict(_relaxed(claim))
    probe = search(claim, 0.1)
    with suppress(PredicateError):
        first_witness(probe)
    for label in probe.evidence.counted().premises:
        weakened[label] = replace(claim, waived=claim.waived | {label})
    inequalities = _inequalities(claim)
    share = 0.9 / max(1, len(weakened) + len(inequalities))
    diagnosis: Json = {"premises": [], "inequalities": []}
    for label, variant in weakened.items():
        diagnosis["premises"].append({"label": label} | _necessity(search(variant, share)))
    for text in inequalities:
        focused = search(replace(claim, focus=text), share)
        try:
            found = first_witness(focused)
        except PredicateError:
            continue
        # A comparison that can fail while the claim holds is a condition, not one of its bounds.
        if found is None:
            diagnosis["inequalities"].append({"text": tidy(text)} | _tightness(focused))
        elif confirmed(probe, found[0]):
            origin = {"claim": claim.id, "engine": found[1], "shrunk": False}
            diagnosis["witness"] = explain(claim, found[0]) | origin
    return diagnosis


def _relaxed(claim: Claim) -> Iterator[tuple[str, Claim]]:
    """The claim without each premise that is built into one of its inputs."""
    for name, kind in claim.space.inputs.items():
        for quality, wider in kind.relaxations().items():
            yield f"{name} is {quality}", replace(claim, inputs=claim.inputs | {name: wider})


def _necessity(search: Search) -> Json:
    try:
        pursue(search)
    except PredicateError as error:
        return {"needed": True, "witness": None, "cases": 0, "error": str(error)}
    witness, cases = search.evidence.witness, search.evidence.counted().met.total()
    return {"needed": witness is not None, "witness": witness, "cases": cases}


def _inequalities(claim: Claim) -> list[str]:
    """The source text of each inequality in the predicate, outside its premises and filters."""

    def within(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.comprehension) or (
            isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("assume", "cover"))
        ):
            return
        if isinstance(node, ast.Compare) and isinstance(
            node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE
        ):
            yield ast.unparse(node)
        for child in ast.iter_child_nodes(node):
            yield from within(child)

    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(claim.predicate)))
    except (OSError, SyntaxError):
        return []
    return list(dict.fromkeys(within(tree)))


def _tightness(search: Search) -> Json:
    sizes: list[Json] = []
    for n in sorted(search.evidence.margins):
        case = search.leads[n][1].exact()
        outcome = decide(search.claim, case)
        if outcome.met[0] and (margin := float(outcome.margin[0])) > 0:
            ratio = max(0, 1 - margin) / (1 + margin)
            sizes.append(
                {"n": n, "ratio": ratio, "margin": margin, "inputs": search.space.to_json(case)}
            )
    return {
        "sizes": sizes,
        "equalities": [
            {"n": n, "inputs": search.space.to_json(case)}
            for n, case in sorted(search.equalities.items())
        ],
        "creeping": creeps([size["margin"] for size in sizes]),
    }


def creeps(margins: list[float]) -> bool:
    """Whether the larger sizes keep coming closer. Thirds are compared, as searches are noisy."""
    if len(margins) < 3:
        return False
    closest = [third.min() for third in np.array_split(margins, 3)]
    return bool(closest[-1] > TIGHT and all(b < 0.97 * a for a, b in pairwise(closest)))
