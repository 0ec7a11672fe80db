"""Telling that a file or folder is as it was, without reading it, as Git's index does."""

import os
import time
from collections.abc import Callable
from typing import TypeAlias

from memhooks_engine.core import cache_switch

Stamp: TypeAlias = tuple[int, ...]

ABSENT: Stamp = ()
_SECOND = 1_000_000_000
_TICK = 20_000_000  # The kernel dates files by a clock that moves at most every 10 ms.
_COARSE_TICK = 2 * _SECOND + _TICK  # FAT counts in two seconds, and some others in one.


def for_the_cache() -> Callable[[str], Stamp | None]:
    """`stamp`, where it serves only to tell what is cached."""
    return (lambda path: None) if cache_switch.is_off() else stamp


def stamp(path: str, read_since: int | None = None) -> Stamp | None:
    """None if it cannot be trusted, and so must match nothing.

    Take it before reading the file, or give the time, in nanoseconds, at which reading began.
    A file that is as young as a tick of its clock could change again and keep its stamp.
    """
    now = read_since or time.time_ns()
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    except OSError:
        return None
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if now - (changed if changed > modified else modified) < (
        _TICK if changed % _SECOND else _COARSE_TICK
    ):
        return None
    return status.st_ino, status.st_size, modified, changed
