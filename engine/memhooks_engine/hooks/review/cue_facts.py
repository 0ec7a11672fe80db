"""Work out the table's computed columns for every cue: cost, reach, age and problems."""

import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.hooks.review.cue_history import CueHistory

CuePlace: TypeAlias = tuple[Hook, int]  # a hook, and a position among its cues


class Weights(NamedTuple):
    """The size of each cue, and the number of folders that get it."""

    costs: Mapping[CuePlace, int]  # in the plan of the cue's own folder
    reach: Mapping[CuePlace, int]  # how many plans hold it


def weigh(source: HookSource, budget: Budget, yield_to_ui: Callable[[], None]) -> Weights:
    """What each cue costs, and how many plans hold it."""
    resolver = Resolver(source)
    costs = {}
    reach = Counter[CuePlace]()
    for hook in source.hooks():
        yield_to_ui()
        plan = resolver.plan(hook.folder)
        if plan.errors:
            continue
        reach.update((owner, cue.position) for owner, cue in plan.queries.values())
        parts = budget.measure(source, hook.folder, plan).costs() if hook.queries else {}
        for cue in hook.queries:
            reach[hook, cue.position] += 0  # An overridden copy is known to reach nothing.
            if cost := parts.get((QUERIES, hook.folder, cue.position)):
                costs[hook, cue.position] = cost.size
    return Weights(costs, reach)


def ages(source: HookSource, yield_to_ui: Callable[[], None]) -> dict[CuePlace, int]:
    """The age in days of each cue whose first commit Git can tell. An uncommitted one has 0."""
    history = CueHistory(source, yield_to_ui=yield_to_ui)
    now = datetime.now(UTC)
    found = {}
    for hook in source.hooks():
        for cue in hook.queries:
            yield_to_ui()
            record = history.of(hook.folder, cue)
            if record.added or record.state == "uncommitted":
                days = (now - record.added.date).days if record.added else 0
                found[hook, cue.position] = max(days, 0)
    return found


def problems_by_cue(
    hooks: Mapping[str, Hook], findings: Iterable[Finding], yield_to_ui: Callable[[], None]
) -> dict[CuePlace, list[Diagnostic]]:
    """The diagnostics and findings that point into each cue."""
    placed = [(hook, item) for hook in hooks.values() for item in hook.diagnostics]
    placed += [(hooks[f.owner], f.diagnostic) for f in findings if f.owner in hooks]
    problems: dict[CuePlace, list[Diagnostic]] = {}
    for hook, problem in placed:
        yield_to_ui()
        if cue := _cue_at(hook, problem.line or 0, problem.column or 1):
            problems.setdefault((hook, cue.position), []).append(problem)
    return problems


def _cue_at(hook: Hook, line: int, column: int) -> Item | None:
    """The first cue that does not end before the position, if it starts on or before that line."""
    index = bisect.bisect_left(
        hook.queries, (line, column), key=lambda cue: hook.lines.position(cue.end - 1)
    )
    if index < len(hook.queries) and hook.lines.number(hook.queries[index].start) <= line:
        return hook.queries[index]
    return None
