"""A line that searches the text of an editor."""

import re

from textual.widgets import TextArea
from textual.widgets.text_area import Selection

from memhooks_tui.widgets.inputs.line import LineInput


class TextSearch(LineInput):
    """Selects matches in an editor. Case counts only once a capital is typed."""

    def __init__(self, editor: TextArea) -> None:
        super().__init__(placeholder="search", id="search", compact=True)
        self._editor = editor
        self.display = False

    def step(self, direction: int) -> str:
        """Go to the next match, the previous or, with 0, the nearest. Says which it is."""
        editor = self._editor
        here = min(editor.selection)
        flags = re.IGNORECASE if self.value == self.value.lower() else re.NOFLAG
        pattern = re.compile(re.escape(self.value), flags)
        matches = [
            Selection((row, found.start()), (row, found.end()))
            for row, line in enumerate(editor.document.lines if self.value else ())
            for found in pattern.finditer(line)
        ]
        if not matches:
            editor.selection = Selection.cursor(here)
            return "no match" if self.value else ""
        number = sum(match.start < here for match in matches)
        if direction < 0 or (direction and editor.selection in matches):
            number += direction
        number %= len(matches)
        editor.selection = matches[number]
        editor.scroll_cursor_visible(center=True)
        return f"match {number + 1:,} of {len(matches):,}"
