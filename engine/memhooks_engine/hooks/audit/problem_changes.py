"""The diagnostics and findings that come or go between two states."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from memhooks_engine.core.audit.findings import FindingKey
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.run import audit
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import reached
from memhooks_engine.hooks.reading.sources import HookSource


class ProblemChange(NamedTuple):
    folder: str
    diagnostic: Diagnostic  # placed in the state that has it
    comes: bool


class AuditedState(NamedTuple):
    source: HookSource
    dismissed: Set[FindingKey]


def diagnostic_changes(
    before: HookSource, after: HookSource, changed: Iterable[str], renamed: Mapping[str, str] = {}
) -> Iterator[ProblemChange]:
    for folder in sorted(changed, key=folders.tree_order):
        old, new = before.hook(renamed.get(folder, folder)), after.hook(folder)
        was, now = (hook.diagnostics if hook else () for hook in (old, new))
        yield from (ProblemChange(folder, item, True) for item in _beyond(now, was))
        if new is None or new.parsed:  # MH000 hides the others, and mends none.
            yield from (ProblemChange(folder, item, False) for item in _beyond(was, now))


def _beyond(these: Iterable[Diagnostic], others: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    def mark(item: Diagnostic) -> tuple[str, str]:
        """A message may name another line, which any edit above it moves."""
        return item.code, re.sub(r"on line \d+", "", item.message)

    unmatched = Counter(map(mark, others))
    for item in these:
        unmatched[mark(item)] -= 1
        if unmatched[mark(item)] < 0:
            yield item


def folders_to_audit(before: AuditedState, after: AuditedState, changed: Set[str]) -> list[str]:
    """Those whose findings may differ, in tree order."""
    names = {*before.source.hook_folders(), *changed}
    old, new = (RepositoryFacts(side.source).misspelled_roles for side in (before, after))
    below = reached(names, changed if old == new else {folders.ROOT})
    dismissed = (folder for _, folder, _ in before.dismissed ^ after.dismissed)
    # A parent reports what its children share.
    above = {name for top in (*changed, *dismissed) for name in folders.lineage(top)}
    return sorted({*below, *names & above}, key=folders.tree_order)


def finding_changes(
    before: AuditedState, after: AuditedState, names: list[str], budget: Budget
) -> Iterator[list[ProblemChange]]:
    """One list for each of `names`, as soon as it is audited."""
    audits = (
        audit(source, names, measure=False, budget=budget, left_out=dismissed)
        for source, dismissed in (before, after)
    )
    for old, new in zip(*audits, strict=True):
        was, now = ({finding.key: finding for finding in side.findings} for side in (old, new))
        come = [now[key] for key in now if key not in was]
        gone = [was[key] for key in was if key not in now]
        if new.skipped or (_is_broken(after, new.folder) and not _is_broken(before, new.folder)):
            gone = []  # They are only hidden.
        yield [
            ProblemChange(finding.folder, finding.diagnostic, comes)
            for findings, comes in ((come, True), (gone, False))
            for finding in findings
        ]


def _is_broken(state: AuditedState, folder: str) -> bool:
    return any(hook.errors for hook in state.source.chain(folder))
