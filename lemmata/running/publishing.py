"""Writing a run's results, and the pages that are built from them."""

from pathlib import Path

from lemmata.harness.evidence import Json
from lemmata.harness.store import write_json
from lemmata.reports.site import write_pages


def publish(report: Json, out: Path) -> None:
    write_json(out / "results.json", report)
    write_pages(report, out)
