"""Three panes side by side, which fold into tabs where there is no room."""

from typing import ClassVar, Generic

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Footer

from memhooks_tui.panes.base import Pane
from memhooks_tui.screens.acting import ActingScreen
from memhooks_tui.widgets.bars import StatusBar, TabBar
from memhooks_tui.widgets.rows import Row, Span
from memhooks_tui.workspace import State, Workspace

_NARROW = 100


class PaneScreen(ActingScreen[None], Generic[State]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n + 1), f"pane({n})", show=False, priority=True) for n in range(3)),
        Binding("tab", "cycle(1)", show=False, priority=True),
        Binding("shift+tab", "cycle(-1)", show=False, priority=True),
        Binding("right,l", "sideways(1)", show=False, priority=True),
        Binding("left,h", "sideways(-1)", show=False, priority=True),
        Binding("enter", "open", show=False, priority=True),
    ]

    def __init__(self, workspace: Workspace[State], panes: list[Pane]) -> None:
        super().__init__()
        self.workspace, self.read_only = workspace, workspace.read_only
        self.panes = panes
        self.pane = panes[0]
        self.zoomed = False
        self._activity = ""
        self._status, self._tabs = StatusBar(), TabBar()

    def status(self) -> list[Span]:
        raise NotImplementedError

    async def action_open(self) -> None:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._tabs
        yield Horizontal(*self.panes, id="panes")
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.lay_out_panes()
        self.update()

    def update(self) -> None:
        self.show_activity(self._activity)
        for pane in self.panes:
            pane.update()

    def show_activity(self, text: str | None = None) -> None:
        self._activity = self._activity if text is None else text
        mode: list[Span] = [("  read-only", "warning strong")] if self.workspace.read_only else []
        spans = self.status()
        self._status.show([Row([*spans[:2], *mode, *spans[2:], (f"  {self._activity}", "muted")])])

    def on_resize(self) -> None:
        self.lay_out_panes()

    def lay_out_panes(self) -> None:
        folded = self.zoomed or self.app.size.width < _NARROW
        self.set_class(folded, "folded", update=folded != self.has_class("folded"))
        self._tabs.update([pane.NAME for pane in self.panes], self.panes.index(self.pane))
        for pane in self.panes:
            pane.display = pane is self.pane or not folded

    def on_descendant_focus(self) -> None:
        ancestors = self.focused.ancestors if self.focused else ()
        self.pane = next((pane for pane in self.panes if pane in ancestors), self.pane)

    def on_tab_bar_picked(self, message: TabBar.Picked) -> None:
        self.action_pane(message.number)

    async def on_row_list_opened(self) -> None:
        await self.action_open()

    def action_pane(self, number: int) -> None:
        self.pane = self.panes[number]
        self.lay_out_panes()
        self.set_focus(self.pane.rows, scroll_visible=False)

    def action_cycle(self, direction: int) -> None:
        self.action_pane((self.panes.index(self.pane) + direction) % len(self.panes))

    def action_sideways(self, direction: int) -> None:
        if 0 <= self.panes.index(self.pane) + direction < len(self.panes):
            self.action_cycle(direction)
