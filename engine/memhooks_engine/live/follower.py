"""Reading a folder in the background, then keeping in step with its files."""

from __future__ import annotations

import contextlib
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from memhooks_engine.core.errors import EngineError
from memhooks_engine.live.failures import Failure, record
from memhooks_engine.live.pacing import Pace, Status
from memhooks_engine.live.watching import FolderWatcher

News = TypeVar("News")

_SCAN = "the scan"
_REFRESH = "reading a change"
_WATCH = "watching for changes"


class Follower(ABC, Generic[News]):
    """Scans once, watches for changes, and hands each new state to `publish`.

    A job that fails is listed in `failures` until the next rescan, and holds nothing up.
    """

    def __init__(self, root: str, suffixes: tuple[str, ...], pace: Pace) -> None:
        self.pace = pace
        self.publish: Callable[[News | Status], object] = lambda news: None
        self.trouble = ""  # with something that still works, such as polling
        self._root = root
        self._suffixes = suffixes
        self._failures: dict[str, Failure] = {}
        self._watcher: FolderWatcher | None = None
        self._scanned = threading.Event()
        self._lock = threading.RLock()
        self._stopped = False

    @abstractmethod
    def _read_all(self) -> None:
        """Read everything, from scratch."""

    @abstractmethod
    def _read(self, names: Iterable[str]) -> None:
        """Read again the files and folders with these root-relative names."""

    def _after_scan(self) -> None:
        """Do what may wait until the scan's result is in use."""

    @property
    def failures(self) -> list[Failure]:
        return list(self._failures.copy().values())

    @property
    def scanning(self) -> bool:
        return not self._scanned.is_set()

    def scan(self) -> None:
        """Read everything in the background, and start watching if nothing is watching."""
        if not self._stopped:
            self._failures.clear()
            self._scanned.clear()
            threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._scanned.set()
        if watcher := self._watcher:
            watcher.close()

    def refresh(self, names: Iterable[str]) -> None:
        """Read again the files and folders that `names` are. Not for the interface's thread."""
        with self._lock, self._supervising(_REFRESH):
            if _SCAN not in self._failures:
                self._read(names)

    @contextlib.contextmanager
    def _whole(self) -> Iterator[None]:
        """Wait for the scan, and keep changes out. Nothing may be built on half a scan."""
        self._scanned.wait()
        with self._lock:
            if failure := self._failures.get(_SCAN):
                raise EngineError(str(failure), remedy="rescan")
            yield

    @contextlib.contextmanager
    def _supervising(self, job: str) -> Iterator[None]:
        """Record a failure of `job` instead of raising it."""
        try:
            yield
        except Exception as error:
            if not self._stopped:
                self._failures[job] = Failure(job, record(error))
                self.publish(Status(""))

    def _run(self) -> None:
        with self._lock:
            new_watcher = None if self._watcher else self._start_watcher()
            with self._supervising(_SCAN):
                self._read_all()
            self._scanned.set()
        with self._supervising(_REFRESH):
            self.publish(Status(""))
            self._after_scan()
        if new_watcher:
            with self._supervising(_WATCH):
                self._follow(new_watcher)

    def _start_watcher(self) -> FolderWatcher | None:
        with self._supervising(_WATCH):
            self._watcher = FolderWatcher(self._root, *self._suffixes)
        return self._watcher

    def _follow(self, watcher: FolderWatcher) -> None:
        try:
            if self._stopped:
                return
            for notice in watcher.notices():
                self.refresh(notice.changed)
                if notice.polling:
                    self._tell_trouble(f"polling for changes ({notice.polling})")
        finally:
            self._watcher = None
            watcher.close()

    def _watch(self, folders: list[str], since: float) -> None:
        if watcher := self._watcher:
            watcher.add(folders, since)

    def _tell_trouble(self, text: str) -> None:
        if text not in self.trouble:  # The newest stands first, where a narrow bar still shows it.
            self.trouble = f"{text}; {self.trouble}" if self.trouble else text
            self.publish(Status(""))
