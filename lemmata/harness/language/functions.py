"""The primitives that claims and definitions are written in."""

from collections.abc import Callable, Iterable
from functools import wraps
from itertools import accumulate
from typing import Any, TypeVar, cast

import numpy as np

from lemmata.harness.arithmetic.base import Array, Relation
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.language.arrays import Axis, Value, aligned, stacked
from lemmata.harness.language.run import Unmet, current
from lemmata.harness.language.values import (
    Number,
    Operand,
    Proposition,
    as_value,
    number,
    proposition,
)

Function = TypeVar("Function", bound=Callable[..., Any])


def assume(p: Operand, label: str | None = None) -> None:
    """State a premise. Cases that do not meet it are not counted, and prove nothing."""
    premise = _single(p, "a premise")
    if (run := current.get()) is None:
        import hypothesis

        hypothesis.assume(bool(premise))
    elif (label := label or f"premise {len(run.premises) + 1}") not in run.waived:
        run.premises.append((label, premise))
        if premise.arithmetic.holds_nowhere(premise.data) or (
            run.path and not run.path.require(premise.data)
        ):
            raise Unmet


def cover(p: Operand, label: str) -> None:
    """Name a kind of case that the search must reach, or else its pass is inconclusive."""
    if run := current.get():
        run.covers.append((label, _single(p, "a kind of case")))


def _single(p: Operand, role: str) -> Proposition:
    truth = proposition(p)
    if truth.ndim:
        raise TypeError(f"{role} is one proposition, not an array of them: use every() or some()")
    return truth


def _listed(values: Operand) -> Operand:
    lazy = isinstance(values, Iterable) and not isinstance(values, Value | np.ndarray | list)
    return list(values) if lazy else values


def _truths(ps: Operand) -> Proposition:
    """All the truths in an array, or in an iterable of arrays of any shapes."""
    if not isinstance(ps := _listed(ps), list) or not any(isinstance(p, Value) for p in ps):
        return proposition(ps).ravel()
    return cast(Proposition, concatenate([proposition(p).ravel() for p in ps]))


def every(ps: Operand, axis: Axis = None) -> Proposition:
    return _truths(ps).all() if axis is None else proposition(_listed(ps)).all(axis)


def some(ps: Operand, axis: Axis = None) -> Proposition:
    return _truths(ps).any() if axis is None else proposition(_listed(ps)).any(axis)


def implies(p: Operand, q: Operand) -> Proposition:
    return ~proposition(p) | proposition(q)


class Count(Number):
    """How many truths hold. Comparing it with an integer keeps their margins."""

    __slots__ = ("is_count", "truths")

    def __init__(self, truths: Proposition) -> None:
        total = truths.sum(0)
        super().__init__(total.data, total.arithmetic)
        self.truths, self.is_count = truths, True

    def like(self, data: Array) -> Any:
        return Number(data, self.arithmetic)

    def changed(self) -> None:
        super().changed()
        self.is_count = False

    def _at_least(self, k: int) -> Proposition:
        if not 0 < k <= len(self.truths):
            return proposition(np.full(self.shape, k <= 0))
        return self.truths.like(self.truths.arithmetic.at_least(k, self.truths.data))

    def _compare(self, relation: Relation, other: Operand, flip: bool = False) -> Proposition:
        if not (type(other) is int and self.is_count and self.arithmetic is self.truths.arithmetic):
            return super()._compare(relation, other, flip)
        if relation == "==":
            return self._at_least(other) & ~self._at_least(other + 1)
        if flip:
            return self._at_least(other + (relation == "<"))
        return ~self._at_least(other + (relation == "<="))


def count(ps: Operand, axis: Axis = None) -> Number:
    truths = _truths(ps) if axis is None else proposition(_listed(ps))
    return Count(truths.like(truths.along(axis)))


def where(p: Operand, a: Operand, b: Operand) -> Any:
    """`a` where p holds, else `b`. The branch not taken may be undefined."""
    p, a, b = proposition(p), as_value(a), as_value(b)
    if isinstance(a, Proposition) and isinstance(b, Proposition):
        return (p & a) | (~p & b)
    arithmetic, (truth, yes, no) = aligned(p, number(a), number(b))
    return Number(arithmetic.select(truth, yes, no), arithmetic)


def stack(values: Iterable[Operand], axis: int = 0) -> Any:
    items = [as_value(value) for value in values]
    if not items:
        return number([])
    whole = stacked(items)
    return whole.like(np.moveaxis(whole.data, 0, axis % whole.ndim)) if axis else whole


def concatenate(values: Iterable[Operand], axis: int = 0) -> Any:
    items = [as_value(value) for value in values]
    arithmetic, arrays = aligned(*items)
    lanes = max(array.shape[-1] for array in arrays)
    full = [a if a.shape[-1] == lanes else a.repeat(lanes, axis=-1) for a in arrays]
    return type(items[0])(np.concatenate(full, axis=axis % items[0].ndim), arithmetic)


def sqrt(x: Operand) -> Number:
    return number(x).sqrt()


