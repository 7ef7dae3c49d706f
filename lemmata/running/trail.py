"""The input that a worker is on, in memory that outlasts it."""

import pickle
import struct
from multiprocessing.context import BaseContext

import numpy as np
from flint import fmpq

from lemmata.harness.arithmetic.constants import as_data
from lemmata.harness.arithmetic.exact import EXACT
from lemmata.harness.claims import Claim
from lemmata.harness.evidence import Json
from lemmata.harness.space import Cases, texts

SIZE = 1 << 20
HEADER = struct.Struct("QQ")


class Trail:
    """A worker writes it before every call of a predicate, so it holds one lane, unformatted."""

    def __init__(self, context: BaseContext) -> None:
        self.memory = context.RawArray("B", SIZE)

    def write(self, turn: int, claim: Claim, cases: Cases) -> None:
        note = _note(claim, cases) if turn % 2 else b""
        note = note if len(note) <= SIZE - HEADER.size else b""
        struct.pack_into(f"QQ{len(note)}s", self.memory, 0, turn, len(note), note)

    @property
    def turn(self) -> int:
        return int(HEADER.unpack_from(self.memory)[0])

    @property
    def note(self) -> bytes:
        """Empty between calls."""
        return bytes(self.memory)[HEADER.size :][: HEADER.unpack_from(self.memory)[1]]


def _note(claim: Claim, cases: Cases) -> bytes:
    shape, entries = dict(cases.shape), {}
    for name, kind in claim.space.discrete.items():
        shape[name] = kind.to_json(shape[name])
    for name, rows in cases.entries.items():
        lane = rows[:, 0].tolist()
        entries[name] = list(map(str, lane)) if rows.dtype == object else lane
    return pickle.dumps((cases.n, shape, entries))


def read_note(claim: Claim, note: bytes) -> Json:
    """The size and the inputs, as an error states them."""
    n, inputs, entries = pickle.loads(note)
    for name, lane in entries.items():
        rows = np.array([fmpq(x) if type(x) is str else as_data(x) for x in lane], dtype=object)
        inputs[name] = texts(claim.space.numeric[name].arranged(rows[:, None], inputs[name], EXACT))
    return {"n": n, "inputs": inputs}
