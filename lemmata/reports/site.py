"""The report's pages."""

from html import escape
from pathlib import Path
from typing import Any

from lemmata.reports.text import describe


def write_pages(results: dict[str, Any], folder: Path) -> None:
    body = "".join(f"<pre>{escape(describe(record))}</pre>" for record in results["claims"])
    (folder / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{body}", "utf-8")
