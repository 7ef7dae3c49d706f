"""Screening a predicate that branches: one case leads, and those that branch alike follow."""

import numpy as np

from lemmata.harness.arithmetic.base import Array, NeedsOneCase
from lemmata.harness.effort import METER

LONGEST = 200_000
"""After this many branches, a loop may be going round on rounding errors."""


class Path:
    """One way through a predicate. What it computes is right only in lanes that did not stray."""

    def __init__(self, lanes: int) -> None:
        self.active = np.ones(lanes, dtype=bool)
        self.unmet = np.zeros(lanes, dtype=bool)
        self.leader = self.length = 0

    @property
    def followers(self) -> Array:
        return np.flatnonzero(self.active | self.unmet)

    def follow(self, choices: Array) -> Array:
        """The leader's choices. Lanes that choose otherwise stray."""
        METER.work += 3000
        self.length += 1
        if self.length > LONGEST:
            raise NeedsOneCase
        if choices.shape[-1] == 1:
            return choices[..., 0]
        chosen = choices[..., self.leader, None]
        alike = choices == chosen
        self.active &= alike if alike.ndim == 1 else alike.reshape(-1, len(self.active)).all(axis=0)
        return chosen[..., 0]

    def require(self, margins: Array) -> bool:
        """Lanes that miss a premise end here. Returns whether any go on."""
        self.unmet |= self.active & (margins <= 0)
        self.active &= ~self.unmet
        self.leader = int(self.active.argmax())
        return bool(self.active[self.leader])
