"""The loop: hand out units until time is up, and store each result as it comes."""

import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from lemmata.harness.claims import InvalidClaim
from lemmata.harness.evidence import Evidence, Json
from lemmata.harness.records import declaration
from lemmata.harness.store import Refusal, WitnessKeeper
from lemmata.running.pool import Confirmed, Lost, Pool
from lemmata.running.stopping import Stop
from lemmata.running.sweeps.campaign import Campaign
from lemmata.running.sweeps.folder import Folder, Run
from lemmata.running.sweeps.memory import Memory
from lemmata.running.sweeps.units import Result, Unit, fingerprints
from lemmata.running.targets import Address, stored_witnesses

SHORTEST_UNIT, LONGEST_UNIT = 0.25, 4.0
UNITS_A_CLAIM = 8


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    def share(self, addresses: Sequence[Address]) -> tuple[Address, ...]:
        """Where shards outnumber claims, several search one claim, each with its own seeds."""
        return tuple(addresses[(self.number - 1) % len(addresses) :: self.of])


def on_cluster(scheduler: str, roster: Sequence[Address]) -> Pool:
    if not find_spec("distributed"):
        raise Refusal("--scheduler needs Dask: install lemmata[dask]")
    from lemmata.running.sweeps.cluster import ClusterPool

    return ClusterPool(scheduler, roster)


class Sweep:
    def __init__(
        self, folder: Folder, addresses: Sequence[Address], shard: Shard, seed: int | None
    ) -> None:
        self.folder, self.roster, journal = folder, shard.share(addresses), folder.journal
        stored = stored_witnesses(folder.out)
        seed = secrets.randbits(48) if seed is None else seed
        self.rng = np.random.default_rng([seed, *shard, len(journal.history)])
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        self.run = Run(self.rng.bytes(6).hex(), seed, now)
        self.campaigns = {
            address: Campaign(address, self.roster, self._recall(address), stored, self.run.id)
            for address in self.roster
        }
        self.running: dict[int, tuple[WitnessKeeper, float]] = {}
        journal.history.append(self.run)
        journal.claims = [address.id for address in addresses]
        folder.save_journal()

    def _recall(self, address: Address) -> Memory:
        """The claim's memory, or a blank one if the claim has changed."""
        claim, sizes = address.claim(), []
        fingerprint = fingerprints(self.roster)[address.id]
        with suppress(InvalidClaim):  # Its first unit reports this.
            sizes = claim.sizes
        memory = Memory(fingerprint, declaration(claim), sizes, self.run.started)
        if (old := self.folder.memories.get(address.id)) and old.fingerprint == fingerprint:
            memory = replace(old, declaration=memory.declaration, swept=memory.swept)
        self.folder.memories[address.id] = memory
        return memory

    def search(
        self, pool: Pool, start: float, end: float, stop: Stop, show: Callable[[float], None]
    ) -> str | None:
        """`start` and `end` are on the monotonic clock. Returns the reason for an early end."""
        slots = pool.free
        while (now := time.monotonic()) < end and not stop.requested:
            slots = pool.free + len(self.running)
            fair = (end - start) * slots / (UNITS_A_CLAIM * len(self.roster))
            left = 0.9 * (end - now) - 0.05
            seconds = min(max(fair, SHORTEST_UNIT), LONGEST_UNIT, left)
            while pool.free > 0 and seconds > 0.05 and (unit := self._next_unit(seconds, left)):
                self.running[id(unit)] = WitnessKeeper(self.folder.out), now
                pool.submit(unit)
            if not self.running and pool.free > 0:
                return "Ended early: nothing is left to search." if seconds > 0.05 else None
            changed = {self._take(unit, message) for unit, message in pool.wait()}
            self.run.seconds = round(time.monotonic() - start, 3)
            for address in changed:
                self.folder.save(self.campaigns[address].memory)
            if changed:
                self.folder.save_journal()
            show(self.run.seconds)
        return None if slots else "The cluster has no worker."

    def _next_unit(self, seconds: float, left: float) -> Unit | None:
        for campaign in sorted(self.campaigns.values(), key=lambda campaign: campaign.priority):
            if unit := campaign.next_unit(self.rng, seconds, left):
                return unit
        return None

    def _take(self, unit: Unit, message: Confirmed | Lost | Refusal | Result | None) -> Address:
        campaign = self.campaigns[unit.address]
        keeper, started = self.running[id(unit)]
        if isinstance(message, Confirmed):
            keeper(message.witness)
            campaign.memory.learn(self.run.id, Evidence(witness=message.witness), {})
            return unit.address
        del self.running[id(unit)]
        if isinstance(message, Refusal):
            raise message
        if isinstance(message, Lost):
            error, seconds = message.error(campaign.claim), time.monotonic() - started
            campaign.absorb(unit, Evidence(witness=keeper.last, error=error, seconds=seconds), {})
        elif message:
            self.run.cases += message.evidence.counted().met.total()
            campaign.absorb(unit, message.evidence, message.leads)
        else:
            campaign.take_back(unit)
        return unit.address

    def report(self, problems: list[str], *, complete: bool) -> Json:
        """An interrupted sweep leaves out the claims that it knows nothing of."""
        ids = [a.id for a, c in self.campaigns.items() if complete or c.memory.counts]
        report = self.folder.report(ids, problems, complete=complete)
        self.run.news = report["history"][-1]["news"] = len(report["since_last_sweep"])
        return report
