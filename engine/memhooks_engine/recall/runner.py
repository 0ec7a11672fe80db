"""Asks a backend: many requests at once, each only once, with their exclusions applied."""

import functools
import queue
import threading
import time
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias

from memhooks_engine.recall.interface import (
    Answer,
    Backend,
    BackendError,
    NotAllowed,
    RecalledMemory,
    RecallRequest,
)
from memhooks_engine.recall.word_search import keywords
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.stems import stem

_Outcome: TypeAlias = tuple[RecallRequest, Answer] | Exception


class RecallRunner:
    """Answers requests from one backend, and keeps the answers in memory only.

    Failures are not kept, so asking again tries again. Any thread may use it.
    """

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._answers: dict[RecallRequest, Answer] = {}
        self._asking: dict[RecallRequest, threading.Lock] = {}

    def cached(self, request: RecallRequest) -> Answer | None:
        """The answer if it is known already. This never waits."""
        return self._answers.get(request)

    def forget(self) -> None:
        """Drop all answers, since the backend's memories may have changed."""
        self._answers = {}
        self._asking = {}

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
        kept = self._answers
        answers = {request: kept.get(request) for request in requests}
        missing = [request for request, answer in answers.items() if answer is None]
        waiting = iter(missing)
        finished: queue.SimpleQueue[_Outcome] = queue.SimpleQueue()
        stopped = threading.Event()

        def work() -> None:
            try:
                for request in waiting:
                    if stopped.is_set():
                        return
                    # Another caller may be asking the same at this moment.
                    with self._asking.setdefault(request, threading.Lock()):
                        answer = kept[request] = kept.get(request) or self._search(request)
                    finished.put((request, answer))
            except Exception as error:  # The caller's thread raises it.
                finished.put(error)

        # Not a ThreadPoolExecutor: Python waits for its threads at exit, past any deadline.
        for _ in range(min(self.backend.concurrency, len(missing))):
            threading.Thread(target=work, name="recall", daemon=True).start()
        try:
            for done in range(1, len(missing) + 1):
                outcome = self._next_of(finished, started, seconds)
                if isinstance(outcome, Exception):
                    raise outcome
                answers[outcome[0]] = outcome[1]
                progress(done, len(missing))
        finally:
            stopped.set()
        return [answer for request in requests if (answer := answers[request])]

    def _next_of(
        self, finished: queue.SimpleQueue[_Outcome], started: float, seconds: float | None
    ) -> _Outcome:
        """Wait for an outcome, until the nearer of the backend's timeout and the deadline."""
        limit = wait = self.backend.timeout
        if seconds is not None:
            left = max(started + seconds - time.monotonic(), 0)
            if wait is None or left < wait:
                limit = seconds
                wait = left
        try:
            return finished.get(timeout=wait)
        except queue.Empty:
            raise BackendError.too_slow(self.backend.source, limit or 0) from None

    def _search(self, request: RecallRequest) -> Answer:
        if not request.query:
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
        return Answer(tuple(kept), tuple(withheld), ranking.ranked_by, ranking.unhonoured)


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
