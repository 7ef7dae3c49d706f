"""Real code inside a claim: the partition that it returns, or the number."""

import copy
import math
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lemmata.definitions.partitions import Assignment, Partition
from lemmata.harness.language.outside import Call
from lemmata.harness.language.values import Number, Operand, number

FUNCTION_WORK, ESTIMATOR_WORK = 1e5, 4e5
"""What a call is taken to cost. Timing it would make a search depend on the machine."""


def cluster(algorithm: Any, data: Operand, /, **parameters: Any) -> Partition:
    """The partition that a function or a scikit-learn estimator gives for the data, as floats.

    A function returns a label for each point, or blocks of indices. An estimator is cloned and
    fitted. A negative label means noise, and such a point is a block of its own. `parameters` are
    passed to the function or set on the clone, with their exact numbers as floats.

    A witness stands only if the algorithm repeats its answers, and if it does not matter how
    numbers that are no floats were rounded.

    >>> cluster(lambda X, at: X[:, 0] > at, [[0], [5], [1]], at=2)
    [[0, 2], [1]]
    """
    if isinstance(algorithm, type) or not (is_estimator(algorithm) or callable(algorithm)):
        raise TypeError(
            f"cluster needs a function or an estimator such as KMeans(2), not {algorithm!r}"
        )

    def labels(data: Any, /, **parameters: Any) -> list[Any]:
        n = len(data)
        return as_labels(output_of(algorithm, data, **parameters), n)

    call = Call(labels, partial(name_of, algorithm), work_of(algorithm))
    return Partition.from_labels(
        (point,) if _is_noise(label) else label
        for point, label in enumerate(call.make(_as_data(data), **parameters))
    )


def measure(function: Any, /, *arguments: Any, **parameters: Any) -> Number:
    """The float or array that a function returns, as exactly the number that it is.

    Exact numbers reach the function as floats, and a partition as its labels. The result is
    rounded, so say in the claim how close it must be. If it is NaN, that is an error.

    >>> measure(np.mean, [[0], [0], [1]]) == number(1) / 3
    False
    """

    def floats(*arguments: Any, **parameters: Any) -> Any:
        result = np.asarray(output := function(*arguments, **parameters))
        if result.dtype.kind not in "biuf" or np.isnan(result).any():
            raise ValueError(f"it returned {output!r}, which is not a number")
        return result.tolist()

    def given(x: Any) -> Any:
        return np.array(x.labels) if isinstance(x, Partition | Assignment) else x

    result = Call(floats, partial(name_of, function), ESTIMATOR_WORK).make(
        *map(given, arguments), **{key: given(value) for key, value in parameters.items()}
    )
    return number(np.frompyfunc(_binary_value, 1, 1)(np.array(result, dtype=object)))


def _binary_value(x: float) -> Any:
    """A bare float would be read as the short decimal that it resembles."""
    return x if math.isinf(x) else Fraction(x)


def _as_data(data: Operand) -> Any:
    return data if isinstance(data, np.ndarray) and data.dtype.kind == "f" else number(data)


def is_estimator(algorithm: Any) -> bool:
    return hasattr(algorithm, "fit_predict") or hasattr(algorithm, "fit")


def work_of(algorithm: Any) -> float:
    inner = getattr(algorithm, "algorithm", None)
    return ESTIMATOR_WORK if is_estimator(algorithm) or is_estimator(inner) else FUNCTION_WORK


def output_of(algorithm: Any, data: Any, /, **parameters: Any) -> Any:
    """What the function returns, or the labels that a fresh copy of the estimator finds."""
    if not is_estimator(algorithm):
        return algorithm(data, **parameters)
    clone = getattr(algorithm, "__sklearn_clone__", partial(copy.deepcopy, algorithm))()
    if parameters:
        clone.set_params(**parameters)
    if hasattr(clone, "fit_predict"):
        return clone.fit_predict(data)
    clone.fit(data)
    return clone.labels_ if hasattr(clone, "labels_") else clone.predict(data)


def name_of(algorithm: Any) -> str:
    """The same in every run, so that results repeat."""
    if isinstance(algorithm, partial):
        return name_of(algorithm.func)
    text = type(algorithm).__name__ if " at 0x" in repr(algorithm) else repr(algorithm)
    return " ".join(getattr(algorithm, "__name__", text).split())


def is_merge_table(output: Any, n: int) -> bool:
    """Whether it has the form of SciPy's linkage matrix."""
    return isinstance(output, np.ndarray) and output.shape == (n - 1, 4) and output.dtype == float


def as_labels(output: Any, n: int) -> list[Any]:
    """One label for each of n points. Raises ValueError where the meaning is in any doubt."""
    if is_merge_table(output, n):
        raise ValueError("it returned a linkage matrix: cut it, as fcluster does")
    if isinstance(output, np.ndarray):
        output = (output[:, 0] if output.shape == (n, 1) else output).tolist()
    elif isinstance(output, Mapping) and set(output) == set(range(n)):
        output = [output[point] for point in range(n)]
    if not isinstance(output, Iterable) or isinstance(output, str | Mapping):
        raise ValueError(f"it returned {output!r}, not labels or blocks of indices")
    items = [item.item() if isinstance(item, np.generic) else item for item in output]
    if all(isinstance(item, Collection) and not isinstance(item, str) for item in items):
        return _labels_of_blocks(items, n)
    if len(items) != n:
        raise ValueError(f"it returned {len(items)} labels for {n} points")
    if not all(isinstance(x, int | str) or (type(x) is float and x.is_integer()) for x in items):
        raise ValueError(f"it returned {items}, but a label is an integer or a string")
    if set(items) == {-1, 1}:
        raise ValueError("-1 labels noise, but these look like signs: return `x > 0`, or blocks")
    return items


def _labels_of_blocks(blocks: list[Any], n: int) -> list[int]:
    indices = [point for block in blocks for point in block]
    if not all(isinstance(i, int | np.integer) for i in indices) or sorted(indices) != [*range(n)]:
        raise ValueError(f"it returned {blocks}, which is neither {n} labels nor a partition")
    labels: list[int] = Partition(blocks).labels.tolist()
    return labels


def _is_noise(label: Any) -> bool:
    return not isinstance(label, str) and label < 0
