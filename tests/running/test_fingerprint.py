import pytest

from lemmata.running.sweeps.fingerprint import fingerprint

ORIGINAL = '''
import numpy as np

SLACK = 1
TABLE = np.array([1, 2])

class Scale:
    def of(self, x):
        return 2 * x

def inner(x, power=2):
    return x**power

def outer(x):
    return inner(x) + SLACK + TABLE[0]

def unrelated():
    return 5

@claim(source="A book", max_n=6)
@forall(X=points(dim=2))
def bounded(X):
    """The statement."""
    return Scale().of(outer(X[0, 0])) > 1 + 1e-20
'''


@pytest.fixture
def changes(claims):
    def after(old, new):
        assert ORIGINAL.count(old) == 1
        versions = (claims(source)[0].claim() for source in (ORIGINAL, ORIGINAL.replace(old, new)))
        return len(set(map(fingerprint, versions))) == 2

    return after


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" > ", " >= "),
        ("1e-20", "2e-20"),
        ("SLACK = 1", "SLACK = 0"),
        ("[1, 2]", "[3, 2]"),
        ("2 * x", "3 * x"),
        ("x**power", "x*power"),
        ("power=2", "power=4"),
        ("dim=2", "dim=3"),
        ("max_n=6", "max_n=7"),
        ("@forall", "@exists"),
    ],
)
def test_an_edit_to_anything_that_a_claim_reaches_counts(changes, old, new):
    assert changes(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The statement.", "Other words."),
        ("A book", "A paper"),
        ("SLACK = 1", "\n\n# A comment.\nSLACK = 1"),
        ("return 5", "return 6"),
        ("max_n=6", 'max_n=6, expect="open"'),
    ],
)
def test_other_edits_and_the_place_of_the_file_do_not(changes, old, new):
    assert not changes(old, new)
