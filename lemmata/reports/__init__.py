"""Results in, pages out. Nothing here runs a predicate."""
