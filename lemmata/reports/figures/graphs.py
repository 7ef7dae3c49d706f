"""A weighted graph with its cut."""

from collections import Counter

import numpy as np

from lemmata.reports.figures import svg
from lemmata.reports.figures.scene import Array, Clustering, Floats
from lemmata.reports.figures.svg import WIDTH, Panel

MAX_LABELLED_EDGES = 24


def layout(W: Floats) -> list[complex]:
    """A circle if it is dense. Else distances on the page follow those along the edges."""
    n, joined = len(W), W != 0
    z = np.exp(2j * np.pi * (np.arange(n) + 0.5) / n + 0.5j * np.pi)
    if n > 3 and joined.sum() <= 3 * n and joined.sum() < n * (n - 1):
        hops = np.where(joined, 1.0, np.inf)
        np.fill_diagonal(hops, 0)
        for k in range(n):
            hops = np.minimum(hops, hops[:, k, None] + hops[k])
        hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() + 1
        centred = hops**2 - (hops**2).mean(0)
        values, vectors = np.linalg.eigh((centred.mean(1)[:, None] - centred) / 2)
        z = (vectors[:, -2:] * np.sqrt(abs(values[-2:]))) @ [1j, 1] + 0.03 * z
        pull = (1 - np.eye(n)) / np.maximum(hops, 1) ** 2
        for _ in range(80):
            away = z[:, None] - z
            wanted = z + hops * away / np.maximum(abs(away), 1e-9)
            z = (z + (pull * wanted).sum(1) / pull.sum(1)) / 2
    z = z - complex(z.real.min() + z.real.max(), z.imag.min() + z.imag.max()) / 2
    width = WIDTH * (1 if n <= 12 else 1.5)
    scale = 1 / max(
        np.ptp(z.real) / (width - 60), np.ptp(z.imag) / (width - 110), 1 / (40 + 14 * n)
    )
    return [complex(x) for x in z * scale + complex(width / 2, 24 - z.imag.min() * scale)]


def draw(W: Array, C: Clustering | None, places: list[complex]) -> Panel:
    cluster = [C.cluster_of(i) if C else 0 for i in range(len(places))]
    edges = np.argwhere(np.triu(W.floats, 1)).tolist()
    is_weighted = not np.isin(W.floats, (0, 1)).all()
    weights = Counter(W.text(i, j) for i, j in edges)
    usual = (
        weights.most_common(1)[0][0] if len(edges) > 8 and len(weights) < len(edges) / 2 else None
    )
    is_labelled = is_weighted and len(edges) - weights[usual or ""] <= MAX_LABELLED_EDGES
    marks, labels, taken = [], [], list(places)
    for i, j in edges:
        a, b = places[i], places[j]
        thickness = 1 + 2.5 * float(abs(W.floats[i, j]) / abs(W.floats).max()) if is_weighted else 2
        if cluster[i] == cluster[j]:
            marks.append(svg.line(a, b, stroke=svg.colour(cluster[i]), stroke_width=thickness))
        else:
            marks.append(svg.line(a, b, stroke_width=thickness, stroke_dasharray="5 4"))
        if is_labelled and W.text(i, j) != usual:
            taken.append(svg.clearest((a + t * (b - a) for t in (0.5, 0.35, 0.65, 0.25)), taken))
            labels.append(svg.haloed(taken[-1], W.text(i, j)))
    marks += labels + [svg.node(z, i, cluster[i]) for i, z in enumerate(places)]
    keys = ["Dashed edges are cut."] * any(cluster[i] != cluster[j] for i, j in edges)
    keys += ["Thicker edges weigh more." if is_weighted else "Every edge has weight 1."]
    keys += [f"Unmarked edges have weight {usual}."] if is_labelled and usual else []
    return Panel(
        f"{W.name} clustered by {C.name}" if C else f"The graph {W.name}",
        marks,
        max(z.imag for z in places) + 24,
        min(z.real for z in places) + max(z.real for z in places),
        " ".join(keys),
        C.facts if C else (),
    )
