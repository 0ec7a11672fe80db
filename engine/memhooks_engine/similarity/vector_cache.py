"""Cache the model's vectors in SQLite, keyed by a hash of the model and the text."""

import contextlib
import hashlib
import sqlite3
from collections.abc import Iterable, Iterator

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.settings import cache_is_off, user_folder

_MOST_VECTORS = 200_000


class VectorCache:
    """Reads and writes the vectors of one model. Any failure counts as a miss."""

    def __init__(self, model: str) -> None:
        self._model = model

    def read(self, texts: Iterable[str]) -> dict[str, bytes]:
        """The cached vectors of `texts`. Pass at most 999, the parameters an old SQLite takes."""
        by_key = {self._key(text): text for text in texts}
        query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(by_key))})"
        with contextlib.suppress(OSError, EngineError, sqlite3.Error), _opened() as database:
            return {by_key[key]: vector for key, vector in database.execute(query, list(by_key))}
        return {}

    def write(self, vectors: dict[str, bytes]) -> None:
        rows = [(self._key(text), vector) for text, vector in vectors.items()]
        with contextlib.suppress(OSError, EngineError, sqlite3.Error), _opened() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
            oldest = "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?"
            database.execute(oldest, [_MOST_VECTORS])

    def _key(self, text: str) -> bytes:
        named = f"{self._model}\0{text}".encode(errors="replace")
        return hashlib.blake2b(named, digest_size=16).digest()


@contextlib.contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    if cache_is_off():
        raise EngineError("the cache is off")
    path = user_folder("cache") / "vectors.sqlite3"
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.touch(0o600)
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=0.5)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
            yield database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            path.unlink()
        raise
