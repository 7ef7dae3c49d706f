"""Exact values as the results hold them."""

from fractions import Fraction
from typing import Any

import numpy as np

from lemmata.harness.arithmetic.constants import intended
from lemmata.harness.evidence import Json
from lemmata.harness.language.values import Number, Proposition, number
from lemmata.harness.space import texts

MAX_ENTRIES = 100
MAX_ITEMS = 12


def describe(value: Any) -> Json:
    """A value's type and content in JSON, with decimals beside numbers; empty if it has none."""
    if isinstance(value, Proposition):
        return {} if value.ndim or not value.concrete() else describe(bool(value.concrete() > 0))
    if isinstance(value, bool | np.bool_):
        return {"type": "truth", "value": bool(value)}
    if hasattr(value, "described") and not isinstance(value, type):
        return dict(value.described())
    if is_numeric(value):
        if not 0 < (value := number(value)).size <= MAX_ENTRIES:
            return {}
        decimals = np.vectorize(_decimal, otypes=[object])(value.concrete())
        return {"type": "number", "value": texts(value), "decimal": decimals.tolist()}
    if isinstance(value, list | tuple) and 0 < len(value) <= MAX_ITEMS:
        items = [*map(describe, value)]
        return {"type": "sequence", "value": items} if all(items) else {}
    if isinstance(value, set | frozenset | dict) and (text := _of_indices(value)):
        return {"type": "text", "value": text}
    return {"type": "text", "value": value} if isinstance(value, str) else {}


def _of_indices(value: Any) -> str | None:
    """Sets and dictionaries of integers, such as each point's neighbours."""
    if isinstance(value, int | np.integer):
        return str(value)
    if not isinstance(value, set | frozenset | dict | list | tuple) or len(value) > MAX_ITEMS:
        return None
    if not all(items := [_of_indices(item) or "" for item in value]):
        return None
    if isinstance(value, list | tuple):
        return f"({', '.join(items)})"
    if isinstance(value, dict):
        entries = [*map(_of_indices, value.values())]
        return f"{{{', '.join(map('{}: {}'.format, items, entries))}}}" if all(entries) else None
    return f"{{{', '.join(sorted(items, key=lambda item: (len(item), item)))}}}"


def is_numeric(value: Any) -> bool:
    if isinstance(value, float):
        return not np.isfinite(value) or intended(value) is not None
    if isinstance(value, np.ndarray):
        is_small = value.dtype == float and value.size <= MAX_ENTRIES
        return value.dtype.kind in "iu" or (is_small and all(map(is_numeric, value.flat)))
    return isinstance(value, Number | int | np.integer | Fraction) and not isinstance(value, bool)


def _decimal(x: Any) -> str:
    try:
        return f"{float(x):.6g}"
    except OverflowError:
        return "beyond floats"
