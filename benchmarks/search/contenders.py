"""One timed run of one contender on one claim."""

import gc
import time
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any
from unittest.mock import patch

from lemmata import Claim, forall, points
from lemmata.harness.checking import Options, investigate
from lemmata.harness.effort import Budget
from lemmata.harness.engines import ENGINES

from . import plain_hypothesis

# Every run starts without stored witnesses, so `replay` has nothing to try.
CONTENDERS = (
    "lemmata",
    *(f"{name}-engine" for name in ENGINES if name != "replay"),
    "plain-hypothesis",
)


class Enough(BaseException):
    """The first witness is all that this run is for."""


def warm_up() -> None:
    """Load what is otherwise loaded on first use, so that no run is charged for it."""
    for library in ("networkx", "scipy.optimize", "z3"):
        import_module(library)
    for contender in CONTENDERS:
        race(contender, _plainly_false, seed=0, limit=5, shrink=False)
    # Or each full collection would walk those libraries, on some run's clock.
    gc.freeze()


@forall(X=points())
def _plainly_false(X):
    return X.sum() > X.sum()


def race(contender: str, claim: Claim, seed: int, limit: float, shrink: bool) -> dict[str, Any]:
    """The CPU seconds to the first confirmed witness, or None, and the last witness."""
    result: dict[str, Any] = {"seconds": None, "witness": None, "error": None}
    # Someone who states a false claim believes it, so no contender learns what to expect.
    claim, start = replace(claim, expect="true"), time.process_time()

    def elapsed() -> float:
        return time.process_time() - start

    def on_witness(witness: dict[str, Any]) -> None:
        if result["witness"] is None:
            result["seconds"] = elapsed()
        result["witness"] = {key: witness.get(key) for key in ("n", "inputs", "engine")}
        if not shrink:
            raise Enough

    with suppress(Enough), patch.object(Budget, "clock", time.process_time):
        if contender == "plain-hypothesis":
            # A late witness gets as long again to shrink.
            plain_hypothesis.refute(
                claim, seed, lambda: elapsed() < limit + (result["seconds"] or 0), on_witness
            )
        else:
            engine = None if contender == "lemmata" else contender.removesuffix("-engine")
            evidence = investigate(claim, Options(seed, limit, engine), on_witness=on_witness)
            result["error"] = evidence.error and evidence.error["message"]
    return result
