"""Compare cues with each other as they change, without holding up the rest of the audit."""

import threading
import time
from collections.abc import Callable, Set

from memhooks_engine.live.pacing import Pace, Status
from memhooks_engine.similarity.links import Linker, Links

_AT_ONCE = 300  # new texts; more get a thread of their own
_PROGRESS_INTERVAL = 0.2


class _Stopped(Exception):
    """The app is closing."""


class Comparer:
    """Compares a few new cues at once, and many on a thread of their own.

    That thread calls `finished` when `links` has news.
    """

    def __init__(
        self,
        root: str,
        pace: Pace,
        publish: Callable[[Status], object],
        finished: Callable[[], object],
        is_stopped: Callable[[], bool],
    ) -> None:
        self._linker = Linker(root)
        self._pace = pace
        self._publish = publish
        self._finished = finished
        self._is_stopped = is_stopped
        self._latest = Links({}, {})
        self._reported = 0.0
        self._failure: Exception | None = None
        self._is_busy = False

    def links(self, texts: Set[str], by_meaning: bool) -> tuple[Links, bool]:
        """The links among `texts`, and whether they are final or still the earlier ones."""
        if self._failure:
            failure = self._failure
            self._failure = None
            raise failure
        if self._is_busy:
            return self._latest, False
        self._linker.by_meaning = by_meaning
        if self._linker.count_new(texts) <= _AT_ONCE:
            self._latest = self._linker.links(texts)
            return self._latest, True
        self._is_busy = True
        threading.Thread(target=self._compare, args=[texts], daemon=True).start()
        return self._latest, False

    def _compare(self, texts: Set[str]) -> None:
        try:
            self._latest = self._linker.links(texts, self._report)
        except _Stopped:
            return
        except Exception as error:
            self._failure = error  # The auditor shows and logs it.
        self._is_busy = False
        self._publish(Status(""))
        self._finished()

    def _report(self, doing: str, done: int, total: int) -> None:
        if self._is_stopped():
            raise _Stopped
        self._pace.yield_to_ui()
        if time.monotonic() - self._reported > _PROGRESS_INTERVAL:
            self._reported = time.monotonic()
            self._publish(Status(f"{doing} {done:,} of {total:,}"))
