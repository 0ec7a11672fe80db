"""Scanning the repository in the background, then following what other programs do to it."""

from __future__ import annotations

import gc
import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.live.auditor import Auditor, Findings
from memhooks_engine.live.overview import Overview
from memhooks_engine.live.pacing import Pace, Status
from memhooks_engine.storage import folders

if TYPE_CHECKING:
    from memhooks_engine.live.watching import FolderWatcher

News = Overview | Findings | Status


class LiveRepository:
    def __init__(self, tree: WorkingTree) -> None:
        self.tree = tree
        self.auditor = Auditor(self.snapshot)
        self.folders: set[str] = set()  # all that were walked, with a hook or without
        self.trouble = ""  # with asking Git, or with following changes
        self._scanned = threading.Event()
        self._publish: Callable[[News], object] = lambda news: None
        self._watcher: FolderWatcher | None = None
        self._lock = threading.RLock()
        self.pace = Pace()
        self._stopped = False

    def start(self, publish: Callable[[News], object]) -> None:
        from memhooks_engine.live.watching import FolderWatcher

        if not self._stopped:
            self._publish = publish
            self._watcher = FolderWatcher(self.tree.root, folders.HOOK, folders.DISMISSALS)
            threading.Thread(target=self._run, args=(self._watcher,), daemon=True).start()
            self.auditor.start(publish)

    def stop(self) -> None:
        self._stopped = True
        self._scanned.set()
        self.auditor.stop()
        if self._watcher:
            self._watcher.close()

    def make_way(self) -> None:
        """Hold the background work back while a key is answered."""
        self.pace.make_way()
        self.auditor.pace.make_way()

    def snapshot(self) -> WorkingTree:
        """The whole repository, once it has been scanned. Not for the interface's thread."""
        self._scanned.wait()
        with self._lock:
            return self.tree.snapshot()

    def refresh(self, names: Iterable[str]) -> None:
        """Read again the hooks, folders and ignore files that `names` are."""
        from memhooks_engine.storage.ignore import IGNORE_FILES, IgnoreLookup

        with self._lock:
            ignore, tops, changed, others = IgnoreLookup(self.tree.root), set(), set(), set()
            for name in names:
                self.pace.breathe()
                path, folder = folders.absolute(self.tree.root, name), folders.parent(name)
                file = os.path.basename(name)
                if file == folders.HOOK:
                    was_there = self.tree.is_listed(folder)
                    if self.tree.reload(folder):
                        changed.add(folder)
                    if not was_there and self.tree.is_listed(folder) and ignore.git_ignores(path):
                        self.tree.ignored |= {folder}
                elif file in IGNORE_FILES or folders.hook_lookalikes([file]):
                    tops.add(folder)
                elif name == folders.DISMISSALS:
                    changed.add(folder)
                elif not file.startswith(f".{folders.HOOK}") and file != ".git":
                    others.add(name)
                    if name in self.folders or (
                        _is_folder(path) and not ignore.ignores(path, True)
                    ):
                        tops.add(name)
            for top in tops:
                if tops.isdisjoint(folders.lineage(top)[:-1]):
                    self._scan(top)
            self._announce(changed | tops, others)

    def _announce(self, subtrees: set[str], files: Iterable[str] = ()) -> None:
        if subtrees:
            self.auditor.pace.make_way()
            self._publish(Overview(self.tree.hooks(), self.tree.unscanned, self.tree.misnamed))
            self.auditor.pace.make_way()
        self.auditor.note(subtrees, files)

    def _run(self, watcher: FolderWatcher) -> None:
        from memhooks_engine.storage import git

        with self._lock:
            self._scan(folders.ROOT)
            self._announce({folders.ROOT})
        # Hooks hold no cycles, and a collection that looked through them all would drop keys.
        gc.freeze()
        gc.set_threshold(2000, 10, 50)  # Findings and indexes come later; look at them seldom.
        gc.enable()
        self._scanned.set()
        self._tell_trouble(git.trouble_with(self.tree.root))
        for notice in watcher.notices():
            self.refresh(notice.changed)
            if notice.polling:
                self._tell_trouble(f"polling for changes ({notice.polling})")
        if not self._stopped:
            self._tell_trouble("changes are no longer followed; press R to rescan")

    def _tell_trouble(self, text: str) -> None:
        if text not in self.trouble:  # The newest stands first, where a narrow bar still shows it.
            self.trouble = f"{text}; {self.trouble}" if self.trouble else text
            self._publish(Status(""))

    def _scan(self, top: str) -> None:
        started = time.time()
        walked = self.tree.discover(top, self.pace.breathe)
        if top == folders.ROOT:  # The folder that was asked for may be an ignored one.
            for folder in folders.lineage(self.tree.location.folder):
                walked.append(folder)
                self.tree.reload(folder)
        self.folders = {name for name in self.folders if not folders.contains(top, name)} | {
            *walked
        }
        if self._watcher:
            self._watcher.add(walked, started)
        found = [folder for folder in self.tree.hook_folders() if folders.contains(top, folder)]
        for folder in self.pace.over(found, len(found), "reading", self._publish):
            if self._stopped:
                return
            self.tree.reload(folder)


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
