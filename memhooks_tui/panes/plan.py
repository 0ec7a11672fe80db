"""The resolved plan of the selected folder, above the source of its selected item."""

import functools
from collections.abc import Hashable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.edits.refs import Ref
from memhooks_engine.hooks.model import QUERIES, Item
from memhooks_engine.plans.measurement import Cost, Part
from memhooks_engine.plans.resolver import Plan
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import FileChange
from memhooks_tui.panes.base import Pane, Target
from memhooks_tui.panes.plan_entries import (
    Changed,
    Fault,
    Listed,
    PlanEntry,
    Setting,
    entries_of,
    identity_of,
    span_of,
)
from memhooks_tui.panes.plan_rows import draw_entry
from memhooks_tui.session import Session
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.gauge import gauge
from memhooks_tui.widgets.row_list import Page, RowList
from memhooks_tui.widgets.rows import Row, label, plain
from memhooks_tui.widgets.source_view import SourceView


@functools.lru_cache(maxsize=1)
def _file_diff(file: FileChange) -> list[Row]:
    return list(diff_rows([file]))[2:]  # without its name and first hunk header


class PlanList(RowList[PlanEntry]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "mark", show=False, priority=True)]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.marked: list[Hashable] = []  # in the order of marking
        self.costs: dict[Part, Cost] = {}

    def draw(self, item: PlanEntry) -> Row:
        cost = None
        if isinstance(item, Listed | Setting):
            place = item.item.position if isinstance(item, Listed) else item.inner
            cost = self.costs.get((item.key, item.hook.folder, place))
        return draw_entry(item, self.session, identity_of(item) in self.marked, cost)

    def key_of(self, item: PlanEntry) -> Hashable:
        return identity_of(item)

    def can_select(self, item: PlanEntry) -> bool:
        return not isinstance(item, Row)

    def action_mark(self) -> None:
        if isinstance(self.selected, Listed | Setting):
            mark = identity_of(self.selected)
            (self.marked.remove if mark in self.marked else self.marked.append)(mark)
            self.redraw()
            self.action_move(1)
            self.cursor_moved()


class PlanPane(Pane):
    NAME = "Plan"
    rows: PlanList

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows = PlanList(session)
        self.source = SourceView()
        self._gauge = Page("gauge")
        self._gauge.can_focus = False
        self._folder = session.folder

    def compose(self) -> ComposeResult:
        yield self._gauge
        yield self.rows
        yield self.source

    def update(self) -> None:
        session = self.session
        moved, self._folder = session.folder != self._folder, session.folder
        if moved:
            self.rows.marked.clear()
        plan = session.plan().for_roles(session.roles)
        self._measure(plan)
        self.rows.show(list(entries_of(session, plan)), restart=moved)
        title = f"Plan  {label(session.target)}  roles: {', '.join(session.roles) or 'all'}"
        self.retitle(plain(title))
        self._show_source()

    def _measure(self, plan: Plan) -> None:
        session = self.session
        if plan.errors or not plan.hooks:
            self.rows.costs = {}
            self._gauge.show([])
            return
        measured = session.budget.measure(session.source, session.folder, plan)
        self.rows.costs = measured.costs()
        self._gauge.show([gauge(measured.total, session.budget, len(measured.fallen(QUERIES)))])

    def go_to(self, key: str, item: Item) -> None:
        """Select an item of this folder's hook or, if that only repeats one, the inherited."""
        listed = [
            (n, e) for n, e in enumerate(self.rows.items) if isinstance(e, Listed) and e.key == key
        ]
        alike = [(entry.item != item, n) for n, entry in listed if entry.item.text == item.text]
        self.rows.go_to(min(alike, default=(False, 0))[1])
        self._show_source()

    def on_row_list_highlighted(self) -> None:
        self._show_source()

    def _show_source(self) -> None:
        entry, count = self.rows.selected, len(self.rows.marked)
        self.resubtitle(f"{count} marked" if count else "")
        if isinstance(entry, Changed) and (comparison := self.session.comparison):
            cause, diff = entry.effect.cause, comparison.diff
            texts = diff.before.text(diff.renamed.get(cause, cause)), diff.after.text(cause)
            file = FileChange(folders.hook_name(cause), *texts)
            self.source.show_rows(f"{file.name}, {comparison.causes[cause]}", _file_diff(file))
        elif isinstance(entry, Fault):
            self.source.show_lines(entry.hook, entry.error.line or 1, entry.error.line or 0)
        elif isinstance(entry, Listed | Setting):
            hook = self.session.source.hook(entry.hook.folder) if entry.hook.errors else None
            lines = map(entry.hook.lines.number, span_of(entry))
            self.source.show_lines(hook or entry.hook, *lines)
        else:
            self.source.show_lines(self.session.source.hook(self.session.folder), 1, 0)

    def target(self) -> Target:
        return self._target_of(self.rows.selected)

    def marked_targets(self) -> list[Target]:
        entries = {identity_of(entry): entry for entry in self.rows.items}
        return [self._target_of(entries[mark]) for mark in self.rows.marked if mark in entries]

    def _target_of(self, entry: PlanEntry | None) -> Target:
        if isinstance(entry, Changed):
            return Target(entry.effect.cause)
        if isinstance(entry, Fault):
            return Target(entry.hook.folder, entry.error.line or 1, entry.error.column or 1)
        if not isinstance(entry, Listed | Setting):
            return Target(self.session.folder)
        if isinstance(entry, Listed):
            ref = Ref.to(entry.hook, entry.key, entry.item)
        else:
            ref = Ref(entry.hook.folder, entry.key, inner=entry.inner)
        return Target(ref.folder, *entry.hook.lines.position(span_of(entry)[0]), ref)

    def clear(self) -> None:
        self.rows.marked.clear()
        self.rows.redraw()
        self._show_source()
