"""The findings in a few lines, for the terminal and the top of the page."""

from typing import NamedTuple

from lemmata.audit.findings import Findings

_ANSWERS = {True: "yes", False: "no", None: "undecided"}


class Line(NamedTuple):
    question: str
    answer: str
    detail: str


def number(value: float) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e12 else f"{value:.6g}"


def summary(found: Findings) -> list[Line]:
    lines = []
    if ordering := found.strict_ordering:
        detail = f"{ordering.ordered_points:,} of {found.n:,} points are strictly ordered"
        if ordering.undecided_points:
            detail += f", and {ordering.undecided_points:,} are too near a tie to decide"
        lines.append(Line("Strict ordering", _ANSWERS[ordering.holds], detail))
    if attraction := found.average_attraction:
        detail = f"the best γ is {number(attraction.gamma)}"
        lines.append(Line("Average attraction", _ANSWERS[attraction.holds], detail))
    if stability := found.strong_stability:
        lines.append(Line("Strong stability", _ANSWERS[stability.holds], stability.reason))
    lines += [
        Line(f"{name.capitalize()} linkage recovers", recovery.recovers, recovery.reason)
        for name, recovery in found.linkages.items()
    ]
    if proper := found.proper:
        shared = [f"{a} and {b} share a centroid" for a, b in proper.same_centroid[:3]]
        detail = "; ".join(shared) or "all centroids differ"
        lines.append(Line("Proper", _ANSWERS[proper.holds], detail))
    if found.k:
        link = found.chain[found.k - 1]
        bounds = f"{number(link.lower_bound)} to {number(link.upper_bound)}"
        detail = f"the spectrum allows {bounds} for {found.k} clusters"
        lines.append(Line(found.objective, number(link.value), detail))
    for question, curve in [("Most stable k", found.instability), ("k by the gap", found.gap)]:
        tried = [estimate.k for estimate in curve.estimates]
        detail = f"estimated among k = {tried[0]} to {tried[-1]}" if tried else "too few points"
        if len(tried) > 1 and curve.suggested_k is None:
            detail = f"the gap still rises at k = {tried[-1]}; try a larger --max-k"
        lines.append(Line(question, str(curve.suggested_k or "none"), detail))
    return lines
