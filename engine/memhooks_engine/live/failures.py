"""What went wrong in the background: a line for the screen, and a traceback in a log file."""

import contextlib
import os
import threading
import time
import traceback
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.state import state_path
from memhooks_engine.core.version import __version__
from memhooks_engine.core.writing.access import create, ensure_folder

MAX_LOG_BYTES = 256 * 1024  # A full log replaces the one earlier log that is kept.
_MAX_LINE = 300  # An exception may quote a whole file.
_MAX_LINES = 150

_logging = threading.Lock()


class Failure(NamedTuple):
    """A background job that failed, and why."""

    job: str
    cause: str

    def __str__(self) -> str:
        return f"{self.job} failed: {self.cause}"


def record(error: Exception) -> str:
    """Say what happened. An error that was not expected is logged, and the text says where."""
    if isinstance(error, EngineError):
        return str(error)
    what = traceback.format_exception_only(error)[0].partition("\n")[0][:_MAX_LINE]
    try:
        return f"{what} (traceback in {_append(_entry(error))})"
    except (OSError, EngineError) as obstacle:
        why = reason(obstacle) if isinstance(obstacle, OSError) else obstacle
        return f"{what} (the traceback could not be logged: {why})"


def log_file() -> Path:
    return Path(state_path(), "failures.log")


def _entry(error: Exception) -> str:
    lines = "".join(traceback.format_exception(error)).splitlines()[-_MAX_LINES:]
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S %z')} memhooks-tui {__version__}"
    return "".join(f"{printable(line[:_MAX_LINE])}\n" for line in (heading, *lines, ""))


def _append(entry: str) -> Path:
    path = log_file()
    content = entry.encode(errors="backslashreplace")
    with _logging:
        ensure_folder(path.parent, 0o700)
        if path.is_file() and path.stat().st_size + len(content) > MAX_LOG_BYTES:
            path.replace(f"{path}.1")
        with contextlib.suppress(FileExistsError):
            os.close(create(path, 0o600))
        with path.open("ab") as log:
            log.write(content)
    return path
