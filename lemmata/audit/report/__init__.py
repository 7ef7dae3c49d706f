"""Findings in, files out."""

import json
from dataclasses import asdict, astuple
from os import PathLike
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from lemmata.audit.findings import Findings
from lemmata.audit.report import figures
from lemmata.audit.report.summary import number, summary
from lemmata.reports.folder import write_files

__all__ = ["summary", "write_report"]


def write_report(findings: Findings, folder: str | PathLike[str]) -> Path:
    """Write audit.json and a self-contained index.html, whose path is returned."""
    loader = ChoiceLoader([PackageLoader(__name__, "."), PackageLoader("lemmata.reports")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters["number"] = number
    environment.filters["rows"] = lambda records: [astuple(record) for record in records]
    html = environment.get_template("audit.html.j2").render(
        found=findings, summary=summary(findings), figures=figures
    )
    page = Path(folder, "index.html")
    page.parent.mkdir(parents=True, exist_ok=True)
    record = json.dumps(asdict(findings), indent=1, allow_nan=False)
    page.with_name("audit.json").write_text(record + "\n", encoding="utf-8")
    write_files(page.parent, {page.name: html})
    return page
