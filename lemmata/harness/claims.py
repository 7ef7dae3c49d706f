"""Declaring a claim: `claim`, `forall` and `exists`."""

import dis
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, overload

from hypothesis.errors import InvalidArgument

from lemmata.harness.language.reading import as_mathematics, hold_sources
from lemmata.harness.language.run import claim_files, place
from lemmata.harness.space import Space

Expectation = Literal["true", "false", "open"]
Standing = Literal["text", "erratum", "repair", "reading", "question", "denied", "ours"]
Predicate = Callable[..., Any]
MAX_N = 200


class InvalidClaim(ValueError):
    """A claim is declared wrongly. Raised when it is used, so that the others still run."""


class Cell(NamedTuple):
    """A claim's place in the report's table of algorithms and axioms."""

    algorithm: str
    axiom: str
    note: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Claim:
    predicate: Predicate
    quantifier: Literal["forall", "exists"] = "forall"
    inputs: dict[str, Any] = field(default_factory=dict)
    expect: Expectation = "true"
    source: str | None = None
    min_n: int = 2
    max_n: int = 8
    standing: Standing | None = None
    reading: str | None = None
    repair: str | None = None
    uses: tuple[str, ...] = ()
    effort: float = 1
    cell: Cell | None = None
    name: str | None = None
    """Its id, for a claim that is made by code."""
    waived: frozenset[str] = frozenset()
    """The labels of premises to ignore."""
    focus: str | None = None
    """The source text of one comparison, to be taken as the whole conclusion."""

    def __post_init__(self) -> None:
        claim_files.add(self.filename)

    def __call__(self, *args: Any, **inputs: Any) -> Any:
        """The predicate, so that one claim can be stated through another."""
        return self.mathematics(*args, **inputs)

    def __repr__(self) -> str:
        return f"<claim {self.id}>"

    @property
    def filename(self) -> str:
        return str(inspect.unwrap(self.predicate).__code__.co_filename)

    @property
    def line(self) -> int:
        return int(inspect.unwrap(self.predicate).__code__.co_firstlineno)

    @property
    def id(self) -> str:
        return self.name or f"{Path(self.filename).stem}.{self.predicate.__name__}"

    @property
    def statement(self) -> str:
        return inspect.getdoc(self.predicate) or ""

    @property
    def expects_witness(self) -> bool:
        return self.expect == ("false" if self.quantifier == "forall" else "true")

    @cached_property
    def mathematics(self) -> Predicate:
        predicate: Predicate = as_mathematics(self.predicate)
        return predicate

    @cached_property
    def asserts(self) -> bool:
        """Whether it concludes by `assert`, and so may return nothing."""
        return any(
            "AssertionError" in step.argrepr or step.opname == "LOAD_ASSERTION_ERROR"
            for step in dis.get_instructions(inspect.unwrap(self.predicate))
        )

    @cached_property
    def space(self) -> Space:
        if self.expect not in ("true", "false", "open"):
            raise self._invalid(f'expect must be "true", "false" or "open", not {self.expect!r}')
        if not (type(self.min_n) is type(self.max_n) is int and 1 <= self.min_n <= self.max_n):
            raise self._invalid(f"no size n has min_n = {self.min_n} <= n <= max_n = {self.max_n}")
        if self.max_n > MAX_N:
            raise self._invalid(f"max_n = {self.max_n} is past the limit of {MAX_N}")
        try:
            inspect.signature(self.predicate).bind(**self.inputs)
        except TypeError as error:
            raise self._invalid(f"its inputs do not match its arguments: {error}") from None
        try:
            return Space(self.inputs)
        except InvalidArgument as error:
            raise self._invalid(str(error)) from None

    @cached_property
    def sizes(self) -> list[int]:
        """The sizes at which its inputs exist."""
        last = self.max_n if self.space.sized else self.min_n
        if sizes := [n for n in range(self.min_n, last + 1) if self.space.has_size(n)]:
            return sizes
        inputs = ", ".join(f"{name}={kind!r}" for name, kind in self.inputs.items())
        raise self._invalid(f"no size from {self.min_n} to {self.max_n} allows {inputs}")

    def widened(self, n: int) -> "Claim":
        """With sizes up to n, as a sweep searches it. A claim about a single size keeps to it."""
        return replace(self, max_n=min(n, MAX_N)) if self.min_n < self.max_n < n else self

    def _invalid(self, cause: str) -> InvalidClaim:
        return InvalidClaim(f"{cause} ({place(self.filename, self.line)})")


Decorator = Callable[[Predicate], Claim]


def _declaring(**fields: Any) -> Decorator:
    def declare(target: Predicate) -> Claim:
        if not isinstance(target, Claim):
            hold_sources((target := Claim(target)).filename)
        return replace(target, **fields)

    return declare


@overload
def claim(predicate: Predicate, /) -> Claim: ...
@overload
def claim(*, expect: Expectation = ..., **details: Any) -> Decorator: ...
def claim(  # type: ignore[misc]
    predicate: Predicate | None = None,
    /,
    *,
    expect: Expectation = "true",
    source: str | None = None,
    min_n: int = 2,
    max_n: int = 8,
    standing: Standing | None = None,
    reading: str | None = None,
    repair: str | None = None,
    uses: Sequence[str] = (),
    effort: float = 1,
    cell: tuple[str, str] | tuple[str, str, str] | None = None,
) -> Claim | Decorator:
    """Declare a claim, to be searched at sizes `min_n` to `max_n`.

    `standing` says how it relates to its `source`, and `reading` what we chose where the text
    leaves room. `repair` is the id of its repaired form, and `uses` are the ids of the claims
    that its proof rests on. `effort` multiplies the default amount of search. `cell` is the
    `(algorithm, axiom)` under which the report tabulates it, and may end with a note.
    """
    if isinstance(uses, str):
        raise TypeError(f"uses takes a list of ids: write uses=[{uses!r}]")
    for text in (source, standing, reading, repair, *uses, *(cell or ())):
        if not isinstance(text, str | None):
            raise TypeError(f"a claim's source, reading, ids and cell are strings, not {text!r}")
    declare = _declaring(
        expect=expect,
        source=source,
        min_n=min_n,
        max_n=max_n,
        standing=standing,
        reading=reading,
        repair=repair,
        uses=tuple(uses),
        effort=effort,
        cell=Cell(*cell) if cell else None,
    )
    return declare if predicate is None else declare(predicate)


def forall(**inputs: Any) -> Decorator:
    """The predicate holds for all these inputs, which share one size n."""
    return _declaring(quantifier="forall", inputs=inputs)


def exists(**inputs: Any) -> Decorator:
    """The predicate holds for some choice of these inputs, which share one size n."""
    return _declaring(quantifier="exists", inputs=inputs)
