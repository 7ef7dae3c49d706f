"""Ctrl-C and SIGTERM as a request to stop, which leaves time to write the report."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Stop:
    requested: bool = False


@contextmanager
def stop_on_signal() -> Iterator[Stop]:
    stop = Stop()

    def request(*_: object) -> None:
        stop.requested = True

    before = {number: signal.signal(number, request) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
