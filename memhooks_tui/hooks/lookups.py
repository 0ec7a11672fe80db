"""What search, completion and recall look things up in. Each is built when first needed."""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar
from weakref import WeakKeyDictionary

from textual.worker import get_current_worker

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.audit.cue_neighbours import CueNeighbours, Neighbour
from memhooks_engine.hooks.search.vocabulary import Vocabulary, hook_vocabulary, repository_files
from memhooks_engine.live.overview import Overview
from memhooks_engine.live.pacing import Status
from memhooks_engine.live.store import LiveStore
from memhooks_engine.recall.coverage import Coverage
from memhooks_engine.similarity.model import readiness
from memhooks_tui.hooks.session import Session

Made = TypeVar("Made")


def per_overview(make: Callable[[Session, Overview], Made]) -> Callable[[Session], Made]:
    """Cache a function's result until a hook changes.

    The decorated function waits for the scan, so it is not for the interface's thread.
    """
    kept: WeakKeyDictionary[Overview, Made] = WeakKeyDictionary()

    def current(session: Session) -> Made:
        session.live.wait_for_scan()
        if (overview := session.overview) not in kept:
            kept[overview] = make(session, overview)
        return kept[overview]

    return current


@per_overview
def vocabulary_of(session: Session, overview: Overview) -> Vocabulary:
    """Collect the values that forms complete from. Not for the interface's thread."""
    return hook_vocabulary(session.tree.root, overview.hooks.values(), files_of(session))


@per_overview
def files_of(session: Session, overview: Overview) -> list[str]:
    """List the repository's files. Not for the interface's thread."""
    return repository_files(session.tree.root)


class NearestFinder:
    """Finds the nearest cues, and keeps its index until a hook changes. Not for the interface's
    thread.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._known: CueNeighbours | None = None
        self._state: object = None

    def near(self, text: str, count: int, own_folder: str | None = None) -> list[Neighbour]:
        session = self._session
        if session.working_findings.comparing:  # The vectors would be computed twice.
            raise EngineError("the cues are still being compared")
        with self._lock:
            source = session.source if session.shows_history else session.snapshot()
            state = list(source.hooks()), readiness()
            if self._known is None or state != self._state:
                self._known = CueNeighbours(source, self._known, self._report)
                self._state = state
                session.live.publish(Status(""))
            return self._known.of(text, count, own_folder)

    def _report(self, done: int, total: int) -> None:
        if self._session.is_closed:
            raise EngineError("the app has ended")
        self._session.live.publish(Status(f"reading cues {done:,} of {total:,}"))


nearest_finder = lru_cache(maxsize=1)(NearestFinder)


def require_wanted() -> None:
    """Raise if the current worker was cancelled, to end long work that nobody waits for."""
    if get_current_worker().is_cancelled:
        raise EngineError("superseded")


def coverages(hooks: Session, live: LiveStore) -> Iterator[Coverage]:
    """Work out what each cue recalls, each result better than the last. For a worker's thread."""
    if not hooks.shows_history:
        hooks.snapshot()
    yield from live.coverages(hooks.source, hooks.overview.hooks, require_wanted)
