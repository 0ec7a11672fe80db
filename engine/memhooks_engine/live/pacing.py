"""Background work that gives way to keys and tells how far it is."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

_PAUSE = 0.06
_PROGRESS_INTERVAL = 0.2


class Status(NamedTuple):
    text: str  # what the background work is doing; empty when it is idle


class Pace:
    def __init__(self) -> None:
        self._paused_until = 0.0

    def make_way(self) -> None:
        self._paused_until = time.monotonic() + _PAUSE

    def breathe(self) -> None:
        if (wait := self._paused_until - time.monotonic()) > 0:
            time.sleep(wait)

    def over(
        self, items: Iterable[Item], total: int, verb: str, publish: Callable[[Status], object]
    ) -> Iterator[Item]:
        started = reported = time.monotonic()
        try:
            for done, item in enumerate(items):
                self.breathe()
                yield item
                if time.monotonic() - reported > _PROGRESS_INTERVAL:
                    reported = time.monotonic()
                    publish(Status(f"{verb} {done:,} of {total:,}"))
        finally:
            if reported != started:
                publish(Status(""))
