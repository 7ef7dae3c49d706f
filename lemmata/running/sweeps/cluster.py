"""The same units on a Dask cluster, each in a watched child process of a Dask worker."""

import json
import multiprocessing
import sys
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, Future, KilledWorker, get_worker

from lemmata.harness.store import Refusal
from lemmata.harness.watch import TICK
from lemmata.running.pool import Confirmed, LocalPool
from lemmata.running.sweeps.fingerprint import is_authors_module
from lemmata.running.sweeps.units import Unit
from lemmata.running.targets import Address

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2


@dataclass(frozen=True)
class Parcel:
    """Claim files and the modules beside them, for machines that share no disk with this one."""

    name: str
    files: dict[Path, bytes]

    @classmethod
    def of(cls, roster: Sequence[Address]) -> "Parcel":
        folders = {address.file.parent for address in roster if address.file}
        loaded = [
            Path(m.__file__ or "") for m in list(sys.modules.values()) if is_authors_module(m)
        ]
        files = {f: f.read_bytes() for f in loaded if not folders.isdisjoint(f.parents)}
        return cls(f"lemmata-{uuid.uuid4().hex}", files)

    def unpack(self, root: Path) -> None:
        for file, content in self.files.items():
            (copy := _under(root, file)).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def _under(root: Path, file: Path) -> Path:
    return root.joinpath(*(part.replace("..", "__") for part in file.parts[1:]))


class ClusterPool:
    """Dask runs a unit again if its worker dies, and delivers one result for it."""

    def __init__(self, scheduler: str, roster: Sequence[Address]) -> None:
        try:
            self.client: Any = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Refusal(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
        self.parcel, self.inbox = Parcel.of(roster), SimpleQueue[tuple[str, Any]]()
        self.running: dict[str, tuple[Unit, Any]] = {}
        self.size, self.counted = 0, 0.0
        self.client.subscribe_topic(self.parcel.name, lambda event: self.inbox.put(event[1]))
        self._recount()

    def _recount(self) -> None:
        if self.client.status != "running":
            raise Refusal("the Dask scheduler is gone: the same command resumes the sweep")
        self.size, self.counted = sum(self.client.nthreads().values()), time.monotonic()

    @property
    def free(self) -> int:
        return self.size - len(self.running)

    def submit(self, job: Unit) -> None:
        key = f"unit-{uuid.uuid4().hex}"
        future = self.client.submit(_run, Order(key, job, self.parcel), key=key)
        self.running[key] = job, future
        future.add_done_callback(lambda _: self.inbox.put((key, None)))

    def wait(self) -> Iterator[tuple[Unit, Any]]:
        """A unit ends with None if the cluster has given up on it."""
        if time.monotonic() - self.counted > RECOUNT_SECONDS:
            self._recount()
        try:
            key, witness = self.inbox.get(timeout=TICK)
        except Empty:
            return
        if key not in self.running:
            return
        if witness:
            yield self.running[key][0], Confirmed(json.loads(witness))
            return
        unit, future = self.running.pop(key)
        yield from ((unit, message) for message in _messages(future))

    def close(self) -> None:
        self.client.close(timeout=CONNECT_SECONDS)


def _messages(future: Future[Any]) -> list[Any]:
    try:
        return list(future.result(timeout=CONNECT_SECONDS))
    except (KilledWorker, CancelledError, TimeoutError):
        return [None]
    except Exception as error:
        raise Refusal(f"a Dask worker cannot run Lemmata: {error!r}") from None


@dataclass(frozen=True)
class Order:
    key: str
    unit: Unit
    parcel: Parcel


_thread = threading.local()


def _run(order: Order) -> list[Any]:
    """The unit's last witness, in case word of it arrives late, and then its end."""
    worker, name = get_worker(), order.parcel.name
    root = Path(worker.local_directory, name, str(threading.get_ident()))
    if getattr(_thread, "parcel", None) != name:
        # Dask's workers are daemons, which may have no children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        order.parcel.unpack(root)
        if hasattr(_thread, "pool"):
            _thread.pool.close()
        _thread.parcel, _thread.pool = name, LocalPool(1, "spawn")

    def moved(address: Address) -> Address:
        return replace(address, file=address.file and _under(root, address.file))

    unit, confirmed = order.unit, list[Confirmed]()
    _thread.pool.submit(
        replace(unit, address=moved(unit.address), roster=tuple(map(moved, unit.roster)))
    )
    while True:
        for _, message in _thread.pool.wait():
            if not isinstance(message, Confirmed):
                return [*confirmed, message]
            confirmed = [message]
            worker.log_event(name, (order.key, json.dumps(message.witness)))
