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
    option = config.option
    if option.lemmata_seed < 0:
        raise pytest.UsageError("--lemmata-seed must not be negative")
    if option.lemmata_budget is not None and not 0 < option.lemmata_budget < float("inf"):
        raise pytest.UsageError("--lemmata-budget must be a positive number")
    try:
        if option.lemmata_engine:
            _options(config)
        if (folder := _folder(config)) and not hasattr(config, "workerinput"):
            from lemmata.harness.store import prepare

            prepare(folder)
            _stored(config)
            config.pluginmanager.register(MergedReport(folder))
    except (ValueError, OSError) as error:
        raise pytest.UsageError(error) from None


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


def _options(config: pytest.Config) -> Any:
    from lemmata.harness.checking import Options

    option = config.option
    return Options(option.lemmata_seed, option.lemmata_budget, option.lemmata_engine)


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

        from lemmata.harness.checking import investigate
        from lemmata.harness.records import record
        from lemmata.harness.store import WitnessKeeper
        from lemmata.reports.text import describe

        options, folder = _options(self.config), _folder(self.config)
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
    if isinstance(item, ClaimItem) and report.when != "teardown" and not report.skipped:
        # xdist can send only plain values to the controller. At set-up the record is None.
        report.lemmata = json.dumps([item.claim.filename, item.record])
    return report


class MergedReport:
    """Gathers every worker's records on the controller."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tests: dict[str, tuple[str, dict[str, Any] | None]] = {}
        """For each claim that has begun: its file, and its record once it has one."""
        self.problems: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if text := getattr(report, "lemmata", None):
            self.tests[report.nodeid] = json.loads(text)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.problems.append(f"pytest could not collect {report.nodeid}")

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        from lemmata.harness.records import results
        from lemmata.running.publishing import publish

        if self.tests:
            complete = exitstatus != pytest.ExitCode.INTERRUPTED and not session.shouldfail
            seed = session.config.option.lemmata_seed
            publish(results(self._records(), seed, self.problems, complete=complete), self.folder)

    def _records(self) -> list[dict[str, Any]]:
        """One for each id, however many files import its claim. What is left out is a problem."""
        records, files = {}, dict[str, str]()
        for test, (file, record) in sorted(self.tests.items()):
            if not record:
                self.problems.append(f"{test} ended without a result")
            elif files.setdefault(record["id"], file) != file:
                self.problems.append(f"{test} repeats the id {record['id']}: rename its file")
            else:
                records[record["id"]] = record
        return sorted(records.values(), key=lambda r: (r["id"].partition(".")[0], r["line"]))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.tests:
            for problem in self.problems:
                terminalreporter.write_line(f"Not in the Lemmata report: {problem}")
            terminalreporter.write_line(f"Lemmata report: {self.folder / 'index.html'}")
