"""The kinds of input: each one's Hypothesis strategy, batches, moves and stored form."""
