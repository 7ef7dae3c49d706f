"""A proof as the results hold it: the sizes covered, where it stopped, and one sentence."""

from collections.abc import Sequence

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json

CAVEATS = {
    "vacuous": "no input meets the premises",
    "unmet": "no input is known to meet the premises",
}


def summary(
    claim: Claim, sizes: list[Json], stopped: Json | None, start_above: int | None = None
) -> Json:
    """Sizes that no input is known to meet extend a proof, but do not make one."""
    proved = start_above is not None or any(size["status"] == "proved" for size in sizes)
    up_to = (sizes[-1]["n"] if sizes else start_above) if proved else None
    clauses = [_covered(claim, sizes)] if proved and sizes else ["Nothing is proved"]
    if start_above is not None and not sizes:
        clauses = [f"Nothing is proved above n = {start_above}"]
    for status, caveat in CAVEATS.items():
        if empty := [size["n"] for size in sizes if size["status"] == status]:
            clauses.append(f"at n = {_range(empty)} " * claim.space.sized + caveat)
    if stopped:
        where = f" at n = {stopped['n']}" * claim.space.sized
        clauses.append(f"stopped{where}, as {stopped['why']}")
    return {"up_to": up_to, "sizes": sizes, "stopped": stopped, "scope": "; ".join(clauses) + "."}


def joined(claim: Claim, earlier: Json, later: Json) -> Json:
    """One proof from two, the later made with `start_above=earlier["up_to"]`."""
    kept = [size for size in earlier["sizes"] if size["n"] <= (earlier["up_to"] or 0)]
    return summary(claim, kept + later["sizes"], later["stopped"]) | {
        "unfinished": later.get("unfinished")
    }


def _covered(claim: Claim, sizes: list[Json]) -> str:
    what = "Proved for every input" if claim.quantifier == "forall" else "No example exists"
    if claim.space.sized:
        what += f" with n = {_range([size['n'] for size in sizes])}"
    if dimensions := sorted({d for size in sizes for d in size["dimensions"]}):
        alike = all(size["dimensions"] == dimensions for size in sizes)
        named = f"dimension{'s' * (len(dimensions) > 1)} {_range(dimensions)}"
        what += f" in {named if alike else 'each allowed dimension'}"
    methods = sorted({method for size in sizes for method in size["method"].split(", ")})
    methods = [method for method in methods if method != "simplification"] or methods
    shapes = sum(size["shapes"] for size in sizes)
    what += f" ({', '.join(methods)}; {shapes:,} shape{'s' * (shapes != 1)})"
    if methods == ["Gram matrix"]:
        what += ", and in every dimension where it is the same formula in inner products"
    return what


def _range(numbers: Sequence[int]) -> str:
    if len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return ", ".join(map(str, numbers))
