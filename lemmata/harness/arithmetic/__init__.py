"""The arithmetics that a predicate runs in: batch proposes, exact decides."""
