"""How far proofs reach, and that none covers a witness. Budgets are CPU seconds on one core.

python -m benchmarks.proofs targets     # eight theorems, 60 s each
python -m benchmarks.proofs reach       # every true claim of the catalogue, to n = 4
python -m benchmarks.proofs soundness   # every claim with a witness, at that witness's size
"""

import re
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace

from benchmarks.search import tasks
from lemmata.harness.checking import Options, investigate
from lemmata.harness.claims import Claim
from lemmata.harness.effort import Budget, Spent
from lemmata.harness.evidence import Json
from lemmata.harness.proof.obligations import Frame
from lemmata.harness.proof.proving import prove
from lemmata.harness.proof.refuting import Refuter
from lemmata.harness.proof.solver import Solver
from lemmata.harness.proof.symbolic import Symbolic
from lemmata.harness.proof.terms import Terms, Unprovable
from lemmata.harness.records import record
from lemmata.running.targets import catalogue, stored_witnesses

TARGETS = {
    "linkage.single_prunes_strict_ordering": 6,
    "linkage.complete_prunes_strict_ordering": 6,
    "linkage.average_prunes_strict_ordering": 6,
    "linkage.average_prunes_strong_stability": 6,
    "sse.proper_split_lowers": 8,
    "ncut.split_raises": 8,
    "kleinberg.antichain_construction": 5,
    "taylor.derivative_formulas": 5,
}
TARGET_SECONDS, REACH_SECONDS, SOUNDNESS_SECONDS = 60, 5, 1
REACH = 4


def reason(proof: Json) -> str:
    """Why it stopped, without the line or the input."""
    why = proof["stopped"]["why"] if proof["stopped"] else "no input is known to meet its premises"
    return re.sub(r" (\(|at \{).*", "", why)


def targets() -> bool:
    reached = []
    for id, n in TARGETS.items():
        claim, started = replace(catalogue()[id], max_n=n), time.process_time()
        result = record(claim, investigate(claim, Options(budget=TARGET_SECONDS, prove=True)))
        print(f"{id}: {time.process_time() - started:.1f} s. {result['proof']['scope']}")
        reached.append(result["proved_up_to"] == n)
    return all(reached)


def reach() -> bool:
    true = [c for c in catalogue().values() if (c.quantifier, c.expect) == ("forall", "true")]
    groups = defaultdict(list)
    for claim in true:
        proof = prove(replace(claim, max_n=max(REACH, claim.min_n)), REACH_SECONDS)
        if (proof["up_to"] or 0) >= REACH and claim.max_n >= REACH:
            groups[f"proved to n ≥ {REACH}"].append(claim.id)
        elif (proof["up_to"] or 0) >= claim.sizes[-1]:
            groups["proved in full, with no size as large"].append(claim.id)
        else:
            groups[reason(proof)].append(claim.id + f" ({proof['up_to']})" * bool(proof["up_to"]))
    for title, ids in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"{title}: {len(ids)} of {len(true)}\n  {', '.join(ids)}")
    return 2 * len(groups[f"proved to n ≥ {REACH}"]) >= len(true)


def at_size(claim: Claim, n: int) -> str:
    proof = prove(replace(claim, min_n=n, max_n=n), SOUNDNESS_SECONDS)
    return "UNSOUND" if proof["sizes"] else reason(proof)


def at_shape(claim: Claim, witness: Json) -> str:
    """Time may run out before a proof comes to the witness's shape, so that is tried alone."""
    shape = claim.space.from_json(witness["n"], witness["inputs"]).shape
    terms = Terms(Budget(SOUNDNESS_SECONDS, timed=True))
    try:
        frame = Frame(claim, Symbolic(terms), witness["n"], shape)
        finding = Refuter(frame, Solver(terms), {}).refute(frame.obligation(shape).escape)
    except (Spent, Unprovable):
        return "undecided"
    return "UNSOUND" if finding.method else "undecided" if finding.model is None else "satisfiable"


def soundness() -> bool:
    """Prints counts only, so that the search benchmark's unseen claims stay unseen."""
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    stored = stored_witnesses(None)
    for claim in (claim for claim in catalogue().values() if claim.expects_witness):
        witness = investigate(claim, Options(), stored).witness
        outcomes["catalogue"][at_size(claim, witness["n"]) if witness else "NO WITNESS"] += 1
        if witness and not claim.space.finite and not claim.space.plain:
            outcomes["catalogue, the witness's shape"][at_shape(claim, witness)] += 1
    for task in (task for part in tasks.PARTS for task in tasks.load(part)):
        outcomes[f"benchmark, {task.part}"][at_size(task.claim, task.n)] += 1
    for title, counts in outcomes.items():
        print(f"{title}: {counts.total()}")
        print(*(f"  {many:4} {outcome}" for outcome, many in counts.most_common()), sep="\n")
    return not any(counts["UNSOUND"] or counts["NO WITNESS"] for counts in outcomes.values())


if __name__ == "__main__":
    Budget.clock = time.process_time
    measures = {measure.__name__: measure for measure in (targets, reach, soundness)}
    if len(sys.argv) != 2 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    sys.exit(not measures[sys.argv[1]]())
