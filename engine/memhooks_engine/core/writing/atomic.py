"""Replacing a file so that every reader sees all of the old text or all of the new."""

import contextlib
import os
import sys
import time

from memhooks_engine.core.files.changes import Access
from memhooks_engine.core.writing.access import create, grant

# Windows refuses to replace a file while a reader, such as a virus scanner, has it open.
_RETRY_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)  # seconds


def staged_path(path: str) -> str:
    """Where the next content of `path` waits. One name is enough, as it is used under a lock."""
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
    """Put the staged content in the place of `path`."""
    replace(staged_path(path), path)


def replace(source: str, target: str) -> None:
    """Rename `source` over `target`. On Windows, wait up to a second for readers to close them."""
    if sys.platform == "win32":
        for pause in _RETRY_PAUSES:
            try:
                os.replace(source, target)
                return
            except PermissionError:
                time.sleep(pause)
    os.replace(source, target)


def discard(path: str) -> None:
    """Delete the staged content of `path`, if there is any."""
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
