"""The resolved plan of the selected folder, above its selected item's memories and source."""

import asyncio
import math
import time
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import UTC, datetime

from textual import events
from textual.app import ComposeResult
from textual.message import Message

from memhooks_engine.agents.counts import Counts, counts_for
from memhooks_engine.hooks.plans.measurement import Cost, Part
from memhooks_engine.hooks.plans.resolver import Plan
from memhooks_engine.hooks.reading.model import QUERIES, Item
from memhooks_engine.hooks.review.cue_history import age
from memhooks_engine.recall.interface import RecallRequest
from memhooks_tui.hooks.panes.change_source import change_source
from memhooks_tui.hooks.panes.plan_entries import (
    Arrangement,
    CueHeading,
    PlanChange,
    PlanEntry,
    PlanError,
    PlanItem,
    PlanSetting,
    entries_of,
    identity_of,
    ref_to,
    span_of,
    target_of,
)
from memhooks_tui.hooks.panes.plan_rows import cue_texts, draw_entry, gauge
from memhooks_tui.hooks.recalling import RecallList
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.mark_list import MarkList
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.row_list import ColumnTitles, Page
from memhooks_tui.widgets.rows import Row, label, plain
from memhooks_tui.widgets.source_view import SourceView

_ROOM_FOR_BOTH = 30  # lines; in a shorter terminal a cue's memories take its source's place
_FRESH_SECONDS = 3  # for which delivery counts are not read again


class DeliveryCounts:
    """The repository's delivery counts, read again every few seconds."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._counts: Counts | None = None
        self._asked = -math.inf

    def is_due(self) -> bool:
        """Say whether to read again. It says so only once each time that the counts grow old."""
        if time.monotonic() - self._asked <= _FRESH_SECONDS:
            return False
        self._asked = time.monotonic()
        return True

    def read(self) -> None:
        """Read the counts. Not for the interface's thread."""
        self._counts = counts_for(self._root)
        self._asked = time.monotonic()

    def of(self, folder: str, text: str) -> str:
        """Describe a cue's deliveries; empty if nothing was ever sent from this repository."""
        if not self._counts:
            return ""
        count = self._counts.of(folder, text)
        events = (
            ("sent", count.sent, count.last_sent),
            ("dropped", count.dropped, count.last_dropped),
        )
        words = [
            f"{verb} {times:,}×, last {age(datetime.fromtimestamp(last, UTC))}"
            for verb, times, last in events
            if times
        ]
        return "cue " + (" · ".join(words) or "never sent to an agent")


class PlanList(MarkList[PlanEntry]):
    """The entries of a plan, each with its cost."""

    @dataclass
    class Folded(Message):
        group: CueHeading

    def __init__(self, session: Session) -> None:
        super().__init__(session.marks)
        self.session = session
        self.costs: dict[Part, Cost] = {}
        self.texts: dict[str, str] = {}  # each cue's text, and how it is shown

    def draw(self, item: PlanEntry) -> Row:
        cost = None
        if isinstance(item, PlanItem | PlanSetting):
            place = item.item.position if isinstance(item, PlanItem) else item.inner
            cost = self.costs.get((item.key, item.hook.folder, place))
        return draw_entry(item, self.session, self.is_marked(item), cost, self.texts)

    def key_of(self, item: PlanEntry) -> Hashable:
        return identity_of(item)

    def mark_of(self, item: PlanEntry) -> Hashable:
        return ref_to(item) if isinstance(item, PlanItem | PlanSetting) else None

    def can_select(self, item: PlanEntry) -> bool:
        return item.folded if isinstance(item, CueHeading) else not isinstance(item, Row)

    def all_positions(self) -> range:
        """Return the positions under the cursor's heading, which "mark all" applies to."""
        ends = [n for n, item in enumerate(self.items) if isinstance(item, Row | CueHeading)]
        start = max((n for n in ends if n <= self.cursor), default=0)
        return range(start, min((n for n in ends if n > self.cursor), default=len(self.items)))

    @property
    def group(self) -> CueHeading | None:
        """The group of cues that the cursor is in or on."""
        above = (self.items[n] for n in range(self.cursor, -1, -1) if self.items)
        found = next((item for item in above if isinstance(item, Row | CueHeading)), None)
        return found if isinstance(found, CueHeading) else None

    def click_on(self, index: int, column: int, event: events.Click) -> None:
        if isinstance(group := self.items[index], CueHeading):
            self.post_message(self.Folded(group))
        else:
            super().click_on(index, column, event)


