"""Effort, counted in units of work so that a run does not depend on the machine's load."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

WORK_PER_SECOND = 4.5e8


class Meter:
    """Work done by this process. Each operation adds its rough cost."""

    work = 0.0


METER = Meter()


class Spent(BaseException):
    """The current share of the budget is used up."""


class Budget:
    """An allowance of seconds: on the clock if `timed`, else the meter's estimate of them."""

    clock = time.monotonic

    def __init__(self, seconds: float, *, timed: bool) -> None:
        self.timed = timed
        self._start = self._now()
        self._end = self._start + seconds

    def _now(self) -> float:
        return Budget.clock() if self.timed else METER.work / WORK_PER_SECOND

    @property
    def used(self) -> float:
        return self._now() - self._start

    @property
    def left(self) -> float:
        return self._end - self._now()

    def check(self) -> None:
        if self.left <= 0:
            raise Spent

    @contextmanager
    def share(self, seconds: float) -> Iterator[None]:
        """Run the body until it ends or has used `seconds`, which may overdraw the budget."""
        end, self._end = self._end, self._now() + seconds
        try:
            yield
        except Spent:
            pass
        finally:
            self._end = end
