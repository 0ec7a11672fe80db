"""A form over plain fields. Only the fields that were changed are written."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Input, Label, TextArea

from memhooks_engine.errors import EngineError
from memhooks_engine.values import Fields
from memhooks_tui import fields
from memhooks_tui.fields import Field
from memhooks_tui.proposal import Intent
from memhooks_tui.screens.preview import ProposingDialog
from memhooks_tui.widgets.editable import Editable
from memhooks_tui.workspace import State, Workspace


class LineInput(Input):
    def on_paste(self, event: events.Paste) -> None:
        event.text = " ".join(event.text.splitlines())  # Input would keep only the first line.


class FormScreen(ProposingDialog[State]):
    AUTO_FOCUS = ".first"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Preview", priority=True),
        Binding("ctrl+s", "preview", "Preview", priority=True),
        Binding("tab", "step(1)", "Next field", priority=True),
        Binding("shift+tab", "step(-1)", show=False, priority=True),
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
    ]

    def __init__(
        self,
        title: str,
        workspace: Workspace[State],
        form: list[Field],
        values: Fields,
        intent_for: Callable[[Fields], Intent[State]],
        start: str = "",
    ) -> None:
        super().__init__(title, workspace)
        self.form = form
        self.values = values
        self._intent_for = intent_for
        self._start = next((field for field in form if field.path == (start,)), form[0])
        self._inputs: list[tuple[Field, Editable, Input | TextArea]] = []

    def contents(self) -> ComposeResult:
        with VerticalScroll(can_focus=False):
            for field in self.form:
                multiline = field.format.multiline
                text = Editable(fields.shown(field, self.values, self.form), one_line=not multiline)
                widget: Input | TextArea
                if multiline:
                    widget = TextArea(text.shown, compact=True, highlight_cursor_line=False)
                    widget.placeholder = field.hint
                else:
                    widget = LineInput(text.shown, field.hint, compact=True, select_on_focus=False)
                widget.set_class(field is self._start, "first", update=False)
                self._inputs.append((field, text, widget))
                yield Horizontal(Label(field.label), widget, classes="field")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "submit" or not isinstance(self.focused, TextArea)

    async def action_submit(self) -> None:
        await self.action_preview()

    def action_step(self, direction: int) -> None:
        (self.focus_next if direction > 0 else self.focus_previous)()

    def unsaved(self) -> dict[int, str] | None:
        """What has been typed, by the number of its field."""
        changed = {}
        for number, (_, text, widget) in enumerate(self._inputs):
            typed = widget.text if isinstance(widget, TextArea) else widget.value
            if typed != text.shown:
                changed[number] = typed
        return changed or None

    def intent(self) -> Intent[State]:
        values = self.values
        for number, typed in (self.unsaved() or {}).items():
            field, text, widget = self._inputs[number]
            try:
                values = fields.with_text(field, text.restore(typed), values, self.form)
            except EngineError:
                self.set_focus(widget)
                raise
        return self._intent_for(values)
