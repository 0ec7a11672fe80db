"""A few lines of a file, some of them lit."""

import re

from memhooks_engine.core.files import folders
from memhooks_engine.core.lines import Lines
from memhooks_engine.hooks.reading.model import Hook
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row, Span, plain

_KEY = re.compile(r"\s*(?:- +)?([\w.-]+:)(?=\s|$)")


class SourceView(RowList[int | Row], can_focus=False):
    has_cursor = False
    _lines = Lines("")
    _lit = range(0)
    _name = ""

    def show_lines(self, hook: Hook | None, first: int, last: int) -> None:
        name = folders.hook_name(hook.folder) if hook else ""
        self.show_text(name, hook.lines if hook and hook.text else None, range(first, last + 1))

    def show_text(self, name: str, lines: Lines | None, lit: range) -> None:
        self._entitle(name)
        self._lines, self._lit = lines or self._lines, lit
        self.show(range(1, len(lines) + bool(lines.text(len(lines)))) if lines else ())
        self.go_to(lit.start - 2 - (len(lit) < 3))

    def show_rows(self, name: str, rows: list[Row]) -> None:
        self._entitle(name)
        self.show(rows)
        self.go_to(next((number - 1 for number, row in enumerate(rows) if row.band), 0))

    def _entitle(self, name: str) -> None:
        if name != self._name:
            self._name, self.border_title = name, plain(f" {name} ") if name else None

    def draw(self, item: int | Row) -> Row:
        if isinstance(item, Row):
            return item
        text, lit = self._lines.text(item), item in self._lit
        indent, text = text[: len(text) - len(text.lstrip(" "))], text.lstrip(" ")
        body: list[Span] = [(text, "" if lit and not text.startswith("#") else "muted")]
        if lit and (key := _KEY.match(text)):
            body = [text[: key.start(1)], (key[1], "accent"), text[key.end() :]]
        gutter = f"{item:>3} {'┃' if lit else '│'} "
        style = "accent" if lit else "muted"
        return Row(
            body, [(gutter, style), indent], lines=3 if lit else 1, band="lit" if lit else ""
        )
