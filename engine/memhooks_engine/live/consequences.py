"""Work out what a change would do, or what one in the journal did, for previews and history."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed, dismissed_in
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing.journal import Journal, JournalEntry
from memhooks_engine.hooks.audit.problem_changes import (
    AuditedState,
    ProblemChange,
    audit_both,
    diagnostic_changes,
    finding_changes,
    folders_to_audit,
)
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import Comparison, PlanComparer, reached
from memhooks_engine.hooks.reading.sources import HookSource, Pending, WorkingTree
from memhooks_engine.live.pacing import Pace

_MEASURED_AT_ONCE = 30
_LEAST_STEP = 250  # folders between two reports
_MOST_REPORTS = 20  # Showing one takes time for each plan.


class Consequences(NamedTuple):
    """What a pending change would do to plans and problems, for its preview."""

    comparison: Comparison
    problems: Sequence[ProblemChange]
    pending: str = ""  # what is not known yet


def consequences(
    before: HookSource, change: Change, budget: Budget, pace: Pace
) -> Iterator[Consequences]:
    """Yield ever fuller results. The first lacks only findings, and the budget of far plans."""
    after = Pending.after(before, change)
    changed = set(after.texts)
    problems = [*diagnostic_changes(before, after, changed), *_fixed_file_names(before, change)]

    comparer = PlanComparer(before, after, changed, budget)
    names = reached({*before.hook_folders(), *changed}, changed)
    step = max(_LEAST_STEP, len(names) // _MOST_REPORTS)
    results = [
        comparer.examine(name, measure=number < _MEASURED_AT_ONCE)
        for number, name in enumerate(names)
    ]
    comparison = comparer.gather(results)
    if len(names) > _MEASURED_AT_ONCE:
        for number in range(_MEASURED_AT_ONCE, len(names)):
            if (number - _MEASURED_AT_ONCE) % step == 0:
                progress = f"measured {number:,} of {len(names):,} plans"
                yield Consequences(comparison, problems, progress)
            pace.yield_to_ui()
            results[number] = comparer.examine(names[number])
        comparison = comparer.gather(results)

    yield Consequences(comparison, problems, "auditing")
    old_state, new_state = _audited_states(before, after, change)
    names = folders_to_audit(old_state, new_state, changed)
    audits = []
    for pair in audit_both(old_state, new_state, names, budget):
        pace.yield_to_ui()
        audits.append(pair)
        if len(audits) % step == 0:
            progress = f"audited {len(audits):,} of {len(names):,} hooks"
            yield Consequences(comparison, problems, progress)
    new, fixed = finding_changes(before, after, audits)
    findings = [ProblemChange(finding.owner, finding.diagnostic, True) for finding in new]
    findings += [ProblemChange(finding.owner, finding.diagnostic, False) for finding in fixed]
    yield Consequences(comparison, problems + findings)


def _fixed_file_names(before: HookSource, change: Change) -> Iterator[ProblemChange]:
    """The problems of misnamed hook files that the change renames or deletes."""
    misnamed = before.misnamed if isinstance(before, WorkingTree) else {}
    for file in change.files:
        if file.after is None and file.name in misnamed:
            yield ProblemChange(folders.parent(file.name), misnamed[file.name], False)


def _audited_states(
    before: HookSource, after: Pending, change: Change
) -> tuple[AuditedState, AuditedState]:
    """Both states, each with the findings that are dismissed in it."""
    was = dismissed(before.root)
    now = was
    for file in change.files:
        if file.name == folders.DISMISSALS:
            now = dismissed_in(file.after)
    return AuditedState(before, was), AuditedState(after, now)


class PastChange:
    """A journal entry as the history screen lists and searches it."""

    def __init__(self, root: str, entry: JournalEntry) -> None:
        self.root = root
        self.entry = entry
        self.title, self.file_count = entry.summary()

    @cached_property
    def _words(self) -> str:
        """Its title, actor and files, and the lines that it added or removed."""
        parts = [self.title, self.entry.actor, self.entry.state]
        with contextlib.suppress(EngineError):
            for file in self.entry.change(self.root).files:
                old, new = (set((text or "").splitlines()) for text in (file.before, file.after))
                parts += [file.name, *old ^ new]
        return "\n".join(parts).casefold()

    def mentions(self, typed: str) -> bool:
        return all(word in self._words for word in typed.casefold().split())


def past_changes(
    root: str, known: Mapping[JournalEntry, PastChange]
) -> dict[JournalEntry, PastChange]:
    """List a root's changes, newest first. Those that are `known` are not read again."""
    return {entry: known.get(entry) or PastChange(root, entry) for entry in Journal(root).entries()}


def past_consequences(
    tree: WorkingTree, change: Change, budget: Budget, pace: Pace
) -> Iterator[Consequences]:
    """What a change did to its files as they were, among the other hooks as they are now."""
    reverse = change._replace(files=tuple(file.reverse() for file in change.files))
    return consequences(Pending.after(tree, reverse), change, budget, pace)
