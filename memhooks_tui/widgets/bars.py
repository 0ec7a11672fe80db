"""One-line bars: the status, the keys, the next step and the tabs."""

import bisect
import itertools
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from textual import events
from textual.message import Message

from memhooks_engine.core.display import counted
from memhooks_tui.widgets.row_list import FittedPage, Page
from memhooks_tui.widgets.rows import Row, Span


def problem_counts(errors: int, warnings: int) -> list[Span]:
    counts = (errors, "✖", "error"), (warnings, "⚠", "warning")
    return [(f"  {mark} {counted(number, kind)}", kind) for number, mark, kind in counts if number]


def budget_style(share: float) -> str:
    if share > 1:
        return "error strong"
    return "warning" if share > 0.8 else "muted"


def _width(span: Span) -> int:
    return cell_len(span if isinstance(span, str) else span[0])


class StatusBar(Page, can_focus=False):
    """A line of figures. What does not fit is left out whole: the lead, then the last spans."""

    def draw(self, item: Row) -> Row:
        spans = [*item.lead, *item.body]
        room = self.size.width - 2
        if sum(map(_width, spans)) > room:
            spans = list(item.body)
        while len(spans) > 2 and sum(map(_width, spans)) > room:
            spans.pop()
        return Row(spans)


class Hint(NamedTuple):
    """A key and its label in the footer."""

    key: str
    label: str
    action: str  # of the screen, for a click
    help: str = ""  # a longer label


class KeyBar(Page, can_focus=False):
    """The footer: as many whole hints as fit."""

    _hints: tuple[Hint, ...] = ()
    _kept = 1

    def update(self, hints: list[Hint], kept: int = 1) -> None:
        """Show `hints`. The last `kept` ones stay while any other can be left out."""
        self._kept = kept
        if tuple(hints) != self._hints:
            self._hints = tuple(hints)
            self.show([Row([])])

    def _fitting(self) -> list[tuple[Hint, int]]:
        """List the hints that fit, each with the column at which it ends."""
        hints = list(self._hints)
        widths = [cell_len(f"{hint.key} {hint.label}  ") for hint in hints]
        while len(hints) > 1 and sum(widths) > self.size.width:
            position = max(len(hints) - self._kept - 1, 0)
            del hints[position], widths[position]
        return list(zip(hints, itertools.accumulate(widths), strict=True))

    def draw(self, item: Row) -> Row:
        spans: list[Span] = []
        for hint, _ in self._fitting():
            spans += ["  ", (hint.key, "strong accent"), f" {hint.label}"]
        return Row(spans[1:])

    def on_click(self, event: events.Click) -> None:
        if hint := next((hint for hint, end in self._fitting() if event.x < end), None):
            self.screen.call_later(self.screen.run_action, hint.action)


class NextStepBar(Page, can_focus=False):
    """One line that names the next useful step. A click takes it."""

    _row: Row | None = None
    _action = ""

    def update(self, row: Row, action: str) -> None:
        self._action = action
        if row != self._row:
            self._row = row
            self.show([row])

    def on_click(self, event: events.Click) -> None:
        if self._action:
            self.screen.call_later(self.screen.run_action, self._action)


class Introduction(FittedPage, can_focus=False):
    """A few lines above the panes, for someone who sees them for the first time."""


class TabBar(Page, can_focus=False):
    """Stands in for the panes that a narrow terminal has no room for."""

    @dataclass
    class Picked(Message):
        number: int

    _edges: tuple[int, ...] = ()

    def update(self, names: list[str], current: int) -> None:
        labels = [
            f"[{n + 1} {name}] " if n == current else f" {n + 1} {name}  "
            for n, name in enumerate(names)
        ]
        self._edges = tuple(itertools.accumulate(map(len, labels)))
        styles = ["strong accent" if n == current else "muted" for n in range(len(names))]
        self.show([Row(list(zip(labels, styles, strict=True)))])

    def on_click(self, event: events.Click) -> None:
        number = bisect.bisect_left(self._edges, event.x)
        if number < len(self._edges):
            self.post_message(self.Picked(number))
