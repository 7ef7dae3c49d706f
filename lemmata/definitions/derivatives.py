"""Derivatives of any order, by running a function on truncated Taylor series."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import combinations, combinations_with_replacement, product
from operator import add
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from lemmata.harness.arithmetic.base import Array
from lemmata.harness.language.arrays import Axis
from lemmata.harness.language.values import Number, Operand, number

MAX_ENTRIES = 1_000_000
MAX_ORDER = 16


def derivatives(function: Callable[..., Operand], *arguments: Any, order: int) -> list[Number]:
    r"""$f, \nabla f, \dots, \nabla^{order} f$ for `f = function(*arguments)`, in its last argument.

    That argument is a vector of n numbers, and each derivative adds an axis of length n. The
    function may treat it with `+ - * / @`, integer powers, indexing, `sum` and `mean`. Nothing is
    approximated. Simon, "Stability of Clustering", equation (5).

    >>> derivatives(lambda w: w[0] ** 2 / w[1], [3, 1], order=2)
    [9, [6, -9], [[2, -6], [-6, 18]]]
    """
    series = _expanded(function, arguments, order)
    return [series.tensor(k) for k in range(order + 1)]


def derivative(function: Callable[..., Operand], *arguments: Any, order: int = 1) -> Number:
    """The last of `derivatives`: the gradient for order 1, the Hessian for order 2, and so on.

    >>> derivative(lambda a, w: a * w[0] * w[1], 5, [3, 1], order=2)
    [[0, 5], [5, 0]]
    """
    return _expanded(function, arguments, order).tensor(order)


def _expanded(function: Callable[..., Operand], arguments: Sequence[Any], order: int) -> Series:
    *fixed, last = arguments
    at = number(last)
    if at.ndim != 1:
        raise ValueError(f"the last argument must be a vector, not of shape {at.shape}")
    n = len(at)
    if not 0 <= order <= MAX_ORDER or n**order > MAX_ENTRIES:
        raise ValueError(
            f"the order must be from 0 to {MAX_ORDER}, and n ** order at most {MAX_ENTRIES:,}"
        )
    variable = Series([at[:, None], number(np.eye(n, dtype=int), at.arithmetic)], n, order)
    return variable.lifted(function(*fixed, variable))


class Series(Number):
    """An array of functions of n variables, known by their derivatives at one point.

    `parts[k]` holds those of order k on its last axis, one for each ascending tuple of k variables.
    Parts that are left out are zero. As a subclass, it gets Python's first call in `D @ w` too.
    """

    __slots__ = ("n", "order", "parts")

    def __init__(self, parts: Sequence[Number], n: int, order: int) -> None:
        self.parts, self.n, self.order = parts[: order + 1], n, order
        self.arithmetic, self.memo = parts[0].arithmetic, None

    @property
    def data(self) -> Array:  # type: ignore[override]
        raise TypeError("only + - * / @, integer powers, indexing and sums can be differentiated")

    @property
    def shape(self) -> tuple[int, ...]:
        return self.parts[0].shape[:-1]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __len__(self) -> int:
        return len(self.parts[0][..., 0])

    def __iter__(self) -> Any:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return f"<Taylor series of shape {self.shape}>"

    def tensor(self, k: int) -> Number:
        if k >= len(self.parts):
            return number(np.zeros((*self.shape, *[self.n] * k), dtype=int))
        return self.parts[k][..., _positions(self.n, k)]

    def lifted(self, x: Operand) -> Series:
        return x if isinstance(x, Series) else self._of([number(x, self.arithmetic)[..., None]])

    def _of(self, parts: Sequence[Number]) -> Series:
        return Series(parts, self.n, self.order)

    def __getitem__(self, key: Any) -> Series:
        keys = key if type(key) is tuple else (key,)
        return self._of([part[*keys, slice(None)] for part in self.parts])

    def sum(self, axis: Axis = None, *, keepdims: bool = False) -> Series:
        axes = normalize_axis_tuple(range(self.ndim) if axis is None else axis, self.ndim)
        return self._of([part.sum(axes, keepdims=keepdims) for part in self.parts])

    def __neg__(self) -> Series:
        return self._of([-part for part in self.parts])

    def __add__(self, other: Operand) -> Series:
        short, long = sorted((self.parts, self.lifted(other).parts), key=len)
        sums = [a + b for a, b in zip(short, long, strict=False)]
        rest = long[len(short) :]
        if sums[0].shape != long[0].shape:
            rest = [part + np.zeros(sums[0].shape, dtype=int) for part in rest]
        return self._of([*sums, *rest])

    def __sub__(self, other: Operand) -> Series:
        return self + -self.lifted(other)

    def __mul__(self, other: Operand) -> Series:
        f, g = self.parts, self.lifted(other).parts
        highest = min(self.order, len(f) + len(g) - 2)
        return self._of([reduce(add, self._leibniz(f, g, k)) for k in range(highest + 1)])

    def __truediv__(self, other: Operand) -> Series:
        # Solve f = q·g for the parts of q, from the lowest order up.
        f, g = self.parts, self.lifted(other).parts
        quotient: list[Number] = []
        for k in range(self.order + 1 if len(g) > 1 else len(f)):
            known = sum(self._leibniz(quotient, g, k))
            quotient.append(((f[k] if k < len(f) else 0) - known) / g[0])
        return self._of(quotient)

    def _leibniz(self, f: Sequence[Number], g: Sequence[Number], k: int) -> list[Number]:
        """The terms of the k-th derivative of f·g, by how often f is differentiated."""
        terms = []
        for i in range(max(0, k - len(g) + 1), min(k + 1, len(f))):
            if i in (0, k):
                terms.append(f[i] * g[k - i])
            else:
                ours, theirs = _splits(self.n, i, k)
                terms.append((f[i][..., ours] * g[k - i][..., theirs]).sum(-2))
        return terms

    def __pow__(self, exponent: Operand) -> Number:
        if type(exponent) is not int:
            raise TypeError(f"only integer powers can be differentiated, not {exponent!r}")
        power: Number = math.prod([self] * (abs(exponent) - 1), start=self)
        return power if exponent > 0 else 1 / power if exponent else self * 0 + 1

    def __matmul__(self, operand: Operand) -> Series:
        other = self.lifted(operand)
        if not {self.ndim, other.ndim} <= {1, 2} or self.shape[-1] != len(other):
            raise ValueError(f"cannot multiply shapes {self.shape} and {other.shape} with @")
        if other.ndim == 2:
            return (self[..., None] * other).sum(-2)
        if len(self.parts) == 1:
            return self._of([self.parts[0][..., 0] @ part for part in other.parts])
        return (self * other).sum(-1)

    def __radd__(self, other: Operand) -> Series:
        return self.__add__(other)

    def __rsub__(self, other: Operand) -> Series:
        return self.lifted(other) - self

    def __rmul__(self, other: Operand) -> Series:
        return self.__mul__(other)

    def __rtruediv__(self, other: Operand) -> Series:
        return self.lifted(other) / self

    def __rmatmul__(self, other: Operand) -> Series:
        return self.lifted(other) @ self


@cache
def _ranks(n: int, k: int) -> dict[tuple[int, ...], int]:
    return {p: rank for rank, p in enumerate(combinations_with_replacement(range(n), k))}


@cache
def _positions(n: int, k: int) -> Array:
    """Where each entry of the full symmetric tensor stands in its part."""
    ranks = _ranks(n, k)
    return np.reshape([ranks[tuple(sorted(p))] for p in product(range(n), repeat=k)], [n] * k)


@cache
def _splits(n: int, i: int, k: int) -> tuple[Array, Array]:
    """Ways × tuples: the ranks of both sides, for each way to take i of a tuple's k variables."""

    def ranks(ways: list[tuple[int, ...]]) -> Array:
        of = _ranks(n, len(ways[0]))
        return np.array([[of[tuple(p[j] for j in way)] for p in _ranks(n, k)] for way in ways])

    # Complements of ascending subsets come in descending order.
    return ranks([*combinations(range(k), i)]), ranks([*combinations(range(k), k - i)][::-1])
