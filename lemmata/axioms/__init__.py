"""A ready suite of axioms for a real clustering algorithm."""

from lemmata.axioms.implementation import Implementation
from lemmata.axioms.loading import load
from lemmata.axioms.suite import axioms_of
from lemmata.axioms.testing import parametrize_with_axioms

__all__ = ["Implementation", "axioms_of", "load", "parametrize_with_axioms"]
