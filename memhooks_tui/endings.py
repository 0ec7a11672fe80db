"""Ending on a signal or a lost terminal: the screen is restored, and unwritten text is kept."""

import asyncio
import atexit
import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.app import App

from memhooks_engine.core.display import printable
from memhooks_engine.core.files.reading import encode
from memhooks_engine.core.files.scratch import keep_unwritten
from memhooks_tui.screens.dialog import Dialog

_SIGNALS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
_PATIENCE_WITHOUT_TERMINAL = 10  # seconds
_TERMINAL_CHECK_SECONDS = 0.5


def run_until_ended(app: App[Any]) -> None:
    """Run the app. On a signal, save the text of open editors and end it.

    A write that is under way finishes first: the interpreter waits for its thread.
    """

    def end(number: int, frame: object) -> None:
        for each in _SIGNALS:  # A closed terminal sends more than one.
            signal.signal(each, signal.SIG_IGN)
        _let_go_of_closed_terminal()
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            sys.exit(128 + number)
        _keep_open_sources(app)
        loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))

    for number in _SIGNALS:
        signal.signal(number, end)
    threading.Thread(target=_signal_when_terminal_is_lost, daemon=True).start()
    app.run()


def _signal_when_terminal_is_lost() -> None:
    """Stand in for SIGHUP, which only the foreground of a controlling terminal is sent.

    Without it, Textual would read the end of its input for ever.
    """
    while os.isatty(0):
        time.sleep(_TERMINAL_CHECK_SECONDS)
    os.kill(os.getpid(), _SIGNALS[-1])


@contextlib.contextmanager
def held_back() -> Iterator[list[int]]:
    """Put off the ending signals. They are listed as they come, and take effect after the block."""
    received: list[int] = []

    def note(number: int, frame: object) -> None:
        _let_go_of_closed_terminal()
        received.append(number)

    handlers = {number: signal.signal(number, note) for number in _SIGNALS}
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def keep_and_tell_at_exit(name: str, content: bytes) -> None:
    """Save text that was never written, and say where once the screen is gone."""
    atexit.register(
        print, f"memhooks-tui: {printable(keep_unwritten(name, content))}", file=sys.__stderr__
    )


def _keep_open_sources(app: App[Any]) -> None:
    for screen in app.screen_stack:
        if isinstance(screen, Dialog) and (file := screen.unsaved_file()):
            name, text = file
            keep_and_tell_at_exit(name.rpartition("/")[2], encode(text))


def _let_go_of_closed_terminal() -> None:
    """Textual's output thread dies of a failed write, and then whatever draws waits for ever."""
    if not os.isatty(1):
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        last_resort = threading.Timer(_PATIENCE_WITHOUT_TERMINAL, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()
