from functools import partial
from pathlib import Path

import pytest

from lemmata.audit import audit


@pytest.fixture(scope="session")
def quick_audit():
    return partial(audit, max_k=2, resamples=2)


@pytest.fixture(scope="session")
def iris_path():
    return Path(__file__).parents[2] / "examples" / "iris.csv"
