"""A table that takes the place of a screen's panes, with its filter and the selected record."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, Generic

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.errors import EngineError
from memhooks_tui.keys import key_of, keys_of
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.mark_list import Marks
from memhooks_tui.widgets.pane import Pane
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, paragraph, plain
from memhooks_tui.widgets.tables.table import RecordTable
from memhooks_tui.widgets.tables.table_data import Column, Record, TableData


class TableFilter(LineInput):
    """The box in which a table's filter is typed."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """All that match can be marked without leaving the filter, unless a letter does that."""
        marks_all = not (character or "").isalnum() and key in keys_of("mark-all")
        return not marks_all and super().check_consume_key(key, character)


class TablePane(Pane, Generic[Record]):
    """A filter box, a table and the selected record's details.

    Subclasses call `fill` from `update`, and `describe` a record.
    """

    EXAMPLES = ""  # of filter terms
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "browse(1)", show=False),
        Binding("up", "browse(-1)", show=False),
    ]
    rows: RecordTable[Record]

    def __init__(self, columns: Sequence[Column[Record]], marks: Marks) -> None:
        super().__init__()
        self.display = False
        self.rows = RecordTable(columns, marks)
        self.search = TableFilter(compact=True, select_on_focus=False)
        self._header = Page("header")
        self._detail = Page("detail")
        self._header.can_focus = self._detail.can_focus = False
        self._loaded = False
        self._complaint = ""  # about the filter
        self._failure = ""  # why there is nothing to list

    def describe(self, record: Record) -> list[Row]:
        raise NotImplementedError

    def count_text(self, count: int) -> str:
        """The number of records for the title, with a noun unless `NAME` is one."""
        return f"{count:,}"

    def compose(self) -> ComposeResult:
        self.search.placeholder = f"{key_of('filter')} filters: {self.EXAMPLES}"
        yield from (self.search, self._header, self.rows, self._detail)

    def fill(self, stages: Iterator[TableData[Record]]) -> None:
        """Show each of `stages` as it comes. They are made off the interface's thread."""

        async def next_stage() -> TableData[Record] | None:
            try:
                return await asyncio.to_thread(next, stages, None)
            except EngineError as error:
                if self._loaded:
                    raise
                self._failure = str(error)
                self.show_selected()
                return None

        async def follow() -> None:
            while data := await next_stage():
                self._loaded = True
                self._show(lambda: self.rows.load(data))

        self._failure = ""
        self._show(lambda: self.rows.refill(restart=False))
        self.run_worker(follow, exclusive=True, group="fill")  # type: ignore[arg-type]

    def sort(self, column: int | None) -> None:
        self.rows.sort(column)
        self._show(self.rows.refill)

    def start_filter(self) -> None:
        self.screen.set_focus(self.search)

    def apply_filter(self) -> None:
        """Filter by the box's text. Actions call this too, as keys may overtake its messages."""
        if self.rows.filter != self.search.value:
            self.rows.filter = self.search.value
            self._show(self.rows.refill)

    def leave_filter(self) -> None:
        self.apply_filter()
        self.screen.set_focus(self.rows)

    def clear(self) -> None:
        self.search.value = ""
        self.leave_filter()

    def action_browse(self, step: int) -> None:
        self.leave_filter()
        self.rows.action_move(step)

    def on_input_changed(self) -> None:
        self.apply_filter()

    def on_resize(self) -> None:
        self._fit()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._header:
            self.sort(self.rows.column_at(event.screen_x - self._header.region.x))

    def show_selected(self) -> None:
        if (record := self.rows.record) is not None:
            self._detail.show(self.describe(record), restart=True)
        elif problem := self._failure or self._complaint:
            self._detail.show([paragraph(f"✖ {problem}", "error")])
        else:
            absent = f"Nothing matches. Try {self.EXAMPLES}" if self.rows.filter else "None yet."
            self._detail.show([paragraph(absent if self._loaded else "Reading…", "muted")])

    def _show(self, refill: Callable[[], None]) -> None:
        self._complaint = ""
        try:
            refill()
        except EngineError as error:
            self._complaint = str(error)
        is_filtered = self.rows.filter and self.rows.data.records
        share = f"{len(self.rows.items):,} of " if is_filtered else ""
        count = f"  {share}{self.count_text(len(self.rows.data.records))}" if self._loaded else ""
        self.retitle(plain(self.NAME + count))
        self._fit()
        self.show_selected()
        self.rows.cursor_moved()

    def _fit(self) -> None:
        self.rows.fit(self.size.width)
        self._header.show([self.rows.header()])
