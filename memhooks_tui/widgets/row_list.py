"""A list that lays out only the rows on screen, so that its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from memhooks_tui.widgets.rows import Row, lay_out
from memhooks_tui.widgets.themes import FOCUSED, LOOKS, Look, style_of

Item = TypeVar("Item")


class LazyList(Sequence[Item]):
    """Items that are made only when they are looked at."""

    def __init__(self, sources: Sequence[Any], make: Callable[[Any], Item]) -> None:
        self._sources = sources
        self._make = make

    def __len__(self) -> int:
        return len(self._sources)

    def __getitem__(self, index: Any) -> Any:
        return self._make(self._sources[index])


class RowList(Widget, Generic[Item], can_focus=True):
    """A scrolling list. Subclasses say how to `draw` an item. Without a cursor, the keys scroll."""

    ALLOW_SELECT = False
    UNFOCUSED: ClassVar[dict[str, Look]] = {}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False, priority=True),
        Binding("up,k", "move(-1)", show=False, priority=True),
        Binding("pagedown,ctrl+d", "page(1)", show=False, priority=True),
        Binding("pageup,ctrl+u", "page(-1)", show=False, priority=True),
        Binding("home,g", "edge(-1)", show=False, priority=True),
        Binding("end,G", "edge(1)", show=False, priority=True),
    ]
    has_cursor = True

    @dataclass
    class Highlighted(Message):
        rows: RowList[Any]

    @dataclass
    class Opened(Message):
        rows: RowList[Any]

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self._top = 0
        self._follow_cursor = True
        self._frame: list[tuple[int, Strip]] | None = None
        self._painted: list[Strip] | None = None
        self._laid_out: dict[tuple[str, bool], list[Strip]] = {}
        self._styles: dict[str, Style] = {}

    def draw(self, item: Item) -> Row:
        raise NotImplementedError

    def key_of(self, item: Item) -> Hashable:
        """What keeps the cursor on an item when the list is replaced."""
        return None

    def can_select(self, item: Item) -> bool:
        return True

    def draw_selected(self, item: Item) -> Row:
        return self.draw(item)

    def scrolled(self, top: int) -> None:
        """A key or the wheel has brought another item to the top."""

    def cursor_moved(self) -> None:
        self.post_message(self.Highlighted(self))

    @property
    def selected(self) -> Item | None:
        item = self.items[self.cursor] if self.cursor < len(self.items) else None
        return item if item is not None and self.can_select(item) else None

    def show(self, items: Sequence[Item], key: Hashable = None, restart: bool = False) -> None:
        """Replace the items. The cursor goes to `key`, or else stays on its item or near it."""
        if key is None and not restart and (current := self.selected) is not None:
            key = self.key_of(current)
        self.items = items
        if restart:
            self.cursor = self._top = 0
            self._follow_cursor = True
        index = max(min(self.cursor, len(items) - 1), 0)
        if key is not None and items and self.key_of(items[index]) != key:
            found = (number for number, item in enumerate(items) if self.key_of(item) == key)
            index = next(found, index)
            self._top = max(self._top + index - self.cursor, 0) if self._top else 0
            self._follow_cursor = True
        self.cursor = self._nearest(index, 1)
        self.redraw()

    def redraw(self) -> None:
        self._frame = self._painted = None
        self.refresh()

    def go_to(self, index: int, direction: int = 1) -> None:
        """Put the cursor on the selectable item nearest to `index`, or scroll there without one."""
        index = max(min(index, len(self.items) - 1), 0)
        if not self.has_cursor:
            self._top = index
        else:
            target = self._nearest(index, direction)
            if direction < 0 and target > index:  # Only headings lie above.
                self._top = 0
            moved = target != self.cursor
            self.cursor = target
            self._follow_cursor = True
            if moved:
                self.cursor_moved()
        self.redraw()

    def action_move(self, step: int) -> None:
        scrolls = not self.has_cursor or self.selected is None
        if scrolls:
            self._scroll(step)
        else:
            self.go_to(self.cursor + step, step)

    def action_page(self, direction: int) -> None:
        shown = len({index for index, _ in self._current_frame()})
        self.action_move(direction * max(shown - 1, 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        frame = self._current_frame()
        if offset is None or offset.y >= len(frame):
            return
        if offset.x == self.size.width - 1 and self._thumb():
            self._scroll(offset.y * len(self.items) // max(self.size.height - 1, 1) - self._top)
        elif self.has_cursor:
            self.click_on(frame[offset.y][0], offset.x, event)

    def click_on(self, index: int, column: int, event: events.Click) -> None:
        if self.can_select(self.items[index]):
            self.go_to(index)
            self.clicked(column, event.chain > 1)

    def clicked(self, column: int, twice: bool) -> None:
        """Handle a click on the selected item."""
        if twice:
            self.post_message(self.Opened(self))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(2)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-2)

    def on_resize(self) -> None:
        self._follow_cursor = True
        self._laid_out = {}
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}
        self._laid_out = {}
        self._frame = self._painted = None

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.notify_style_update()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if self._painted is None:
            frame = self._current_frame()
            thumb = self._thumb()
            base = self._style("base")
            width, height = self.size
            lines = [strip for _, strip in frame] + [Strip.blank(width - 1, base)] * height
            edges = Segment(" ", base), Segment("▐", base + self._style("scrollbar"))
            self._painted = [Strip([*lines[n], edges[n in thumb]], width) for n in range(height)]
        return self._painted[y] if y < len(self._painted) else Strip([])

    def _scroll(self, step: int) -> None:
        self._top = max(min(self._top + step, len(self.items) - 1), 0)
        self._follow_cursor = False
        self.scrolled(self._top)
        self.redraw()

    def _nearest(self, index: int, direction: int) -> int:
        forward = range(index, len(self.items))
        backward = range(index, -1, -1)
        for numbers in (forward, backward) if direction > 0 else (backward, forward):
            for number in numbers if self.items else ():
                if self.can_select(self.items[number]):
                    return number
        return 0

    def _thumb(self) -> range:
        """Return the lines of the scroll bar's thumb; none if everything fits."""
        frame = self._current_frame()
        height = self.size.height
        count = len(self.items)
        if not frame or (self._top == 0 and len(frame) <= height and frame[-1][0] == count - 1):
            return range(0)
        shown = frame[-1][0] - self._top + 1
        length = max(height * shown // count, 1)
        start = (height - length) * self._top // max(count - shown, 1)
        return range(start, start + length)

    def _first_of_page_ending_at(self, last: int) -> int:
        room = self.size.height - len(self._strips(last))
        while last > 0 and (room := room - len(self._strips(last - 1))) >= 0:
            last -= 1
        return last

    def _current_frame(self) -> list[tuple[int, Strip]]:
        """Lay out the visible lines, each with the index of its item."""
        if self._frame is None:
            self._frame = []
            if not self.items:
                return self._frame
            if self.has_cursor and self._follow_cursor and self.selected is not None:
                lowest = self._first_of_page_ending_at(self.cursor)
                self._top = max(min(self._top, self.cursor), lowest)
            if self._top and self._top + self.size.height >= len(self.items):
                self._top = min(self._top, self._first_of_page_ending_at(len(self.items) - 1))
            for index in range(self._top, len(self.items)):
                if len(self._frame) >= self.size.height:
                    break
                self._frame += [(index, strip) for strip in self._strips(index)]
        return self._frame

    def _style(self, names: str) -> Style:
        if not self._styles:
            self._styles["base"] = self.rich_style
        if names not in self._styles:
            looks = LOOKS | (FOCUSED if self.has_focus else self.UNFOCUSED)
            theme = self.app.theme_variables, self.background_colors[1]
            self._styles[names] = sum((style_of(looks[n], *theme) for n in names.split()), Style())
        return self._styles[names]

    def _strips(self, index: int) -> list[Strip]:
        """Return an item's lines on screen, from the cache if it looks as it did."""
        current = self.has_cursor and index == self.cursor and self.selected is not None
        row = (self.draw_selected if current else self.draw)(self.items[index])
        # Going by looks, not by position, lets a plan reuse the rows that it shares with the last.
        look = repr(row), current
        if look not in self._laid_out:
            if len(self._laid_out) > 500:
                self._laid_out.clear()
            self._laid_out[look] = self._lay_out(row, current)
        strips = self._laid_out[look]
        return strips[1:] if row.gap and index == 0 else strips  # The first row needs no gap.

    def _lay_out(self, row: Row, current: bool) -> list[Strip]:
        console = self.app.console
        width = self.size.width - 1
        base = self._style("base") + self._style("cursor" if current else row.band)
        # The cursor has a shape as well as a colour.
        gutter = Segment("▌" if current else " ", base + self._style("pointer"))
        strips = [Strip.blank(width, self._style("base"))] if row.gap else []
        for line in lay_out(row, max(width - 1, 4), self._style, console):
            segments = Segment.apply_style(line.render(console), base)
            strips.append(Strip([gutter, *segments]).adjust_cell_length(width, base))
        return strips


class Page(RowList[Row]):
    """Rows to read and scroll."""

    has_cursor = False

    def draw(self, item: Row) -> Row:
        return item


class ColumnTitles(Page, can_focus=False):
    """The line above a list that says what its columns hold."""

    def set_titles(self, left: str, right: str = "") -> None:
        self.show([Row([(left, "muted")], tail=[(right, "muted")])])


class FittedList(RowList[Item]):
    """A list as tall as its rows. Give it `height: auto`; it scrolls past its `max-height`."""

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        height = 0
        room = max(width - 2, 4)  # less the cursor's mark and the scrollbar
        # Textual leaves a relative `max-height` out when it measures the dialog around the list.
        limit = self.styles.max_height
        most = int(limit.resolve(container, viewport)) if limit else viewport.height
        most -= self.styles.gutter.height
        for number, item in enumerate(self.items):
            row = self.draw(item)
            height += len(lay_out(row, room, lambda _: Style(), self.app.console))
            if row.gap and number > 0:
                height += 1
            if height > most:
                break
        return max(min(height, most), 1)

    def show(self, items: Sequence[Item], key: Hashable = None, restart: bool = False) -> None:
        super().show(items, key, restart)
        self.refresh(layout=True)


class FittedPage(Page, FittedList[Row]):
    """Rows to read, as tall as they need."""
