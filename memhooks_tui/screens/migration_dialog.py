"""The layout of a migration session, of hooks or of memories."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from memhooks_tui.screens.preview import ProposingDialog
from memhooks_tui.screens.workspace import State, Workspace
from memhooks_tui.widgets.checklist import Checklist
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row
from memhooks_tui.widgets.source_view import Side


class MigrationDialog(ProposingDialog[State]):
    """Files to tick, the decisions about the selected one, and its old and new text."""

    AUTO_FOCUS = "Checklist"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        Binding("space", "decide(True)", "Change for all", priority=True),
        Binding("o", "decide(False)", "Only here", priority=True),
        Binding("tab,right,l", "app.focus_next", "Next", priority=True),
        Binding("left,h", "app.focus_previous", show=False, priority=True),
    ]

    def __init__(
        self, workspace: Workspace[State], files_title: str, decisions: RowList[Any]
    ) -> None:
        super().__init__("Migrate", workspace)
        self.files = Checklist("files")
        self._decision_list = decisions
        self.old = Side("old")
        self.new = Side("new")
        self.old.twin = self.new
        self.new.twin = self.old
        self.old.can_focus = False
        self.files.border_title = files_title
        decisions.border_title = "Result and decisions"
        self.old.border_title = "Old"
        self.new.border_title = "New"

    async def show_selected(self) -> None:
        raise NotImplementedError

    def contents(self) -> ComposeResult:
        yield Container(self.files, self._decision_list, classes="sides", id="choosing")
        yield Container(self.old, self.new, classes="sides", id="texts")

    def show_texts(self, old: list[Row], new: list[Row]) -> None:
        """Show the old and new text side by side, scrolled to their first difference."""
        first_change = next(
            (
                n
                for n, rows in enumerate(zip(old, new, strict=False))
                if rows[0].band or rows[1].band
            ),
            0,
        )
        for side, rows in ((self.old, old), (self.new, new)):
            side.show(rows, restart=True)
            side.go_to(first_change - 2)

    def on_row_list_highlighted(self, message: Checklist.Highlighted) -> None:
        if message.rows is self.files:
            self.run_worker(self.show_selected, exclusive=True, group="selected")  # type: ignore[arg-type]
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "decide" or self.focused is self._decision_list
