"""An algorithm under test: what it takes, what it promises, and how to call it."""

import inspect
import random
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lemmata.axioms.data import KINDS, Kind
from lemmata.definitions.implementations import (
    as_labels,
    is_estimator,
    is_merge_table,
    name_of,
    output_of,
)
from lemmata.definitions.linkage import METHODS
from lemmata.harness.language.outside import Call, OutsideError, global_random_state

COUNT_NAMES = ("n_clusters", "k", "n_components")
SEED_NAMES = ("random_state", "seed", "rng")


class Unsuitable(ValueError):
    """The algorithm cannot be tested as it is described."""


@dataclass(frozen=True, eq=False)
class Implementation:
    """A function or an estimator, as `cluster` takes them, or one that returns a linkage matrix.

    `on` is "points", "distances" or "graphs". `promises` names the axioms that it must meet.
    `linkage` is the rule by which it claims to merge. `k` fixes the number of clusters, and `dim`
    the dimension of points. `parameters` are passed to the function, or set on the estimator.
    `effort` multiplies the amount of search.
    """

    algorithm: Any
    on: str | None = None
    promises: Collection[str] | None = None
    linkage: str | None = None
    k: int | None = None
    dim: int | None = None
    min_n: int = 3
    max_n: int = 6
    parameters: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None
    effort: float = 1

    def __post_init__(self) -> None:
        algorithm = self.algorithm
        if isinstance(algorithm, type) or not (is_estimator(algorithm) or callable(algorithm)):
            raise Unsuitable(f"{algorithm!r} is not a function, or an estimator such as KMeans()")
        if self.on not in (None, *KINDS):
            raise Unsuitable(f"an algorithm works on {', '.join(KINDS)}, not on {self.on!r}")
        if self.linkage not in (None, *METHODS):
            raise Unsuitable(f"there is no linkage {self.linkage!r}: try {', '.join(METHODS)}")
        if not 3 <= self.min_n <= self.max_n or not 1 <= (self.k or 1) < self.max_n:
            raise Unsuitable("the sizes must have 3 <= min_n <= max_n, and k < max_n")

    def __repr__(self) -> str:
        given = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items())
        return self.name or name_of(self.algorithm) + f" with {given}" * bool(given)

    @property
    def slug(self) -> str:
        """Its name, fit for an id and a file."""
        return "_".join(re.findall(r"[a-z0-9]+", repr(self).lower()))[:80] or "algorithm"

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Its parameters, each with its value or default."""
        if hasattr(self.algorithm, "get_params"):
            return {**self.algorithm.get_params(), **self.parameters}
        named = self._arguments[1:]
        return {parameter.name: parameter.default for parameter in named} | {**self.parameters}

    @cached_property
    def _arguments(self) -> list[inspect.Parameter]:
        try:
            return list(inspect.signature(self.algorithm).parameters.values())
        except (TypeError, ValueError):  # An estimator or a compiled function has no signature.
            return []

    def _keys(self, names: Collection[str]) -> list[str]:
        """A pipeline's parameters are named `step__name`."""
        return [key for name in names for key in self.settings if key.split("__")[-1] == name]

    @cached_property
    def kind(self) -> Kind:
        if self.on:
            return KINDS[self.on]
        first = self._arguments[0].name if self._arguments else ""
        if self.settings.get("metric") == "precomputed" or re.match("D$|dist", first):
            return KINDS["distances"]
        if self.settings.get("affinity") == "precomputed" or re.match("[AW]$|adj|graph", first):
            return KINDS["graphs"]
        return KINDS["points"]

    @cached_property
    def rule(self) -> str | None:
        """The linkage that its merges should follow."""
        named = self.linkage or self.settings.get("linkage")
        return named if isinstance(named, str) and named in METHODS else None

    @cached_property
    def count_key(self) -> str | None:
        """The parameter that asks for a number of clusters, unless it is switched off."""
        keys = self._keys(COUNT_NAMES)[:1]
        is_off = keys and is_estimator(self.algorithm) and self.settings[keys[0]] is None
        return keys[0] if keys and not is_off else None

    @property
    def counts(self) -> tuple[int | None, ...]:
        """The numbers of clusters to ask for; None where it chooses for itself."""
        if fixed := self.k or self.parameters.get(self.count_key or ""):
            return (fixed,)
        return (2, 3) if self.count_key or self.returns_tree else (None,)

    @property
    def is_hierarchical(self) -> bool:
        return self.returns_tree or bool(self.rule and self.count_key)

    @property
    def returns_tree(self) -> bool:
        return self._probe[0]

    @property
    def is_randomised(self) -> bool:
        """It takes a seed, or was seen to draw from a global generator."""
        return self._probe[1] or bool(self._keys(SEED_NAMES))

    @cached_property
    def _probe(self) -> tuple[bool, bool]:
        """Whether it returns a tree, and whether it draws, on data with ties and without."""

        def look(data: Any) -> tuple[bool, bool]:
            with _seeded_globally(0):
                before = global_random_state()
                output = self._output(data, self.k or 2, 0)
                draws = global_random_state() != before
            if not (is_tree := is_merge_table(output, len(data))):
                as_labels(output, len(data))
            return is_tree, draws

        try:
            seen = [
                Call(look, self.__repr__, 0).make(data)
                for data in self.kind.specimens(max(self.min_n, (self.k or 2) + 1), self.dim or 2)
            ]
        except OutsideError as error:
            raise Unsuitable(
                f"{error}\nIt was given {self.kind.name}, as an array: say so if it needs "
                "another kind of data, more points or other parameters."
            ) from None
        return seen[0][0], any(draws for _, draws in seen)

    def _output(self, data: Any, k: int | None, seed: int) -> Any:
        parameters = dict(self.parameters)
        for key in self._keys(SEED_NAMES):
            own = self.settings[key]
            parameters[key] = seed + (own if type(own) is int else 0)
        if self.count_key:
            parameters[self.count_key] = k
        return output_of(self.algorithm, data, **parameters)

    def __call__(self, data: Any, k: int | None = None, seed: int = 0) -> Any:
        """Its labels for these floats. The same seed gives the same, wherever it can be set."""
        with _seeded_globally(seed):
            output = self._output(data, k, seed)
        return _cut(output, k) if k and self.returns_tree else output


def _cut(merges: Any, k: int) -> list[list[int]]:
    """After the first n − k merges. SciPy's `cut_tree` goes by height, which can differ."""
    n = len(merges) + 1
    clusters = {point: [point] for point in range(n)}
    for step, (left, right) in enumerate(merges[: n - k, :2].astype(int).tolist()):
        clusters[n + step] = sorted(clusters.pop(left) + clusters.pop(right))
    return list(clusters.values())


@contextmanager
def _seeded_globally(seed: int) -> Iterator[None]:
    python, numpy = random.getstate(), np.random.get_state(legacy=False)
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
