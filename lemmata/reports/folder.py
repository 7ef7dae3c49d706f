"""Writing a report into a folder that may hold older reports, and files of the user's.

Each file ends with a seal: a digest of its name and content. Only a file whose seal is intact is
ever replaced or removed.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path, PurePath

PLAIN_ID = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\.)[a-z0-9_]{1,40}\.[a-z0-9_]{1,80}")


class CannotWrite(OSError):
    def __str__(self) -> str:
        return f"cannot write {self.filename}: {self.strerror}"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def file_stem(id: str) -> str:
    """A name that is safe in a URL, and that no other id has, even where case is ignored."""
    if PLAIN_ID.fullmatch(id) and not id.endswith(".html"):
        return id
    words = "_".join(re.findall("[a-z0-9]+", id.lower()))
    return f"{words[:80] or 'claim'}-{_digest(ascii(id).encode())}"


def _sealed(name: str, content: bytes) -> bytes:
    seal = f"Written by Lemmata: {_digest(name.encode(errors='replace') + content)}"
    comment = f"# {seal}" if PurePath(name).suffix == ".py" else f"<!-- {seal} -->"
    return content + f"\n{comment}\n".encode()


def _is_ours(folder: Path, path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    return content == _sealed(
        path.relative_to(folder).as_posix(), content[:-1].rpartition(b"\n")[0]
    )


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    """A file of the user's that is in the way gets a numbered backup: `summary.md.~1~`."""
    for name, text in files.items():
        path = folder / name
        partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(_sealed(name, f"{text.rstrip()}\n".encode(errors="replace")))
            if os.path.lexists(path) and not _is_ours(folder, path):
                backups = (path.with_name(f"{path.name}.~{i}~") for i in count(1))
                path.rename(next(backup for backup in backups if not os.path.lexists(backup)))
            partial.replace(path)
        except OSError as error:
            raise CannotWrite(error.errno, error.strerror, str(path)) from None
        finally:
            if partial.exists():
                partial.unlink()


def remove_stale(folder: Path, within: str, files: Mapping[str, str]) -> None:
    """Remove what earlier reports wrote under this subfolder, unless it is among `files`."""
    for path in sorted((folder / within).rglob("*")):
        is_stale = path.relative_to(folder).as_posix() not in files
        if is_stale and path.suffix in (".html", ".py", ".svg") and _is_ours(folder, path):
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
