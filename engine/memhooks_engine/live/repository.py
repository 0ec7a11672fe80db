"""Scanning the repository in the background, then following what other programs do to it."""

import os
import time
from collections.abc import Iterable

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.auditor import Auditor, Findings
from memhooks_engine.live.failures import Failure
from memhooks_engine.live.follower import Follower
from memhooks_engine.live.overview import Overview
from memhooks_engine.live.pacing import Pace

_AUDIT_FILES = folders.DISMISSALS, folders.SETTINGS


class LiveRepository(Follower[Overview | Findings]):
    def __init__(self, tree: WorkingTree) -> None:
        super().__init__(tree.root, (folders.HOOK, *_AUDIT_FILES), Pace())
        self.tree = tree
        self.auditor = Auditor(
            Budget.for_root(tree.root), self.snapshot, lambda news: self.publish(news)
        )
        self.folders: set[str] = set()  # all that were walked, with a hook or without

    @property
    def failures(self) -> list[Failure]:
        audit = self.auditor.latest.failure
        return [*super().failures, *([audit] if audit else [])]

    def scan(self) -> None:
        self.auditor.forget_failure()
        super().scan()

    def start(self) -> None:
        self.scan()
        self.auditor.start()

    def stop(self) -> None:
        super().stop()
        self.auditor.stop()

    def pause_background_work(self) -> None:
        """Hold the background work back while a key is answered."""
        self.pace.pause_background_work()
        self.auditor.pace.pause_background_work()

    def snapshot(self) -> WorkingTree:
        """The whole repository, once it has been scanned. Not for the interface's thread."""
        with self._whole():
            return self.tree.snapshot()

    def wait_for_scan(self) -> None:
        with self._whole():
            pass

    def findings(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        self.wait_for_scan()
        return self.auditor.settled()

    def _read(self, names: Iterable[str]) -> None:
        from memhooks_engine.core.scanning.ignore import IGNORE_FILES, IgnoreLookup

        ignore, tops, changed, others = IgnoreLookup(self.tree.root), set(), set(), set()
        for name in names:
            self.pace.yield_to_ui()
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
            elif name in _AUDIT_FILES:
                changed.add(folder)
            elif not file.startswith(f".{folders.HOOK}") and file != ".git":
                others.add(name)
                if name in self.folders or (_is_folder(path) and not ignore.ignores(path, True)):
                    tops.add(name)
        for top in tops:
            if tops.isdisjoint(folders.lineage(top)[:-1]):
                self._scan(top)
        self._announce(bool(changed or tops), bool(others))

    def _announce(self, hooks_changed: bool, files_changed: bool = False) -> None:
        if hooks_changed:
            self.auditor.pace.pause_background_work()
            self.publish(Overview(self.tree.hooks(), self.tree.unscanned, self.tree.misnamed))
            self.auditor.pace.pause_background_work()
        if hooks_changed or files_changed:
            self.auditor.note(hooks_changed)

    def _read_all(self) -> None:
        self._scan(folders.ROOT)
        self._announce(hooks_changed=True)

    def _after_scan(self) -> None:
        from memhooks_engine.core import git

        self._tell_trouble(git.trouble_with(self.tree.root))

    def _scan(self, top: str) -> None:
        started = time.time()
        walked = self.tree.discover(top, self.pace.yield_to_ui)
        if top == folders.ROOT:  # The folder that was asked for may be an ignored one.
            for folder in folders.lineage(self.tree.location.folder):
                walked.append(folder)
                self.tree.reload(folder)
        self.folders = {name for name in self.folders if not folders.contains(top, name)} | {
            *walked
        }
        self._watch(walked, started)
        found = [folder for folder in self.tree.hook_folders() if folders.contains(top, folder)]
        reads = self.tree.reading() if top == folders.ROOT else map(self.tree.reload, found)
        for _ in self.pace.with_progress(reads, len(found), "reading", self.publish):
            if self._stopped:
                return


def _is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)
