"""An open store: loaded in the background, then kept in step with its files."""

import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable

from memhooks_engine.errors import EngineError
from memhooks_engine.live.pacing import Status
from memhooks_engine.live.watching import FolderWatcher
from memhooks_engine.memories import mif
from memhooks_engine.memories.locations import default_store, journal_root, walk_store
from memhooks_engine.memories.model import read_memory
from memhooks_engine.memories.recall import RecallIndex
from memhooks_engine.memories.store import Store, surroundings_of
from memhooks_engine.storage import folders, roots
from memhooks_engine.storage.changes import Change
from memhooks_tui.session import Session
from memhooks_tui.widgets.rows import Row, heading, paragraph


class StoreSession:
    def __init__(self, hooks: Session) -> None:
        path = hooks.memories_path or default_store()
        if not os.path.isdir(path):
            raise EngineError(
                f"there is no store at {path}; pass --memories DIR or set MNEMONIC_ROOT"
            )
        self.hooks = hooks
        self.path = os.path.realpath(path)
        self.store = Store(journal_root(path), roots.git_root(hooks.tree.root), {})
        self.index = RecallIndex()
        self.selected: str | None = None
        self.loaded = threading.Event()
        self.publish: Callable[[Store | Status], object] = lambda news: None
        self._top = folders.relative(self.store.root, self.path) or folders.ROOT
        self._lock = threading.Lock()
        self._watcher = FolderWatcher(self.store.root, mif.SUFFIX)
        threading.Thread(target=self._run, daemon=True).start()

    @classmethod
    def of(cls, hooks: Session) -> "StoreSession":
        hooks.memories = hooks.memories or cls(hooks)
        return hooks.memories

    @property
    def read_only(self) -> bool:
        return self.hooks.forbids_writing

    def stop(self) -> None:
        self.loaded.set()
        self._watcher.close()

    def _run(self) -> None:
        self.store = Store(self.store.root, self.store.repository, {}, surroundings_of(self.path))
        self.refresh([self._top])
        self.loaded.set()
        self.publish(self.store)
        for notice in self._watcher.notices():
            self.refresh(notice.changed)

    def snapshot(self) -> Store:
        self.loaded.wait()
        return self.store

    def refresh(self, names: Iterable[str]) -> None:
        with self._lock:
            files = {file for name in names for file in self._files_at(name)}
            paced = self.hooks.live.pace.over(
                files, len(files), "reading", lambda status: self.publish(status)
            )
            store, changed = self.store.reloaded(paced)
            for name in changed:
                self.hooks.live.pace.breathe()
                self.index.update(folders.absolute(store.root, name), store.memories.get(name))
            if changed:
                store.prepare()
                self.store = store
                self.publish(store)

    def _files_at(self, name: str) -> list[str]:
        """The memories that a changed file or folder stands for, those that were there included."""
        if (
            not folders.contains(self._top, name)
            or ".git" in name.split("/")
            or name.endswith(".tmp")
        ):
            return []
        if name.endswith(mif.SUFFIX):
            return [name]
        root, path, started = self.store.root, folders.absolute(self.store.root, name), time.time()
        walked = [] if os.path.islink(path) else list(walk_store(path, lambda *failure: None))
        self._watcher.add([folders.relative(root, folder) or name for folder, _ in walked], started)
        found = [folders.relative(root, file) or name for _, files in walked for file in files]
        return found + [known for known in self.store.memories if folders.contains(name, known)]

    def consequences(self, state: Store, change: Change) -> list[Row]:
        rows = []
        for file in change.files:
            if file.name.endswith(mif.SUFFIX):
                before, after = (self._messages(state, text) for text in (file.before, file.after))
                lines = [("✔ ", "success", text) for text in before - after]
                lines += [("⚠ ", "warning", text) for text in after - before]
                rows += [heading(file.name.rpartition("/")[2])] if lines else []
                rows += [Row([text], [(mark, style)], lines=4) for mark, style, text in lines]
        return rows or [paragraph("No problem comes or goes.", "muted")]

    def _messages(self, state: Store, text: str | None) -> Counter[str]:
        problems = read_memory("", text, state.repository).problems if text else ()
        return Counter(f"{problem.field}: {problem.message()}" for problem in problems)
