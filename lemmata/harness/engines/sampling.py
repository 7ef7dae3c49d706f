"""The hypothesis engine: the inputs' own strategies, with `target()` on the margin."""

from typing import Any
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from lemmata.harness.effort import METER
from lemmata.harness.evaluation import UNMET, PredicateError
from lemmata.harness.search import Found, Search
from lemmata.harness.space import Cases

ROUND = 500
SHRINKING_CALLS = 400


class Witness(Exception):
    """Tells Hypothesis to shrink."""


class Stop(BaseException):
    """Leaves Hypothesis at once."""


def draw_examples(search: Search) -> None:
    # Hypothesis draws constants from whichever modules are loaded, so a seed would not repeat.
    with patch.object(providers, "_get_local_constants", Constants):
        providers.CONSTANTS_CACHE.cache.clear()
        while _round(search):
            pass


def _round(search: Search) -> bool:
    """Returns whether Hypothesis has more to offer."""
    witnesses: list[Cases] = []
    calls = 0

    @hypothesis.seed(int(search.rng.integers(1 << 62)))
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=ROUND,
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.target, Phase.shrink],
    )
    @hypothesis.given(st.data())
    def attempt(data: Any) -> None:
        nonlocal calls
        calls += 1
        n = data.draw(st.sampled_from(search.sizes))
        case = search.space.case(n, search.space.draw(data.draw, n, range(n)))
        METER.work += 900_000 + 50_000 * case.width
        try:
            hypothesis.target(max(search.attempt_exactly(case), 2 * UNMET))
        except Found as found:
            witnesses.append(found.case)
            # Our own shrinker knows every input but a plain strategy better.
            raise (
                Witness if search.space.plain and calls < ROUND + SHRINKING_CALLS else Stop
            ) from None
        except PredicateError as error:
            raise Stop(error) from None
        if not witnesses:
            search.budget.check()

    try:
        attempt()
    except (Witness, Unsatisfiable):
        pass
    except Stop as stop:
        if not witnesses:
            raise stop.args[0] from None
    if witnesses:
        raise Found(witnesses[-1])
    return calls >= ROUND
