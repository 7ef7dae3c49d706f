"""Noticing that one call of a predicate does not return."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lemmata.harness.claims import Claim
from lemmata.harness.space import Cases
from lemmata.harness.store import Refusal

TICK = 0.25


class Hung(BaseException):
    """Raised inside the predicate, so that the traceback shows where it was."""


@dataclass
class Watch:
    """The calls of predicates in this process."""

    turn: int = 0
    """Goes up as a call starts and as it ends, so it is odd during one."""
    tell: Callable[[int, Claim, Cases], None] | None = None
    """Keeps another process informed, in case this one dies."""

    def advance(self, claim: Claim, cases: Cases, *, calling: bool) -> None:
        self.turn = (self.turn | 1) + 1 + calling
        if self.tell:
            self.tell(self.turn, claim, cases)


WATCH = Watch()


def setting(name: str, default: float) -> float:
    """A positive number from the environment, where pytest and remote workers find it too."""
    text = os.environ.get(name) or str(default)
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise Refusal(f"{name} must be a positive number, not {text!r}")


def patience(claim: Claim) -> float:
    """The seconds that one call of this predicate may take."""
    return setting("LEMMATA_HANG_SECONDS", 20) * max(1, claim.effort)


@dataclass
class Stall:
    """How long a process has stayed in one turn. Waiting for a busy machine does not count."""

    turn: int = -1
    cpu: float = 0
    seconds: float = 0

    def tick(self, turn: int, cpu: float, *, asleep: bool) -> float:
        """Call it about every TICK seconds, with the CPU time that the process has used."""
        passed = TICK if asleep else cpu - self.cpu
        self.seconds = self.seconds + passed if turn == self.turn else 0
        self.turn, self.cpu = turn, cpu
        return self.seconds


@contextmanager
def interrupting_hangs(seconds: float) -> Iterator[None]:
    """Raise Hung in a call that lasts this long, provided that the alarm signal is free to use."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL
    ):
        yield
        return
    import resource

    stall, last = Stall(), resource.getrusage(resource.RUSAGE_SELF)

    def tick(*_: object) -> None:
        nonlocal last
        before, last = last, resource.getrusage(resource.RUSAGE_SELF)
        # A sleeper gives up the processor; a process on a busy machine has it taken away.
        asleep = last.ru_nvcsw - before.ru_nvcsw > last.ru_nivcsw - before.ru_nivcsw
        stalled = stall.tick(WATCH.turn, last.ru_utime + last.ru_stime, asleep=asleep)
        if WATCH.turn % 2 and stalled >= seconds:
            raise Hung(f"the predicate did not return within {seconds:g} s")

    signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
