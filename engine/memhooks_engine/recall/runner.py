"""Opens a backend and asks it: many requests at once, each only once, with exclusions applied."""

import functools
import queue
import re
import threading
import time
import unicodedata
from collections.abc import Sequence

from memhooks_engine.recall.connections import Connection
from memhooks_engine.recall.hindsight import HindsightBackend
from memhooks_engine.recall.interface import (
    Answer,
    Backend,
    BackendError,
    NotAllowed,
    RecalledMemory,
    RecallRequest,
)
from memhooks_engine.recall.local import StoreFolder
from memhooks_engine.recall.mem0 import Mem0Backend
from memhooks_engine.recall.word_search import keywords
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.words import stem


def open_backend(connection: Connection, root: str, memories: str = "") -> Backend:
    """The backend of a connection. Naming a folder of `memories` chooses the local store."""
    match "local" if memories else connection.backend:
        case "hindsight":
            return HindsightBackend(connection)
        case "mem0":
            return Mem0Backend(connection, root)
        case _:
            return StoreFolder(root, memories or connection.local_folder)


class RecallRunner:
    """Answers requests from one backend, and keeps the answers in memory only.

    Failures are not kept, so asking again tries again. Any thread may use it.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._answers: dict[RecallRequest, Answer] = {}
        self._locks: dict[RecallRequest, threading.Lock] = {}

    def cached(self, request: RecallRequest) -> Answer | None:
        """The answer if it is known already. This never waits."""
        return self._answers.get(request)

    def forget(self) -> None:
        """Drop all answers, since the backend's memories may have changed."""
        self._answers = {}
        self._locks = {}

    def ask(self, request: RecallRequest) -> Answer:
        """Answer one request. Raises BackendError."""
        return self.ask_all([request])[0]

    def ask_all(
        self,
        requests: Sequence[RecallRequest],
        progress: Progress = unreported,
        seconds: float | None = None,
    ) -> list[Answer]:
        """Answer all requests, several at a time, starting with the first.

        Raises BackendError at the first failure, after `seconds` in all, or when no answer has
        come for the backend's timeout. `progress` is called in the caller's thread, and may raise
        to stop. What was answered by then stays in `cached`.
        """
        started = time.monotonic()
        cache = self._answers  # After `forget`, late answers must not enter the new cache.
        missing = [request for request in dict.fromkeys(requests) if request not in cache]
        waiting = iter(missing)
        outcomes: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        stopped = threading.Event()

        def work() -> None:
            try:
                for request in waiting:
                    if stopped.is_set():
                        return
                    # Another caller may be asking the same at this moment.
                    with self._locks.setdefault(request, threading.Lock()):
                        if request not in cache:
                            cache[request] = self._search(request)
                    outcomes.put(None)
            except Exception as error:  # The caller's thread raises it.
                outcomes.put(error)

        # Not a ThreadPoolExecutor: Python waits for its threads at exit, past any deadline.
        for _ in range(min(self.backend.concurrency, len(missing))):
            threading.Thread(target=work, name="recall", daemon=True).start()
        try:
            for done in range(1, len(missing) + 1):
                if error := self._next_outcome(outcomes, started, seconds):
                    raise error
                progress(done, len(missing))
        finally:
            stopped.set()
        return [cache[request] for request in requests]

    def _next_outcome(
        self, outcomes: queue.SimpleQueue[Exception | None], started: float, seconds: float | None
    ) -> Exception | None:
        """Wait for one search to end, and return its error if it failed or took too long."""
        limit = self.backend.timeout
        wait = limit
        if seconds is not None:
            left = max(started + seconds - time.monotonic(), 0)
            if wait is None or left < wait:
                limit = seconds
                wait = left
        try:
            return outcomes.get(timeout=wait)
        except queue.Empty:
            return BackendError.too_slow(self.backend.source, limit or 0)

    def _search(self, request: RecallRequest) -> Answer:
        """Ask the backend, and set aside the memories that the plan excludes."""
        if not re.search(r"\w", request.query):  # Hindsight fails on a text without a word.
            return Answer(not_asked="there is nothing to search for")
        try:
            ranking = self.backend.search(request)
        except NotAllowed as refusal:
            return Answer(not_asked=str(refusal))
        kept: list[RecalledMemory] = []
        withheld: list[RecalledMemory] = []
        for memory in ranking.memories:
            if len(kept) == ranking.limit:
                break
            exclusion = next((text for text in request.exclusions if _excludes(text, memory)), "")
            if exclusion:
                withheld.append(memory._replace(excluded_by=exclusion))
            else:
                kept.append(memory)
        return Answer(
            memories=tuple(kept),
            withheld=tuple(withheld),
            ranked_by=ranking.ranked_by,
            unhonoured=ranking.unhonoured,
            skipped=ranking.skipped,
        )


def _excludes(exclusion: str, memory: RecalledMemory) -> bool:
    """Whether a memory holds an exclusion's text in any case, or else all of its keywords."""
    phrase, wanted = _searchable(exclusion)
    text, stems = _searchable(f"{memory.title}\n{memory.text}")
    return bool(phrase and phrase in text) or bool(wanted and wanted <= stems)


@functools.lru_cache(5_000)
def _searchable(text: str) -> tuple[str, frozenset[str]]:
    """A text without differences of case and spacing, and the stems of its keywords."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded, frozenset(map(stem, keywords(folded)))
