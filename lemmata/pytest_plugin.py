"""Each claim as one test. Until it meets a claim, this imports nothing but pytest."""

import json
import sys
from collections.abc import Generator
from functools import cache
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("lemmata").addoption
    add("--lemmata-out", type=Path, metavar="DIR", help="write one report here, and keep witnesses")
    add("--lemmata-seed", type=int, default=0, metavar="N", help="the seed of each claim's search")
    add("--lemmata-budget", type=float, metavar="SECONDS", help="time for each claim")
    add("--lemmata-engine", metavar="NAME", help="run only this engine")
    add("--lemmata-fresh", action="store_true", help="use no stored witness")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.lemmata_out and not hasattr(config, "workerinput"):
        config.pluginmanager.register(MergedReport(config))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
    """The catalogue's files are not named like tests."""
    if file_path.parent.name != "theorems" or file_path.suffix != ".py":
        return None
    in_catalogue = file_path.resolve().parents[1] == Path(__file__).resolve().parent
    if in_catalogue and file_path.stem != "__init__" and not parent.session.isinitpath(file_path):
        return pytest.Module.from_parent(parent, path=file_path)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Any:
    claims = sys.modules.get("lemmata.harness.claims")
    if claims and isinstance(obj, claims.Claim):
        return ClaimItem.from_parent(collector, name=name, claim=obj)
    return None


@cache
def _stored(config: pytest.Config) -> list[dict[str, Any]]:
    from lemmata.running.targets import stored_witnesses

    return [] if config.option.lemmata_fresh else stored_witnesses(_folder(config))


def _folder(config: pytest.Config) -> Path | None:
    out: Path | None = config.option.lemmata_out
    return out and config.invocation_params.dir / out


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Any, **node: Any) -> None:
        super().__init__(**node)
        self.claim = claim
        self.record: dict[str, Any] | None = None

    def runtest(self) -> None:
        from threadpoolctl import threadpool_limits

        from lemmata.harness.checking import Options, investigate
        from lemmata.harness.records import record
        from lemmata.harness.store import WitnessKeeper
        from lemmata.reports.text import describe

        option, folder = self.config.option, _folder(self.config)
        options = Options(option.lemmata_seed, option.lemmata_budget, option.lemmata_engine)
        keep = WitnessKeeper(folder) if folder else lambda witness: None
        with threadpool_limits(1):
            self.record = record(
                self.claim, investigate(self.claim, options, _stored(self.config), keep)
            )
        if self.record["surprise"]:
            pytest.fail(describe(self.record), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.line - 1, self.claim.id


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, Any]:
    report = yield
    if isinstance(item, ClaimItem) and item.record and report.when == "call":
        # xdist can send only plain values to the controller.
        report.lemmata_record = json.dumps(item.record)
    return report


class MergedReport:
    """Gathers every worker's records on the controller."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.records: dict[str, dict[str, Any]] = {}
        self.problems: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if text := getattr(report, "lemmata_record", None):
            self.records[report.nodeid] = json.loads(text)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.problems.append(f"pytest could not collect {report.nodeid}")

    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> None:
        from lemmata.harness.records import results
        from lemmata.harness.store import write_json
        from lemmata.reports.site import write_pages

        if self.records and (folder := _folder(self.config)):
            records = sorted(self.records.values(), key=lambda r: (r["file"] or "", r["id"]))
            complete = exitstatus != pytest.ExitCode.INTERRUPTED
            report = results(
                records, self.config.option.lemmata_seed, self.problems, complete=complete
            )
            write_json(folder / "results.json", report)
            write_pages(report, folder)
            terminalreporter.write_line(f"Lemmata report: {folder / 'index.html'}")
