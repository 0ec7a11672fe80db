"""People's and agents' changes, each with its diff and effect, to undo or redo."""

import asyncio
import time
from collections.abc import Callable, Hashable, Iterator
from datetime import datetime
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Mount

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing.journal import JournalEntry, actor_label
from memhooks_engine.core.writing.undo import Blocked, prepare_undo_of
from memhooks_engine.hooks.edits.reverting import UNDO_RULES
from memhooks_engine.live.consequences import PastChange, past_changes
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.keys import key_of
from memhooks_tui.screens.preview import Outcome, ProposingDialog
from memhooks_tui.screens.workspace import Intent, State, Workspace
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.row_list import FittedList, Page
from memhooks_tui.widgets.rows import Row, Span, paragraph, plain

_FOLLOW_SECONDS = 2


def _when(nanoseconds: int) -> str:
    seconds = nanoseconds // 10**9
    minutes = int(time.time() - seconds) // 60
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return datetime.fromtimestamp(seconds).strftime("%b %d %H:%M")


class ChangeList(FittedList[PastChange | Row]):
    """The journal's changes, one a row."""

    def draw(self, item: PastChange | Row) -> Row:
        if isinstance(item, Row):
            return item
        entry = item.entry
        lead = [
            (f"{_when(entry.nanoseconds):<13}", "muted"),
            (f"{actor_label(entry.actor):<10}", "accent" if entry.actor == "person" else "muted"),
        ]
        tail: list[Span] = [(f"{entry.state}  ", "warning")] if entry.state != "done" else []
        tail.append((counted(item.file_count, "file"), "muted"))
        return Row([(item.title, "muted struck" if entry.state == "undone" else "")], lead, tail)

    def key_of(self, item: PastChange | Row) -> Hashable:
        return None if isinstance(item, Row) else item.entry.nanoseconds

    def can_select(self, item: PastChange | Row) -> bool:
        return isinstance(item, PastChange)


