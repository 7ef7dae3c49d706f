"""Simon's stability experiment: which of two tied optima wins on a sample, as the sample grows.

python -m benchmarks.stability_experiment   # prints the table and draws docs/figures/stability.svg
"""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from lemmata import Number, Partition, all_partitions, first_risk, number, squared_distances
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.claims import Claim
from lemmata.running.targets import stored_witnesses
from lemmata.theorems import taylor

FIGURE = Path(__file__).parents[1] / "docs" / "figures" / "stability.svg"
SIZES = [10**k for k in range(2, 11)]
SAMPLES = 4000
TOO_CLOSE = 1e-13
"""Risks this near, relatively, are compared exactly."""
OUTCOMES = {
    "C₁ wins": ("#0072b2", "o"),
    "C₂ wins": ("#d55e00", "s"),
    "a tie, or another wins": ("#777777", "x"),
}


class Case(NamedTuple):
    title: str
    D: Number
    w: Number
    C1: Partition
    C2: Partition


def stored(title: str, claim: Claim) -> Case:
    """From the witness that ships with the catalogue."""
    witness = next(w for w in stored_witnesses(None) if w["claim"] == claim.id)
    values = claim.space.values(claim.space.from_json(witness["n"], witness["inputs"]), EXACT)
    D = values["D"] if "D" in values else squared_distances(values["X"])
    return Case(title, D, values["w"], values["C1"], values["C2"])


def cases() -> list[Case]:
    line, halves = squared_distances([[0], [1], [2]]), ([[0, 1], [2]], [[0], [1, 2]])
    example = taylor.example(number(2))
    return [
        Case("Simon's 6×6 example (order 3)", example, number([1] * 6), *taylor.EXAMPLE_OPTIMA),
        Case("k-means on 0, 1, 2 (order 1)", line, number([1] * 3), *map(Partition, halves)),
        stored("k-means, the weird case (order 2, indefinite)", taylor.weird_case_exists),
        stored("The counterexample (order 2, semidefinite)", taylor.conjecture),
    ]


def winners(case: Case, counts: np.ndarray) -> list[Partition | None]:
    """For each row of counts, the one clustering of least risk; None if there are several."""
    candidates = all_partitions(len(case.D), len(case.C1))
    risks = first_risk(case.D, candidates, Number(counts.T.astype(float), BATCH)).data.T
    # A block that the sample misses has no risk, and its clustering does not compete.
    risks = np.nan_to_num(risks, nan=np.inf)
    found = []
    for sample, near in zip(counts, risks <= risks.min(1)[:, None] * (1 + TOO_CLOSE), strict=True):
        best = [candidates[i] for i in np.flatnonzero(near)]
        if len(best) > 1:
            exact = first_risk(case.D, best, sample.tolist()).concrete()
            best = [C for C, risk in zip(best, exact, strict=True) if risk == min(exact)]
        found.append(best[0] if len(best) == 1 else None)
    return found


def shares(case: Case, size: int, samples: int, rng: np.random.Generator) -> list[float]:
    """How often each of the outcomes happens, among samples of this size."""
    mu = (case.w / case.w.sum()).plain()
    wins = Counter(winners(case, rng.multinomial(size, mu, samples)))
    first, second = wins[case.C1], wins[case.C2]
    return [count / samples for count in (first, second, samples - first - second)]


def draw(results: dict[str, np.ndarray]) -> None:
    figure = Figure(figsize=(9, 6), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for panel, (title, table) in zip(panels.flat, results.items(), strict=True):
        for (label, (colour, marker)), column in zip(OUTCOMES.items(), table.T, strict=True):
            panel.semilogx(SIZES, column, color=colour, marker=marker, markersize=4, label=label)
        panel.set(title=title, ylim=(-0.03, 1.03), xlabel="sample size", ylabel="share of samples")
        panel.grid(alpha=0.25)
        panel.label_outer()
    panels[0, 0].legend(frameon=False)
    with mpl.rc_context({"svg.hashsalt": "stability"}):
        figure.savefig(FIGURE, metadata={"Date": None, "Creator": None})


def main() -> None:
    rng = np.random.default_rng(0)
    results = {
        case.title: np.array([shares(case, size, SAMPLES, rng) for size in SIZES])
        for case in cases()
    }
    draw(results)
    print("| sample size |", " | ".join(results), "|\n|---" + "|---" * len(results) + "|")
    for row, size in enumerate(SIZES):
        cells = (f"{table[row, 0]:.1%} : {table[row, 1]:.1%}" for table in results.values())
        print(f"| {size:,} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
