"""Keeping findings true to the hooks while the full audit catches up.

A full audit reads Git's history and compares cues with the sentence model, which can take
seconds. So when hooks change, the rules that need neither run again at once on the hooks that
the change can affect. The other rules' findings stay only while their cues are unchanged.
"""

import threading
from collections.abc import Callable, Mapping

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.rules import Input
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.kept_cues import read_kept
from memhooks_engine.hooks.audit.run import HookAudit, audit, enabled_rules
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.auditor import Findings

_SLOW_INPUTS: set[Input] = {"files", "history", "comparison"}  # A missing file is looked up in Git.
_MOST_AT_ONCE = 30  # hooks; any others that a change affects wait for the full audit

_Hooks = Mapping[str, Hook]  # by folder


class CurrentFindings:
    """The last full audit, brought up to date with the hooks. Each new state is published."""

    def __init__(self, publish: Callable[[Findings], object]) -> None:
        self.latest = Findings([], {})
        self.is_complete = threading.Event()  # set while the full audit is of the present hooks
        self._publish = publish
        self._full = self.latest
        self._audited: _Hooks | None = None  # the hooks that the full audit saw

    def take_full_audit(self, findings: Findings, source: WorkingTree) -> None:
        """Keep the full audit of the snapshot `source`, which may be out of date already."""
        self._full = findings
        self._audited = _hooks_of(source)

    def update(self, source: WorkingTree, budget: Budget) -> None:
        """Work out and publish the findings for `source`, a snapshot of the present hooks."""
        hooks = _hooks_of(source)
        before = self._audited or {}
        changed = {name for name in {*before, *hooks} if before.get(name) is not hooks.get(name)}
        if self._full.failure or (self._audited is not None and not changed):
            self.latest = _without_dismissed(self._full, source.root)
            self.is_complete.set()
        else:
            self.is_complete.clear()
            self.latest = _patched(self._full, before, source, changed, budget)
        self._publish(self.latest)


def _hooks_of(source: WorkingTree) -> _Hooks:
    return {hook.folder: hook for hook in source.hooks()}


def _without_dismissed(findings: Findings, root: str) -> Findings:
    if not findings.found:
        return findings
    unwanted = dismissed(root)
    kept = read_kept(root)
    found = [each for each in findings.found if not (each.key in unwanted or kept.settles(each))]
    return findings._replace(found=found)


def _patched(
    full: Findings, before: _Hooks, source: WorkingTree, changed: set[str], budget: Budget
) -> Findings:
    """Bring `full`, an audit of the hooks `before`, up to date with the `changed` folders."""
    hooks = _hooks_of(source)
    quick_rules = [
        rule for rule in enabled_rules(source.root) if _SLOW_INPUTS.isdisjoint(rule.reads)
    ]
    quick_codes = {rule.code for rule in quick_rules}
    names = _affected(hooks, changed)[:_MOST_AT_ONCE]
    fresh = {result.folder: result for result in audit(source, names, quick_rules, budget=budget)}
    altered = _altered_cues(before, hooks, changed)

    def still_holds(finding: Finding) -> bool:
        if finding.found_in in fresh and finding.code in quick_codes:
            return False  # It has just been looked for again.
        if finding.citations:
            return all((cited.path, cited.text) not in altered for cited in finding.citations)
        return finding.owner not in changed

    results = {}
    for folder in hooks:
        old = full.results.get(folder, HookAudit(folder))
        new = fresh.get(folder, old._replace(findings=()))
        kept = [] if new.skipped else list(filter(still_holds, old.findings))
        results[folder] = new._replace(findings=[*new.findings, *kept])
    found = [finding for result in results.values() for finding in result.findings]
    return _without_dismissed(full._replace(found=found, results=results), source.root)


def _affected(hooks: _Hooks, changed: set[str]) -> list[str]:
    """List the changed hooks, then those above and below them, whose findings may differ too."""
    above = {parent for folder in changed for parent in folders.lineage(folder)}
    related = [name for name in hooks if name in above or changed & {*folders.lineage(name)}]
    return sorted(related, key=lambda name: name not in changed)


def _altered_cues(before: _Hooks, after: _Hooks, changed: set[str]) -> set[tuple[str, str]]:
    """Collect the cues that were edited or removed, each as its hook's path and its text."""
    altered = set()
    for folder in changed & before.keys():
        hook = after.get(folder)
        present = {cue.text: cue.value for cue in hook.queries} if hook else {}
        for cue in before[folder].queries:
            if present.get(cue.text) != cue.value:
                altered.add((before[folder].path, cue.text))
    return altered
