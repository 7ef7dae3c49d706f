"""Names for the arrays and callbacks that the audit passes around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Integers = NDArray[Any]
"""Exact whole numbers: Python ints, or int64 where nothing can overflow."""
Texts = NDArray[np.object_]

Advance = Callable[[float], None]
"""Told what share of a stage is done."""
