"""What numbers and propositions share: NumPy's shapes and views, over a hidden axis of cases."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self, TypeAlias, cast
from weakref import ref

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from lemmata.harness.arithmetic.base import Arithmetic, Array
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.effort import METER
from lemmata.harness.language.paths import Path
from lemmata.harness.language.run import current

Operand: TypeAlias = Any
"""A Number or Proposition, a Python or NumPy number or bool, or a nested sequence of them."""
Axis: TypeAlias = int | tuple[int, ...] | None

ALL = slice(None)
numpy_twins: dict[Any, Callable[..., Any]] = {}
"""NumPy's functions, each with ours that does its job."""


class Value:
    __slots__ = ("__weakref__", "arithmetic", "data", "memo", "views", "whole")
    dtype: ClassVar[np.dtype[Any]]
    """What NumPy's array would hold: floats for numbers, and bools for truths."""

    def __init__(self, data: Array, arithmetic: Arithmetic) -> None:
        self.data = data
        self.arithmetic = arithmetic
        self.memo: dict[Any, Any] | None = None
        self.whole: tuple[Value, str, Any] | None = None
        """What it was taken from, by which method and argument: it may be a view of that."""
        self.views: dict[int, ref[Value]] | None = None
        METER.work += 1500 + (arithmetic.cost * data.size if data.base is None else 0)

    def like(self, data: Array) -> Self:
        return type(self)(data, self.arithmetic)

    def converted(self, x: Operand) -> Value:
        """As a Number if this is one, and else as a Proposition."""
        raise NotImplementedError

    def made_of(self, data: Array, arithmetic: Arithmetic) -> Value:
        """Likewise, from its data."""
        raise NotImplementedError

    def data_in(self, arithmetic: Arithmetic) -> Array:
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape[:-1]

    @property
    def ndim(self) -> int:
        return self.data.ndim - 1

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Self:
        return self.transpose()

    def transpose(self, *axes: Any) -> Self:
        order = tuple(np.ravel(axes).tolist() if axes else reversed(range(self.ndim)))
        order = normalize_axis_tuple(order, self.ndim)
        return self._part(self.like(self.data.transpose(*order, self.ndim)), "transpose", order)

    def swapaxes(self, first: int, second: int) -> Self:
        order = [*range(self.ndim)]
        order[first], order[second] = order[second], order[first]
        return self.transpose(order)

    def reshape(self, *shape: Any) -> Self:
        part = self.like(self.data.reshape(*np.ravel(shape).tolist(), self.data.shape[-1]))
        return self._part(part, "reshape", part.shape)

    def ravel(self) -> Self:
        size = self.size
        return self._part(self.like(self.data.reshape(size, self.data.shape[-1])), "reshape", size)

    def flatten(self) -> Self:
        return self.like(self.along(None))

    def squeeze(self, axis: Axis = None) -> Self:
        return self.reshape(np.empty(self.shape).squeeze(axis).shape)

    def copy(self) -> Self:
        return self.like(self.data[...])

    __copy__ = copy

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def _part(self, part: Self, method: str, argument: Any) -> Self:
        """Data is never written to, so views are kept in step by hand, when an entry is set."""
        if part.data.ndim > 1:
            part.whole = self, method, argument
            if self.views is None:
                self.views = {}
            self.views[id(part)] = ref(part)
        return part

    def _layout(self) -> tuple[Array, bool]:
        """An array that lies in memory as NumPy's would, and whether it is a view."""
        if self.whole:
            whole, method, argument = self.whole
            if method == "__getitem__":
                argument = tuple(map(_any_index, argument))
            if method != "__getitem__" or all(map(_gives_a_view, argument)):
                outer, _ = whole._layout()
                if np.may_share_memory(outer, inner := getattr(outer, method)(argument)):
                    return inner, True
        return np.empty(self.shape, dtype=bool), False

    def changed(self) -> None:
        """Forget what was worked out from the old entries, and let the views follow."""
        self.memo = None
        for view in [view() for view in (self.views or {}).values()]:
            if view is not None and view.whole and view._layout()[1]:
                again = getattr(self, view.whole[1])(view.whole[2])
                view.arithmetic, view.data = again.arithmetic, again.data
                view.changed()

    def overwritten(self, new: Value) -> Value:
        """Itself, with these entries. Truths cannot hold numbers, so those are only returned."""
        if new.dtype != self.dtype:
            return new
        if not (self.whole and self._layout()[1]):
            self.arithmetic, self.data = new.arithmetic, new.data
            self.changed()
            return self
        whole, method, argument = self.whole
        if method == "__getitem__":
            whole[argument] = new
        elif method == "transpose":
            whole.overwritten(new.transpose(np.argsort(argument)))
        else:
            whole.overwritten(new.reshape(whole.shape))
        return self

    def along(self, axis: Axis) -> Array:
        """The data with these axes merged into the first, ready to be reduced."""
        if axis is None:
            return self.data.reshape(self.size, self.data.shape[-1])
        if axis == 0 and self.data.ndim > 1:
            return self.data
        axes = normalize_axis_tuple(axis, self.ndim)
        moved = self.data.transpose(*axes, *(a for a in range(self.data.ndim) if a not in axes))
        return moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])

    def _kept(self, reduced: Self, axis: Axis, keepdims: bool) -> Self:
        if not keepdims:
            return reduced
        axes = range(self.ndim) if axis is None else normalize_axis_tuple(axis, self.ndim)
        return reduced.like(np.expand_dims(reduced.data, tuple(axes)))

    def concrete(self) -> Array:
        return self.arithmetic.concrete(self.data)[..., 0]

    @property
    def path(self) -> Path | None:
        """What chooses one case, if this is a batch that may branch."""
        return None if self.arithmetic is EXACT or not (run := current.get()) else run.path

    def __len__(self) -> int:
        if self.data.ndim == 1:
            raise TypeError("a single number has no length")
        return len(self.data)

    def __iter__(self) -> Iterator[Self]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> Self:
        keys = key if type(key) is tuple else (key,)
        for axis, index in enumerate(keys):
            if isinstance(index, Value):
                part = self._indexed_by_value(keys, axis)
                break
        else:
            part = self.like(self.data[*keys, ALL])
        return self._part(part, "__getitem__", keys)

    def _indexed_by_value(self, keys: tuple[Any, ...], axis: int) -> Self:
        index, before, after = keys[axis], keys[:axis], keys[axis + 1 :]
        if index.arithmetic is EXACT or index.dtype == bool:
            return self[*before, index.as_index(), *after]
        lists = keys[: axis + 1]
        if all(_lines_up(k, index) for k in lists) and all(isinstance(k, slice) for k in after):
            rows = zip(*lists, strict=True)
            return cast(Self, stacked([self[*row, *after] for row in rows]))
        if not all(isinstance(_any_index(k), int | np.integer | slice) for k in keys):
            return self[*before, index.as_index(), *after]
        # Each case has its own index: pick the matching entry in each.
        arithmetic = index.arithmetic
        options = np.moveaxis(self.data_in(arithmetic), axis, 0)
        positions = np.arange(len(options))
        matches: Any = (index == positions) | (index == positions - len(options))
        arithmetic.require(matches.any().data)
        picked = options[0]
        for match, option in zip(matches.data[1:], options[1:], strict=True):
            picked = arithmetic.select(match, option, picked)
        return type(self)(picked, arithmetic)[*before, *after]

    def __setitem__(self, key: Any, value: Operand) -> None:
        keys = key if type(key) is tuple else (key,)
        value, is_mask = self.converted(value), isinstance(key, Value) and key.dtype == bool
        if is_mask and not value.ndim and key.shape == self.shape[: key.ndim]:
            mask = key.reshape(*key.shape, *[1] * (self.ndim - key.ndim))
            self.overwritten(numpy_twins[np.where](mask, value, self))
            return
        arithmetic, (old, new) = aligned(self, value)
        lanes = max(old.shape[-1], new.shape[-1])
        data = np.array(np.broadcast_to(old, (*self.shape, lanes)))
        data[*(k.as_index() if isinstance(k, Value) else k for k in keys), ALL] = new
        self.overwritten(self.made_of(data, arithmetic))

    def fill(self, value: Operand) -> None:
        self[...] = value

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        run = current.get()
        if run and not run.arrays_as_floats and (dtype is None or np.dtype(dtype) == object):
            run.gave_arrays = True
            entries = np.empty(self.size, dtype=object)
            for i, entry in enumerate(self.ravel()):
                entries[i] = entry
            return entries.reshape(self.shape)
        return np.asarray(self.plain(), dtype=dtype)

    def item(self) -> Self:
        return self.reshape(())

    def plain(self) -> Array:
        raise NotImplementedError

    def as_index(self) -> Any:
        return self.plain()


