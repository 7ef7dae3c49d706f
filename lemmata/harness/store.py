"""The output folder: results and witnesses, as JSON that is written whole or not at all."""

import hashlib
import json
import os
from pathlib import Path
from urllib.parse import quote

from lemmata.harness.evidence import Json

FORMAT = 1


class Unreadable(ValueError):
    """A stored file is damaged, or of a newer format. The message names it."""


def read_json(path: Path) -> Json:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise Unreadable(f"cannot read {path}: {error}") from None
    if not isinstance(content, dict) or type(content.get("format")) is not int:
        raise Unreadable(f"{path} is not a Lemmata file: it states no format")
    if content["format"] > FORMAT:
        raise Unreadable(f"{path} has format {content['format']}: upgrade Lemmata to read it")
    return content


def write_json(path: Path, content: Json) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(json.dumps({"format": FORMAT} | content, indent=1) + "\n")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def witnesses_in(path: Path) -> list[Json]:
    """Those in an output folder, a results file or a witness file."""
    if path.is_dir():
        return [w for file in sorted(path.glob("witnesses/*.json")) for w in witnesses_in(file)]
    content = read_json(path)
    found = (
        [c["witness"] for c in content["claims"] if c["witness"]]
        if "claims" in content
        else [content]
    )
    for witness in found:
        for key, kind in (("claim", str), ("n", int), ("inputs", dict)):
            if not isinstance(witness.get(key), kind):
                raise Unreadable(f"{path} is damaged: a witness has no valid {key!r}")
    return found


class WitnessKeeper:
    """Stores each witness of one search as it comes, in place of the one that it improves on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "witnesses"
        self.superseded: Path | None = None

    def __call__(self, witness: Json) -> None:
        digest = hashlib.sha256(json.dumps(witness["inputs"]).encode()).hexdigest()[:10]
        path = self.folder / f"{quote(witness['claim'], safe='')[:150]}-{digest}.json"
        is_new = not path.exists()
        if is_new or witness["shrunk"]:
            write_json(path, witness)
        if self.superseded and self.superseded != path:
            self.superseded.unlink(missing_ok=True)
        self.superseded = path if is_new else None
