"""Records in columns, with as many columns as fit."""

from collections.abc import Hashable, Sequence
from typing import Generic

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from memhooks_engine.core.display import printable
from memhooks_tui.widgets.mark_list import MARKED, MarkList, Marks
from memhooks_tui.widgets.rows import Row, Span
from memhooks_tui.widgets.tables.table_data import Column, Record, TableData

_MARGINS = 4  # the cursor, the mark and the scroll bar
_FIRST_SHARE = 0.4  # of the width, which other columns leave to the first
_LEAST_WRAPPED = 40  # cells, which columns that nobody asked for leave to a first one that wraps


def _cell(text: str, width: int, right: bool) -> str:
    text = printable(text[: width * 2 + 1])
    if (spare := width - cell_len(text)) < 0:
        return set_cell_size(text, width - 1) + "…"
    return " " * spare + text if right else text + " " * spare


class RecordTable(MarkList[int], Generic[Record]):
    """A table of records. Its items are positions in `data`, and its marks are their keys."""

    def __init__(self, columns: Sequence[Column[Record]], marks: Marks) -> None:
        super().__init__(marks)
        self.data = TableData(columns, {})
        self.filter = ""
        self.sorted_by: int | None = None
        self.descending = False
        self.wanted: Hashable = None  # the key for the cursor, once data comes
        self.widths: dict[int, int] = {}  # of the columns that are shown

    @property
    def record(self) -> Record | None:
        return None if self.selected is None else self.data.records[self.selected]

    def mark_of(self, item: int) -> Hashable:
        return self.data.keys[item]

    def load(self, data: TableData[Record]) -> None:
        """Replace the data. The cursor stays on its record, or else goes to the next."""
        passed = self.up_to_cursor()
        key = self.wanted or (passed[-1] if passed else None)
        self.wanted = None
        before = self.items
        self.data = data
        try:
            self.refill(restart=False)
        finally:
            if self.items != before or self.selected != data.positions.get(key):
                self.end_range()
        if (position := data.positions.get(key)) is not None and position in self.items:
            self.go_to(self.items.index(position))
        else:
            self.resume(passed)

    def refill(self, restart: bool = True) -> None:
        """Filter and sort again. A bad filter lists nothing and raises EngineError."""
        if restart:
            self.wanted = None
            self.end_range()
        rows: list[int] = []
        try:
            rows = self.data.select(self.filter, self.sorted_by, self.descending)
        finally:
            self.show(rows, restart=restart)

    def sort(self, column: int | None) -> None:
        """Sort by a column, numbers from the highest, or reverse the one that sorts already."""
        first = column is not None and self.data.columns[column].number is not None
        self.descending = not self.descending if column == self.sorted_by else first
        self.sorted_by = column

    def column_after(self, step: int) -> int | None:
        """Return the column to sort by next; None is the order in which the records came."""
        ring = [None, *self._columns_in_use()]
        return ring[(ring.index(self.sorted_by) + step) % len(ring)]

    def _columns_in_use(self) -> list[int]:
        """The columns that are worth showing: those with a title and a text, or that sort."""
        return [
            number
            for number, column in enumerate(self.data.columns)
            if (column.title and self.data.cells[number].width) or number == self.sorted_by
        ]

    def fit(self, width: int) -> None:
        """Choose the columns that fit. Those that sort or filter are the last to give way."""
        columns = self.data.columns
        room = width - _MARGINS
        asked = {self.sorted_by, *(term.column for term in self.data.terms(self.filter))}
        least = room * _FIRST_SHARE
        roomy = max(least, _LEAST_WRAPPED) if columns[0].overflow == "wrap" else least
        widths = {}
        for n in sorted(self._columns_in_use(), key=lambda n: (n not in asked, columns[n].rank)):
            wanted = max(min(self.data.cells[n].width, width // 6), len(self._title(n)))
            if n and room - wanted - 2 >= (least if n in asked else roomy):
                widths[n] = wanted
                room -= wanted + 2
        self.widths = {0: max(room, 1), **dict(sorted(widths.items()))}
        self.redraw()

    def _title(self, column: int) -> str:
        title = self.data.columns[column].title
        if column != self.sorted_by:
            return title
        return title + ("▼" if self.descending else "▲")

    def _span(self, column: int, text: str, style: str) -> Span:
        width = self.widths[column]
        if self.data.columns[column].overflow == "cut start" and cell_len(text) > width:
            text = "…" + set_cell_size(text[::-1], width - 1)[::-1]
        cell = _cell(text, width, self.data.columns[column].words is None)
        return f"  {cell}" if column else cell, style

    def header(self) -> Row:
        styles = {self.sorted_by: "strong accent"}
        titles = [self._span(n, self._title(n), styles.get(n, "strong")) for n in self.widths]
        return Row(titles, ["  "])

    def column_at(self, x: int) -> int | None:
        edge = 1
        for column, width in self.widths.items():
            edge += width + 2
            if x < edge:
                return column
        return None

    def draw(self, item: int) -> Row:
        columns = self.data.columns
        cells = self.data.cells
        texts = {n: cells[n].shown[item] for n in self.widths}
        wrapped: list[str] = []
        if texts and columns[0].overflow == "wrap":
            lines = Text(printable(texts[0])).wrap(self.app.console, self.widths[0])
            texts[0], *wrapped = (line.plain.rstrip() for line in lines)
        body = [self._span(n, text, columns[n].style) for n, text in texts.items()]
        more = [[(line, columns[0].style)] for line in wrapped]
        return Row(body, [MARKED if self.is_marked(item) else "  "], more=more)
