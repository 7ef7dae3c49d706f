"""Which parts of a true conjunction give it its margin.

The narrowest part often leads nowhere: it is a tie, or a bound that is tight but true. So a climb
may attend to others. This changes the size of a margin, never its sign.
"""

from contextvars import ContextVar

import numpy as np

from lemmata.harness.arithmetic.base import TIE, Array
from lemmata.harness.effort import METER


class Attention:
    """Passes over ties, and over a share of the other parts: the same ones in each run."""

    def __init__(self, seed: int, share: float) -> None:
        self.heeded = np.random.default_rng(seed).random(1 << 12) >= share
        self.position = 0

    def restarted(self) -> "Attention":
        self.position = 0
        return self

    def margin(self, parts: Array, plain: Array) -> Array:
        """For the conjunction of `parts` along their first axis, whose usual margin is `plain`."""
        start, self.position = self.position, self.position + len(parts)
        heeded = parts[self.heeded.take(np.arange(start, self.position), mode="wrap")]
        least = np.where(heeded > TIE, heeded, np.inf).min(axis=0, initial=np.inf)
        METER.work += 10_000 + 3 * parts.size
        return np.where((plain > 0) & (least < np.inf), least, plain)


attention: ContextVar[Attention | None] = ContextVar("attention", default=None)
