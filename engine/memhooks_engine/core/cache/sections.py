"""Save and load values in the user's cache folder: one file for each root and section.

A file is only ever replaced whole. So rival processes need no lock, and nothing of an old value
stays behind, as it would in a database's free pages. Any failure counts as an empty cache.

What comes from the text of a file belongs in `per_file.Cache`, which forgets it with the file.
"""

import contextlib
import dataclasses
import functools
import importlib
import io
import json
import os
import pickle
import sys
import tempfile
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.stamps import Stamp, stamp, stamp_of
from memhooks_engine.core.files.state import cache_path
from memhooks_engine.core.settings import cache_is_off
from memhooks_engine.core.version import __version__

MAX_BYTES = 256 * 1024 * 1024
_FOLDER = "scans"
_SUFFIX = ".cache"
_OUR_FILES = "[0-9a-f]" * 8 + _SUFFIX + "*"  # with those that are being written
_FILES_OF_0_2 = ("scans.sqlite3", "scans.sqlite3-journal")  # They hold hooks that may be gone.
_DATES = {kind.__name__: kind for kind in (datetime, timedelta, timezone)}


def load(root: str, section: str) -> object:
    """The value that this installation last saved, or else None."""
    found = _section(root, section)
    return found.read() if found else None


def save(root: str, section: str, value: object) -> None:
    """Replace the value of a section. Does nothing if the cache is off."""
    if found := _section(root, section):
        found.write(value)


def stamp_of_file(root: str, section: str) -> Stamp | None:
    """The stamp of the file that holds a section, which tells whether anyone has saved it since."""
    found = _section(root, section)
    return stamp(str(found.path)) if found else None


class CacheSection(NamedTuple):
    """One file of the cache. A line of JSON says what it holds, and a pickle follows."""

    root: str
    name: str
    path: Path

    def read(self) -> object:
        """The value, or None if it is missing or damaged, or another installation wrote it."""
        try:
            with self.path.open("rb") as file:
                if not _is_ours(os.fstat(file.fileno())):
                    return None
                header = file.readline()
                data = file.read()
            return unpickled(data) if header == self._header(data) else None
        except (OSError, pickle.UnpicklingError):
            return None

    def write(self, value: object) -> None:
        data = pickle.dumps(value)
        folder = self.path.parent
        try:
            folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            folder.mkdir(0o700, exist_ok=True)
            descriptor, temporary = tempfile.mkstemp(prefix=f"{self.path.name}.", dir=folder)
            with open(descriptor, "wb") as file:
                file.writelines([self._header(data), data])
            os.replace(temporary, self.path)
            _evict(folder)
        except OSError:
            _delete(self.path)  # The old value may hold what the new one leaves out.

    def delete(self) -> None:
        _delete(self.path)

    def _header(self, data: bytes) -> bytes:
        fields = [self.root, self.name, _installation(), zlib.crc32(data)]
        return json.dumps(fields).encode() + b"\n"


def saved_sections() -> Iterator[CacheSection]:
    """Every section of every root. Files that are damaged or unfinished are deleted on the way.

    An unfinished one was left by a killed process, or a rival is writing it and loses its save.
    """
    try:
        folder = _folder()
        for name in _FILES_OF_0_2:
            _delete(folder.with_name(name))
        paths = list(folder.glob(_OUR_FILES))
    except (OSError, EngineError):
        return
    for path in paths:
        if section := _section_in(path):
            yield section
        else:
            _delete(path)


def _section_in(path: Path) -> CacheSection | None:
    if path.suffix == _SUFFIX:
        with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
            match json.loads(file.readline()):
                case [str(root), str(name), *_]:
                    return CacheSection(root, name, path)
    return None


def _section(root: str, name: str) -> CacheSection | None:
    """Locate a section. None if the cache is off, or lies in the untrusted repository."""
    try:
        folder = _folder()
    except EngineError:
        return None
    if cache_is_off() or folders.relative(root, str(folder)):
        return None
    number = zlib.crc32(json.dumps([root, name]).encode())
    return CacheSection(root, name, folder / f"{number:08x}{_SUFFIX}")


def _folder() -> Path:
    return Path(os.path.realpath(cache_path()), _FOLDER)


def _delete(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _evict(folder: Path) -> None:
    """Delete the files that were saved longest ago, until the rest fit in `MAX_BYTES`."""
    statuses = {}
    for path in folder.glob(_OUR_FILES):
        with contextlib.suppress(FileNotFoundError):
            statuses[path] = path.stat()
    total = 0
    for path in sorted(statuses, key=lambda path: statuses[path].st_mtime_ns, reverse=True):
        total += statuses[path].st_size
        if total > MAX_BYTES:
            _delete(path)


def _is_ours(status: os.stat_result) -> bool:
    return sys.platform == "win32" or status.st_uid == os.geteuid()


@functools.cache
def _installation() -> str:
    """A fingerprint of our version and source files, Python and the installed libraries."""
    paths = {path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)}
    for folder, subfolders, names in os.walk(Path(__file__).parents[2]):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths.update(os.path.join(folder, name) for name in names)
    stamps = sorted(stamp_of(os.stat(path)) for path in paths)
    return f"{__version__} {sys.version} {zlib.crc32(repr(stamps).encode())}"


def unpickled(data: bytes) -> object:
    """Load plain data and the engine's own records. Raises UnpicklingError for anything else."""
    return _DataUnpickler(io.BytesIO(data)).load()


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _record_class(module, name)


@functools.cache
def _record_class(module: str, name: str) -> type:
    """Allow only dates and our named tuples, dataclasses and `KEEPABLE` classes.

    None of them runs a program when it is loaded.
    """
    if module == "datetime" and name in _DATES:
        return _DATES[name]
    if module.startswith("memhooks_engine."):
        found = getattr(importlib.import_module(module), name, None)
        if isinstance(found, type) and (
            issubclass(found, tuple) or dataclasses.is_dataclass(found) or "KEEPABLE" in vars(found)
        ):
            return found
    raise pickle.UnpicklingError(f"{module}.{name} is not data")
