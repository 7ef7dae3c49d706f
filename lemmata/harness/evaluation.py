"""Running a predicate, on a batch or on one exact case."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from itertools import groupby
from operator import itemgetter
from pathlib import PurePath
from typing import Any

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from lemmata.harness.arithmetic.attention import Attention, attention
from lemmata.harness.arithmetic.base import Array, NeedsOneCase
from lemmata.harness.arithmetic.batch import BATCH
from lemmata.harness.arithmetic.exact import EXACT, undecided
from lemmata.harness.claims import Claim
from lemmata.harness.effort import METER
from lemmata.harness.language.arrays import Value
from lemmata.harness.language.callees import Failed
from lemmata.harness.language.functions import every
from lemmata.harness.language.paths import Path
from lemmata.harness.language.reading import as_mathematics
from lemmata.harness.language.run import (
    Indeterminate,
    Run,
    Unmet,
    authors_line,
    current,
    is_authors,
    place,
)
from lemmata.harness.language.values import Proposition, proposition
from lemmata.harness.space import Cases
from lemmata.harness.watch import WATCH, Hung

UNDEFINED = Proposition(EXACT.truth(np.zeros(1)), EXACT)
UNMET = -1000.0
REPEATS = 16
"""How many more calls of outside code, in all, must agree before a witness stands."""
ROUNDINGS = 24
"""And how many other roundings of its input, if that was rounded."""
KEPT_STATE = (
    "the predicate uses numbers that it kept from another case: for a cache, use @remembered"
)


class OffTheBatchPath(Exception):
    """The predicate must run one case at a time. The message names the line that demands it."""


class PredicateError(Exception):
    """The predicate failed on an exact case."""

    def __init__(self, message: str, case: Cases, trace: str = "") -> None:
        super().__init__(message)
        self.case, self.trace = case, trace


@dataclass
class Outcome:
    """What a run showed, lane by lane."""

    premises: dict[str, Array]
    """For each label: which lanes met this premise and all before it."""
    covers: dict[str, Array]
    met: Array
    margin: Array
    """Negative where the case is a witness, if `met`; else the first unmet premise's margin."""
    score: Array
    """Rises with each premise met, and then towards a witness."""
    undecided: bool
    left_for_floats: str | None
    unrepeatable: str | None = None
    """Names outside code whose answer is down to chance, if the case would else be a witness."""

    @property
    def witnesses(self) -> Array:
        return np.asarray(self.met & (self.margin < 0))

    def pick(self, lanes: Array) -> "Outcome":
        return replace(
            self,
            premises={label: met[lanes] for label, met in self.premises.items()},
            covers={label: margins[lanes] for label, margins in self.covers.items()},
            met=self.met[lanes],
            margin=self.margin[lanes],
            score=self.score[lanes],
        )


@contextmanager
def running(run: Run) -> Iterator[list[bool]]:
    """Let the claim language report to `run`. Yields the notes of undecided signs."""
    notes: list[bool] = []
    run_token, notes_token = current.set(run), undecided.set(notes)
    try:
        with np.errstate(all="ignore"):
            yield notes
    finally:
        current.reset(run_token)
        undecided.reset(notes_token)


def conclude(claim: Claim, values: dict[str, Any], run: Run) -> Proposition:
    """The conclusion, in the arithmetic of the values. Call it inside `running(run)`."""
    focused: list[Any] = []
    if claim.focus:
        run.observe = lambda kind, _, text, p: focused.extend(
            [p] * ((kind, text) == ("comparison", claim.focus))
        )
    predicate = as_mathematics(claim.predicate, observed=True) if run.observe else claim.mathematics
    try:
        result = predicate(**values | {name: _own(values[name]) for name in claim.space.discrete})
    except (Unmet, Indeterminate):
        return UNDEFINED
    except UnsatisfiedAssumption:
        run.premises.append(("hypothesis.assume", proposition(False)))
        return UNDEFINED
    except AssertionError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        if not (isinstance(error, Failed) or is_authors(frame.f_code.co_filename)):
            raise
        result = False
    if claim.focus:
        return every(focused)
    if result is None and not (claim.asserts or run.asserted):
        raise TypeError("the predicate returned nothing: end it with `return <proposition>`")
    if (conclusion := proposition(True if result is None else result)).ndim:
        raise TypeError("the predicate returned an array of propositions: use every() or some()")
    if not isinstance(result, Proposition) and run.branches:
        return _by_last_branches(conclusion, run)
    return conclusion


def _own(value: Any) -> Any:
    """An input that the predicate may change without changing the case."""
    if type(value) in (list, tuple):
        return type(value)(map(_own, value))
    if type(value) is dict:
        return {key: _own(item) for key, item in value.items()}
    is_mutable = isinstance(value, set | np.ndarray | Value) or is_dataclass(value)
    return deepcopy(value) if is_mutable else value


def _by_last_branches(conclusion: Proposition, run: Run) -> Proposition:
    """A Python bool has no margin: borrow that of the comparisons which led to it."""
    truth, streak = next(groupby(reversed(run.branches), key=itemgetter(0)))
    margins = [margin for _, margin in streak]
    if run.path:
        closest = BATCH.conjoin(np.abs(np.broadcast_arrays(*margins)))
        borrowed = Proposition(closest if truth else -closest, BATCH)
    else:
        borrowed = Proposition(np.array([min(margins, key=abs)], dtype=object), EXACT)
    return borrowed if truth == (conclusion.concrete() > 0) else ~borrowed


