"""Replacing a file so that every reader sees all of the old text or all of the new."""

import contextlib
import os

from memhooks_engine.core.files.changes import Access
from memhooks_engine.core.writing.access import create, grant


def staged_path(path: str) -> str:
    """One fixed name is enough: it is used only under the file's lock, so any other is a stray."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.tmp")


def stage(path: str, data: bytes | bytearray, access: Access | None) -> None:
    """Write and sync the next content of `path` beside it."""
    discard(path)
    with open(create(staged_path(path), 0o600 if access else 0o666), "wb") as file:
        if access:
            grant(file.fileno(), access)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if access and access.times:
        os.utime(staged_path(path), ns=access.times)


def publish(path: str) -> None:
    os.replace(staged_path(path), path)


def discard(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(staged_path(path))


def sync_folder(path: str) -> None:
    """Make a rename last through a power cut, where the file system offers that."""
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
