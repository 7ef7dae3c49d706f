"""Several inputs drawn together, for a user's own Hypothesis test."""

from typing import Any

from hypothesis import strategies as st

from lemmata.harness.inputs import kept_points
from lemmata.harness.space import Space
from lemmata.strategies.spans import Span, span


@st.composite
def cases(draw: st.DrawFn, /, n: Span = (2, 8), **inputs: Any) -> dict[str, Any]:
    """A dictionary of inputs, named as in `forall`, that share one size n."""
    space = Space(inputs)
    sizes = [size for size in span("n", n, 10_000) if space.has_size(size)]
    return space.draw(draw, *draw(kept_points(sizes)))
