"""An exclusive lock on a file that exists."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator

_POLL_SECONDS = 0.005


@contextlib.contextmanager
def holding(
    path: str, seconds: float, cancelled: Callable[[], bool] | None = None
) -> Iterator[None]:
    """Raises TimeoutError. The file stays: without it, two writers could lock different files."""
    if sys.platform == "win32":
        from filelock import FileLock

        lock = FileLock(path, seconds, fallback_to_soft=False, preserve_lock_file=True)
        with lock.acquire(poll_interval=_POLL_SECONDS, cancel_check=cancelled):
            yield
    else:
        # filelock cannot take another user's file, and importing it is a fifth of a `note`.
        import fcntl

        mode = os.O_RDWR if os.access(path, os.W_OK) else os.O_RDONLY  # NFS wants the first.
        deadline = time.monotonic() + seconds
        with open(os.open(path, mode | os.O_NOFOLLOW), "rb") as file:
            while True:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if time.monotonic() >= deadline or (cancelled and cancelled()):
                    raise TimeoutError(path)
                time.sleep(_POLL_SECONDS)
            try:
                yield
            finally:
                fcntl.flock(file, fcntl.LOCK_UN)  # A forked worker may still have it open.
