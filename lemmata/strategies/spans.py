"""Arguments that are a number or an inclusive (low, high)."""

from typing import TypeAlias

from hypothesis.errors import InvalidArgument

Span: TypeAlias = int | tuple[int, int] | None


def span(name: str, given: Span, limit: int) -> range:
    """The allowed values, from 1 up to the limit."""
    match given:
        case None:
            return range(1, limit + 1)
        case int(only) if only >= 1:
            return range(only, min(only, limit) + 1)
        case (int(low), int(high)) if 1 <= low <= high:
            return range(low, min(high, limit) + 1)
    raise InvalidArgument(
        f"{name}={given!r} must be a positive integer or (low, high), low <= high"
    )
