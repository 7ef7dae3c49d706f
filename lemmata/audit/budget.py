"""A cap on exact arithmetic, counted in work so that findings do not depend on the machine."""


class OutOfBudget(Exception):
    """The question is left undecided."""


class Budget:
    """Pays for exact comparisons. One unit is about one exact distance."""

    _OVERHEAD = 20

    def __init__(self, units: int = 4_000_000) -> None:
        self._left = units

    def spend(self, units: int) -> None:
        self._left -= units + self._OVERHEAD
        if self._left < 0:
            raise OutOfBudget
