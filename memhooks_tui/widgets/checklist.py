"""A list in which things are ticked, singly or by group."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.message import Message

from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row


class ChecklistLine(NamedTuple):
    """One line of a checklist."""

    key: Hashable
    ticks: tuple[Hashable, ...]  # what Space ticks: the thing itself, a whole group, or nothing
    row: Callable[[], Row]
    indent: int = 0


class Checklist(RowList[ChecklistLine]):
    """A list with boxes. A line may stand for several keys, and is then ticked in part or whole."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick", priority=True),
        Binding("a", "tick_all", "All", priority=True),
    ]

    @dataclass
    class Ticked(Message):
        pass

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.ticked: set[Hashable] = set()
        self.doubtful: set[Hashable] = set()  # Ticking all passes over these.

    def draw(self, item: ChecklistLine) -> Row:
        count = len(self.ticked.intersection(item.ticks))
        box = ("[ ] ", "muted") if item.ticks else ("    ", "")
        if count:
            box = ("[x] " if count == len(set(item.ticks)) else "[-] ", "success strong")
        row = item.row()
        return row._replace(lead=[" " * item.indent, box, *row.lead])

    def key_of(self, item: ChecklistLine) -> Hashable:
        return item.key

    def show(
        self, items: Sequence[ChecklistLine], key: Hashable = None, restart: bool = False
    ) -> None:
        super().show(items, key, restart)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The footer offers no ticking in a list without boxes."""
        return action not in ("tick", "tick_all") or any(item.ticks for item in self.items)

    def clicked(self, column: int, twice: bool) -> None:
        if self.selected and (twice or column <= self.selected.indent + 4):
            self.action_tick()

    def action_tick(self) -> None:
        if self.selected:
            self._toggle(set(self.selected.ticks))

    def action_tick_all(self) -> None:
        every = {key for item in self.items for key in item.ticks}
        sure = every - self.doubtful
        self._toggle(sure | self.ticked if sure <= self.ticked else sure)

    def _toggle(self, keys: set[Hashable]) -> None:
        self.ticked = self.ticked - keys if keys <= self.ticked else self.ticked | keys
        self.redraw()
        self.post_message(self.Ticked())
