"""How much data an audit takes, and the refusal of more."""

from lemmata.audit.errors import InputError

MAX_POINTS = 50_000
MAX_CELLS = 4_100_000  # the largest distance matrix, with its names and labels
MAX_DIFFERENCES = 50_000_000_000  # rows² × columns: the cost of one pass over all distances
MAX_SQUARE = 2_000  # the most points for which an n×n matrix is ever held
MAX_EDGES = 200_000
MAX_CLUSTERS = 200
MAX_FILE_BYTES = 120_000_000


def require_at_most(limit: int, count: int, what: str) -> None:
    if count > limit:
        raise InputError(
            f"The data has more than {limit:,} {what}, which is the limit. Audit a sample of it."
        )
