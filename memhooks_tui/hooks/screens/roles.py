"""Choosing the active roles."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.checklist import Checklist, Choice
from memhooks_tui.widgets.rows import Row


class RolesScreen(Dialog[list[str]]):
    AUTO_FOCUS = "Checklist"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "apply", "Apply", priority=True)]

    def __init__(self, cue_counts: dict[str, int], active: list[str]) -> None:
        super().__init__("Active roles")
        self.box.border_subtitle = "none ticked: every cue applies"
        self._roles = sorted({*cue_counts, *active})
        self._list = Checklist()
        self.box.styles.height = len(self._roles) + 2
        self._list.ticked = set(active)
        self._untouched = self._list.ticked
        rows = {
            r: partial(Row, [r], tail=[(counted(cue_counts.get(r, 0), "cue"), "muted")])
            for r in self._roles
        }
        self._list.show([Choice(role, (role,), row) for role, row in rows.items()])

    def contents(self) -> ComposeResult:
        yield self._list

    def action_apply(self) -> None:
        if self._list.ticked is self._untouched and not self._untouched:
            self._list.action_tick()  # Enter alone picks the role under the cursor.
        self.finish([role for role in self._roles if role in self._list.ticked])
