"""One value for each root and section, in an SQLite file that rival processes share."""

import contextlib
import functools
import io
import itertools
import os
import pickle
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar, cast

from memhooks_engine.core import cache_switch
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.state import cache_path
from memhooks_engine.core.version import __version__

Entry = TypeVar("Entry")

MAX_BYTES = 256 * 1024 * 1024
_FILE = "scans.sqlite3"
_PART = 1000  # entries of a table
_PATIENCE = 0.1  # seconds; a longer wait for a rival would cost more than the cache saves
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS kept (
    root BLOB, section BLOB, saved REAL, checksum INTEGER, data BLOB, PRIMARY KEY (root, section)
);
"""
# The repository that was saved longest ago goes first: old parts of a table may be in use.
_EVICT = """
DELETE FROM kept WHERE rowid IN (
    SELECT rowid FROM (
        SELECT id AS rowid, sum(size) OVER (ORDER BY latest DESC, saved DESC) AS so_far FROM (
            SELECT rowid AS id, length(data) AS size, saved,
                max(saved) OVER (PARTITION BY root) AS latest
            FROM kept
        )
    ) WHERE so_far > ?
)
"""


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        """Only our named tuples and `KEEPABLE` classes, so that a cache cannot run a program."""
        if module.startswith("memhooks_engine.") and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and (issubclass(found, tuple) or "KEEPABLE" in vars(found)):
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


def packed(value: object) -> bytes:
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def unpacked(data: bytes) -> object:
    return _Unpickler(io.BytesIO(data)).load()


def load(root: str, section: str) -> object:
    """What this very program saved, or else None."""
    with _opened(root, create=False) as database:
        query = "SELECT checksum, data FROM kept WHERE root = ? AND section = ?"
        for checksum, data in database.execute(query, _key(root, section)) if database else ():
            if isinstance(data, bytes) and checksum == _checksum(root, section, data):
                with contextlib.suppress(pickle.UnpicklingError):
                    return unpacked(data)
    return None


def save(root: str, section: str, value: object) -> None:
    with _opened(root, create=True) as database:
        if database and len(data := packed(value)) <= MAX_BYTES:
            row = *_key(root, section), time.time(), _checksum(root, section, data), data
            database.executescript(_SCHEMA)
            with database:
                database.execute("INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?, ?)", row)
                database.execute(_EVICT, [MAX_BYTES])


class Table(Generic[Entry]):
    """Entries by name, kept in parts. Rivals' parts may mix, so each entry has to prove itself."""

    def __init__(self, root: str, section: str) -> None:
        self._root, self._section = root, section
        self._parts: list[dict[str, Entry]] = []
        while not self._parts or len(self._parts[-1]) == _PART:
            part = load(root, f"{section} {len(self._parts)}")
            self._parts.append(cast(dict[str, Entry], part or {}))

    def entries(self) -> dict[str, Entry]:
        return {name: entry for part in self._parts for name, entry in part.items()}

    def save(self, entries: Mapping[str, Entry]) -> None:
        """Only the parts that differ are written, so keep the order of `entries()`."""
        rest, old = iter(entries.items()), self._parts
        self._parts = [
            dict(itertools.islice(rest, _PART)) for _ in range(len(entries) // _PART + 1)
        ]
        for number, part in enumerate(self._parts):
            if old[number : number + 1] != [part]:
                save(self._root, f"{self._section} {number}", part)


def _key(root: str, section: str) -> tuple[bytes, bytes]:
    return os.fsencode(root), os.fsencode(section)


def _checksum(root: str, section: str, data: bytes) -> int:
    """It fails for damage, and for what another version wrote."""
    return zlib.crc32(data, zlib.crc32(b"\0".join([_program(), *_key(root, section)])))


@functools.cache
def _program() -> bytes:
    """Our version, and when we and our libraries were installed: two commits share a version."""
    package = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    paths = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        paths += [os.path.join(folder, name) for name in names]
    return f"{__version__} {sys.version} {sum(os.stat(p).st_mtime_ns for p in paths)}".encode()


@contextlib.contextmanager
def _opened(root: str, create: bool) -> Iterator[sqlite3.Connection | None]:
    """None where there is no cache to use. A failure inside ends the block, unseen."""
    path, database = _place(root), None
    with contextlib.suppress(OSError, sqlite3.Error):
        if path and create:
            os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
        if path and _is_ours(path):
            database = sqlite3.connect(path, timeout=_PATIENCE)
    try:
        yield database
    except sqlite3.Error as error:
        if path and getattr(error, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
            with contextlib.suppress(OSError):  # The next scan starts a sound one.
                os.unlink(path)
    finally:
        if database:
            database.close()


def _place(root: str) -> str | None:
    """Not inside the repository, whose files anyone may have written."""
    try:
        folder = None if cache_switch.is_off() else os.path.realpath(cache_path())
    except EngineError:
        return None
    return os.path.join(folder, _FILE) if folder and not folders.relative(root, folder) else None


def _is_ours(path: str) -> bool:
    return sys.platform == "win32" or os.lstat(path).st_uid == os.geteuid()