def _watched(evaluate: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """Mark each call, so that a hang or a crash can be laid to its input."""

    @wraps(evaluate)
    def watched(claim: Claim, cases: Cases, *rest: Any, **named: Any) -> Outcome:
        try:
            WATCH.advance(claim, cases, calling=True)
            return evaluate(claim, cases, *rest, **named)
        except Hung as error:
            raise failure(claim, cases.exact(), error) from None
        finally:
            WATCH.advance(claim, cases, calling=False)

    return watched


@_watched
def screen(
    claim: Claim, cases: Cases, path: Path | None = None, attending: Attention | None = None
) -> Outcome:
    """All lanes at once, in floats. With a `path`, the predicate may branch."""
    run = Run(claim.waived, path=path)
    METER.work += 40_000
    token = attention.set(attending and attending.restarted())
    with running(run) as notes:
        try:
            conclusion = conclude(claim, claim.space.values(cases, BATCH), run)
            return _outcome(claim, run, conclusion, cases.lanes, bool(notes))
        except (NeedsOneCase, Exception) as cause:
            raise OffTheBatchPath(_line(cause)) from None
        finally:
            attention.reset(token)


@_watched
def decide(claim: Claim, case: Cases, observe: Callable[..., None] | None = None) -> Outcome:
    """One case, exactly."""
    METER.work += 50_000
    run = Run(claim.waived, observe)
    while True:
        with running(run) as notes:
            try:
                conclusion = conclude(claim, claim.space.values(case, EXACT), run)
                if any(p.arithmetic is not EXACT for _, p in [*run.premises, ("", conclusion)]):
                    raise NeedsOneCase
                outcome = _outcome(claim, run, conclusion, 1, bool(notes))
                if run.chance and outcome.witnesses[0]:
                    return _down_to_chance(outcome, run.chance)
                return _questioned(claim, case, run, outcome) if run.calls else outcome
            except NeedsOneCase as error:
                stale = RuntimeError(KEPT_STATE).with_traceback(error.__traceback__)
                raise failure(claim, case, stale) from None
            except (Exception, SystemExit) as error:
                if not run.gave_arrays:
                    raise failure(claim, case, error) from None
        # A library could not work on exact numbers. It may on floats, though they confirm nothing.
        run = Run(claim.waived, observe, arrays_as_floats=True)


def _questioned(claim: Claim, case: Cases, run: Run, outcome: Outcome) -> Outcome:
    """Neither a witness nor a step of an exhaustion may rest on chance, or on rounding."""
    is_witness = bool(outcome.witnesses[0])
    if not (is_witness or claim.space.finite):
        return outcome
    times = max(2, is_witness * REPEATS // len(run.calls))
    if fickle := next((call for call in run.calls if not call.is_repeatable(times)), None):
        if not is_witness:
            return replace(outcome, left_for_floats=f"{fickle.name()}, which is randomised")
        return _down_to_chance(outcome, fickle.name())
    for rounding in range(ROUNDINGS if any(call.rounded for call in run.calls) else 0):
        with running(again := Run(claim.waived, rounding=rounding + 1)):
            conclusion = conclude(claim, claim.space.values(case, EXACT), again)
        other = _outcome(claim, again, conclusion, 1, False)
        if (other.met[0], other.witnesses[0]) != (outcome.met[0], is_witness):
            return replace(outcome, margin=np.zeros(1))
    return outcome


def _down_to_chance(outcome: Outcome, cause: str) -> Outcome:
    return replace(outcome, margin=np.zeros(1), undecided=True, unrepeatable=cause)


def in_domain(claim: Claim, case: Cases) -> bool:
    return bool(claim.space.domain(claim.space.values(case, EXACT)))


def _line(error: BaseException) -> str:
    return authors_line(reversed(list(traceback.walk_tb(error.__traceback__))))


def failure(claim: Claim, case: Cases, error: BaseException) -> PredicateError:
    frames = traceback.extract_tb(error.__traceback__)
    first = next((i for i, frame in enumerate(frames) if is_authors(frame.filename)), len(frames))
    line = _line(error) if first < len(frames) else place(claim.filename, claim.line)
    cause = f"{type(error).__name__}: {error}"
    # A report is shared, so it holds no folder's name.
    shown = [(PurePath(f.filename).name, f.lineno or 0, f.name, f.line) for f in frames[first:]]
    trace = "".join(traceback.format_list(shown)) + cause
    return PredicateError(f"{cause} ({line})", case, trace)


def _outcome(claim: Claim, run: Run, conclusion: Proposition, lanes: int, notes: bool) -> Outcome:
    def margins(p: Proposition) -> Array:
        floats = p.data.astype(float, copy=False)
        return floats if len(floats) == lanes else floats.repeat(lanes)

    margin = margins(conclusion) if claim.quantifier == "forall" else -margins(conclusion)
    score, met, premises = -margin, np.ones(lanes, dtype=bool), {}
    for position, (label, premise) in enumerate(run.premises):
        shortfall = margins(premise)
        if (fails := met & (shortfall <= 0)).any():
            margin = np.where(fails, shortfall, margin)
            progress = np.where(shortfall == 0, -1, shortfall / (1 + np.abs(shortfall)))
            score = np.where(fails, UNMET + min(2 * position, 900) + progress, score)
            met = met & ~fails
        premises[label] = met
    covers = {label: margins(p) for label, p in run.covers}
    METER.work += (1 + len(run.premises)) * (8000 + 4 * lanes)
    return Outcome(premises, covers, met, margin, score, notes, run.left_for_floats)
