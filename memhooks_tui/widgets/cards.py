"""Pages side by side, of which one has the cursor. Those that do not fit slide in."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid

from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, plain

_NARROWEST = 25
_MOST = 5


class Card(NamedTuple):
    title: str
    rows: list[Row]


class Cards(ItemGrid, can_focus=True, can_focus_children=False):
    """Framed pages in a row, with a cursor that the arrow keys move."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,tab,j,down", "move(1)", "Select", key_display="←→", priority=True),
        Binding("left,h,shift+tab,k,up", "move(-1)", show=False, priority=True),
        Binding("pagedown,ctrl+d", "page(1)", show=False),
        Binding("pageup,ctrl+u", "page(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._pages = [FittedPage().add_class("framed") for _ in range(_MOST)]
        self._cards: Sequence[Card] = ()
        self.cursor = self._first = 0

    def compose(self) -> ComposeResult:
        yield from self._pages

    def show(self, cards: Sequence[Card]) -> None:
        self._cards = cards
        room = (self.size.width or self.app.size.width) // _NARROWEST
        count = max(min(len(cards), _MOST, room), 1)
        self.styles.grid_size_columns = count
        first = min(self._first, self.cursor, len(cards) - count)
        self._first = max(first, self.cursor - count + 1)
        for place, page in enumerate(self._pages):
            page.display = place < count
            if page.display:
                index = self._first + place
                page.set_class(index == self.cursor, "current")
                page.border_title = plain(cards[index].title)
                page.border_subtitle = f"{index + 1} of {len(cards)}" if count < len(cards) else ""
                page.show(cards[index].rows, restart=True)

    def on_resize(self) -> None:
        if self._cards:
            self.show(self._cards)

    def on_click(self, event: events.Click) -> None:
        if isinstance(page := event.widget, FittedPage):
            self.action_move(self._first + self._pages.index(page) - self.cursor)

    def action_move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self._cards)
        self.show(self._cards)

    def action_page(self, direction: int) -> None:
        self._pages[self.cursor - self._first].action_page(direction)