class PlanPane(Pane):
    """The budget's gauge, the plan's entries, and the selected one's memories and source."""

    NAME = "Plan"
    rows: PlanList

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows = PlanList(session)
        self.arrangement = Arrangement()
        self._deliveries = DeliveryCounts(session.tree.root)
        self.source = SourceView()
        retry = f"{key_of('rescan')} tries again"
        self.recalled = RecallList(session.recall, retry, key=key_of("recall"))
        self.recalled.display = False
        self._gauge = Page("gauge")
        self._gauge.can_focus = False
        self._titles = ColumnTitles()
        self._folder = session.folder

    def compose(self) -> ComposeResult:
        yield self._gauge
        yield self._titles
        yield self.rows
        yield self.recalled
        yield self.source

    def on_resize(self) -> None:
        self._share_room()

    def on_recall_list_store_changed(self) -> None:
        self._share_room()

    def update(self) -> None:
        session = self.session
        moved = session.folder != self._folder
        self._folder = session.folder
        plan = session.plan().for_roles(session.roles)
        self._measure(plan)
        entries = list(entries_of(session, plan, self.arrangement))
        if entries != self.rows.items:
            self.rows.end_range()
        passed = [] if moved else self.rows.up_to_cursor()
        self.rows.texts = cue_texts(entries)
        self._titles.display = any(isinstance(entry, PlanItem | PlanSetting) for entry in entries)
        self._titles.set_titles("Priority Cue", f"Folder:line {session.budget.unit.capitalize()}")
        self.rows.show(entries, restart=moved)
        self.rows.resume(passed)
        title = f"Plan  {label(session.target)}  roles: {', '.join(session.roles) or 'all'}"
        self.retitle(plain(title))
        self.show_selected()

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
        if self.arrangement.folded:
            self.arrangement.folded.clear()
            self.update()
        alike = {
            position: entry.item
            for position, entry in enumerate(self.rows.items)
            if isinstance(entry, PlanItem) and entry.key == key and entry.item.text == item.text
        }
        same = [position for position, each in alike.items() if each == item]
        self.rows.go_to(next(iter(same or alike), 0))
        self.show_selected()

    def go_to_setting(self, key: str, inner: tuple[str, ...]) -> None:
        self.rows.show(self.rows.items, (self.session.folder, key, inner))
        self.show_selected()

    def toggle_order(self) -> None:
        self.arrangement.by_source = not self.arrangement.by_source
        self.update()

    def fold(self, group: CueHeading) -> None:
        """Fold or unfold a group. The cursor goes to its heading, or to its first cue."""
        self.rows.end_range()
        self.arrangement.folded ^= {(group.folder, group.own)}
        self.update()
        self.rows.show(self.rows.items, group.folder)
        self.rows.cursor_moved()

    def on_plan_list_folded(self, message: PlanList.Folded) -> None:
        self.fold(message.group)

    def show_selected(self) -> None:
        entry = self.rows.selected
        self._show_deliveries()
        self._show_recalled()
        if isinstance(entry, PlanChange) and (comparison := self.session.comparison):
            self.source.show_rows(*change_source(comparison.diff, entry.effect))
        elif isinstance(entry, PlanError):
            self.source.show_lines(entry.hook, entry.error.line or 1, entry.error.line or 0)
        elif isinstance(entry, PlanItem | PlanSetting):
            hook = self.session.source.hook(entry.hook.folder) if entry.hook.errors else None
            lines = map(entry.hook.lines.number, span_of(entry))
            self.source.show_lines(hook or entry.hook, *lines)
        else:
            self.source.show_lines(self.session.source.hook(self.session.folder), 1, 0)

    def _show_recalled(self) -> None:
        session = self.session
        entry = self.rows.selected
        request = None
        # The first frame is drawn before the scan, and must not wait for a store or its settings.
        if isinstance(entry, PlanItem) and entry.key == QUERIES and not session.overview.scanning:
            request = RecallRequest.of_cue(session.plan(), entry.item)
        self.recalled.follow(request)
        self._share_room()

    def _share_room(self) -> None:
        """Show the memories, the source or both, so that the list keeps its height."""
        recalled = self.recalled
        has_room = self.app.size.height >= _ROOM_FOR_BOTH
        if recalled.request or not has_room:
            recalled.display = bool(recalled.request)
        shares = recalled.display and not recalled.has_class("no-store")
        self.source.display = has_room or not shares
        self.set_class(shares and has_room, "both")

    def _show_deliveries(self) -> None:
        entry = self.rows.selected
        words = ""
        if isinstance(entry, PlanItem) and entry.key == QUERIES:
            words = self._deliveries.of(entry.hook.folder, entry.item.text)
            if self._deliveries.is_due():
                self.run_worker(self._read_deliveries, group="deliveries")  # type: ignore[arg-type]
        self.resubtitle(words)

    async def _read_deliveries(self) -> None:
        await asyncio.to_thread(self._deliveries.read)
        self._show_deliveries()

    def target(self) -> Target:
        entry = self.rows.selected
        if isinstance(entry, PlanChange):
            return Target(entry.effect.cause)
        if isinstance(entry, PlanError):
            return Target(entry.hook.folder, entry.error.line or 1, entry.error.column or 1)
        if isinstance(entry, PlanItem | PlanSetting):
            return target_of(entry)
        return Target(entry.folder if isinstance(entry, CueHeading) else self.session.folder)
