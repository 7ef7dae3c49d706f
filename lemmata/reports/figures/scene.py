"""What a case offers to draw."""

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lemmata.reports.figures.svg import numeral
from lemmata.reports.values import Json, approximately, as_text, input_values, leaves, levels

Floats: TypeAlias = NDArray[np.float64]
Blocks: TypeAlias = list[list[int]]
MAX_PARTITIONS = 4
LARGEST = 1e100


@dataclass(frozen=True)
class Array:
    name: str
    kind: str | None
    """That of the input; None for a quantity that the predicate computed."""
    exact: Any
    floats: Floats

    def text(self, *index: int, room: int = 6) -> str:
        return brief(np.array(self.exact)[index], self.floats[index], room)


@dataclass(frozen=True)
class Clustering:
    name: str
    blocks: Blocks
    facts: tuple[str, ...] = ()

    def cluster_of(self, point: int) -> int:
        return next(j for j, block in enumerate(self.blocks) if point in block)


def brief(exact: str, approximate: float, room: int = 6) -> str:
    """The exact number where it fits."""
    text = re.sub(r"\*?sqrt\((\d+)\)", r"√\1", exact).replace("-", "−")
    fits = len(text) <= room and not re.search(r"/\d+√", text)
    return text if fits else "≈" + numeral(float(f"{approximate:.{max(2, room - 3)}g}"))


class Scene:
    def __init__(self, case: Json, record: Json) -> None:
        self.values = input_values(case, record)
        self.own = {step["text"]: step for step in case.get("steps", [])}
        for level in levels(case):
            comparison = level.get("comparison") or {}
            sides = [comparison[side] for side in ("left", "right") if side in comparison]
            for step in [*level.get("steps", []), *sides]:
                self.values.setdefault(step["text"], step)
        for name, value in list(self.values.items()):
            if value.get("kind") == "chains":
                self.values |= {f"{name}[{i}]": C for i, C in enumerate(value["value"])}
        self.arrays = [a for item in self.values.items() if (a := _array(*item)) is not None]

    def of_kind(self, *kinds: str | None) -> list[Array]:
        return [array for array in self.arrays if array.kind in kinds]

    def of_type(self, type: str) -> dict[str, Any]:
        return {name: x["value"] for name, x in self.values.items() if x["type"] == type}

    def clusterings(self, n: int) -> list[Clustering]:
        """The distinct partitions of n points, each with the numbers that depend on it alone."""
        partitions, distinct = self.of_type("partition"), dict[str, Clustering]()
        for name, blocks in partitions.items():
            if sorted(leaves(blocks)) == list(range(n)):
                facts = [
                    f"{text} = {as_text(step)}"
                    for text, step in self.own.items()
                    if step["type"] == "number" and isinstance(step["value"], str)
                    if {*re.findall(r"\w+", text)} & {*partitions} == {name} and "len(" not in text
                ]
                short = tuple(fact for fact in facts if len(fact) <= 44)[:2]
                distinct.setdefault(str(blocks), Clustering(name, blocks, short))
        return list(distinct.values())[:MAX_PARTITIONS]


def _array(name: str, described: Json) -> Array | None:
    """None if floats cannot hold it."""
    if described["type"] != "number":
        return None
    exact = described["value"]
    numbers = [*map(approximately, leaves(exact), leaves(described.get("decimal") or exact))]
    if not all(x is not None and abs(x) < LARGEST for x in numbers):
        return None
    return Array(name, described.get("kind"), exact, np.reshape(np.array(numbers), np.shape(exact)))
