"""What holds of every public definition: one meaning in each arithmetic, and for each input."""

import doctest
import importlib
import pkgutil
from functools import partial

import numpy as np
import pytest

import lemmata as lm
from benchmarks.vocabulary import calls
from benchmarks.vocabulary.calls import CALLS, ONE_CASE_AT_A_TIME, WITHOUT_NUMBERS, arguments
from lemmata import definitions
from tests.definitions.oracles import batch, computed, lanes, symmetric, tied_points

N, MANY = 5, 4
DATA = {
    "X": tied_points(MANY, N),
    "D": symmetric(MANY, N, 1, 3),
    "E": symmetric(MANY, N, 1, 3, seed=1),
    "W": symmetric(MANY, N, 0, 2, seed=2),
    "w": np.random.default_rng(3).integers(1, 5, size=(MANY, N)),
}
CLUSTERINGS = [lm.Partition([[0, 3], [1, 2, 4]]), lm.Partition([[2], [0, 1], [3, 4]])]
PUBLIC = {
    name
    for name in lm.__all__
    if getattr(lm, name).__module__.startswith(f"{definitions.__name__}.")
}


def numbers(result):
    """Every number and truth in a result, as one vector."""
    if isinstance(result, lm.Assignment | lm.Partition):
        result = lm.together(result)
    if isinstance(result, list | tuple):
        return lm.concatenate(map(numbers, result))
    return lm.number(result).ravel()


def evaluated(label, C, convert):
    call = CALLS[label]
    return numbers(call(*(C if name == "C" else convert(DATA[name]) for name in arguments(call))))


def exactly(label, C, lane=0):
    return evaluated(label, C, lambda cases: lm.number(cases[lane])).plain()


def test_the_table_has_every_public_definition():
    assert {label.split()[0] for label in CALLS} == PUBLIC - WITHOUT_NUMBERS - ONE_CASE_AT_A_TIME


@pytest.mark.parametrize("label", CALLS)
def test_batch_agrees_with_exact(label):
    for C in CLUSTERINGS[: 1 + ("C" in arguments(CALLS[label]))]:
        with np.errstate(invalid="ignore"):
            floats = lanes(evaluated(label, C, batch), MANY)
        assert np.isfinite(floats).any()
        np.testing.assert_allclose(
            floats, [exactly(label, C, lane) for lane in range(MANY)], atol=1e-9
        )


class Converting:
    """Stands in for `lemmata`, and hands its definitions their arguments in another form."""

    def __init__(self, convert):
        self.convert = convert

    def __getattr__(self, name):
        return partial(self.call, getattr(lm, name)) if name in PUBLIC else getattr(lm, name)

    def call(self, definition, *given, **options):
        return definition(*map(self.convert, given), **options)


def as_lists(x):
    if isinstance(x, lm.Partition):
        return [list(reversed(block)) for block in x]
    return x.plain().tolist() if is_array(x) else x


def as_arrays(x):
    if isinstance(x, lm.Partition):
        return [np.array(block) for block in x]
    return x.plain() if is_array(x) else x


def as_masks(x):
    return [*lm.membership(x).plain(), []] if isinstance(x, lm.Partition) else x


def as_computed(x):
    return list(computed(x).member) if isinstance(x, lm.Partition) else x


def is_array(x):
    return type(x) is lm.Number and x.ndim


SEE_EMPTY_SLOTS = {
    "centroids",
    "centres_of_gravity",
    "contingency",
    "normalized_indicator",
    "hartigan",
}


@pytest.mark.parametrize("label", CALLS)
def test_any_form_of_input_gives_the_same(label, monkeypatch):
    expected, forms = exactly(label, CLUSTERINGS[1]), [as_lists, as_arrays]
    if "C" in arguments(CALLS[label]):
        forms += [as_masks] if label in SEE_EMPTY_SLOTS else [as_masks, as_computed]
    for form in forms:
        monkeypatch.setattr(calls, "lm", Converting(form))
        np.testing.assert_allclose(exactly(label, CLUSTERINGS[1]), expected, err_msg=form.__name__)


@pytest.mark.parametrize(
    "wrong", [[[0, 1], [1, 2, 3, 4]], [[1, 2], [3, 4, 5]], [[-1, 0], [1, 2, 3]]]
)
def test_what_is_no_partition_is_refused(wrong):
    of_blocks = {"cut", "volume", "boundary", "conductance", "average_distance"}
    for label, call in CALLS.items():
        if "C" in arguments(call) and label.split()[0] not in {"linkage", *of_blocks}:
            with pytest.raises(ValueError, match="partition"):
                exactly(label, wrong)


@pytest.mark.parametrize("module", [m.name for m in pkgutil.iter_modules(definitions.__path__)])
def test_docstring_examples(module):
    assert not doctest.testmod(importlib.import_module(f"{definitions.__name__}.{module}")).failed
