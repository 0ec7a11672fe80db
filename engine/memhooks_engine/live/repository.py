"""Scanning the repository in the background, then following what other programs do to it."""

import contextlib
import os
import threading
import time
from collections.abc import Iterable

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.core import git
from memhooks_engine.core.cache.per_file import forget_changed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.scanning.ignore import IGNORE_FILES, IgnoreLookup
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.auditor import Auditor, Findings
from memhooks_engine.live.current_findings import CurrentFindings
from memhooks_engine.live.failures import Failure
from memhooks_engine.live.follower import Follower
from memhooks_engine.live.overview import Overview
from memhooks_engine.live.pacing import Pace, Status

_AUDIT_SETTINGS = folders.DISMISSALS, folders.SETTINGS
_DRAWING_SECONDS = 0.06  # the longest that the quick audit waits for an overview to be drawn


class LiveRepository(Follower[Overview | Findings]):
    """A working tree that is kept equal to the files on disk, and audited.

    It publishes an `Overview` whenever hooks change, and `Findings` as they become known:
    first those of the quick rules, and then those of the full audit.
    """

    def __init__(self, tree: WorkingTree) -> None:
        super().__init__(tree.root, (folders.HOOK, *_AUDIT_SETTINGS), Pace())
        self.tree = tree
        self.auditor = Auditor(
            budget_for_root(tree.root), self._snapshot_to_audit, self._audit_reported
        )
        self.current = CurrentFindings(lambda findings: self.publish(findings))
        self.overview_drawn = threading.Event()  # The interface sets it.
        self._being_audited = tree
        self._findings_are_outdated = False
        self._updating_findings = threading.Lock()  # taken before `_lock`, never after
        self.folders: set[str] = set()  # all that were walked, with a hook or without

    @property
    def failures(self) -> list[Failure]:
        audit = self.auditor.latest.failure
        return [*super().failures, audit] if audit else super().failures

    def scan(self) -> None:
        self.auditor.forget_failure()
        super().scan()

    def start(self) -> None:
        """Start the first scan, the watcher and the auditor, all in the background."""
        self.scan()
        self.auditor.start()

    def stop(self) -> None:
        super().stop()
        self.auditor.stop()

    def pause_background_work(self) -> None:
        """Hold the scan and the audit back while a key is answered."""
        self.pace.pause_background_work()
        self.auditor.pace.pause_background_work()

    def snapshot(self) -> WorkingTree:
        """Copy the whole repository, once it has been scanned. Not for the interface's thread."""
        with self._whole():
            return self.tree.snapshot()

    def wait_for_scan(self) -> None:
        """Block until every hook is read. Raises EngineError if the scan failed."""
        with self._whole():
            pass

    def findings(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        self.wait_for_scan()
        return self.auditor.settled()

    def update_findings(self) -> None:
        """Bring `current` up to date with the hooks. Not for the interface's thread.

        The rules run on a snapshot, so hooks can be read and changed meanwhile.
        """
        with self._updating_findings, self._supervising("updating the findings"):
            with self._lock:
                if not self._findings_are_outdated:
                    return
                self._findings_are_outdated = False
                source = self.tree.snapshot()
            # The full audit meets the same failure, such as unreadable settings, and reports it.
            with contextlib.suppress(EngineError):
                self.current.update(source, self.auditor.budget)
            self.auditor.pace.pause_background_work()  # They are drawn before the full audit.

    def _read_all(self) -> None:
        self._scan(folders.ROOT)
        self._publish_overview()
        self.auditor.request(hooks_changed=True, files_changed=True)

    def _after_scan(self) -> None:
        self._tell_trouble(git.trouble_with(self.tree.root))

    def _read(self, names: Iterable[str]) -> None:
        ignore = IgnoreLookup(self.tree.root)
        hooks_changed = False
        other_files_changed = False
        to_scan: set[str] = set()
        for name in names:
            self.pace.yield_to_ui()
            folder = folders.parent(name)
            file = os.path.basename(name)
            if ignore.in_other_worktree(folders.absolute(self.tree.root, folder)):
                if folder in self.folders:  # It was walked before Git had made it a worktree.
                    to_scan.add(folder)
            elif file == folders.HOOK:
                hooks_changed |= self._reload_hook(folder, ignore)
            elif name in _AUDIT_SETTINGS or folder == folders.KEPT:
                hooks_changed = True
            elif file in IGNORE_FILES or folders.hook_lookalikes([file]):
                to_scan.add(folder)
            elif not _is_bookkeeping(file):
                other_files_changed = True
                if name in self.folders or self._is_folder_to_scan(name, ignore):
                    to_scan.add(name)

        for folder in to_scan:
            above = folders.lineage(folder)[:-1]
            if to_scan.isdisjoint(above):  # Otherwise the scan of a parent covers it.
                self._scan(folder)

        if hooks_changed or to_scan:
            self._publish_overview()
            files_changed = other_files_changed or bool(to_scan)
            self.auditor.request(hooks_changed=True, files_changed=files_changed)
        elif other_files_changed:
            # A file that a cue names may have gone.
            self.auditor.request(hooks_changed=False, files_changed=True)

    def _reload_hook(self, folder: str, ignore: IgnoreLookup) -> bool:
        """Read one hook again, and say whether it has changed."""
        was_listed = self.tree.is_listed(folder)
        changed = self.tree.reload(folder)
        is_new = self.tree.is_listed(folder) and not was_listed
        if is_new and ignore.git_ignores(self.tree.path(folder)):
            self.tree.ignored |= {folder}
        return changed

    def _is_folder_to_scan(self, name: str, ignore: IgnoreLookup) -> bool:
        path = folders.absolute(self.tree.root, name)
        return os.path.isdir(path) and not os.path.islink(path) and not ignore.ignores(path, True)

    def _scan(self, top: str) -> None:
        """Find, watch and read the hooks at and below the folder `top`."""
        started = time.time()
        walked = self.tree.list_hooks(top, self.pace.yield_to_ui)
        if top == folders.ROOT:
            # The folder that the app was opened on may be an ignored one, which the walk skips.
            for folder in folders.lineage(self.tree.location.folder):
                walked.append(folder)
                self.tree.reload(folder)
        elsewhere = {name for name in self.folders if not folders.contains(top, name)}
        self.folders = elsewhere | set(walked)
        self._watch(walked, started)

        found = [folder for folder in self.tree.hook_folders() if folders.contains(top, folder)]
        # Only a read of the whole repository goes through the cache of parsed files.
        reads = self.tree.reading() if top == folders.ROOT else map(self.tree.reload, found)
        for _ in self.pace.with_progress(reads, len(found), "reading", self.publish):
            if self._stopped:
                return

    def _publish_overview(self) -> None:
        """Publish the hooks and their diagnostics, and have the findings follow."""
        overview = Overview(self.tree.hooks(), self.tree.unscanned, self.tree.misnamed)
        self._findings_are_outdated = True
        self.current.is_complete.clear()
        self.overview_drawn.clear()
        self.auditor.pace.pause_background_work()
        self.publish(overview)
        threading.Thread(target=self._follow_up_once_drawn, daemon=True).start()

    def _follow_up_once_drawn(self) -> None:
        """Update the findings, and take the old text of changed hooks out of the cache."""
        self.overview_drawn.wait(_DRAWING_SECONDS)
        self.update_findings()
        forget_changed(self.tree.root)

    def _snapshot_to_audit(self) -> WorkingTree:
        self.update_findings()
        self.auditor.pace.yield_to_ui()
        self._being_audited = self.snapshot()
        return self._being_audited

    def _audit_reported(self, news: Findings | Status) -> None:
        if isinstance(news, Status):
            self.publish(news)
        else:
            with self._updating_findings:
                self.current.take_full_audit(news, self._being_audited)
                self._findings_are_outdated = True
            self.update_findings()


def _is_bookkeeping(file: str) -> bool:
    """Whether a name is Git's own, or that of a hook's lock or temporary file."""
    return file == ".git" or file.startswith(f".{folders.HOOK}")
