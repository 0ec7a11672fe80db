"""Keeping Ctrl+C, SIGTERM and SIGHUP waiting until the files are in a state that can be told."""

import contextlib
import signal
from collections.abc import Iterator, Mapping
from typing import Any

from memhooks_engine.core.errors import NOTHING_WRITTEN, EngineError, Interrupted

# SIGINT is given back last, since its handler raises.
_SIGNALS = [n for name in ("SIGHUP", "SIGTERM", "SIGINT") if (n := getattr(signal, name, None))]
_received: list[int] = []


def is_waiting() -> bool:
    return bool(_received)


def stop_if_waiting() -> None:
    if _received:
        raise EngineError("interrupted" + NOTHING_WRITTEN)


def _may_set_handlers(handlers: Mapping[int, Any]) -> bool:
    """Only the main thread may. Trying spares an agent's write the import of `threading`."""
    try:
        signal.signal(*next(iter(handlers.items())))
    except ValueError:
        return False
    return True


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """Raise Interrupted after the block, not inside it. Of nested blocks, the outermost does.

    A signal that the program ignores or handles itself is left alone.
    """
    handlers = {
        number: handler
        for number in _SIGNALS
        if (handler := signal.getsignal(number)) in (signal.SIG_DFL, signal.default_int_handler)
    }
    if not handlers or not _may_set_handlers(handlers):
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
        received, _received[:] = _received[:], []
    if received:
        raise Interrupted(received[0], outcome)
