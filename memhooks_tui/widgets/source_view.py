"""Showing a file's text: a few lines with some lit, or two versions side by side."""

import re
from itertools import zip_longest

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.files import folders
from memhooks_engine.core.lines import Lines
from memhooks_engine.hooks.reading.model import Hook
from memhooks_tui.widgets.row_list import Page, RowList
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


class Side(Page):
    """One of two pages that scroll together."""

    twin: "Side | None" = None

    def scrolled(self, top: int) -> None:
        if self.twin:
            self.twin.go_to(top)


def aligned(old: str, new: str) -> tuple[list[Row], list[Row]]:
    """Diff two texts into two lists of rows of the same length, to stand side by side."""
    texts = [text.replace("\r\n", "\n").removesuffix("\n").split("\n") for text in (old, new)]
    sides: tuple[list[Row], list[Row]] = [], []
    for verb, *bounds in opcodes(*texts):
        for numbers in zip_longest(range(*bounds[:2]), range(*bounds[2:])):
            for side, number in enumerate(numbers):
                sides[side].append(_row(texts[side], number, None if verb == "equal" else side))
    return sides


def _row(lines: list[str], number: int | None, changed_side: int | None) -> Row:
    if number is None:
        return Row([])
    sign, style, band = {
        None: (" ", "", ""),
        0: ("-", "error", "removed"),
        1: ("+", "success", "added"),
    }[changed_side]
    lead: list[Span] = [(f"{number + 1:>3}", "muted"), (f"{sign} ", style)]
    return Row([(lines[number], style)], lead, band=band)
