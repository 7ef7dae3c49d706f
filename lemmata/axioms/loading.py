"""From `module:object` or `file.py:object` to an implementation."""

import importlib
import sys
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from lemmata.axioms.implementation import Implementation, Unsuitable


def load(target: str, folder: Path, **options: Any) -> Implementation:
    """The target is looked for from this folder. A class is made with its default parameters."""
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise Unsuitable(f"name the algorithm as module:object or file.py:object, not {target!r}")
    file = (folder / place).resolve() if place.endswith(".py") else None
    if file and not file.is_file():
        raise Unsuitable(f"there is no file {place}")
    sys.path.insert(0, str(file.parent if file else folder.resolve()))
    try:
        module = importlib.import_module(file.stem if file else place)
        if file and Path(getattr(module, "__file__", "")).resolve() != file:
            raise ImportError(f"another module is called {file.stem}: rename the file")
        found = attrgetter(name)(module)
        found = found() if isinstance(found, type) else found
    except (Exception, SystemExit) as error:
        raise Unsuitable(f"cannot load {target}: {type(error).__name__}: {error}") from None
    if isinstance(found, Implementation):
        return replace(found, **options)
    is_nameless = isinstance(found, partial) or getattr(found, "__name__", None) == "<lambda>"
    return Implementation(found, name=name if is_nameless else None, **options)
