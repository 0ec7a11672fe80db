"""Tell that a file or folder is as it was, without reading it, as Git's index does."""

import os
import time

Stamp = tuple[int, ...]

ABSENT: Stamp = ()
_SECOND = 1_000_000_000
_TICK = 20_000_000  # The kernel dates files by a clock that moves at most every 10 ms.
_COARSE_TICK = 2 * _SECOND + _TICK  # FAT counts in two seconds, and some others in one.


def stamp_of(status: os.stat_result) -> Stamp:
    """What changes when a file is written or replaced."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def last_change(status: os.stat_result) -> int:
    """When the file's content or status last changed, in nanoseconds."""
    return max(status.st_mtime_ns, status.st_ctime_ns)


def stamp(path: str) -> Stamp | None:
    """The stamp of `path`, or None if it cannot be trusted and so must match nothing.

    Take it before reading the file. A file that is as young as a tick of its clock could change
    again and keep its stamp.
    """
    now = time.time_ns()
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    except OSError:
        return None
    tick = _TICK if status.st_ctime_ns % _SECOND else _COARSE_TICK
    return stamp_of(status) if now - last_change(status) >= tick else None
