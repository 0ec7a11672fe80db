"""Keys and symbols, in as many columns as fit, to read or to search."""

import itertools
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeAlias

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.core.display import quoted
from memhooks_tui.actions import Action
from memhooks_tui.keys import key_of
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, Span, paragraph

Sections: TypeAlias = Mapping[str, Mapping[str, str]]  # by heading, what each key does

_LEAST_COLUMN = 70
_BRIEF_WIDTH = 84  # of the first page's box, as in workbench.tcss
_BRIEF_SECTIONS = 2  # So few get that small box too.
_MARGINS = 4
_GAP = 2

# The keys that cannot be rebound.
MOVEMENT = {
    "↑ ↓ or k j": "Move; also PgUp, PgDn, g and G, and the mouse",
    "← → or h l": "Fold and unfold in the tree; go to the next pane; sort the table",
    "Tab, 1 2 3": "Go to a pane",
    "Enter": "Open the selected thing",
    "Space": "Mark an item, as a click on its left edge does; fold in the tree",
    "Esc": "Clear the filter, leave the table, drop the marks or stop comparing; close a dialog",
    "Ctrl+P": "Find a command by name",
}


def described(groups: Mapping[str, Sequence[Action[Any]]]) -> dict[str, Mapping[str, str]]:
    """Make a section of each group of actions."""
    return {
        heading: {key_of(action.id): action.help for action in actions}
        for heading, actions in groups.items()
    }


def keyed(**meanings: str) -> dict[str, str]:
    """Put each action's key in the place of its id."""
    return {key_of(name): meaning for name, meaning in meanings.items()}


def symbols() -> dict[str, str]:
    """Say what each symbol in the panes of hooks means."""
    return {
        "● ↑": "An item of this folder's hook; an inherited one",
        "✖ ⚠": "Errors and warnings, one for each cause; a folded folder counts those inside",
        "◆": "A finding: a cue that may be repeated, outdated or vague",
        "4 12%": "In the tree: a hook's own cues, and its plan's share of the budget",
        "–": "In the tree: there is no hook, or an error keeps it from being counted",
        "Δ ~": "In a comparison: a changed hook; a folder whose plan changes through it",
        "✘": "An item that is left out, since it does not fit the budget",
        "✂": "This hook inherits nothing from above (`inherits: false`)",
        "old": f"A hook in an old format, which `{key_of('migrate')}` migrates",
    }


def _matching(sections: Sections, typed: str) -> Sections:
    """Keep the entries that contain all typed words. A single character is looked up as a key."""

    def matches(title: str, key: str, text: str) -> bool:
        if len(typed) == 1:
            return typed in key.split()
        return all(word in f"{title} {key} {text}".casefold() for word in typed.casefold().split())

    found = {
        title: {key: text for key, text in entries.items() if matches(title, key, text)}
        for title, entries in sections.items()
    }
    return {title: entries for title, entries in found.items() if entries}


def _lines(title: str, entries: Mapping[str, str], width: int) -> Iterator[list[Span]]:
    yield [(title.ljust(width), "strong accent")]
    indent = min(max(7, *map(len, entries)) + 1, width // 2)
    for key, text in entries.items():
        for number, line in enumerate(textwrap.wrap(text, width - indent - _GAP)):
            yield [(("" if number else key).ljust(indent), "strong"), line.ljust(width - indent)]
    yield [" " * width]


def _rows(sections: Sections, room: int) -> list[Row]:
    """Lay the sections out in columns. Each goes to the shortest, so the first ones are on top."""
    columns: list[list[list[Span]]] = [[] for _ in range(max(room // _LEAST_COLUMN, 1))]
    width = max(room // len(columns), 20)
    for title, entries in sections.items():
        min(columns, key=len).extend(_lines(title, entries, width))
    blank: list[Span] = [" " * width]
    across = itertools.zip_longest(*columns, fillvalue=blank)
    return [Row(list(itertools.chain(*cells))) for cells in across][:-1]


class HelpScreen(Dialog[None]):
    """Lists keys and symbols by section, and filters them as a search is typed.

    It opens with `first_page`, if there is one. A search looks through everything.
    """

    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "turn_page", "All keys", priority=True),
        Binding("slash", "search", "Search", priority=True),
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q,question_mark,enter", "close", show=False, priority=True),
        Binding("down", "read", show=False),  # out of the search box
    ]

    def __init__(self, sections: Sections, first_page: Sections | None = None) -> None:
        super().__init__("Help")
        self._first_page = first_page
        self._sections = sections
        self._search = LineInput("", "a key, or words of what it does", id="filter", compact=True)
        self._search.display = False
        self._page = Page()

    def contents(self) -> ComposeResult:
        yield self._search
        yield self._page

    def on_resize(self) -> None:
        self._show()

    def on_input_changed(self) -> None:
        self._show()

    def _show(self) -> None:
        typed = self._search.value.strip()
        sections = self._first_page or _matching(self._sections, typed)
        is_brief = bool(self._first_page) or len(self._sections) <= _BRIEF_SECTIONS
        width = min(self.app.size.width, _BRIEF_WIDTH) if is_brief else self.app.size.width
        rows = _rows(sections, width - _MARGINS)
        self.set_class(is_brief, "brief")
        nothing = paragraph(f"Nothing matches {quoted(typed)}.", "muted")
        self._page.show(rows or [nothing], restart=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn_page" or bool(self._first_page)

    def action_turn_page(self) -> None:
        self._first_page = None
        self.refresh_bindings()
        self._show()

    def action_search(self) -> None:
        self.action_turn_page()
        self._search.display = True
        self.set_focus(self._search)

    def action_read(self) -> None:
        self.set_focus(self._page)

    def action_close(self) -> None:
        if self.focused is self._search:  # Only Enter gets here from the box.
            self.action_read()
        else:
            self.finish()

    def action_cancel(self) -> None:
        if self._search.display:
            self._search.value = ""
            self._search.display = False
            self.action_read()
        else:
            self.finish()
