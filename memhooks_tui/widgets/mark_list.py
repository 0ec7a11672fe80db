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
    """A list with marks. Subclasses say what stands for an item among them, in `mark_of`."""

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
        self._range = range(0)  # the open one, from where it began
        self._ranged: list[Hashable] = []  # for each of its positions, the mark that it has added

    def mark_of(self, item: Item) -> Hashable:
        """Return the key by which an item is marked; None if it cannot be."""
        raise NotImplementedError

    @property
    def in_range(self) -> bool:
        return bool(self._range)

    def is_marked(self, item: Item) -> bool:
        return bool(self.marks) and self.mark_of(item) in self.marks

    def up_to_cursor(self) -> list[Hashable]:
        """List the keys of the items down to the selected one, to give to `resume` later."""
        return list(map(self.mark_of, self.items[: self.cursor + 1]))

    def resume(self, passed: list[Hashable]) -> None:
        """If the selected item has gone, perhaps with some above it, go to what followed it."""
        if passed and passed[-1] is not None and self.selected is not None:
            if self.mark_of(self.selected) == passed[-1]:
                return
            above = set(passed) - {None}
            left = (n + 1 for n, item in enumerate(self.items) if self.mark_of(item) in above)
            self.go_to(max(left, default=0))

    def action_mark(self) -> None:
        if self.in_range:
            self.end_range()
        else:
            self._toggle(self._between(self.cursor, self.cursor))
            self.action_move(1)

    def action_extend(self, step: int) -> None:
        start = self.cursor
        self.action_move(step)
        self._add(self._between(start, self.cursor))

    def toggle_range(self) -> None:
        if self.in_range:
            self.end_range()
        elif self.selected is not None:
            self._range = self._between(self.cursor, self.cursor)
            self._grow_range(self._range)

    def end_range(self) -> None:
        """Close the open range. What it has marked stays marked."""
        if self.in_range:
            self._range = range(0)
            self._ranged = []
            self._changed()

    def cancel_range(self) -> None:
        """Close the open range, and unmark what it has marked."""
        self._remove(self._ranged)
        self.end_range()

    def toggle_all(self) -> None:
        self.end_range()
        self._toggle(self.all_positions())

    def all_positions(self) -> range:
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
            self._toggle(self._between(index, index))

    def _between(self, start: int, end: int) -> range:
        return range(start, end + 1) if start <= end else range(start, end - 1, -1)

    def marks_at(self, positions: range) -> Iterable[Hashable]:
        return (self.mark_of(self.items[n]) for n in positions)

    def _chosen(self, positions: range) -> Marks:
        chosen = dict.fromkeys(self.marks_at(positions)) if self.items else {}
        chosen.pop(None, None)
        return chosen

    def _add(self, positions: range) -> None:
        self.marks.update(self._chosen(positions))
        self._changed()

    def _remove(self, marks: Iterable[Hashable]) -> None:
        for mark in marks:
            self.marks.pop(mark, None)

    def _toggle(self, positions: range) -> None:
        chosen = self._chosen(positions)
        count = len(self.marks)
        self.marks.update(chosen)
        if len(self.marks) == count == len(chosen):
            self.marks.clear()
        elif len(self.marks) == count:
            self._remove(chosen)
        self._changed()

    def _follow_range(self) -> None:
        """Grow or shrink the open range to the cursor."""
        if not self._range:
            return
        old = self._range
        new = self._between(self._range.start, self.cursor)
        kept = min(len(old), len(new)) if old.step == new.step else 1
        self._remove(self._ranged[kept:])
        self._range = new
        self._ranged[kept:] = ()
        self._grow_range(new[kept:])

    def _grow_range(self, positions: range) -> None:
        passed = list(self.marks_at(positions))
        chosen = dict.fromkeys(passed)
        chosen.pop(None, None)
        older = chosen.keys() & self.marks.keys()
        self.marks.update(chosen)
        self._ranged += [None if mark in older else mark for mark in passed] if older else passed
        self._changed()

    def _changed(self) -> None:
        self.redraw()
        self.post_message(self.Marked())
