"""Show the progress of a command's slow steps, such as the download of the sentence model."""

import functools
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from memhooks_engine.cli.runtime import complain
from memhooks_engine.similarity import model

Item = TypeVar("Item")

_PROGRESS_INTERVAL = 0.3  # seconds


def download_model(meter: "Meter") -> str:
    """Download the sentence model if it is wanted and missing. Returns why that failed, if so."""
    if model.readiness() != "not downloaded":
        return ""
    name = model.chosen_model().name
    show = functools.partial(meter.show, f"downloading {name}, kB")
    try:
        model.download(lambda done, total: show(done // 1000, total // 1000))
    except model.NoModel as error:
        return str(error)
    meter.clear()
    complain(f"Downloaded the sentence model {name}; it runs on this machine")
    return ""


class Meter:
    """One line of progress on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._shown_at = time.monotonic()
        self._is_shown = False

    def show(self, doing: str, done: int, total: int) -> None:
        if time.monotonic() - self._shown_at > _PROGRESS_INTERVAL and sys.stderr.isatty():
            self._shown_at = time.monotonic()
            self._is_shown = True
            print(f"\r{doing} {done:,} of {total:,}\x1b[K", end="", file=sys.stderr, flush=True)

    def counting(self, doing: str, items: Iterable[Item], total: int) -> Iterator[Item]:
        """Give the items, and show how many have been taken."""
        for done, item in enumerate(items):
            self.show(doing, done, total)
            yield item
        self.clear()

    def clear(self) -> None:
        if self._is_shown:
            self._is_shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
