"""Ask every question of one data set, and gather the answers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from lemmata.audit.checks.attraction import Attraction, average_attraction
from lemmata.audit.checks.chain import Link, chain
from lemmata.audit.checks.linkage import Recovery, guaranteed, linkage_names, recovery
from lemmata.audit.checks.objectives import Objective, objective_of
from lemmata.audit.checks.ordering import Ordering, strict_ordering
from lemmata.audit.checks.properness import Properness, properness
from lemmata.audit.checks.resampling import Curve, gap_statistic, instability
from lemmata.audit.checks.stability import Stability, strong_stability
from lemmata.audit.checks.survey import survey
from lemmata.audit.dataset import Clustering, Dataset, Kind
from lemmata.audit.spaces import Points
from lemmata.audit.types import Advance

Progress = Callable[[str, float], None]
"""Told the name of a stage and the share of it that is done."""

_MAX_COORDINATES = 64


@dataclass(frozen=True, kw_only=True)
class Findings:
    """The record in audit.json. What needs labels, or another kind of data, is None without."""

    format: int = 1
    source: str
    kind: Kind
    n: int
    k: int | None = None
    sse: float | None = None
    ncut: float | None = None
    strictly_ordered_points: int | None = None
    attraction_gamma: float | None = None
    seed: int
    notes: list[str]
    clusters: dict[str, int] = field(default_factory=dict)
    proper: Properness | None = None
    strong_stability: Stability | None = None
    linkages: dict[str, Recovery] = field(default_factory=dict)
    objective: str
    chain: list[Link]
    instability: Curve
    gap: Curve
    strict_ordering: Ordering | None = None
    average_attraction: Attraction | None = None
    names: list[str]
    assignment: list[int]
    """For each point, the position of its label in `clusters`; 0 without labels."""
    plane: list[list[float]]
    """Each point's first two principal coordinates."""


def examine(
    dataset: Dataset, source: str, seed: int, max_k: int, resamples: int, progress: Progress
) -> Findings:
    space, clustering = dataset.space, dataset.clustering
    assignment = clustering.assignment if clustering else np.zeros(space.n, dtype=np.intp)
    # Separate streams keep the estimates the same with labels and without.
    chain_rng, instability_rng, gap_rng = np.random.default_rng(seed).spawn(3)
    notes = list(dataset.notes)
    with stage(progress, "Spectrum and chain"):
        objective = objective_of(dataset)
        points = np.ascontiguousarray(space.principal.coordinates[:, :_MAX_COORDINATES])
        links = chain(objective, points, assignment, max_k, chain_rng)
    if space.principal.coordinates.shape[1] > _MAX_COORDINATES:
        notes.append(f"k-means sees only the first {_MAX_COORDINATES} principal coordinates.")
    distinct = len(set(map(tuple, space.units.tolist())))
    if distinct < space.n:
        notes.append(f"Only {distinct:,} of the {space.n:,} points are distinct. Each copy counts.")
    max_k = min(max_k, distinct - 1)
    with stage(progress, "Instability") as advance:
        unstable = instability(points, max_k, resamples, instability_rng, advance)
    with stage(progress, "Gap statistic") as advance:
        gap = gap_statistic(points, max_k, resamples, gap_rng, advance)
    findings = Findings(
        source=source,
        kind=dataset.kind,
        n=space.n,
        seed=seed,
        notes=notes,
        objective=objective.name,
        chain=links,
        instability=unstable,
        gap=gap,
        names=dataset.names,
        assignment=assignment.tolist(),
        plane=np.pad(points, ((0, 0), (0, 1)))[:, :2].tolist(),
    )
    if clustering is None:
        return findings
    return _with_labels(findings, dataset, clustering, objective, progress)


def _with_labels(
    findings: Findings,
    dataset: Dataset,
    clustering: Clustering,
    objective: Objective,
    progress: Progress,
) -> Findings:
    space = dataset.space
    with stage(progress, "Distances") as advance:
        surveyed = survey(dataset.names, space, clustering, advance)
    with stage(progress, "Ordering and attraction") as advance:
        ordering, attraction = strict_ordering(surveyed, advance), average_attraction(surveyed)
    ordered, linkages = ordering.holds is True, {}
    for name in linkage_names(surveyed):
        with stage(progress, f"{name.capitalize()} linkage") as advance:
            linkages[name] = recovery(surveyed, name, ordered, advance)
    with stage(progress, "Strong stability") as advance:
        # Where average linkage goes wrong, the part that strays violates strong stability.
        stray = linkages["average"].stray_part
        hint = np.array(stray) if stray else None
        stability = strong_stability(surveyed, ordered, hint, advance)
    if stability.holds and not ordered:
        linkages["average"] = guaranteed("strong stability")
    value = float(objective.value(clustering.assignment))
    return replace(
        findings,
        k=len(clustering.labels),
        sse=None if dataset.edges else value,
        ncut=value if dataset.edges else None,
        strictly_ordered_points=ordering.ordered_points,
        attraction_gamma=attraction.gamma,
        clusters=dict(zip(clustering.labels, clustering.sizes.tolist(), strict=True)),
        proper=properness(space, clustering) if isinstance(space, Points) else None,
        strong_stability=stability,
        linkages=linkages,
        strict_ordering=ordering,
        average_attraction=attraction,
    )


@contextmanager
def stage(progress: Progress, name: str) -> Iterator[Advance]:
    progress(name, 0)
    yield partial(progress, name)
    progress(name, 1)