def log(x: Operand) -> Number:
    """The natural logarithm."""
    return number(x).log()


def exp(x: Operand) -> Number:
    return number(x).exp()


def minimum(values: Operand, axis: Axis = None) -> Number:
    """The least of an iterable or an array; undefined if it is empty."""
    return _gathered(values, axis).min(axis)


def maximum(values: Operand, axis: Axis = None) -> Number:
    """The greatest of an iterable or an array; undefined if it is empty."""
    return _gathered(values, axis).max(axis)


def _gathered(values: Operand, axis: Axis) -> Number:
    gathered = number(_listed(values))
    if not gathered.ndim or isinstance(axis, Value):
        raise TypeError("minimum and maximum take one iterable: write minimum([a, b])")
    return gathered


def first_least(values: Operand, axis: int = 0) -> Proposition:
    """True at the first least entry along the axis, and nowhere else."""
    array = number(_listed(values))
    entries, lesser = array.along(axis), array.arithmetic.lesser
    if len(entries) == 1:
        return array == array
    before = array.like(np.array(list(accumulate(entries[:-1], lesser))))
    after = array.like(np.array(list(accumulate(entries[:0:-1], lesser))[::-1]))
    beats_earlier, holds_later = array.like(entries[1:]) < before, array.like(entries[:-1]) <= after
    wins = concatenate([holds_later[:1], beats_earlier[:-1] & holds_later[1:], beats_earlier[-1:]])
    return Proposition(np.moveaxis(wins.data, 0, axis % array.ndim), wins.arithmetic)


def argmin(values: Operand, axis: int | None = None) -> Number:
    """The index of the first least entry. It can index Numbers without leaving the batch."""
    array = number(_listed(values))
    wins = first_least(array.like(array.along(axis)))
    positions = np.arange(len(wins)).reshape(-1, *[1] * (wins.ndim - 1))
    return (wins * positions).sum(0)


def argmax(values: Operand, axis: int | None = None) -> Number:
    return argmin(-number(_listed(values)), axis)


def sort(values: Operand, axis: int = -1) -> Number:
    """Ascending along the axis."""
    array = number(_listed(values))
    entries, arithmetic = array.along(axis).copy(), array.arithmetic
    for step in range(len(entries)):
        low, high = entries[step % 2 : -1 : 2], entries[step % 2 + 1 :: 2]
        low[...], high[...] = arithmetic.lesser(low, high), arithmetic.greater(low, high)
        METER.work += 4000 + arithmetic.cost * entries.size
    return array.like(np.moveaxis(entries, 0, axis % array.ndim))


def diag(x: Operand) -> Number:
    """The diagonal matrix of a vector, or the diagonal of a matrix."""
    x = number(x)
    if x.ndim != 1:
        return cast(Number, x.diagonal())
    return cast(Number, where(np.eye(len(x), dtype=bool), x, 0))


def trace(matrix: Operand) -> Number:
    return number(matrix).trace()


def _symmetric(matrix: Operand) -> Number:
    M = number(matrix)
    if M.ndim != 2 or M.shape[0] != M.shape[1]:
        raise ValueError(f"eigenvalues need a square matrix, not one of shape {M.shape}")
    if M.arithmetic is EXACT:
        gaps = (M.data - M.data.transpose(1, 0, 2)).ravel()
        if some(M.like(gaps[gaps.astype(bool)][:, None]) != 0).concrete() > 0:
            raise ValueError("eigenvalues need a symmetric matrix")
    return M


def eigenvalues(matrix: Operand) -> Number:
    """Of a symmetric matrix: ascending, with multiplicity."""
    M = _symmetric(matrix)
    return M.like(M.arithmetic.eigenvalues(M.data))


def eigenvector(matrix: Operand, index: int) -> Number:
    """A unit vector for `eigenvalues(matrix)[index]`.

    It is the direction of the first coordinate axis that the eigenspace is not orthogonal to,
    projected on that space. So its sign is fixed, and a repeated eigenvalue has one vector.
    """
    M = _symmetric(matrix)
    vector = M.like(M.arithmetic.eigenvector(M.data, range(len(M))[index]))
    return vector / sqrt((vector**2).sum())


def remembered(function: Function) -> Function:
    """Compute `function(numbers, *plain)` once a case. Unhashable arguments are not remembered."""

    @wraps(function)
    def remembering(numbers: Operand, *plain: Any) -> Any:
        numbers = number(numbers)
        for argument in plain:
            if not (isinstance(argument, (tuple, int, str)) or callable(argument)):
                return function(numbers, *plain)
        if numbers.memo is None:
            numbers.memo = {}
        # Partitions that differ in the order of their blocks are equal, but plain tuples are not.
        key = (function, *[tuple(x) if isinstance(x, tuple) else x for x in plain])
        if (result := numbers.memo.get(key)) is None:
            result = numbers.memo[key] = function(numbers, *plain)
        # The caller may assign into its result.
        return result.copy() if isinstance(result, Value) and result.ndim else result

    return cast(Function, remembering)
