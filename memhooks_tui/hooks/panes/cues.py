"""Every cue of the repository in one table."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from memhooks_engine.agents.counts import counts_for
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.model import QUERIES, Hook
from memhooks_engine.hooks.review.cue_facts import CuePlace, ages, problems_by_cue, weigh
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.store import LiveStore
from memhooks_engine.recall.interface import Answer
from memhooks_tui.hooks.lookups import coverages
from memhooks_tui.hooks.panes.cue_columns import CueRecord, cue_columns
from memhooks_tui.hooks.panes.plan_entries import PlanItem, target_of
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.pane import Target
from memhooks_tui.widgets.problem_list import MARKS
from memhooks_tui.widgets.rows import Row, label
from memhooks_tui.widgets.tables.pane import TablePane
from memhooks_tui.widgets.tables.table_data import TableData


class _SlowColumns(NamedTuple):
    """The slow columns, and what they were worked out for."""

    costs: Mapping[CuePlace, int] = {}
    reach: Mapping[CuePlace, int] = {}
    ages: Mapping[CuePlace, int] = {}
    hooks: Mapping[str, Hook] | None = None
    budget: Budget | None = None


class CuesPane(TablePane[CueRecord]):
    """The table of all cues. Its slow columns fill in as they are worked out."""

    NAME = "Cues"
    EXAMPLES = "word  role:ops  tag:x  in:api  priority<0.5  age>6mo  -word"

    def __init__(self, session: Session) -> None:
        super().__init__(cue_columns(session.budget.unit), session.marks)
        self.session = session
        self._known = _SlowColumns()
        self._round = 0
        self._answers: Mapping[CuePlace, Answer] = {}

    def update(self) -> None:
        self._round += 1
        session = self.session
        session.recall.connect()
        # Without a local store there is no Memories column: a listing asks no remote backend.
        store = None if session.recall.is_remote else session.recall.store
        self.fill(self._stages(session.overview.hooks, session.findings, store, self._round))

    def _stages(
        self, hooks: Mapping[str, Hook], findings: Findings, store: LiveStore | None, number: int
    ) -> Iterator[TableData[CueRecord]]:
        """Build the table at once, then again with costs, ages and hits as each is known.

        Until then those columns keep their last values. `number` is the round that this belongs to.
        """
        session = self.session
        known = self._known
        budget = self.session.budget
        columns = cue_columns(budget.unit)

        def yield_to_ui() -> None:
            session.live.pace.yield_to_ui()
            if number != self._round:
                raise EngineError("superseded")  # Its worker is cancelled, and nobody waits.

        problems = problems_by_cue(hooks, findings.found, yield_to_ui)
        counts = counts_for(session.tree.root)

        def records() -> Iterator[tuple[Hashable, CueRecord]]:
            cues = ((hook, cue) for hook in hooks.values() for cue in hook.queries)
            for hook, cue in cues:
                yield_to_ui()
                at = hook, cue.position
                answer = self._answers.get(at)
                record = CueRecord(
                    hook,
                    cue,
                    problems=problems.get(at, ()),
                    cost=known.costs.get(at),
                    reach=known.reach.get(at),
                    age=known.ages.get(at),
                    hits=len(answer.close) if answer else None,
                )
                if counts:
                    count = counts.of(hook.folder, cue.text)
                    record = record._replace(sent=count.sent, dropped=count.dropped)
                yield Ref.to(hook, QUERIES, cue), record

        yield TableData(columns, dict(records()), yield_to_ui)
        if known.hooks is not hooks or known.budget != budget:
            source = session.source if session.shows_history else session.snapshot()
            costs, reach = weigh(source, budget, yield_to_ui)
            known = _SlowColumns(costs, reach, known.ages)
            yield TableData(columns, dict(records()), yield_to_ui)
            cue_ages = ages(source, session.live.pace.yield_to_ui)
            known = self._known = _SlowColumns(costs, reach, cue_ages, hooks, budget)
            yield TableData(columns, dict(records()), yield_to_ui)
        with contextlib.suppress(EngineError):  # The Memories screen tells of a store's failures.
            for coverage in coverages(session, store) if store else ():
                if coverage.answers is not self._answers:
                    self._answers = coverage.answers
                    yield TableData(columns, dict(records()), yield_to_ui)

    def describe(self, record: CueRecord) -> list[Row]:
        hook = record.hook
        cue = record.item
        facts = [f"{label(hook.folder)}, line {hook.lines.number(cue.start)}"]
        if record.reach is not None:
            facts.append(f"in {counted(record.reach, 'plan')}")
        if record.cost:
            facts.append(f"{record.cost:,} {self.session.budget.unit}")
        if record.age:
            facts.append(f"added {counted(record.age, 'day')} ago")
        if record.sent:
            facts.append(f"sent {counted(record.sent, 'time')}")
        if record.hits is not None:
            facts.append(f"recalls {counted(record.hits, 'close memory', 'close memories')}")
        details = " · ".join([*facts, *wording.details(cue)])
        rows = [Row([cue.text], lines=2), Row([(details, "muted")], lines=2)]
        for problem in record.problems:
            mark, style = MARKS[problem.severity]
            rows.append(Row([(f"{mark} {problem.code} ", style), problem.message]))
        return rows

    def entry(self) -> PlanItem | None:
        cue = self.rows.record
        return cue and PlanItem(cue.hook, QUERIES, cue.item)

    def target(self) -> Target | None:
        entry = self.entry()
        return entry and target_of(entry)
