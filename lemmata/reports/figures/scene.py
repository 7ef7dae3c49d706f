"""What a case offers to draw."""

import re
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lemmata.reports.figures.svg import numeral
from lemmata.reports.values import (
    Json,
    approximately,
    as_text,
    input_values,
    leaves,
    levels,
    tidied,
)

Floats: TypeAlias = NDArray[np.float64]
Blocks: TypeAlias = list[list[int]]
DATA = ("points", "graphs", "distances", "enhancements")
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
        return brief(str(np.array(self.exact)[index]), self.floats[index], room)


@dataclass(frozen=True)
class Clustering:
    name: str
    blocks: Blocks
    facts: tuple[str, ...] = ()

    def cluster_of(self, point: int) -> int:
        return next(j for j, block in enumerate(self.blocks) if point in block)


def brief(exact: str, approximate: float, room: int = 6) -> str:
    """The exact number where it fits."""
    text = re.sub(r"\*?sqrt\((\d+)\)", r"√\1", tidied(exact)).replace("-", "−")
    return (
        text if len(text) <= room else "≈" + numeral(float(f"{approximate:.{max(2, room - 3)}g}"))
    )


class Scene:
    def __init__(self, case: Json, record: Json) -> None:
        self.values = input_values(case, record)
        self.own = {step["text"]: step for step in case.get("steps", [])}
        for level in levels(case):
            comparison = level.get("comparison") or {}
            sides = [comparison[side] for side in ("left", "right") if side in comparison]
            for step in [*level.get("steps", []), *sides]:
                self.values.setdefault(step["text"], step)
        for premise in case.get("premises", []):
            self.values |= {
                s["text"]: s for s in premise.get("steps", []) if "risk of" in s["text"]
            }
        for name, value in list(self.values.items()):
            if value.get("kind") == "chains":
                self.values |= {f"{name}[{i}]": C for i, C in enumerate(value["value"])}
        self.arrays = [a for item in self.values.items() if (a := _array(*item)) is not None]

    def of_kind(self, *kinds: str | None) -> list[Array]:
        return [array for array in self.arrays if array.kind in kinds]

    def of_type(self, type: str) -> dict[str, Any]:
        return {name: x["value"] for name, x in self.values.items() if x["type"] == type}

    def data(self) -> list[Array]:
        """The points, graphs and distances; and what is made from the first to be clustered."""
        given = self.of_kind(*DATA)
        made = [
            replace(array, kind=given[0].kind)
            for array in self.of_kind(None)
            if given and array.floats.shape == given[0].floats.shape and array.name.isidentifier()
            if any(array.name in _words(name) for name in self.of_type("partition"))
        ]
        return given[:1] + made if made else given

    def clusterings(self, n: int, of: Array | None = None) -> list[Clustering]:
        """The distinct partitions of n points, each with the numbers that depend on it alone.

        With `of`, those whose text names other data are left out.
        """
        partitions, distinct = self.of_type("partition"), dict[str, Clustering]()
        others = {array.name for array in self.data()} - {of.name} if of else set()
        for name, blocks in partitions.items():
            if sorted(leaves(blocks)) == list(range(n)) and not others & _words(name):
                facts = [
                    f"{text} = {as_text(step)}"
                    for text, step in self.own.items()
                    if step["type"] == "number" and isinstance(step["value"], str)
                    if not others & _words(text)
                    if _words(text) & {*partitions} == {name} and "len(" not in text
                ]
                short = tuple(fact for fact in facts if len(fact) <= 44)[:2]
                first = next(iter(distinct.values()), None)
                matched = _like(blocks, first.blocks) if first else blocks
                distinct.setdefault(str(sorted(blocks)), Clustering(name, matched, short))
        return list(distinct.values())[:MAX_PARTITIONS]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _like(blocks: Blocks, earlier: Blocks) -> Blocks:
    """In the order that keeps most points in the colour that they had."""
    rest, ordered = list(blocks), []
    for old in earlier[: len(blocks)]:
        ordered.append(max(rest, key=lambda block: len({*block} & {*old})))
        rest.remove(ordered[-1])
    return ordered + rest


def _array(name: str, described: Json) -> Array | None:
    """None if floats cannot hold it."""
    if described["type"] != "number":
        return None
    exact = described["value"]
    numbers = [*map(approximately, leaves(exact), leaves(described.get("decimal") or exact))]
    if not all(x is not None and abs(x) < LARGEST for x in numbers):
        return None
    return Array(name, described.get("kind"), exact, np.reshape(np.array(numbers), np.shape(exact)))
