"""Checking claims in worker processes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from pathlib import Path

from pebble import ProcessExpired, ProcessPool
from threadpoolctl import threadpool_limits

from lemmata.harness.checking import Options, investigate
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.records import record
from lemmata.harness.store import WitnessKeeper
from lemmata.running.targets import Address


def _work(address: Address, options: Options, stored: Sequence[Json], out: Path) -> Json:
    claim = address.claim()
    return record(claim, investigate(claim, options, stored, WitnessKeeper(out)))


def check_all(
    addresses: Sequence[Address], options: Options, stored: Sequence[Json], out: Path, jobs: int
) -> Iterator[Json]:
    """Each claim's record, as it is finished."""
    workers = max(1, min(jobs, len(addresses)))
    pool = ProcessPool(workers, initializer=threadpool_limits, initargs=[1])
    try:
        futures = {pool.schedule(_work, [a, options, stored, out]): a for a in addresses}
        for future in as_completed(futures):
            try:
                yield future.result()
            except ProcessExpired as crash:
                error = {
                    "message": f"the predicate killed its process (exit code {crash.exitcode})"
                }
                yield record(futures[future].claim(), Evidence(error=error))
    finally:
        pool.stop()
        pool.join()
