"""The suite as parameters of a pytest test."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import pytest
from threadpoolctl import threadpool_limits

from lemmata import Claim, check
from lemmata.axioms.implementation import Implementation, Unsuitable
from lemmata.axioms.suite import ladders
from lemmata.reports.text import describe

Failures: TypeAlias = Mapping[str, str]
"""The name of each axiom that is known to fail, and the reason."""


class AxiomFails(AssertionError):
    """The message holds the witness, or says that richness was not shown."""


@dataclass(frozen=True)
class AxiomCheck:
    name: str
    claim: Claim

    def __call__(self) -> None:
        __tracebackhide__ = True
        with threadpool_limits(1):
            record = check(self.claim)
        if not record["surprise"]:
            return
        not_shown = (record["quantifier"], record["verdict"]) == ("exists", "inconclusive")
        if record["verdict"] == "refuted" or not_shown:
            raise AxiomFails(describe(record))
        pytest.fail(describe(record), pytrace=False)


def parametrize_with_axioms(
    algorithms: Iterable[Any],
    *,
    expected_failures: Failures | Callable[[Any], Failures] | None = None,
) -> pytest.MarkDecorator:
    """Run a test `def test_axioms(algorithm, axiom): axiom()` for each algorithm and axiom.

    An `Implementation` that states promises is held to those, and any other algorithm to every
    axiom that applies. `expected_failures` maps names of axioms to reasons, or is a function that
    gives such a mapping for an algorithm. Each must fail, and an error does not count.
    """
    failures = expected_failures or {}
    return pytest.mark.parametrize(
        ("algorithm", "axiom"),
        [
            parameter
            for algorithm in algorithms
            for parameter in _parameters(
                algorithm, failures(algorithm) if callable(failures) else failures
            )
        ],
    )


def _parameters(algorithm: Any, failures: Failures) -> Iterator[Any]:
    it = algorithm if isinstance(algorithm, Implementation) else Implementation(algorithm)
    checks = [
        AxiomCheck(name, promised[0])
        for name, ladder in ladders(it, promising_all=True).items()
        if (promised := [claim for claim in ladder if claim.expect == "true"])
    ]
    if unknown := set(failures) - {axiom.name for axiom in checks}:
        raise Unsuitable(
            f"{min(unknown)!r} is expected to fail, but {it} is held only to "
            + ", ".join(axiom.name for axiom in checks)
        )
    for axiom in checks:
        reason = failures.get(axiom.name)
        known = pytest.mark.xfail(
            reason is not None, reason=str(reason), raises=AxiomFails, strict=True
        )
        yield pytest.param(algorithm, axiom, id=f"{it}-{axiom.name}", marks=known)
