"""Postpone Ctrl+C, SIGTERM and SIGHUP until a write is finished or taken back."""

import contextlib
import signal
import threading
from collections.abc import Iterator

from memhooks_engine.core.errors import NOTHING_WRITTEN, EngineError, Interrupted

# SIGINT is given back last, since its handler raises.
_SIGNALS = [n for name in ("SIGHUP", "SIGTERM", "SIGINT") if (n := getattr(signal, name, None))]
_received: list[int] = []


def is_waiting() -> bool:
    """Whether a signal has arrived during the current `postponed` block."""
    return bool(_received)


def stop_if_waiting() -> None:
    """Raise if a signal is being held back. A write asks this between files."""
    if _received:
        raise EngineError("interrupted" + NOTHING_WRITTEN)


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """Raise Interrupted after the block, not inside it. Of nested blocks, the outermost does.

    A signal that the program ignores or handles itself is left alone. Only the main thread gets
    signals, so elsewhere this does nothing.
    """
    handlers = {
        number: handler
        for number in _SIGNALS
        if (handler := signal.getsignal(number)) in (signal.SIG_DFL, signal.default_int_handler)
    }
    if not handlers or threading.current_thread() is not threading.main_thread():
        yield
        return
    outcome = "interrupted, but the change was written in full"
    try:
        for number in handlers:
            signal.signal(number, lambda received, _: _received.append(received))
        yield
    except EngineError as error:
        if not _received:
            raise
        outcome = str(error)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        received = _received.copy()
        _received.clear()
    if received:
        raise Interrupted(received[0], outcome)
