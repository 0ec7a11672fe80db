"""A list whose items can be marked: one by one, by range, all at once, or with the mouse."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from memhooks_tui.widgets.row_list import Item, RowList

Marks: TypeAlias = dict[Any, None]  # in the order of marking; lists may share them
MARKED = ("✔ ", "warning strong")
_MARK_COLUMNS = 3


class MarkList(RowList[Item]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "mark", show=False, priority=True),
        Binding("shift+down", "extend(1)", show=False, priority=True),
        Binding("shift+up", "extend(-1)", show=False, priority=True),
    ]

    @dataclass
    class Marked(Message):
        pass

    def __init__(self, marks: Marks) -> None:
        super().__init__()
        self.marks = marks
        self._anchor: int | None = None  # where the open range began
        self._ranged: list[Hashable] = []  # the marks that only the open range holds

    def mark_of(self, item: Item) -> Hashable:
        """None for an item that cannot be marked."""
        raise NotImplementedError

    @property
    def in_range(self) -> bool:
        return self._anchor is not None

    def is_marked(self, item: Item) -> bool:
        return bool(self.marks) and self.mark_of(item) in self.marks

    def action_mark(self) -> None:
        if self.in_range:
            self.end_range()
        else:
            self._toggle([self.cursor])
            self.action_move(1)

    def action_extend(self, step: int) -> None:
        start = self.cursor
        self.action_move(step)
        self._add(self._between(start, self.cursor))

    def toggle_range(self) -> None:
        if self.in_range:
            self.end_range()
        elif self.selected is not None:
            self._anchor = self.cursor
            self._follow_range()

    def end_range(self) -> None:
        """What it has marked stays marked."""
        if self.in_range:
            self._anchor, self._ranged = None, []
            self._changed()

    def cancel_range(self) -> None:
        self._remove(self._ranged)
        self.end_range()

    def toggle_all(self) -> None:
        self.end_range()
        self._toggle(self.all_positions())

    def all_positions(self) -> Iterable[int]:
        return range(len(self.items))

    def cursor_moved(self) -> None:
        self._follow_range()
        super().cursor_moved()

    def click_on(self, index: int, column: int, event: events.Click) -> None:
        start = self.cursor
        marks = event.shift or event.ctrl or event.meta or column < _MARK_COLUMNS
        if not marks or self.mark_of(self.items[index]) is None:
            super().click_on(index, column, event)
            return
        self.go_to(index)
        if event.shift or event.meta:  # Many terminals keep Shift for selecting text.
            self._add(self._between(start, index))
        else:
            self._toggle([index])

    def _between(self, start: int, end: int) -> range:
        return range(start, end + 1) if start <= end else range(start, end - 1, -1)

    def _marks_at(self, positions: Iterable[int]) -> list[Hashable]:
        items, count = self.items, len(self.items)
        marks = map(self.mark_of, [items[n] for n in positions if n < count])
        return [mark for mark in marks if mark is not None]

    def _add(self, positions: Iterable[int]) -> None:
        self.marks.update(dict.fromkeys(self._marks_at(positions)))
        self._changed()

    def _remove(self, marks: Iterable[Hashable]) -> None:
        for mark in marks:
            self.marks.pop(mark, None)

    def _toggle(self, positions: Iterable[int]) -> None:
        chosen, count = dict.fromkeys(self._marks_at(positions)), len(self.marks)
        self.marks.update(chosen)
        if len(self.marks) == count:
            self._remove(chosen)
        self._changed()

    def _follow_range(self) -> None:
        if self._anchor is not None:
            self._remove(self._ranged)
            covered = self._marks_at(self._between(self._anchor, self.cursor))
            self._ranged = [mark for mark in covered if mark not in self.marks]
            self.marks.update(dict.fromkeys(self._ranged))
            self._changed()

    def _changed(self) -> None:
        self.redraw()
        self.post_message(self.Marked())
