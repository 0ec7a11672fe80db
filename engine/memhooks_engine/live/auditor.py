"""Keep the audit's findings current, on a background thread."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.hooks.audit.grouping import (
    group_cues,
    needs_groups,
    needs_model,
    written_texts,
)
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.incremental import IncrementalAudit
from memhooks_engine.hooks.audit.run import HookAudit, enabled_rules, unchecked_in
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.comparer import Comparer
from memhooks_engine.live.failures import Failure, record
from memhooks_engine.live.pacing import Pace, Status

_PAUSE_BETWEEN_AUDITS = 0.05  # seconds, so that an agent's burst of writes is audited once


class Findings(NamedTuple):
    """The result of one audit of the whole repository."""

    found: list[Finding]
    results: dict[str, HookAudit]
    failure: Failure | None = None
    comparing: bool = False  # Cues are still being compared, and more findings may follow.
    unchecked: str = ""  # why cues were not compared by meaning, and what would help
    other_unchecked: Sequence[str] = ()  # each other check that could not run in full, and why


class _Comparison(NamedTuple):
    """The groups of similar cues, and how far the search for them has come."""

    groups: Groups
    is_final: bool = True
    unchecked: str = ""


class Auditor:
    """Audits a snapshot after each change that it is told of, and publishes the findings."""

    def __init__(
        self,
        budget: Budget,
        snapshot: Callable[[], WorkingTree],
        publish: Callable[[Findings | Status], object],
    ) -> None:
        self.pace = Pace()
        self.budget = budget
        self.latest = Findings([], {})
        self._snapshot = snapshot
        self._publish = publish
        self._incremental = IncrementalAudit()
        self._is_due = False
        self._comparer: Comparer | None = None
        self._comparison = _Comparison({})
        self._hooks_changed = False
        self._files_changed = False
        self._changed = threading.Condition()
        self._busy = False
        self._stopped = False

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self.request(hooks_changed=False)

    def forget_failure(self) -> None:
        with self._changed:
            if self.latest.failure:
                self.latest = Findings([], {})

    def measure_with(self, budget: Budget) -> None:
        if budget != self.budget:
            self.budget = budget
            self.request(hooks_changed=False)

    def request(self, hooks_changed: bool, files_changed: bool = False) -> None:
        """Ask for another audit, as hooks, other files or neither have changed."""
        with self._changed:
            self._is_due = True
            self._hooks_changed |= hooks_changed
            self._files_changed |= files_changed
            self._changed.notify_all()

    def compare_again(self) -> None:
        """Ask for an audit that compares cues anew, as when the model has arrived."""
        self.request(hooks_changed=True)

    def settled(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not (self._busy or self._is_due))
        return self.latest

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._is_due)
                hooks_changed = self._hooks_changed
                files_changed = self._files_changed
                self._is_due = False
                self._hooks_changed = False
                self._files_changed = False
                self._busy = True
            if self._stopped:
                return
            try:
                latest = self._audit(hooks_changed, files_changed)
            except Exception as error:
                self._incremental = IncrementalAudit()
                latest = Findings([], {}, Failure("the audit", record(error)))
            with self._changed:
                is_news = latest is not self.latest
                self.latest = latest
                self._busy = False
                self._changed.notify_all()
            if is_news:
                self._publish(latest)
            time.sleep(_PAUSE_BETWEEN_AUDITS)

    def _audit(self, hooks_changed: bool, files_changed: bool) -> Findings:
        """The new findings, or `latest` itself if nothing differs."""
        self.pace.yield_to_ui()
        source = self._snapshot()
        rules = enabled_rules(source.root)
        if hooks_changed:
            self._comparison = self._compare(source, rules)
        groups, is_final, unchecked = self._comparison
        audits = self._incremental.audit(source, rules, self.budget, groups, files_changed)
        total = len(source.hook_folders())
        results = {}
        for result in self.pace.with_progress(audits, total, "auditing", self._publish):
            if self._stopped:
                return self.latest
            results[result.folder] = result
        if not hooks_changed and results == self.latest.results:
            return self.latest
        found = [finding for result in results.values() for finding in result.findings]
        gaps = unchecked_in(results.values())
        return Findings(found, results, None, not is_final, unchecked, gaps)

    def _compare(self, source: WorkingTree, rules: list[HookRule]) -> _Comparison:
        if not needs_groups(rules):
            return _Comparison({})
        self._comparer = self._comparer or Comparer(
            source.root, self.pace, self._publish, self.compare_again, lambda: self._stopped
        )
        links, is_final = self._comparer.links(written_texts(source), needs_model(rules))
        groups = group_cues(source, links, dismissed(source.root))
        return _Comparison(groups, is_final, links.unchecked)