def written_into(out: Any, result: Value) -> Any:
    """A plain array may have other names, so it is written to even if it must get floats."""
    if isinstance(out, Value):
        return out.overwritten(result)
    if out.dtype == object:
        out[...] = np.array(result)
    else:
        out[...] = result.plain() if out.dtype.kind == "f" else result.as_index()
    return out


def _gives_a_view(key: Any) -> bool:
    """As in NumPy, integers and slices do, and lists give a copy."""
    return key is None or key is ... or isinstance(key, int | np.integer | slice)


def _is_number(key: Any) -> bool:
    return isinstance(key, Value) and key.dtype == float


def _any_index(key: Any) -> Any:
    """A computed index gives a view just as a fixed one does."""
    return 0 if _is_number(key) and not key.ndim else key


def _lines_up(key: Any, index: Value) -> bool:
    integers = _is_number(key) or np.asarray(key).dtype.kind == "i"
    return integers and np.shape(key) == index.shape == (max(index.size, 1),)


def aligned(*values: Value) -> tuple[Arithmetic, list[Array]]:
    """The values' data in one arithmetic. Exact values are constants to the other arithmetics."""
    arithmetic = next((v.arithmetic for v in values if v.arithmetic is not EXACT), EXACT)
    return arithmetic, [v.data_in(arithmetic) for v in values]


def stacked(values: list[Any]) -> Any:
    arithmetic, arrays = aligned(*values)
    if any(array.shape != arrays[0].shape for array in arrays):
        arrays = list(np.broadcast_arrays(*arrays))
    return values[0].made_of(np.array(arrays), arithmetic)


def holds_values(x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return x.dtype == object and any(isinstance(entry, Value) for entry in x.flat)
    return isinstance(x, Value) or (isinstance(x, list | tuple) and any(map(holds_values, x)))
