"""Worker processes, watched so that no predicate can take the run down with it."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

import psutil
from threadpoolctl import threadpool_limits

from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.watch import TICK, WATCH, Stall, setting
from lemmata.running.trail import Trail, read_note

GIGABYTE = 1 << 30
FROM_OUTSIDE = (-9, -15)
"""The exit codes of a process that an operator or a system short of memory has stopped."""
IDLE_SECONDS = 60
RETIRING = 0.3 * GIGABYTE
"""A worker that holds this much between two jobs is replaced."""


class Job(Protocol):
    @property
    def limits(self) -> tuple[float, float]:
        """The seconds that it may stay between calls of the predicate, and within one."""

    def run(self, on_witness: Callable[[Json], None]) -> Any: ...


@dataclass
class Confirmed:
    """A witness, from a job that is still running."""

    witness: Json


@dataclass
class Lost:
    """A job ended without a result."""

    message: str
    note: bytes = b""
    trace: str = ""

    def error(self, claim: Claim) -> Json:
        inputs = read_note(claim, self.note) if self.note else {}
        return {"message": self.message, "traceback": self.trace} | inputs


class Pool(Protocol):
    @property
    def free(self) -> int: ...

    def submit(self, job: Any) -> None: ...

    def wait(self) -> Iterator[tuple[Any, Any]]:
        """Within a tick: each job with a Confirmed, or with its end: a result or a Lost."""

    def close(self) -> None: ...


def cores() -> int:
    """Those that this process may use: under SLURM, fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class LocalPool:
    """A job whose worker dies through no clear fault of its predicate gets one more try."""

    def __init__(self, size: int, start_method: str | None = None) -> None:
        self.size, self.context = size, multiprocessing.get_context(start_method)
        fair = min(4, 0.8 * psutil.virtual_memory().total / GIGABYTE / size)
        self.memory = setting("LEMMATA_MEMORY_GB", fair) * GIGABYTE
        self.busy: dict[Worker, Job] = {}
        self.idle: list[Worker] = []
        self.retried: list[Job] = []

    @property
    def free(self) -> int:
        return self.size - len(self.busy)

    def submit(self, job: Job) -> None:
        while self.idle and not self.idle[-1].is_fit():
            self.idle.pop().kill()
        worker = self.idle.pop() if self.idle else Worker(self.context, self.memory)
        self.busy[worker] = job
        worker.start(job)

    def wait(self) -> Iterator[tuple[Any, Any]]:
        wait([worker.pipe for worker in self.busy], TICK)
        for worker, job in list(self.busy.items()):
            if (message := worker.poll(job)) is None:
                continue
            if not isinstance(message, Confirmed):
                del self.busy[worker]
                self.idle.append(worker)
                is_first = all(job is not other for other in self.retried)
                self.retried = [other for other in self.retried if other is not job]
                if isinstance(message, Lost) and worker.blameless and is_first:
                    self.retried.append(job)
                    self.submit(job)
                    continue
            yield job, message

    def close(self) -> None:
        for worker in (*self.busy, *self.idle):
            worker.kill()
        self.busy, self.idle = {}, []


class Worker:
    def __init__(self, context: Any, memory: float) -> None:
        self.memory, self.trail = memory, Trail(context)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, self.trail))
        self.process.start()
        theirs.close()
        self.gauge = psutil.Process(self.process.pid)
        self.stall, self.looked = Stall(), time.monotonic()
        self.blameless = False

    def is_fit(self) -> bool:
        """Caches grow, and the next predicate must not be blamed for them."""
        with suppress(psutil.Error):
            most = min(self.memory / 4, RETIRING)
            return bool(self.process.is_alive() and self.gauge.memory_info().rss < most)
        return False

    def start(self, job: Job) -> None:
        self.stall = Stall()
        with suppress(ConnectionError):  # `poll` reports the death.
            self.pipe.send(job)

    def poll(self, job: Job) -> Any:
        if self.pipe.poll():
            with suppress(EOFError, OSError):
                return self.pipe.recv()
            self.process.join(1)
        elif self.process.is_alive():
            if not (offence := self._offence(job)):
                return None
            self.kill()
            return self._lost(offence)
        self.kill()
        code = self.process.exitcode
        self.blameless = code in FROM_OUTSIDE or not self.trail.turn % 2
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return self._lost(f"killed its process ({cause})")

    def _offence(self, job: Job) -> str | None:
        if time.monotonic() - self.looked < TICK:
            return None
        self.looked, turn = time.monotonic(), self.trail.turn
        with suppress(psutil.Error):
            if self.gauge.memory_info().rss > self.memory:
                return f"took more than {self.memory / GIGABYTE:.2g} GB of memory"
            cpu, state = sum(self.gauge.cpu_times()[:2]), self.gauge.status()
            stalled = self.stall.tick(turn, cpu, asleep=state == psutil.STATUS_SLEEPING)
            if stalled > (limit := job.limits[turn % 2]):
                return f"did not return within {limit:g} s"
        return None

    def _lost(self, offence: str) -> Lost:
        culprit = "predicate" if self.trail.turn % 2 else "search"
        return Lost(f"the {culprit} {offence}", self.trail.note)

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(pipe: Connection, trail: Trail) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)
    WATCH.tell = trail.write
    while pipe.poll(IDLE_SECONDS):
        job = pipe.recv()
        try:
            result = job.run(lambda witness: pipe.send(Confirmed(witness)))
        except BaseException as error:
            result = Lost(f"{type(error).__name__}: {error}", trace=traceback.format_exc())
        sys.stdout.flush()
        pipe.send(result)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
