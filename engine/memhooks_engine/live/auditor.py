"""Keeping the audit's findings current in the background, one changed subtree at a time."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.live.failures import Failure, record
from memhooks_engine.live.pacing import Pace, Status
from memhooks_engine.plans.budget import Budget
from memhooks_engine.storage import folders

if TYPE_CHECKING:
    from memhooks_engine.audit.findings import Finding
    from memhooks_engine.audit.run import HookAudit


class Findings(NamedTuple):
    found: list[Finding]
    results: dict[str, HookAudit]
    failure: Failure | None = None


class Auditor:
    def __init__(
        self, snapshot: Callable[[], WorkingTree], publish: Callable[[Findings | Status], object]
    ) -> None:
        self.pace = Pace()
        self.budget = Budget.from_environment()
        self.latest = Findings([], {})
        self._snapshot, self._publish = snapshot, publish
        self._subtrees: set[str] = set()
        self._files: set[str] = set()
        self._misspelled: dict[str, str] = {}
        self._changed = threading.Condition()
        self._busy = False
        self._stopped = False

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self.note()

    def forget_failure(self) -> None:
        with self._changed:
            if self.latest.failure:
                self.latest = Findings([], {})

    def measure_with(self, budget: Budget) -> None:
        if budget != self.budget:
            self.budget = budget
            self.note({folders.ROOT})

    def note(self, subtrees: Iterable[str] = (), files: Iterable[str] = ()) -> None:
        """Hooks have changed in `subtrees`, and other `files` have come or gone."""
        with self._changed:
            self._subtrees.update(subtrees)
            self._files.update(files)
            self._changed.notify_all()

    def settled(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._stopped or not (self._busy or self._subtrees or self._files)
            )
        return self.latest

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._subtrees or self._files)
                subtrees, files, self._subtrees, self._files = (
                    self._subtrees,
                    self._files,
                    set(),
                    set(),
                )
                self._busy = True
            if self._stopped:
                return
            try:
                latest = self._audit(subtrees, files)
            except Exception as error:
                latest = Findings([], {}, Failure("the audit", record(error)))
            with self._changed:
                is_news, self.latest, self._busy = latest is not self.latest, latest, False
                self._changed.notify_all()
            if is_news:
                self._publish(latest)
            time.sleep(0.05)  # An agent's burst of writes is then audited once.

    def _audit(self, subtrees: set[str], files: set[str]) -> Findings:
        from memhooks_engine.audit.repository_facts import RepositoryFacts
        from memhooks_engine.audit.run import audit

        self.pace.breathe()
        source, known = self._snapshot(), self.latest.results
        misspelled = RepositoryFacts(source).misspelled_roles if subtrees else self._misspelled
        if misspelled != self._misspelled:
            self._misspelled, subtrees = misspelled, {folders.ROOT}
        # A parent reports what its children share, and what could be pushed down to them.
        above = {name for top in subtrees for name in folders.lineage(top)}
        endings = tuple({name.rpartition("/")[2] for name in files})
        names = []
        for hook in source.hooks():
            inside = subtrees and not subtrees.isdisjoint(folders.lineage(hook.folder))
            mentions = len(endings) > 200 or any(name in (hook.text or "") for name in endings)
            if inside or mentions or hook.folder in above or hook.folder not in known:
                names.append(hook.folder)
        if not names and not subtrees:
            return self.latest
        results = {folder: known[folder] for folder in source.hook_folders() if folder in known}
        audits = audit(source, names, budget=self.budget)
        for result in self.pace.over(audits, len(names), "auditing", self._publish):
            if self._stopped:
                break
            results[result.folder] = result
        found = [
            f for name in source.hook_folders() if name in results for f in results[name].findings
        ]
        return Findings(found, results)
