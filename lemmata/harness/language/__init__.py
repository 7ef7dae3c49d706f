"""The claim language: numbers and propositions that work in every arithmetic."""

from lemmata.harness.language import numpy_twins

numpy_twins.register()
