"""Keeping the audit's findings current in the background."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.core import process
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.failures import Failure, record
from memhooks_engine.live.pacing import Pace, Status

if TYPE_CHECKING:
    from memhooks_engine.core.audit.findings import Finding
    from memhooks_engine.hooks.audit.groups import Groups
    from memhooks_engine.hooks.audit.keeping.kept import KeptAudits
    from memhooks_engine.hooks.audit.run import HookAudit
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
        self._kept: KeptAudits | None = None
        self._is_due = False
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
        self.note(hooks_changed=False)

    def forget_failure(self) -> None:
        with self._changed:
            if self.latest.failure:
                self.latest = Findings([], {})

    def measure_with(self, budget: Budget) -> None:
        if budget != self.budget:
            self.budget = budget
            self.note(hooks_changed=False)

    def note(self, hooks_changed: bool) -> None:
        """Hooks have changed, or else only other files have come or gone."""
        with self._changed:
            self._is_due = True
            self._regroup |= hooks_changed
            self._changed.notify_all()

    def compare_again(self) -> None:
        """The model has arrived, or a long comparison has ended."""
        self.note(hooks_changed=True)

    def settled(self) -> Findings:
        """Wait until all that has changed is audited. Not for the interface's thread."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or not (self._busy or self._is_due))
        return self.latest

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._stopped or self._is_due)
                regroup, self._regroup, self._is_due = self._regroup, False, False
                self._busy = True
            if self._stopped:
                return
            try:
                latest = self._audit(regroup)
            except Exception as error:
                latest = Findings([], {}, Failure("the audit", record(error)))
            with self._changed:
                is_news, self.latest, self._busy = latest is not self.latest, latest, False
                self._changed.notify_all()
            if is_news:
                self._publish(latest)
            time.sleep(0.05)  # An agent's burst of writes is then audited once.

    def _audit(self, regroup: bool) -> Findings:
        from memhooks_engine.hooks.audit.keeping.kept import KeptAudits
        from memhooks_engine.hooks.audit.run import enabled_rules
        from memhooks_engine.similarity.words import Wording

        self.pace.yield_to_ui()
        source, self._kept = self._snapshot(), self._kept or KeptAudits()
        names, results = source.hook_folders(), {}
        state, self._groups = self._compare(source) if regroup else (self.latest, self._groups)
        rules = enabled_rules(source.root)
        audits = self._kept.audit(source, names, rules, self.budget, self._groups)
        for result in self.pace.with_progress(audits, len(names), "auditing", self._publish):
            if self._stopped:
                return self.latest
            results[result.folder] = result
        Wording.forget()  # The next audit looks at few cues.
        earlier = self.latest.results
        process.made_to_last(sum(new is not earlier.get(name) for name, new in results.items()))
        if not regroup and results == self.latest.results:
            return self.latest
        results = {folder: results[folder] for folder in names}
        found = [finding for result in results.values() for finding in result.findings]
        return Findings(found, results, None, state.comparing, state.unchecked)

    def _compare(self, source: WorkingTree) -> tuple[Findings, Groups]:
        """The groups, after findings that hold only how far the comparison has come."""
        from memhooks_engine.core.audit.dismissals import dismissed
        from memhooks_engine.hooks.audit.grouping import group_cues, needs_groups, written_texts
        from memhooks_engine.hooks.audit.groups import SAME
        from memhooks_engine.hooks.audit.run import enabled_rules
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
