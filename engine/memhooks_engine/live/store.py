"""A store of memories and its recall index, kept in step with the files."""

import os
import time
from collections.abc import Iterable

from memhooks_engine.live.follower import Follower
from memhooks_engine.live.pacing import Pace
from memhooks_engine.memories import mif
from memhooks_engine.memories.locations import journal_root, walk_store
from memhooks_engine.memories.recall import RecallIndex
from memhooks_engine.memories.store import Store, surroundings_of
from memhooks_engine.storage import folders


class LiveStore(Follower[Store]):
    def __init__(self, path: str, repository: str | None, pace: Pace) -> None:
        self.path = os.path.realpath(path)
        self.latest = Store(journal_root(path), repository, {})
        self.index = RecallIndex()
        self._top = folders.relative(self.latest.root, self.path) or folders.ROOT
        super().__init__(self.latest.root, (mif.SUFFIX,), pace)

    def snapshot(self) -> Store:
        """The whole store, once it has been read. Not for the interface's thread."""
        with self._whole():
            return self.latest

    def _read_all(self) -> None:
        # The index is made anew, since a failure may have left it ahead of the store.
        empty = Store(self._root, self.latest.repository, {}, surroundings_of(self.path))
        index = RecallIndex()
        self.latest, self.index = self._reloaded(empty, index, [self._top]) or empty, index

    def _after_scan(self) -> None:
        self.publish(self.latest)

    def _read(self, names: Iterable[str]) -> None:
        if store := self._reloaded(self.latest, self.index, names):
            self.latest = store
            self.publish(store)

    def _reloaded(self, store: Store, index: RecallIndex, names: Iterable[str]) -> Store | None:
        """None if no memory differs."""
        files = {file for name in names for file in self._files_at(store, name)}
        paced = self.pace.over(files, len(files), "reading", lambda status: self.publish(status))
        store, changed = store.reloaded(paced)
        for name in changed:
            self.pace.breathe()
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
        root, path, started = store.root, folders.absolute(store.root, name), time.time()
        walked = [] if os.path.islink(path) else list(walk_store(path, lambda *failure: None))
        self._watch([folders.relative(root, folder) or name for folder, _ in walked], started)
        found = [folders.relative(root, file) or name for _, files in walked for file in files]
        return found + [known for known in store.memories if folders.contains(name, known)]
