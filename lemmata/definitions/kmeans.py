"""Local search for k-means: Lloyd's algorithm and Hartigan's method."""

from dataclasses import dataclass

from lemmata.definitions.arrays import as_points
from lemmata.definitions.partitions import Assignment, Clustering, clustering_of, membership
from lemmata.definitions.sse import squares_to
from lemmata.harness.language.functions import every, first_least, some, where
from lemmata.harness.language.values import Number, Operand, Proposition, number

MAX_ROUNDS = 100
"""A run that has not settled after this many rounds is undefined."""


@dataclass(frozen=True, eq=False)
class LloydRun:
    """What `lloyd` returns: its `history`, and its final `clustering` and `centres`."""

    history: tuple[Assignment, ...]
    """The clustering of each round. The last may repeat, so its length means nothing."""
    centres: Number
    """The final centres, one row for each slot of the clustering."""

    @property
    def clustering(self) -> Assignment:
        return self.history[-1]

    @property
    def empties_a_cluster(self) -> Proposition:
        """In some round, some centre is the nearest of no point."""
        return some(~C.member.any(1) for C in self.history)


def lloyd(X: Operand, centres: Operand, rounds: int | None = None) -> LloydRun:
    """Lloyd's algorithm from these centres, until nothing changes or for at most `rounds` rounds.

    A round gives each point to its nearest centre, the first in a tie, and then moves each centre
    to the mean of its points. A centre without points stays. To start at points, pass `X[[0, 3]]`.
    Lloyd, "Least squares quantization in PCM".

    >>> run = lloyd([[0], [1], [4], [5]], [[0], [1]])
    >>> run.history[0], run.clustering, run.centres
    ([[0], [1, 2, 3]], [[0, 1], [2, 3]], [[1/2], [9/2]])
    """
    X, centres = as_points(X), number(centres)
    if centres.ndim != 2 or centres.shape[1] != X.shape[1] or not len(centres):
        raise ValueError(
            f"points of shape {X.shape} need centres as rows of coordinates, "
            f"not of shape {centres.shape}: to start at points, pass X[indices]"
        )
    if rounds is not None and rounds < 1:
        raise ValueError(f"rounds must be at least 1, not {rounds}")
    history: list[Assignment] = []
    member = _nearest(X, centres)
    for _ in range(rounds or MAX_ROUNDS):
        history.append(Assignment(member))
        sizes = member.sum(1)[:, None]
        centres = where(sizes > 0, number(member) @ X / sizes, centres)
        member, before = _nearest(X, centres), member
        if _nowhere(moved := some(member & ~before)):
            break
    if rounds is None or _nowhere(moved):
        centres = _if_settled(centres, ~moved)
        history.append(Assignment(_nearest(X, centres)))
    return LloydRun(tuple(history), centres)


def _nearest(X: Number, centres: Number) -> Proposition:
    return first_least(squares_to(centres, X))


def _nowhere(p: Proposition) -> bool:
    return p.arithmetic.holds_nowhere(p.data)


def _if_settled(result: Number, settled: Proposition) -> Number:
    """Undefined unless the run is known to have ended."""
    return result / settled


def lloyd_stable(X: Operand, C: Clustering) -> Proposition:
    """No point is strictly nearer to another block's centroid than to its own.

    Lloyd, "Least squares quantization in PCM".

    >>> lloyd_stable([[0], [2], [3]], [[0, 1], [2]])
    True
    """
    X, member = _clustered(X, C)
    sizes = member.sum(1)[:, None]
    squares = _offsets(X, X, member) / sizes**2
    return every(member | (sizes == 0) | (_own(member, squares) <= squares))


def hartigan_stable(X: Operand, C: Clustering) -> Proposition:
    """Moving one point to another block, or to an empty slot, cannot lower the SSE.

    Telgarsky and Vattani, "Hartigan's Method: k-means Clustering without Voronoi".

    >>> hartigan_stable([[0], [2], [3]], [[0, 1], [2]])
    False
    """
    X, member = _clustered(X, C)
    prices = _prices(X, X, member, member)
    return every(member | (_own(member, prices) <= prices))


def hartigan(X: Operand, C: Clustering) -> Assignment:
    """Hartigan's method from the clustering C, until it is `hartigan_stable`.

    A round takes the points in order, and moves each to the block where the SSE falls most, the
    first in a tie, if it falls at all.
    Telgarsky and Vattani, "Hartigan's Method: k-means Clustering without Voronoi".

    >>> hartigan([[0], [2], [3]], [[0, 1], [2]])
    [[0], [1, 2]]
    """
    X, member = _clustered(X, C)
    for _ in range(MAX_ROUNDS):
        if _nowhere(~(stable := hartigan_stable(X, Assignment(member)))):
            break
        for i in range(len(X)):
            own = member[:, i : i + 1]
            prices = _prices(X[i : i + 1], X, member, own)
            gains = prices.min(0) < _own(own, prices)
            # Only the truth is kept: margins would pile up from round to round.
            member[:, i : i + 1] = number(where(gains, first_least(prices), own)) > 0
    return Assignment(_if_settled(number(member), stable) > 0)


def _clustered(X: Operand, C: Clustering) -> tuple[Number, Proposition]:
    X = as_points(X)
    return X, membership(clustering_of(C, len(X))).copy()


def _offsets(points: Number, X: Number, member: Proposition) -> Number:
    """Blocks × points: the squared distance to the block's centroid, times its size squared."""
    sums, sizes = number(member) @ X, member.sum(1)
    return ((sizes[:, None, None] * points - sums[:, None]) ** 2).sum(2)


def _prices(points: Number, X: Number, member: Proposition, own: Proposition) -> Number:
    """Blocks × points: how much more the block's SSE is with the point than without it."""
    sizes = member.sum(1)[:, None]
    divisor = sizes * where(own, sizes - 1, sizes + 1)
    prices: Number = where(divisor > 0, _offsets(points, X, member) / divisor, 0)
    return prices


def _own(member: Proposition, table: Number) -> Number:
    return number(where(member, table, 0)).sum(0)
