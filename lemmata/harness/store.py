"""The output folder: results and witnesses, as JSON that is written whole or not at all."""

import hashlib
import json
import os
from pathlib import Path
from urllib.parse import quote

from lemmata.harness.evidence import Json

FORMAT = 1
ADVICE = "restore it, or delete it to go on without what it held"


class Refusal(ValueError):
    """A run cannot go on, for a reason that its user can put right."""


class Unreadable(Refusal):
    """A stored file is damaged, or of a newer format. The message names it."""


def read_json(path: Path) -> Json:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise Unreadable(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{path} is damaged ({error}): {ADVICE}") from None
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise Unreadable(f"{path} is not a Lemmata file: it states no format")
    if content["format"] > FORMAT:
        raise Unreadable(f"{path} has format {content['format']}: upgrade Lemmata to read it")
    return content


def write_json(path: Path, content: Json) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w") as file:
            file.write(json.dumps({"format": FORMAT} | content, indent=1) + "\n")
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def prepare(folder: Path) -> None:
    """Make an output folder, unless that would lead to replacing results that cannot be read."""
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / "results.json").exists():
        witnesses_in(folder / "results.json")


def file_stem(id: str) -> str:
    return quote(id, safe="")[:150]


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]


def witnesses_in(path: Path) -> list[Json]:
    """Those in an output folder, a results file or a witness file."""
    if path.is_dir():
        return [w for file in sorted(path.glob("witnesses/*.json")) for w in witnesses_in(file)]
    content = read_json(path)
    try:
        records = content.get("claims", [{"witness": content}])
        found = [dict(record["witness"]) for record in records if record["witness"]]
    except (KeyError, TypeError, ValueError):
        raise Unreadable(f"{path} is damaged: its list of claims is malformed") from None
    for witness in found:
        for key, kind in (("claim", str), ("n", int), ("inputs", dict)):
            if not isinstance(witness.get(key), kind):
                raise Unreadable(f"{path} is damaged: a witness has no valid {key!r}")
    return found


def witness_name(witness: Json) -> str:
    return f"{file_stem(witness['claim'])}-{digest(witness['inputs'])}.json"


class WitnessKeeper:
    """Stores each witness of one search as it comes, in place of the one that it improves on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "witnesses"
        self.superseded: Path | None = None
        self.last: Json | None = None

    def __call__(self, witness: Json) -> None:
        self.last, path = witness, self.folder / witness_name(witness)
        is_new = not path.exists()
        if is_new or witness.get("shrunk"):
            try:
                # A file that --fresh left unread may be damaged, or of a newer format.
                if not is_new:
                    read_json(path)
                write_json(path, witness)
            except OSError as error:
                inputs = json.dumps(witness["inputs"])
                raise OSError(f"{error}. The witness that it should hold: {inputs}") from None
        if self.superseded and self.superseded != path:
            self.superseded.unlink(missing_ok=True)
        self.superseded = path if is_new else None
