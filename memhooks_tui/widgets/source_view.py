"""A few lines of a file's text, with those of the selected item highlighted."""

import re

from memhooks_engine.core.files import folders
from memhooks_engine.core.lines import Lines
from memhooks_engine.hooks.reading.model import Hook
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row, Span, plain

_KEY = re.compile(r"\s*(?:- +)?([\w.-]+:)(?=\s|$)")


class SourceView(RowList[int | Row], can_focus=False):
    """Shows a file's numbered lines, with those of the selected item lit."""

    has_cursor = False
    _lines = Lines("")
    _lit = range(0)
    _name = ""

    def show_lines(self, hook: Hook | None, first: int, last: int) -> None:
        name = folders.hook_name(hook.folder) if hook else ""
        self.show_text(name, hook.lines if hook and hook.text else None, range(first, last + 1))

    def show_text(self, name: str, lines: Lines | None, lit: range) -> None:
        if lines and len(lit) == 1:
            name += f", line {lit[0]}"
        elif lines and lit:
            name += f", lines {lit[0]}-{lit[-1]}"
        self._set_title(name)
        self._lines = lines or self._lines
        self._lit = lit
        self.show(range(1, len(lines) + bool(lines.text(len(lines)))) if lines else ())
        self.go_to(lit.start - 2 - (len(lit) < 3))

    def show_rows(self, name: str, rows: list[Row]) -> None:
        self._set_title(name)
        self.show(rows)
        self.go_to(next((number - 1 for number, row in enumerate(rows) if row.band), 0))

    def _set_title(self, name: str) -> None:
        if name != self._name:
            self._name = name
            self.border_title = plain(f" {name} ") if name else None

    def draw(self, item: int | Row) -> Row:
        if isinstance(item, Row):
            return item
        text = self._lines.text(item)
        lit = item in self._lit
        indent = text[: len(text) - len(text.lstrip(" "))]
        text = text.lstrip(" ")
        body: list[Span] = [(text, "" if lit and not text.startswith("#") else "muted")]
        if lit and (key := _KEY.match(text)):
            body = [text[: key.start(1)], (key[1], "accent"), text[key.end() :]]
        gutter = f"{item:>3} {'┃' if lit else '│'} "
        style = "accent" if lit else "muted"
        return Row(
            body, [(gutter, style), indent], lines=3 if lit else 1, band="lit" if lit else ""
        )