class HistoryScreen(ProposingDialog[State]):
    """Lists the journal, and shows the diff and the effect of the selected change."""

    AUTO_FOCUS = "ChangeList"
    TERMS = {
        "History": "Every change written by this app, a command or an agent",
        "Diff": "The lines that are removed (-) and added (+)",
        "Effect": "What the selected change did for agents",
        "undone": "It was taken back, and can be redone",
        "automatic cue": "One that is kept up to date with the files that agents touch",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q", "cancel", show=False, priority=True),
        Binding("enter", "open", show=False, priority=True),
        Binding("down", "open", show=False),  # out of the filter
        Binding("tab,right,l", "app.focus_next", "Next"),
        Binding("left,h", "app.focus_previous", show=False),
    ]

    def __init__(
        self,
        workspace: Workspace[State],
        root: str,
        effect_of: Callable[[Change], Iterator[list[Row]]],
    ) -> None:
        """`effect_of` yields ever fuller rows, off the interface's thread."""
        super().__init__("History", workspace)
        self._root = root
        self._effect_of = effect_of
        self._known: dict[JournalEntry, PastChange] = {}
        self._shown: PastChange | None = None
        self._shows_events = False
        self._has_events = False
        self._listing = asyncio.Lock()
        self._filter = LineInput(
            "", "words of a change, its files or its diff", id="filter", compact=True
        )
        self._filter.display = False
        self._changes = ChangeList("changes")
        self._changes.add_class("framed")
        self._diff = Page("diff")
        self._effects = Page("effects")
        self._diff.border_title = "Diff"
        self._effects.border_title = "Effect"

    def contents(self) -> ComposeResult:
        yield self._filter
        yield self._changes
        yield Container(self._diff, self._effects, classes="sides")

    @on(Mount)
    async def start(self) -> None:
        self.set_interval(_FOLLOW_SECONDS, self._follow)
        await self.briefly(self._list())

    def _follow(self) -> None:
        if self.is_current and not self._listing.locked():
            self.run_worker(self._list())

    def _matching(self, typed: str) -> list[PastChange]:
        self._known = past_changes(self._root, self._known)
        return [change for change in self._known.values() if change.mentions(typed)]

    async def _list(self, restart: bool = False) -> None:
        async with self._listing:
            typed = self._filter.value.strip()
            try:
                found = await asyncio.to_thread(self._matching, typed)
            except EngineError as error:
                self.complain(error)
                return
            self._has_events = any(each.entry.actor == "event" for each in found)
            everything = self._shows_events or bool(typed)
            listed = [each for each in found if everything or each.entry.actor != "event"]
            subtitle = counted(len(listed), "change")
            if hidden := len(found) - len(listed):
                subtitle += (
                    f" · {key_of('history-events')} shows {hidden:,} updates of automatic cues"
                )
            self.box.border_subtitle = plain(subtitle)
            empty = f"No change mentions {quoted(typed)}." if typed else "No changes yet."
            self._changes.show(listed or [paragraph(empty, "muted")], restart=restart)
        self.on_row_list_highlighted()

    @property
    def _selected(self) -> PastChange | None:
        selected = self._changes.selected
        return selected if isinstance(selected, PastChange) else None

    def idle_actions(self) -> set[str]:
        idle = set() if self._has_events else {"history-events"}
        if not (past := self._selected):
            idle |= {"history-undo", "history-redo", "app.focus_next"}
        else:
            idle.add("history-undo" if past.entry.state == "undone" else "history-redo")
        return idle if self._known else idle | {"history-filter"}

    def on_row_list_highlighted(self) -> None:
        self.refresh_bindings()
        if self._selected is not self._shown:
            self._shown = self._selected
            self.run_worker(self._show_selected, exclusive=True, group="selected")  # type: ignore[arg-type]

    async def _show_selected(self) -> None:
        self._changes.border_subtitle = None
        self._effects.show([], restart=True)
        if (past := self._selected) is None:
            self._diff.show([])
            return
        try:
            change = await asyncio.to_thread(past.entry.change, self._root)
            self._show_diff(await asyncio.to_thread(list, diff_rows(change.files)))
            self._changes.border_subtitle = plain(await asyncio.to_thread(self._availability, past))
            steps = self._effect_of(change)
            while rows := await asyncio.to_thread(next, steps, None):
                self._effects.show(rows)
        except EngineError as error:
            self._diff.show([paragraph(str(error), "error")], restart=True)

    def _show_diff(self, rows: list[Row]) -> None:
        self._diff.show(rows, restart=True)
        first = next((number for number, row in enumerate(rows) if row.band), 0)
        if first >= self._diff.size.height > 0:
            self._diff.go_to(first - 1)

    def _availability(self, past: PastChange) -> str:
        """Say whether a change can be undone or redone now, and with which key."""
        verb = "redo" if past.entry.state == "undone" else "undo"
        try:
            undo = prepare_undo_of(self._root, past.entry, UNDO_RULES)
        except Blocked as blocked:
            return f"cannot {verb} it: {blocked.why}"
        part = f", except for {counted(len(undo.skipped), 'file')}" if undo.skipped else ""
        return "" if self.read_only else f"{key_of(f'history-{verb}')} {verb}es it{part}"

    def intent(self) -> Intent[State]:
        if (past := self._selected) is None:
            raise EngineError("no change is selected")
        return Intent(lambda _: prepare_undo_of(self._root, past.entry, UNDO_RULES))

    async def undo(self) -> None:
        await self._undo_or_redo(
            undone=False, refusal=f"undone already; {key_of('history-redo')} redoes it"
        )

    async def redo(self) -> None:
        await self._undo_or_redo(undone=True, refusal="not undone")

    async def _undo_or_redo(self, undone: bool, refusal: str) -> None:
        await self._list()
        if self._selected and (self._selected.entry.state == "undone") != undone:
            self.complain(f"This change is {refusal}.", "⚠")
        else:
            await self.action_preview()

    def previewed(self, outcome: Outcome | None) -> None:
        if outcome == "written":  # What is redone becomes the newest.
            redone = bool(self._selected and self._selected.entry.state == "undone")
            self.run_worker(self._list(restart=redone))
        else:
            super().previewed(outcome)

    async def toggle_events(self) -> None:
        self._shows_events = not self._shows_events
        await self._list(restart=self._shows_events)

    def start_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def on_input_changed(self) -> None:
        self.run_worker(self._list(restart=True))

    def action_open(self) -> None:
        self.set_focus(self._diff if self.focused is self._changes else self._changes)

    def action_cancel(self) -> None:
        if self._filter.display:
            self._filter.value = ""
            self._filter.display = False
            self.set_focus(self._changes)
        else:
            self.finish()


HISTORY_ACTIONS = ScreenActions(
    HistoryScreen,
    {
        "In the history": [
            Action(
                "history-undo",
                "u",
                "Undo",
                "Preview and undo the selected change",
                HistoryScreen.undo,
                writes=True,
                in_footer=True,
            ),
            Action(
                "history-redo",
                "U",
                "Redo",
                "Preview and redo the selected change",
                HistoryScreen.redo,
                writes=True,
                in_footer=True,
            ),
            Action(
                "history-filter",
                "slash",
                "Filter",
                "Find changes by their title, files or diff",
                HistoryScreen.start_filter,
                in_footer=True,
            ),
            Action(
                "history-events",
                "a",
                "Automatic cues",
                "Show or hide the updates of automatic cues",
                HistoryScreen.toggle_events,
                in_footer=True,
            ),
        ],
    },
)
