"""Finding claims and running many of them, in worker processes."""
