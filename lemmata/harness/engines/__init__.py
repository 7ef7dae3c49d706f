"""The engines, in the order in which they run. Each is a function of a Search."""

from collections.abc import Callable
from typing import NamedTuple

from lemmata.harness.engines.climb import climb
from lemmata.harness.engines.enumeration import enumerate_small, enumeration_share
from lemmata.harness.engines.replay import replay
from lemmata.harness.engines.sampling import draw_examples
from lemmata.harness.engines.solve import solve, solving_share
from lemmata.harness.search import Search


class Engine(NamedTuple):
    run: Callable[[Search], None]
    share: Callable[[Search], float]
    """The most that it may take of the budget that is left."""


ENGINES = {
    "replay": Engine(replay, lambda search: 0.5),
    "enumerate": Engine(enumerate_small, enumeration_share),
    "hypothesis": Engine(draw_examples, lambda search: 1 if search.space.plain else 0.02),
    "solve": Engine(solve, solving_share),
    "climb": Engine(climb, lambda search: 1),
}
