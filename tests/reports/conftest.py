from dataclasses import replace

import pytest

from lemmata import assume, check, choices, claim, forall, partitions, points, sse
from lemmata.harness.evidence import Evidence
from lemmata.harness.explanation import recheck
from lemmata.harness.records import record, results
from lemmata.harness.standalone import program
from lemmata.running.targets import catalogue, stored_witnesses

HOSTILE = (
    "</pre></title><script>alert(1)</script><img src=x onerror=alert(1)> &amp; \"'\"\"\" ''' "
    r"*b* _c_ [d](e) | ``` {{ 7*7 }} ]]> --> \input{x} $\input{x}$ ^^5c 100% #1 ~ Γ≤"
    "\x1b[31m\x00\nprint(1)"
)


def replayed(claim, witness):
    case = claim.space.from_json(witness["n"], witness["inputs"])
    stored = {"claim": claim.id, "engine": "replay", "shrunk": True}
    witness = recheck(claim, witness) | stored | {"program": program(claim, case)}
    return record(claim, Evidence(witness=witness))


@pytest.fixture(scope="session")
def witnessed():
    """The record of each claim in the catalogue that ships with a witness."""
    claims = catalogue()
    return {w["claim"]: replayed(claims[w["claim"]], w) for w in stored_witnesses(None)}


@pytest.fixture(scope="session")
def diagnosed():
    theorem = replace(catalogue()["sse.proper_split_lowers"], max_n=4, effort=0.2)
    return dict(check(theorem, diagnose=True, prove=True))


@pytest.fixture(scope="session")
def run(witnessed, diagnosed):
    return results([*witnessed.values(), diagnosed], seed=0)


@pytest.fixture(scope="session")
def hostile():
    """Results in which every text that a user can write tries to be something else."""

    @claim(
        source=f"{HOSTILE}: {HOSTILE}",
        standing="erratum",
        reading=HOSTILE,
        repair=HOSTILE,
        cell=(HOSTILE,) * 3,
    )
    @forall(X=points(dim=1), C=partitions(), word=choices(HOSTILE))
    def false(X, C, word):
        assume(X[0, 0] != 7, HOSTILE)
        return sse(X, C) > len("</code><b>")

    false.predicate.__doc__ = f"{HOSTILE}\n\n{HOSTILE}"
    false = replace(false, name=f"{HOSTILE}.x")
    refuted = dict(check(false)) | {"file": f"-{HOSTILE}.py"}
    error = {"message": HOSTILE, "traceback": HOSTILE}
    failed = record(replace(false, name="a.b", uses=(false.id,)), Evidence(error=error))
    news = [{"claim": false.id, "kind": "verdict", "text": HOSTILE}]
    return results([refuted, failed], 0, [HOSTILE]) | {"since_last_sweep": news}


@pytest.fixture(scope="session")
def hostile_text():
    return HOSTILE
