"""A store of memories and its recall index, kept in step with the files."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.live.follower import Follower
from memhooks_engine.live.pacing import Pace, Status
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.locations import journal_root, walk_store
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store, rest_of_store
from memhooks_engine.recall.coverage import Coverage, own_memories, placed_requests
from memhooks_engine.recall.interface import Answer, RecallRequest
from memhooks_engine.recall.local import LocalBackend, recallable
from memhooks_engine.recall.runner import RecallRunner
from memhooks_engine.recall.word_search import WordIndex
from memhooks_engine.similarity.model import Progress

_REPORT_SECONDS = 0.5


class MemoryGroup(NamedTuple):
    """The memories of one namespace in one project."""

    archived: bool
    project: tuple[str, ...]
    namespace: str
    memories: list[Memory]


def _groups_of(store: Store) -> list[MemoryGroup]:
    """Group a store's memories. This repository's project comes first, and the archive last."""
    groups: dict[tuple[bool, tuple[str, ...], str], list[Memory]] = {}
    for memory in store.in_order:
        place = store.is_archived(memory), store.project_of(memory), memory.namespace
        groups.setdefault(place, []).append(memory)
    own = store.projects.own
    return sorted(
        (MemoryGroup(*place, memories) for place, memories in groups.items()),
        key=lambda s: (s.archived, s.project not in own, s.project, not s.namespace, s.namespace),
    )


class LiveStore(Follower[Store]):
    """Follows the files of a store, and publishes each new state of it."""

    def __init__(
        self, path: str, repository: str | None, pace: Pace, was_named: bool = False
    ) -> None:
        self.path = os.path.realpath(path)
        self.latest = Store(journal_root(path), repository, {})
        self.index = WordIndex()
        self.groups: list[MemoryGroup] = []
        self._was_named = was_named
        self._recall: tuple[Store, LocalBackend, RecallRunner] | None = None
        self._coverage: tuple[RecallRunner, Mapping[str, Hook], Coverage] | None = None
        self._top = folders.relative(self.latest.root, self.path) or folders.ROOT
        super().__init__(self.latest.root, (mif.SUFFIX,), pace)

    def snapshot(self) -> Store:
        """The whole store, once it has been read. Not for the interface's thread."""
        with self._whole():
            return self.latest

    def runner(self) -> RecallRunner:
        """Searches what this repository's cues may recall. Not for the interface's thread."""
        return self._current_recall()[2]

    def has_recallable(self) -> bool:
        """Whether the runner has any memory, readable or not. Not for the interface's thread."""
        backend = self._current_recall()[1]
        return bool(backend.memories or backend.skipped)

    def own_memories(self) -> dict[str, Memory]:
        """Those that this repository's cues ought to recall. Not for the interface's thread."""
        store, backend, _ = self._current_recall()
        return own_memories(store, backend)

    def cached(self, request: RecallRequest) -> Answer | None:
        """The runner's answer, if it has one for the files as they are now. This never waits."""
        kept = self._recall
        return kept[2].cached(request) if kept and kept[0] is self.latest else None

    def use_model(self, check: Callable[[], None]) -> bool:
        """Let the runner search by meaning; False if it cannot. `check` may raise, to stop."""
        _, backend, runner = self._current_recall()
        if backend.by_meaning:
            return True
        with self._reporting("reading memories", check) as progress:
            if backend.use_model(progress):
                runner.forget()
        return backend.by_meaning

    @contextlib.contextmanager
    def _reporting(self, verb: str, check: Callable[[], None]) -> Iterator[Progress]:
        """Give a `Progress` that calls `check`, and tells the status bar if the work is slow."""
        started = reported = time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal reported
            self.pace.yield_to_ui()
            check()
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                self.publish(Status(f"{verb}: {done:,} of {total:,}"))

        try:
            yield progress
        finally:
            if reported != started:
                self.publish(Status(""))

    def coverages(
        self, source: HookSource, hooks: Mapping[str, Hook], check: Callable[[], None]
    ) -> Iterator[Coverage]:
        """Yield the coverage by words, then by meaning once the model has read the store."""
        store, backend, runner = self._current_recall()
        kept = self._coverage

        def compute() -> Coverage:
            cues = placed_requests(source, hooks.values())
            with self._reporting("asking cues", check) as progress:
                answers = runner.ask_all([request for _, request in cues], progress)
            coverage = Coverage.of(cues, answers, own_memories(store, backend))
            self._coverage = runner, hooks, coverage
            return coverage

        shown = kept[2] if kept and kept[0] is runner and kept[1] is hooks else None
        if shown or not (kept and kept[2].by_meaning):
            yield (shown := shown or compute())
        if self.use_model(check) != (shown and shown.by_meaning):
            yield compute()

    def _current_recall(self) -> tuple[Store, LocalBackend, RecallRunner]:
        with self._whole():
            store = self.latest
            if not self._recall or self._recall[0] is not store:
                memories = recallable(store, self._was_named)
                backend = LocalBackend(memories, store.successors, self.index)
                self._recall = store, backend, RecallRunner(backend)
            return self._recall

    def _read_all(self) -> None:
        # The index is made anew, since a failure may have left it ahead of the store.
        empty = Store(self._root, self.latest.repository, {}, rest_of_store(self.path))
        index = WordIndex()
        store = self._reloaded(empty, index, [self._top]) or empty
        self.latest = store
        self.index = index
        self.groups = _groups_of(store)

    def _after_scan(self) -> None:
        self.publish(self.latest)

    def _read(self, names: Iterable[str]) -> None:
        if store := self._reloaded(self.latest, self.index, names):
            self.latest = store
            self.groups = _groups_of(store)
            self.publish(store)

    def _reloaded(self, store: Store, index: WordIndex, names: Iterable[str]) -> Store | None:
        """Read the files at `names` again into a new store and index; None if no memory differs."""
        files = {file for name in names for file in self._files_at(store, name)}
        paced = self.pace.with_progress(
            files, len(files), "reading", lambda status: self.publish(status)
        )
        store, changed = store.reloaded(paced)
        for name in changed:
            self.pace.yield_to_ui()
            index.update(folders.absolute(store.root, name), store.memories.get(name))
        if not changed:
            return None
        store.prepare()
        return store

    def _files_at(self, store: Store, name: str) -> list[str]:
        """The memories that a changed file or folder stands for, those that were there included."""
        if (
            not folders.contains(self._top, name)
            or ".git" in name.split("/")
            or name.endswith(".tmp")
        ):
            return []
        if name.endswith(mif.SUFFIX):
            return [name]
        root = store.root
        path = folders.absolute(store.root, name)
        started = time.time()
        walked = [] if os.path.islink(path) else list(walk_store(path, lambda *failure: None))
        self._watch([folders.relative(root, folder) or name for folder, _ in walked], started)
        found = [folders.relative(root, file) or name for _, files in walked for file in files]
        return found + [known for known in store.memories if folders.contains(name, known)]
