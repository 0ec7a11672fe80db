"""What the three panes have in common."""

from typing import Any, NamedTuple

from rich.text import Text
from textual.containers import Vertical

from memhooks_engine.hooks.edits.refs import Ref
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import plain


class Target(NamedTuple):
    """What an action applies to: a hook or a memory, and perhaps a place or a part of it."""

    owner: str  # the folder of the hook, or the name of the memory
    line: int = 1
    column: int = 1
    ref: Ref | None = None


class Pane(Vertical):
    """A titled box around a list. Its screen calls `update` when the state changes."""

    NAME = ""
    rows: RowList[Any]

    def __init__(self) -> None:
        super().__init__(id=self.NAME.lower())
        self._title = self.border_title = plain(self.NAME)
        self._subtitle = ""
        self._key = ""

    def update(self) -> None:
        """Show the session as it is now."""
        raise NotImplementedError

    def target(self) -> Target | None:
        """What is selected in it, if that is more than the selected folder."""
        return None

    def clear(self) -> None:
        """Drop any filter."""

    def show_selected(self) -> None:
        """Show the details of the selection, after the cursor or the marks have changed."""

    def on_row_list_highlighted(self) -> None:
        self.show_selected()

    def show_key(self, key: str) -> None:
        """Put the key that goes to this pane before its title."""
        self._key = f"{key} "
        self.border_title = plain(self._key) + self._title

    # Setting a title repaints the whole pane, so an unchanged one is not set again.
    def retitle(self, title: Text) -> None:
        if title != self._title:
            self._title = title
            self.border_title = plain(self._key) + title

    def resubtitle(self, subtitle: str) -> None:
        if subtitle != self._subtitle:
            self._subtitle = subtitle
            self.border_subtitle = plain(subtitle) if subtitle else None
