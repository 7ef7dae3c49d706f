"""The report: an overview, a page for each claim, and the files beside them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lemmata.reports import figures, markup, overview, snippets, values, wording
from lemmata.reports.figures import charts, dependencies, svg
from lemmata.reports.folder import file_stem, remove_stale, write_files
from lemmata.reports.junit import junit
from lemmata.reports.markdown import summary
from lemmata.reports.script import script
from lemmata.reports.values import Json

CLAIMS = "claims"


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    modules = (charts, figures, markup, snippets, values, wording)
    environment.globals |= {module.__name__.rpartition(".")[2]: module for module in modules}
    environment.filters |= {
        "prose": markup.prose,
        "breakable": markup.breakable,
        "unbroken": markup.unbroken,
        "thousands": "{:,}".format,
        "strength": wording.strength,
        "text": lambda record: wording.text_and_place(record)[0],
    }
    return environment


@dataclass(frozen=True)
class Exhibit:
    """A witness with its figure and its script, and where those are saved."""

    case: Json
    panels: list[svg.Panel]
    script: str | None
    script_file: str
    figure_file: str

    @classmethod
    def of(cls, record: Json, case: Json, stem: str, suffix: str = "") -> "Exhibit":
        files = f"{stem}/check{suffix}.py", f"{stem}/figure{suffix}.svg"
        return cls(case, figures.panels(case, record), script(record, case), *files)

    def files(self) -> dict[str, str]:
        saved = {
            self.script_file: self.script,
            self.figure_file: self.panels and svg.sheet(self.panels),
        }
        return {f"{CLAIMS}/{name}": content for name, content in saved.items() if content}


def _exhibits(record: Json, stem: str) -> dict[int, Exhibit]:
    """Its own witness at 0; from 1, those that show why each premise is needed."""
    found = {0: Exhibit.of(record, record["witness"], stem)} if record["witness"] else {}
    for i, premise in enumerate((record["diagnosis"] or {}).get("premises", []), 1):
        if premise["witness"]:
            weakened = record | {"dropped": premise["label"]}
            found[i] = Exhibit.of(weakened, premise["witness"], stem, f"-without-{i}")
    return found


def _stems(records: list[Json]) -> list[str]:
    """pytest may bring two claims with one id, from files of one name."""
    stems: dict[str, None] = {}
    for i, record in enumerate(records):
        stem = file_stem(record["id"])
        stems[f"{stem}-{i}" if stem in stems else stem] = None
    return list(stems)


def _render(template: str, **context: Any) -> str:
    return templates().get_template(f"{template}.html.j2").render(context)


def _as_typed(folder: Path) -> str:
    """For the commands on a page, which are run from where the report was made."""
    folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
    return "./" * str(folder).startswith("-") + folder.as_posix()


def pages(results: Json, folder: Path) -> dict[str, str]:
    """Every file of the report, by its path within the folder."""
    stems = _stems(results["claims"])
    records = [
        r | {"page": f"{stem}.html"} for r, stem in zip(results["claims"], stems, strict=True)
    ]
    by_id = {record["id"]: record for record in records}
    repaired, supported = defaultdict(list), defaultdict(list)
    for record in records:
        repaired[record["repair"]].append(record["id"])
        for used in record["uses"]:
            supported[used].append(record["id"])
    files: dict[str, str] = {}
    for record, stem in zip(records, stems, strict=True):
        exhibits = _exhibits(record, stem)
        for exhibit in exhibits.values():
            files |= exhibit.files()
        files[f"{CLAIMS}/{record['page']}"] = _render(
            "claim",
            results=results,
            folder=_as_typed(folder),
            record=record,
            exhibits=exhibits,
            by_id=by_id,
            repairs=repaired[record["id"]],
            supports=supported[record["id"]],
        )
    links = {id: f"{CLAIMS}/{record['page']}" for id, record in by_id.items()}
    index = _render(
        "index",
        results=results,
        records=records,
        by_id=by_id,
        errata=overview.errata(records),
        axioms=overview.axiom_table(records),
        maps=list(dependencies.maps(records, links)),
    )
    return files | {
        "summary.md": summary(results),
        "junit.xml": junit(results),
        "index.html": index,
    }


def write_pages(results: Json, folder: Path) -> None:
    save(pages(results, folder), folder)


def save(files: dict[str, str], folder: Path) -> None:
    write_files(folder, files)
    remove_stale(folder, CLAIMS, files)


def lone_page(record: Json) -> str:
    """One claim's page, which links to no other file."""
    exhibits = _exhibits(record, "")
    return _render(
        "claim", results=None, record=record, exhibits=exhibits, by_id={}, repairs=[], supports=[]
    )
