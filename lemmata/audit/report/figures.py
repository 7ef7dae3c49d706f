"""The page's figures, as inline SVG. None holds a user's text: the page escapes all of that."""

from io import StringIO
from itertools import product

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lemmata.audit.checks.resampling import Curve
from lemmata.audit.findings import Findings

MAX_DRAWN = 1_500

_INK = "#010203"  # replaced by the page's text colour, so that one figure suits light and dark
_COLOURS = ["#2f86d6", "#e08214", "#2ca36b", "#c964b4", "#8f7ee6", "#b09a1e", "#26aebd"]
_MARKS = list(product(zip("os^Dv", "●■▲◆▼", strict=True), _COLOURS))
_BLUE, _ORANGE = _COLOURS[:2]


def mark(cluster: int) -> tuple[str, str, str]:
    """A cluster's Matplotlib marker, the same as a character, and its colour."""
    (marker, character), colour = _MARKS[cluster * (len(_COLOURS) + 1) % len(_MARKS)]
    return marker, character, colour


def plane(found: Findings) -> Markup:
    axes = _axes("first principal coordinate", "second")
    points, assignment = np.array(found.plane), np.array(found.assignment)
    drawn = np.random.default_rng(0).permutation(found.n)[:MAX_DRAWN]
    offenders = found.average_attraction.offenders if found.average_attraction else []
    for cluster in np.unique(assignment[drawn]):
        marker, _, colour = mark(cluster)
        members = drawn[assignment[drawn] == cluster]
        axes.plot(*points[members].T, marker, color=colour, markersize=3.5, mew=0, alpha=0.85)
    ringed = drawn[np.isin(drawn, offenders)]
    axes.plot(*points[ringed].T, "o", color=_INK, fillstyle="none", markersize=7, mew=0.7)
    axes.set_aspect("equal", adjustable="datalim")
    return _svg(axes)


def margins(values: list[float]) -> Markup:
    axes = _axes("a point's own γ", "points")
    low, high = min(0, *values), max(0, *values)
    # Bins end at 0, so that none mixes points that fail with points that pass.
    width = (high - low) / 30 or 1
    counts, edges = np.histogram(
        -np.array(values), width * np.arange(np.floor(-high / width) - 1, -low / width + 2)
    )
    colours = [_ORANGE if edge >= 0 else _BLUE for edge in edges[:-1]]
    axes.bar(-edges[1:], counts, width, align="edge", color=colours)
    axes.axvline(0, color=_INK, linewidth=0.8)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    return _svg(axes)


def chain(found: Findings) -> Markup:
    axes = _axes("K", found.objective)
    ks = [link.k for link in found.chain]
    lower, upper = np.array([(link.lower_bound, link.upper_bound) for link in found.chain]).T
    axes.fill_between(ks, lower, upper, color=_BLUE, alpha=0.15, linewidth=0)
    axes.plot(ks, [link.value for link in found.chain], "o-", color=_BLUE, markersize=4)
    return _against_k(axes, found.k)


def curve(estimated: Curve, name: str, labelled_k: int | None) -> Markup:
    axes = _axes("k", name)
    ks, values, errors = np.array([(e.k, e.value, e.standard_error) for e in estimated.estimates]).T
    axes.errorbar(ks, values, errors, fmt="o-", color=_BLUE, markersize=4, capsize=3)
    return _against_k(axes, labelled_k if labelled_k in ks else None)


def _against_k(axes: Axes, labelled_k: int | None) -> Markup:
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if labelled_k:
        axes.axvline(labelled_k, color=_ORANGE, linestyle="--", linewidth=1)
    return _svg(axes)


def _axes(x: str, y: str) -> Axes:
    axes = Figure(figsize=(4.8, 3.2), layout="constrained").add_subplot()
    axes.set_xlabel(x, color=_INK)
    axes.set_ylabel(y, color=_INK)
    axes.tick_params(colors=_INK)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["bottom", "left"]].set_color(_INK)
    return axes


def _svg(axes: Axes) -> Markup:
    figure, text = axes.get_figure(root=True), StringIO()
    assert figure is not None
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": axes.get_ylabel()}):
        figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :].replace(_INK, "currentColor"))
