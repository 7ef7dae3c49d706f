"""Checking claims in worker processes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from lemmata.harness.checking import Options, investigate
from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.records import record
from lemmata.harness.store import WitnessKeeper
from lemmata.harness.watch import patience
from lemmata.running.pool import Confirmed, LocalPool, Lost
from lemmata.running.stopping import Stop
from lemmata.running.targets import Address


def limits(claim: Claim, seconds: float) -> tuple[float, float]:
    """When a worker is killed. It gets time to interrupt a hang itself, which shows the line."""
    return 3 * (patience(claim) + seconds), 1.25 * patience(claim) + 1


@dataclass(frozen=True)
class Check:
    address: Address
    options: Options
    stored: Sequence[Json]
    limits: tuple[float, float]

    def run(self, on_witness: Callable[[Json], None]) -> Json:
        claim = self.address.claim()
        return record(claim, investigate(claim, self.options, self.stored, on_witness))


def check_all(
    addresses: Sequence[Address],
    options: Options,
    stored: Sequence[Json],
    out: Path,
    jobs: int,
    stop: Stop,
) -> Iterator[Json]:
    """Each claim's record, as it is finished. After a stop, those too that have their witness."""
    waiting = list(reversed(addresses))
    running: dict[Address, tuple[WitnessKeeper, float]] = {}

    def cut_short(address: Address, error: Json | None) -> Json:
        keeper, started = running.pop(address)
        seconds = time.monotonic() - started
        return record(address.claim(), Evidence(witness=keeper.last, error=error, seconds=seconds))

    with closing(LocalPool(min(jobs, len(addresses)))) as pool:
        while (waiting or running) and not stop.requested:
            while waiting and pool.free:
                address = waiting.pop()
                running[address] = WitnessKeeper(out), time.monotonic()
                allowed = limits(address.claim(), options.budget or 0)
                pool.submit(Check(address, options, stored, allowed))
            for job, message in pool.wait():
                if isinstance(message, Confirmed):
                    running[job.address][0](message.witness)
                elif isinstance(message, Lost):
                    yield cut_short(job.address, message.error(job.address.claim()))
                else:
                    del running[job.address]
                    yield message
    yield from [cut_short(a, None) for a, (keeper, _) in list(running.items()) if keeper.last]
