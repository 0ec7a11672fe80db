"""A page to read and close."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.fitted import FittedPage
from memhooks_tui.widgets.rows import Row


class ReadingScreen(Dialog[None]):
    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q,question_mark,enter", "cancel", show=False, priority=True),
    ]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__(title)
        self.page = FittedPage()
        self.page.show(rows)

    def contents(self) -> ComposeResult:
        yield self.page
