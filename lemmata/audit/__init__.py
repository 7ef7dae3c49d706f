"""What the theory of clustering says about one real data set."""

from os import PathLike
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from lemmata.audit.errors import InputError
from lemmata.audit.findings import Findings, Progress, examine, stage
from lemmata.audit.reading import read
from lemmata.audit.reading.options import ReadOptions
from lemmata.audit.report import summary, write_report

__all__ = ["Findings", "InputError", "audit", "summary", "write_report"]


def audit(
    data: object,
    labels: Any = None,
    *,
    seed: int = 0,
    max_k: int = 10,
    resamples: int = 20,
    progress: Progress = lambda stage, share: None,
    **reading: Any,
) -> Findings:
    """Audit a file, an array, a data frame or a NetworkX graph.

    `labels` names a column or a node attribute, or is one label a point. `reading` takes the
    command's other options, such as ``kind="distances"`` or ``ignore=["notes"]``.

    >>> found = audit([[0], [1], [4], [5]], ["a", "a", "b", "b"])
    >>> found.sse, found.strictly_ordered_points, found.attraction_gamma
    (1.0, 4, 3.0)
    """
    if seed < 0 or max_k < 2 or resamples < 2:
        raise InputError("--seed must be at least 0, and --max-k and --resamples at least 2.")
    source = Path(data) if isinstance(data, str | PathLike) else data
    with stage(progress, "Reading"):
        dataset = read(source, ReadOptions(labels=labels, **reading))
    name = source.name if isinstance(source, Path) else "data"
    # The products are small, so more threads only wait for each other and reorder sums.
    with threadpool_limits(1):
        return examine(dataset, name, seed, max_k, resamples, progress)
