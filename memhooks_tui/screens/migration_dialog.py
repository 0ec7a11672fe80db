"""The dialog that migrates hooks or memories, with old and new text side by side."""

from itertools import zip_longest
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from memhooks_engine.core.diffing import opcodes
from memhooks_tui.screens.preview import ProposingDialog
from memhooks_tui.screens.workspace import State, Workspace
from memhooks_tui.widgets.checklist import Checklist
from memhooks_tui.widgets.diff_rows import LINE_LOOKS
from memhooks_tui.widgets.row_list import Page, RowList
from memhooks_tui.widgets.rows import Row

_FOR_ALL = "Take the next answer to the selected decision, for every file"
_ONLY_HERE = "Take the next answer for the selected file alone"


class LinkedPage(Page):
    """One of two pages that scroll together."""

    twin: "LinkedPage | None" = None

    def scrolled(self, top: int) -> None:
        if self.twin:
            self.twin.go_to(top)


def aligned(old: str, new: str) -> tuple[list[Row], list[Row]]:
    """Diff two texts into two lists of rows of the same length, to stand side by side."""
    old_lines = _lines_of(old)
    new_lines = _lines_of(new)
    old_rows = []
    new_rows = []
    for verb, old_start, old_end, new_start, new_end in opcodes(old_lines, new_lines):
        is_same = verb == "equal"
        for left, right in zip_longest(range(old_start, old_end), range(new_start, new_end)):
            old_rows.append(_numbered_row(old_lines, left, " " if is_same else "-"))
            new_rows.append(_numbered_row(new_lines, right, " " if is_same else "+"))
    return old_rows, new_rows


def _lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _numbered_row(lines: list[str], index: int | None, sign: str) -> Row:
    """A line with its number and its sign; a blank row where only the other side has a line."""
    if index is None:
        return Row([])
    style, band = LINE_LOOKS.get(sign, ("", ""))
    return Row(
        [(lines[index], style)], [(f"{index + 1:>3}", "muted"), (f"{sign} ", style)], band=band
    )


class MigrationDialog(ProposingDialog[State]):
    """Files to tick, the decisions about the selected one, and its old and new text."""

    AUTO_FOCUS = "Checklist"
    TERMS = {
        "Migrate": "Rewrites old files in today's format, after a preview",
        "[x]": "This file will be migrated; in the decisions, this reference stays",
        "✔ ⚠ ✖": "Nothing is lost; read the warning; repair the file first",
        "decisions": "The defaults lose nothing that works. Tab goes there, to change one",
        "Old, New": "The selected file, now and afterwards",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "preview", "Preview", priority=True),
        Binding("space", "decide(True)", "Change for all", priority=True, tooltip=_FOR_ALL),
        Binding("o", "decide(False)", "Only here", priority=True, tooltip=_ONLY_HERE),
        Binding("tab,right,l", "app.focus_next", "Next", priority=True),
        Binding("left,h", "app.focus_previous", show=False, priority=True),
    ]

    def __init__(
        self, workspace: Workspace[State], files_title: str, decisions: RowList[Any]
    ) -> None:
        super().__init__("Migrate", workspace)
        self.files = Checklist("files")
        self._decision_list = decisions
        self.old = LinkedPage("old")
        self.new = LinkedPage("new")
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
        pairs = enumerate(zip(old, new, strict=False))
        first_change = next((n for n, (left, right) in pairs if left.band or right.band), 0)
        for side, rows in ((self.old, old), (self.new, new)):
            side.show(rows, restart=True)
            side.go_to(first_change - 2)

    def on_row_list_highlighted(self, message: Checklist.Highlighted) -> None:
        if message.rows is self.files:
            self.run_worker(self.show_selected, exclusive=True, group="selected")  # type: ignore[arg-type]
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "decide" or self.focused is self._decision_list
