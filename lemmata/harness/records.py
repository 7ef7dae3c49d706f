"""The results file: what it holds about a claim, and about a run."""

import inspect
import platform
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Evidence, Json, is_surprise, judge
from lemmata.harness.store import FORMAT

PACKAGES = ("lemmata", "numpy", "hypothesis", "python-flint")


def declaration(claim: Claim) -> Json:
    """All that is known of a claim before it runs."""
    code = None
    with suppress(OSError):
        code = textwrap.dedent(inspect.getsource(claim.predicate))
    return {
        "id": claim.id,
        "statement": claim.statement,
        "quantifier": claim.quantifier,
        "expect": claim.expect,
        "source": claim.source,
        "standing": claim.standing,
        "reading": claim.reading,
        "repair": claim.repair,
        "uses": list(claim.uses),
        "cell": claim.cell and claim.cell._asdict() | {"promised": claim.expect == "true"},
        "min_n": claim.min_n,
        "max_n": claim.max_n,
        "inputs": {
            name: {"kind": getattr(kind, "kind", "strategy"), "declared": repr(kind)}
            for name, kind in claim.inputs.items()
        },
        "file": shown_path(Path(claim.filename)),
        "line": claim.line,
        "code": code,
    }


def shown_path(file: Path) -> str | None:
    """None for the catalogue. A report is shared, so it holds no more of a path than it needs."""
    file = file.resolve()
    if file.is_relative_to(Path(__file__).resolve().parents[1]):
        return None
    return str(file.relative_to(Path.cwd())) if file.is_relative_to(Path.cwd()) else file.name


def record(claim: Claim, evidence: Evidence) -> Json:
    verdict, reason = judge(claim, evidence)
    tally, exact = evidence.counted(), evidence.exact
    covered = evidence.covered_up_to(claim) if evidence.settled else None
    witness = evidence.witness and evidence.witness | {
        "smallest": all(n in evidence.settled for n in claim.sizes if n < evidence.witness["n"])
    }
    return declaration(claim) | {
        "verdict": verdict,
        "reason": reason,
        "surprise": is_surprise(claim, verdict),
        "seconds": round(evidence.seconds, 3),
        "cases": tally.met.total(),
        "evaluated": tally.evaluated.total(),
        "exact": exact.met.total(),
        "undecided": tally.undecided.total(),
        "undefined": tally.undefined.total(),
        "unchecked": evidence.unchecked,
        "premises": [
            {"label": label, "cases": cases, "exact": exact.premises[label]}
            for label, cases in tally.premises.items()
        ],
        "covers": [
            {"label": label, "cases": cases, "exact": exact.covers[label]}
            for label, cases in tally.covers.items()
        ],
        "sizes": [
            {
                "n": n,
                "evaluated": evaluated,
                "cases": tally.met[n],
                "exact": exact.met[n],
                "ties": tally.ties[n],
                "margin": evidence.margins.get(n),
                "exhausted": n in evidence.exhausted,
            }
            for n, evaluated in sorted(tally.evaluated.items())
        ],
        "one_case": evidence.one_case,
        "left_for_floats": evidence.left_for_floats,
        "proved_up_to": covered if claim.quantifier == "forall" else None,
        "proof": evidence.proof,
        "witness": witness,
        "diagnosis": evidence.diagnosis,
        "suspect": evidence.suspect,
        "error": evidence.error,
    }


def results(
    claims: Iterable[Json], seed: int, problems: Iterable[str] = (), *, complete: bool = True
) -> Json:
    """`problems` are targets that could not be loaded; an interrupted run is not `complete`."""
    return {
        "format": FORMAT,
        "seed": seed,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "complete": complete,
        "problems": list(problems),
        "claims": list(claims),
    }
