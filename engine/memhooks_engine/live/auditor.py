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
    from memhooks_engine.audit.groups import Groups
    from memhooks_engine.audit.run import HookAudit
    from memhooks_engine.live.comparer import Comparer


class Findings(NamedTuple):
    found: list[Finding]
    results: dict[str, HookAudit]
    failure: Failure | None = None
    comparing: bool = False  # Cues are still being compared, and more findings may follow.
    unchecked: str = ""  # why cues were not compared by meaning, and what would help


class Auditor:
    def __init__(
        self,
        budget: Budget,
        snapshot: Callable[[], WorkingTree],
        publish: Callable[[Findings | Status], object],
    ) -> None:
        self.pace = Pace()
        self.budget = budget
        self.latest = Findings([], {})
        self._snapshot, self._publish = snapshot, publish
        self._subtrees: set[str] = set()
        self._files: set[str] = set()
        self._misspelled: dict[str, str] = {}
        self._comparer: Comparer | None = None
        self._groups: Groups = {}
        self._regroup = False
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

    def compare_again(self) -> None:
        """The model has arrived, or a long comparison has ended."""
        with self._changed:
            self._regroup = True
            self._changed.notify_all()

    def _has_work(self) -> bool:
        return bool(self._subtrees or self._files or self._regroup)

    def settled(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not (self._busy or self._has_work()))
        return self.latest

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._has_work())
                subtrees, files, self._subtrees, self._files = (
                    self._subtrees,
                    self._files,
                    set(),
                    set(),
                )
                regroup, self._regroup, self._busy = self._regroup, False, True
            if self._stopped:
                return
            try:
                latest = self._audit(subtrees, files, regroup or bool(subtrees))
            except Exception as error:
                latest = Findings([], {}, Failure("the audit", record(error)))
            with self._changed:
                is_news, self.latest, self._busy = latest is not self.latest, latest, False
                self._changed.notify_all()
            if is_news:
                self._publish(latest)
            time.sleep(0.05)  # An agent's burst of writes is then audited once.

    def _audit(self, subtrees: set[str], files: set[str], regroup: bool) -> Findings:
        from memhooks_engine.audit.repository_facts import RepositoryFacts
        from memhooks_engine.audit.run import audit

        self.pace.breathe()
        source, known = self._snapshot(), self.latest.results
        misspelled = RepositoryFacts(source).misspelled_roles if subtrees else self._misspelled
        if misspelled != self._misspelled:
            self._misspelled, subtrees = misspelled, {folders.ROOT}
        # A parent reports what its children share, and what could be pushed down to them.
        above = {name for top in subtrees for name in folders.lineage(top)}
        above |= {name for file in files for name in folders.lineage(file)[1:-1]}
        state, groups = self._compare(source) if regroup else (self.latest, self._groups)
        above |= {f for f in {*groups, *self._groups} if groups.get(f) != self._groups.get(f)}
        self._groups = groups
        endings = tuple({name.rpartition("/")[2] for name in files})
        names = []
        for hook in source.hooks():
            inside = subtrees and not subtrees.isdisjoint(folders.lineage(hook.folder))
            mentions = len(endings) > 200 or any(name in (hook.text or "") for name in endings)
            if inside or mentions or hook.folder in above or hook.folder not in known:
                names.append(hook.folder)
        if not names and not regroup:
            return self.latest
        results = {folder: known[folder] for folder in source.hook_folders() if folder in known}
        audits = audit(source, names, budget=self.budget, groups=groups)
        for result in self.pace.over(audits, len(names), "auditing", self._publish):
            if self._stopped:
                break
            results[result.folder] = result
        found = [
            f for name in source.hook_folders() if name in results for f in results[name].findings
        ]
        return Findings(found, results, None, state.comparing, state.unchecked)

    def _compare(self, source: WorkingTree) -> tuple[Findings, Groups]:
        """The groups, after findings that hold only how far the comparison has come."""
        from memhooks_engine.audit.dismissals import dismissed
        from memhooks_engine.audit.grouping import group_cues, needs_groups, written_texts
        from memhooks_engine.audit.groups import SAME
        from memhooks_engine.audit.run import enabled_rules
        from memhooks_engine.live.comparer import Comparer

        if not needs_groups(rules := enabled_rules(source.root)):
            return Findings([], {}), {}
        self._comparer = self._comparer or Comparer(
            source.root, self.pace, self._publish, self.compare_again, lambda: self._stopped
        )
        by_meaning = any(rule.code == SAME for rule in rules)
        links, is_final = self._comparer.links(written_texts(source), by_meaning)
        state = Findings([], {}, None, not is_final, links.unchecked)
        return state, group_cues(source, links, dismissed(source.root))
