"""What a prepared change would do, worked out in steps so that its preview need not wait."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed, dismissed_in
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.audit.problem_changes import (
    AuditedState,
    ProblemChange,
    diagnostic_changes,
    finding_changes,
    folders_to_audit,
)
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import Comparer, Comparison, reached
from memhooks_engine.hooks.reading.sources import HookSource, Pending, WorkingTree
from memhooks_engine.live.pacing import Pace

_MEASURED_AT_ONCE = 30
_LEAST_STEP = 250  # folders between two reports
_MOST_REPORTS = 20  # Showing one takes time for each plan.


class Consequences(NamedTuple):
    comparison: Comparison
    problems: Sequence[ProblemChange]
    pending: str = ""  # what is not known yet


def consequences(
    before: HookSource, change: Change, budget: Budget, pace: Pace
) -> Iterator[Consequences]:
    """Each is fuller than the last. The first has all but findings and the budget of far plans."""
    after = Pending.after(before, change)
    changed = set(after.texts)
    problems = [*diagnostic_changes(before, after, changed), *_renamed(before, change)]
    comparer = Comparer(before, after, changed, budget)
    names = reached({*before.hook_folders(), *changed}, changed)
    results = [comparer.examine(name, n < _MEASURED_AT_ONCE) for n, name in enumerate(names)]
    comparison, step = comparer.gather(results), max(_LEAST_STEP, len(names) // _MOST_REPORTS)
    if later := range(_MEASURED_AT_ONCE, len(names)):
        for n in later:
            if (n - later.start) % step == 0:
                yield Consequences(comparison, problems, f"measured {n:,} of {len(names):,} plans")
            pace.yield_to_ui()
            results[n] = comparer.examine(names[n])
        comparison = comparer.gather(results)
    del results
    yield Consequences(comparison, problems, "auditing")
    states = _audited(before, after, change)
    names, findings = folders_to_audit(*states, changed), list[ProblemChange]()
    for n, found in enumerate(finding_changes(*states, names, budget), 1):
        pace.yield_to_ui()
        findings += found
        if n % step == 0:
            yield Consequences(comparison, problems, f"audited {n:,} of {len(names):,} hooks")
    yield Consequences(comparison, problems + findings)


def _renamed(before: HookSource, change: Change) -> Iterator[ProblemChange]:
    misnamed = before.misnamed if isinstance(before, WorkingTree) else {}
    for file in change.files:
        if file.after is None and file.name in misnamed:
            yield ProblemChange(folders.parent(file.name), misnamed[file.name], False)


def _audited(
    before: HookSource, after: Pending, change: Change
) -> tuple[AuditedState, AuditedState]:
    was = dismissed(before.root)
    texts = (file.after for file in change.files if file.name == folders.DISMISSALS)
    return AuditedState(before, was), AuditedState(after, next(map(dismissed_in, texts), was))
