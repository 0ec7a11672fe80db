"""Small JSON files in the state folder: read freely, replaced whole under one lock.

They are caches, so a damaged one counts as empty. Every tool call of an agent reads one, so what
only writers need is imported when it is due.
"""

from __future__ import annotations

import json
import os

from memhooks_engine.core.files.state import state_path

TYPE_CHECKING = False  # This runs at every tool call, where importing `typing` would show.
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from typing import Any, TypeVar

    Entry = TypeVar("Entry")

MAX_FILES = 500  # of each kind
_LOCK_SECONDS = 5  # Agents are set up to wait for 10.


def folder(kind: str) -> str:
    """The folder of one kind of file, such as `conversations`."""
    return os.path.join(state_path(), "agents", kind)


def digest(*texts: str) -> str:
    """A short hash, which stands for repository text in these files."""
    from hashlib import blake2b

    return blake2b("\0".join(texts).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def read(path: str) -> dict[str, Any]:
    """A file's object; empty if the file is missing or damaged."""
    try:
        with open(path, "rb") as file:
            data = json.loads(file.read())
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}


def locked(seconds: float = _LOCK_SECONDS) -> AbstractContextManager[object]:
    """Take the writers' lock. Raises OSError if it cannot be made, or if it stays taken."""
    from memhooks_engine.core.writing.access import ensure_file, ensure_folder
    from memhooks_engine.core.writing.locks import holding

    ensure_folder(state_path(), 0o700)
    path = os.path.join(state_path(), "agents.lock")
    ensure_file(path)
    return holding(path, seconds)


def write(path: str, data: object) -> None:
    """Replace a file. A new one pushes out the oldest of its kind past MAX_FILES."""
    from memhooks_engine.core.writing import access, atomic

    if not os.path.exists(path):
        holder = os.path.dirname(path)
        access.ensure_folder(holder, 0o700)
        others = [os.path.join(holder, name) for name in os.listdir(holder)]
        excess = len(others) + 1 - MAX_FILES
        if excess > 0:
            for old in sorted(others, key=os.path.getmtime)[:excess]:
                os.unlink(old)
    # A cache need not outlast a power cut, so this does without the sync of `atomic.stage`.
    atomic.discard(path)
    with open(access.create(atomic.staged_path(path), 0o600), "wb") as file:
        file.write(json.dumps(data, separators=(",", ":")).encode())
    atomic.publish(path)


def newest(entries: dict[str, Entry], limit: int) -> dict[str, Entry]:
    """The entries that were added last."""
    return dict(list(entries.items())[-limit:])
