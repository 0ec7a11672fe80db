"""The layout of a full screen: three panes or one table, between a status bar and a footer."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input

from memhooks_tui.keys import key_of
from memhooks_tui.screens.acting import ActingScreen
from memhooks_tui.screens.help import Sections
from memhooks_tui.screens.workspace import State, Workspace
from memhooks_tui.widgets.bars import Hint, KeyBar, NextStepBar, StatusBar, TabBar
from memhooks_tui.widgets.mark_list import MarkList
from memhooks_tui.widgets.pane import Pane
from memhooks_tui.widgets.rows import Row, Span
from memhooks_tui.widgets.tables.pane import TablePane

_NARROW = 100
_FIRST_KEYS = 6


class NextStep(NamedTuple):
    """Something useful to do, and how to start on it."""

    task: str
    key: str = ""
    action: str = ""  # of the screen, for a click
    command: str = ""  # to run in a shell, in place of a key

    @classmethod
    def by_action(cls, task: str, name: str) -> "NextStep":
        return cls(task, key_of(name), f"perform('{name}')")

    def row(self) -> Row:
        if self.command:
            return Row([("Next: ", "strong"), f"{self.task}: ", (self.command, "strong accent")])
        if not self.key:
            return Row([("✔ ", "success"), self.task])
        return Row(
            [("Next: ", "strong"), "press ", (self.key, "strong accent"), f" to {self.task}"]
        )


class PaneScreen(ActingScreen[None], Generic[State]):
    """Moves the focus among its panes, and folds them into tabs where there is no room."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n + 1), f"pane({n})", show=False, priority=True) for n in range(3)),
        Binding("tab", "cycle(1)", show=False, priority=True),
        Binding("shift+tab", "cycle(-1)", show=False, priority=True),
        Binding("right,l", "sideways(1)", show=False, priority=True),
        Binding("left,h", "sideways(-1)", show=False, priority=True),
        Binding("enter", "open", show=False, priority=True),
    ]
    table: TablePane[Any] | None = None  # while it is `pane`, it has the screen to itself

    def __init__(self, workspace: Workspace[State], panes: list[Pane]) -> None:
        """Without `panes`, the screen only ever shows its `table`."""
        super().__init__()
        self.workspace = workspace
        self.read_only = workspace.read_only
        self.panes = panes
        for number, pane in enumerate(panes, 1):
            pane.show_key(str(number))
        first = panes[0] if panes else self.table
        assert first is not None
        self.pane: Pane = first
        self.zoomed = False
        self._activity = ""
        self._status = StatusBar()
        self._tabs = TabBar()
        self._next_step = NextStepBar()
        self._keys = KeyBar()
        self._beside_table = self.pane

    def status(self) -> list[Span]:
        raise NotImplementedError

    async def action_open(self) -> None:
        raise NotImplementedError

    def rescan(self) -> None:
        raise NotImplementedError

    def next_step(self) -> NextStep | None:
        """Choose the most useful thing to do; None while that is not known."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.top_bars()
        yield self._tabs
        yield Horizontal(*self.panes, id="panes")
        if self.table is not None:
            yield self.table
        yield self._next_step
        yield self._keys

    def top_bars(self) -> ComposeResult:
        yield self._status

    def on_mount(self) -> None:
        self.update()

    def update(self) -> None:
        """Redraw everything that is visible from the current state."""
        self.lay_out_panes()
        self.show_activity(self._activity)
        for pane in [self.pane] if self.pane is self.table else self.panes:
            pane.update()
        self.show_hints()

    def pane_hints(self) -> list[Hint]:
        """List the footer's hints that concern the focused pane."""
        raise NotImplementedError

    def pane_help(self) -> Sections:
        """Make the first page of help: the focused pane's few keys, its symbols and its words."""
        raise NotImplementedError

    def symbols(self) -> Mapping[str, str]:
        """Say what this screen's symbols mean, for the second page of help."""
        return self.pane_help().get("Symbols", {})

    def first_keys(self) -> dict[str, str]:
        """Say what the footer's first keys do, for the first page of help."""
        return {hint.key: hint.help or hint.label for hint in self._distinct_hints()[:_FIRST_KEYS]}

    def _distinct_hints(self) -> list[Hint]:
        """The first hint for each key, without that for help, which the footer puts last."""
        by_key: dict[str, Hint] = {}
        for hint in self.hints():
            by_key.setdefault(hint.key, hint)
        by_key.pop(key_of("help"), None)
        return list(by_key.values())

    def hints(self) -> list[Hint]:
        """List all hints for the footer, the most useful first."""
        if self.table is not None and self.focused is self.table.search:
            keys = [Hint("Enter", "To the list", "open"), Hint("Esc", "Clear", "clear")]
            return self.hints_for(**{"mark-all": "Mark all that match"}) + keys
        usual = (action.id for action in self.offered() if action.in_footer)
        return self.pane_hints() + self.hints_for(*usual)

    def show_hints(self) -> None:
        """Redraw the footer, and the next step above it."""
        self._next_step.display = self.shows_next_step
        step = self.next_step()
        if step and not isinstance(self.focused, Input):  # In a filter, its key would be typed.
            self._next_step.update(step.row(), step.action)
        else:
            self._next_step.update(Row([]), "")
        last = [] if isinstance(self.focused, Input) else self.hints_for("help")
        self._keys.update(self._distinct_hints() + last)

    @property
    def shows_next_step(self) -> bool:
        return not self.workspace.read_only

    def on_row_list_highlighted(self) -> None:
        self.show_hints()

    def show_activity(self, text: str | None = None) -> None:
        """Redraw the status bar, with `text` as what the background work is doing."""
        self._activity = self._activity if text is None else text
        mode: list[Span] = [("  read-only", "warning strong")] if self.workspace.read_only else []
        spans = self.status()
        spans += [(f"  {self._activity}", "muted")] if self._activity else []
        self._status.show([Row([spans[1], *mode, *spans[2:]], lead=spans[:1])])

    @property
    def marking_pane(self) -> Pane:
        """The pane whose items can be marked."""
        raise NotImplementedError

    def marking_list(self, focus: bool = True) -> MarkList[Any]:
        """Return the list that marks apply to: the table's if it is open. `focus` goes there."""
        if self.pane is self.table:
            if focus:
                self.table.leave_filter()
            return self.table.rows
        if focus and self.pane is not self.marking_pane:
            self._go_to(self.marking_pane)
        assert isinstance(self.marking_pane.rows, MarkList)
        return self.marking_pane.rows

    def show_marks(self) -> None:
        self.show_activity()
        self.show_hints()

    def on_mark_list_marked(self) -> None:
        self.show_marks()

    def clear_marks(self) -> None:
        rows = self.marking_list(focus=False)
        rows.marks.clear()
        rows.end_range()
        rows.redraw()
        self.show_marks()

    def back_out(self) -> bool:
        """Cancel an open filter or range of marks, and say whether there was one."""
        rows = self.pane.rows
        if isinstance(rows, MarkList) and rows.in_range and not isinstance(self.focused, Input):
            rows.cancel_range()
        elif isinstance(self.focused, Input) or (
            self.pane is self.table and self.table.rows.filter
        ):
            self.pane.clear()
        else:
            return False
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "pane":
            return bool(self.panes)
        return not (action == "sideways" and isinstance(self.focused, Input))

    def on_resize(self) -> None:
        self.lay_out_panes()

    def lay_out_panes(self) -> None:
        folded = self.zoomed or self.app.size.width < _NARROW
        self.set_class(folded, "folded", update=folded != self.has_class("folded"))
        in_table = self.pane is self.table
        self._tabs.display = folded and not in_table
        self.get_child_by_id("panes").display = not in_table
        if self.table is not None:
            self.table.display = in_table
        if not in_table:
            self._tabs.update([pane.NAME for pane in self.panes], self.panes.index(self.pane))
            for pane in self.panes:
                pane.display = pane is self.pane or not folded

    def on_descendant_focus(self) -> None:
        ancestors = self.focused.ancestors if self.focused else ()
        self.pane = next((pane for pane in self.panes if pane in ancestors), self.pane)
        self.show_hints()

    def on_tab_bar_picked(self, message: TabBar.Picked) -> None:
        self.action_pane(message.number)

    async def on_row_list_opened(self) -> None:
        await self.action_open()

    def action_pane(self, number: int) -> None:
        self._go_to(self.panes[number])

    def toggle_table(self) -> None:
        if self.pane is self.table:
            self._go_to(self._beside_table)
        elif self.table is not None:
            self._beside_table = self.pane
            self._go_to(self.table)

    def _go_to(self, pane: Pane) -> None:
        left = self.pane
        self.pane = pane
        if isinstance(left.rows, MarkList):
            left.rows.end_range()
        self.lay_out_panes()
        if self.table in (left, pane):
            self.update()  # What was hidden has not been kept current.
        self.set_focus(pane.rows, scroll_visible=False)
        self.show_hints()

    def action_cycle(self, direction: int) -> None:
        if self.pane is not self.table:
            self.action_pane((self.panes.index(self.pane) + direction) % len(self.panes))
        elif self.focused is self.table.search:
            self.table.leave_filter()
        else:
            self.table.start_filter()

    def action_sideways(self, direction: int) -> None:
        if self.pane is self.table:
            self.table.sort(self.table.rows.column_after(direction))
        elif 0 <= self.panes.index(self.pane) + direction < len(self.panes):
            self.action_cycle(direction)
