"""Work out what a prepared change would do, in steps, so that its preview need not wait."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed, dismissed_in
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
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
    was = now = dismissed(before.root)
    for file in change.files:
        if file.name == folders.DISMISSALS:
            now = dismissed_in(file.after)
    return AuditedState(before, was), AuditedState(after, now)
