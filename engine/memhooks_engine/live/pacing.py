"""Pausing background threads while a key is answered, and reporting their progress.

Python runs one thread at a time, so a busy background thread delays the interface's own.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

_PAUSE_SECONDS = 0.06  # about as long as answering a key and repainting takes
_PROGRESS_INTERVAL = 0.2


class Status(NamedTuple):
    """What the background work is doing, for the status bar. The text is empty when it is idle."""

    text: str


class Pace:
    """Shared by the interface, which asks for pauses, and background work, which takes them."""

    def __init__(self) -> None:
        self._paused_until = 0.0

    def pause_background_work(self) -> None:
        """Make `yield_to_ui` sleep for the next moment."""
        self._paused_until = time.monotonic() + _PAUSE_SECONDS

    def end_pause(self) -> None:
        """Let work go ahead at once, because it is the answer to the key."""
        self._paused_until = 0.0

    def yield_to_ui(self) -> None:
        """Sleep until the pause is over, if there is one. Long loops call this at each step."""
        if (wait := self._paused_until - time.monotonic()) > 0:
            time.sleep(wait)

    def with_progress(
        self, items: Iterable[Item], total: int, verb: str, publish: Callable[[Status], object]
    ) -> Iterator[Item]:
        """Iterate, yielding to the interface. A slow run publishes "`verb` 3 of 20"."""
        started = reported = time.monotonic()
        try:
            for done, item in enumerate(items):
                self.yield_to_ui()
                yield item
                if time.monotonic() - reported > _PROGRESS_INTERVAL:
                    reported = time.monotonic()
                    publish(Status(f"{verb} {done:,} of {total:,}"))
        finally:
            if reported != started:
                publish(Status(""))
