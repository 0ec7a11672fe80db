"""The widgets of a form's fields: a line, a text, a choice, or rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, TextArea

from memhooks_engine.core.display import printable
from memhooks_engine.core.values import Value, list_or_empty
from memhooks_tui.widgets.inputs import fields
from memhooks_tui.widgets.inputs.editable import Editable
from memhooks_tui.widgets.inputs.field_rows import Cells, RowFormat, WrittenRow
from memhooks_tui.widgets.inputs.fields import FormField
from memhooks_tui.widgets.inputs.line import CompletingInput

Complete = Callable[[str, str], list[str]]  # from a kind of value, and what was typed
_MAX_ROWS = 40  # Each cell is a widget, so a longer list is edited as text.


class FieldEditor(Vertical):
    """The input widgets of one field."""

    def __init__(self, field: FormField) -> None:
        super().__init__()
        self.field = field

    def typed(self) -> object:
        """Return what has been typed; None until the field has been changed."""
        raise NotImplementedError

    def value(self) -> Value:
        """Read the field's value; None clears it. Raises EngineError if it is not valid."""
        raise NotImplementedError

    def words(self) -> Iterator[tuple[str, str]]:
        """List each value that could be a typo, as (kind, value)."""
        yield from ()

    def stops(self) -> list[Widget]:
        """Where the up and down keys stop."""
        return list(self.children)


class TextEditor(FieldEditor):
    """Edits a field as one line, or as several lines of text."""

    def __init__(self, field: FormField, value: Value, complete: Complete) -> None:
        super().__init__(field)
        multiline = field.format.multiline
        self._text = Editable(fields.shown(field, value), one_line=not multiline)
        hint = printable(field.hint)
        self._input: Input | TextArea
        if multiline:
            self._input = TextArea(self._text.shown, compact=True, highlight_cursor_line=False)
            self._input.placeholder = hint
            # Textual crashes if it has to wrap a placeholder in no room at all.
            self._input.styles.min_width = 4
        else:
            self._input = CompletingInput(
                self._text.shown,
                hint,
                partial(complete, field.kind),
                separated=field.format is fields.WORDS,
            )
            self._input.select_on_focus = field.starts_selected

    def compose(self) -> ComposeResult:
        yield self._input

    def _now(self) -> str:
        return self._input.text if isinstance(self._input, TextArea) else self._input.value

    def typed(self) -> str | None:
        return None if self._now() == self._text.shown else self._now()

    def value(self) -> Value:
        text = self._text.restore(self._now())
        return self.field.format.read(text) if text.strip() else None

    def words(self) -> Iterator[tuple[str, str]]:
        if self.field.kind:
            value = self.value()
            for word in [value] if isinstance(value, str) else list_or_empty(value):
                yield self.field.kind, str(word)


class Options(Widget, can_focus=True):
    """A row of radio buttons."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "step(1)", "Choose", key_display="← →"),
        Binding("left", "step(-1)", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self, options: list[str], chosen: str) -> None:
        super().__init__()
        self._options = options
        self.chosen = chosen
        self._spelled = ""

    def _labels(self) -> list[str]:
        return [f"{'●' if o == self.chosen else '○'} {printable(o)}   " for o in self._options]

    def render(self) -> Text:
        return Text.assemble(*((each, "bold" if each[0] == "●" else "") for each in self._labels()))

    def _choose(self, option: str) -> None:
        self.chosen = option
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, step: int) -> None:
        here = self._options.index(self.chosen) if self.chosen in self._options else -1
        self._choose(self._options[(here + step) % len(self._options)])

    def on_key(self, event: events.Key) -> None:
        """Typing an option chooses it."""
        letter = event.character if event.is_printable else None
        for spelled in (self._spelled + letter, letter) if letter else ():
            if option := next((o for o in self._options if o.startswith(spelled)), None):
                self._spelled = spelled
                self._choose(option)
                return

    def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for option, label in zip(self._options, self._labels(), strict=True):
            if event.x < (edge := edge + len(label)):
                self._choose(option)
                return


class ChoiceEditor(FieldEditor):
    """Edits a field that has a fixed set of values."""

    def __init__(self, field: FormField, value: Value) -> None:
        super().__init__(field)
        self._was = fields.shown(field, value) or field.default
        options = list(dict.fromkeys(filter(None, [*field.options, self._was])))
        self._options = Options(options, self._was)

    def compose(self) -> ComposeResult:
        yield self._options

    def typed(self) -> str | None:
        return None if self._options.chosen == self._was else self._options.chosen

    def value(self) -> Value:
        return self.field.format.read(self._options.chosen)


class EntryRow(Horizontal):
    """One entity, resource or setting, with an input for each of its cells."""

    def __init__(self, columns: RowFormat, written: WrittenRow | None, complete: Complete) -> None:
        super().__init__()
        self.written = written
        texts = written.cells if written else ("",) * len(columns.columns)
        self._texts = [Editable(text, one_line=True) for text in texts]
        self.inputs = [
            CompletingInput(text.shown, column.hint, partial(complete, column.kind))
            for text, column in zip(self._texts, columns.columns, strict=True)
        ]
        for widget, column in zip(self.inputs, columns.columns, strict=True):
            widget.styles.width = column.width
        self.on_input_changed()

    def compose(self) -> ComposeResult:
        yield from self.inputs

    def cells(self) -> Cells:
        return tuple(t.restore(i.value) for t, i in zip(self._texts, self.inputs, strict=True))

    def on_input_changed(self) -> None:
        """A row without a name is no entry, and Tab passes over its details."""
        for detail in self.inputs[1:]:
            detail.display = bool(self.inputs[0].value.strip())


class RowsEditor(FieldEditor):
    """Edits a list as rows. There is always an empty row, and emptying a name removes its row."""

    def __init__(
        self, field: FormField, columns: RowFormat, rows: list[WrittenRow], complete: Complete
    ) -> None:
        super().__init__(field)
        self._columns = columns
        self._complete = complete
        self._was = [row.cells for row in rows]
        self._rows = [EntryRow(columns, written, complete) for written in (*rows, None)]

    def compose(self) -> ComposeResult:
        yield from self._rows

    async def on_input_changed(self) -> None:
        if self._rows[-1].inputs[0].value:
            self._rows.append(EntryRow(self._columns, None, self._complete))
            await self.mount(self._rows[-1])

    def _filled(self) -> list[EntryRow]:
        return [row for row in self._rows if row.cells()[0].strip()]

    def typed(self) -> list[Cells] | None:
        cells = [row.cells() for row in self._filled()]
        return None if cells == self._was else cells

    def value(self) -> Value:
        return self._columns.value([(row.cells(), row.written) for row in self._filled()]) or None

    def words(self) -> Iterator[tuple[str, str]]:
        for row in self._filled():
            yield from self._columns.words(row.cells())

    def stops(self) -> list[Widget]:
        return [row.inputs[0] for row in self._rows]


def editor_for(field: FormField, value: Value, complete: Complete) -> FieldEditor:
    """Choose the editor that suits a field and its present value."""
    if field.options:
        return ChoiceEditor(field, value)
    rows = field.columns.rows(value) if field.columns else None
    if field.columns and rows is not None and len(rows) <= _MAX_ROWS:
        return RowsEditor(field, field.columns, rows, complete)
    return TextEditor(field, value, complete)
