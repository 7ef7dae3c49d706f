"""The baseline: ordinary Hypothesis strategies, with `target()` on the claim's margin.

Entries are integers, which `target()` climbs best, of a drawn magnitude: small for ties, large for
narrow regions. Inputs are built to be valid, not filtered. An unmet premise is a low target, not a
rejection, so that Hypothesis can climb into it. Only the predicate and its margin are Lemmata's.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st

from lemmata import Claim, Partition
from lemmata.harness.evaluation import OffTheBatchPath, decide, in_domain, screen
from lemmata.harness.space import Cases
from lemmata.strategies.spans import span

FIRST_ROUND = 200
"""Only the second half of a run climbs, so runs start short and double until time is up."""
MAGNITUDES = st.sampled_from([4, 30, 1000])


def exactly(n, elements, **options):
    return st.lists(elements, min_size=n, max_size=n, **options)


def symmetric(draw, n, elements):
    upper = np.zeros((n, n))
    upper[np.triu_indices(n, 1)] = draw(exactly(n * (n - 1) // 2, elements))
    return upper + upper.T


def points(draw, n, earlier, dim, distinct):
    d, bound = draw(st.sampled_from(span("dim", dim, 100))), max(draw(MAGNITUDES), n)
    return np.array(draw(exactly(n, st.tuples(*[st.integers(-bound, bound)] * d), unique=distinct)))


def distances(draw, n, earlier, metric):
    D = symmetric(draw, n, st.integers(1, draw(MAGNITUDES)))
    for via in range(n) if metric else ():
        D = np.minimum(D, D[:, [via]] + D[via])
    return D


def enhancements(draw, n, earlier, of, clustering):
    factors, labels = 1 + symmetric(draw, n, st.integers(0, 16)) / 4, earlier[clustering].labels
    return np.where(labels[:, None] == labels, earlier[of] / factors, earlier[of] * factors)


def graphs(draw, n, earlier, weighted, connected):
    """A spanning tree, with a few more edges or with any."""
    weights = st.integers(1, draw(MAGNITUDES)) if weighted else st.just(1)
    vertices = st.integers(0, n - 1)
    W = symmetric(draw, n, st.just(0) | weights) if draw(st.booleans()) else np.zeros((n, n))
    edges = [(v, draw(st.integers(0, v - 1))) for v in range(1, n)] if connected else []
    for u, v in edges + draw(st.lists(st.tuples(vertices, vertices), max_size=2 * n)):
        W[u, v] = W[v, u] = draw(weights) * (u != v)
    return W


def partitions(draw, n, earlier, k):
    blocks = draw(st.sampled_from(span("k", k, n)))
    labels = [*range(blocks), *draw(exactly(n - blocks, st.integers(0, blocks - 1)))]
    return Partition.from_labels(draw(st.permutations(labels)))


def refinements(draw, n, earlier, of, splits):
    blocks = [list(block) for block in earlier[of]]
    hypothesis.assume(room := span("splits", splits, n - len(blocks)))
    for _ in range(draw(st.sampled_from(room))):
        at = draw(st.sampled_from([i for i, block in enumerate(blocks) if len(block) > 1]))
        block, cut = draw(st.permutations(blocks[at])), draw(st.integers(1, len(blocks[at]) - 1))
        blocks[at : at + 1] = block[:cut], block[cut:]
    return Partition(sorted(Partition(blocks)))


def reals(draw, n, earlier, low, high):
    return draw(st.floats(low, high))


KINDS = {
    f.__name__: f for f in (points, distances, enhancements, graphs, partitions, refinements, reals)
}


@st.composite
def cases(draw, claim: Claim) -> Cases:
    """One lane of floats."""
    n, values = draw(st.sampled_from(claim.sizes)), {}
    for name, kind in claim.inputs.items():
        if kind.kind == "choices":
            values[name] = draw(st.sampled_from(kind.options))
        else:
            values[name] = KINDS[kind.kind](draw, n, values, **kind.arguments)
    arrays = {name: np.asarray(values[name], dtype=float) for name in claim.space.numeric}
    entries = {name: claim.inputs[name].entries(x[..., None]) for name, x in arrays.items()}
    return Cases(n, values | {name: x.shape for name, x in arrays.items()}, entries)


class Refuted(Exception):
    pass


class TimeUp(BaseException):
    pass


def refute(
    claim: Claim, seed: int, has_time: Callable[[], bool], on_witness: Callable[[dict], None]
) -> None:
    """Search and shrink while there is time. `on_witness` hears of each confirmed witness."""
    in_floats = bool(claim.space.numeric)

    def test(case: Cases) -> None:
        nonlocal in_floats
        if not has_time():
            raise TimeUp
        try:
            outcome = screen(claim, case) if in_floats else None
        except OffTheBatchPath:
            outcome, in_floats = None, False
        if outcome is None or outcome.witnesses[0]:
            outcome = decide(claim, exact := case.exact())
            if outcome.witnesses[0] and not outcome.left_for_floats and in_domain(claim, exact):
                on_witness({"n": case.n, "inputs": claim.space.to_json(exact)})
                raise Refuted
        if outcome.margin[0]:
            hypothesis.target(float(outcome.score[0]))

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.target, Phase.shrink],
    )
    with suppress(Refuted, TimeUp):
        for restart in count():
            length = hypothesis.settings(settings, max_examples=FIRST_ROUND << restart)
            hypothesis.seed(seed << 32 | restart)(length(hypothesis.given(cases(claim))(test)))()
