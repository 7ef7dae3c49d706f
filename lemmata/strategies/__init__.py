"""The kinds of input: each one's Hypothesis strategy, batches, moves and stored form."""

# Every claim takes its inputs from here, so this registers the reasons before any is needed.
from lemmata.definitions import reasons  # noqa: F401
