"""Checking a claim from Python."""

from html import escape
from typing import Any

from lemmata.harness.checking import Options, investigate
from lemmata.harness.claims import Claim
from lemmata.harness.records import record
from lemmata.reports.text import describe


class Result(dict[str, Any]):
    """A claim's entry in `results.json`. A prompt shows its worked check; a notebook, its page."""

    def __repr__(self) -> str:
        return describe(self)

    def _repr_html_(self) -> str:
        from lemmata.reports.site import lone_page

        # A frame keeps the page's styles and the notebook's apart.
        style = "width: 100%; height: 44rem; border: 0; resize: vertical"
        page = escape(lone_page(self))
        return f'<iframe title="{escape(self["id"])}" style="{style}" srcdoc="{page}"></iframe>'


def check(
    claim: Claim,
    *,
    seed: int = 0,
    budget: float | None = None,
    engine: str | None = None,
    diagnose: bool = False,
    prove: bool = False,
) -> Result:
    """Search afresh, for `budget` seconds or a fixed amount of work. It writes no file.

    `diagnose` drops each premise in turn and rates each inequality. `prove` follows the search
    with a proof, size by size.
    """
    if not isinstance(claim, Claim):
        raise TypeError(f"check needs a claim, not {claim!r}: decorate it with @forall or @exists")
    if budget is not None and not budget > 0:
        raise ValueError(f"the budget must be a positive number of seconds, not {budget!r}")
    options = Options(seed, budget, engine, diagnose=diagnose, prove=prove)
    return Result(record(claim, investigate(claim, options)))
