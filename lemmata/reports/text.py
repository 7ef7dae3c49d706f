"""A claim's result as plain text, for the terminal and for a pytest failure."""

from collections.abc import Iterator
from typing import Any


def plain(value: Any) -> str:
    return f"[{', '.join(map(plain, value))}]" if isinstance(value, list) else str(value)


def worked_check(case: dict[str, Any]) -> Iterator[str]:
    for name, value in case.get("inputs", {}).items():
        yield f"{name} = {plain(value)}"
    for premise in case.get("premises", []):
        yield f"premise: {premise['label']}"
    for step in case.get("steps", []):
        yield f"{step['text']}  is  {plain(step['value'])}"
    if comparison := case.get("comparison"):
        yield f"since {comparison['left']['value']} {comparison['relation']} {comparison['right']['value']}"


def describe(record: dict[str, Any]) -> str:
    case = record["witness"] or record["error"] or record["suspect"] or {}
    heading = (
        f"{record['id']}: {record['verdict']} (expected {record['expect']}): {record['reason']}"
    )
    return "\n".join([heading, *(f"  {line}" for line in worked_check(case))])
