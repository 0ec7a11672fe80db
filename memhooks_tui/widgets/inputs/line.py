"""A one-line text box, in which every printable key is text."""

from textual.keys import REPLACED_KEYS
from textual.widgets import Input


class LineInput(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Textual finds no character for the keys that it renames, such as `slash` and `minus`."""
        return key in REPLACED_KEYS or super().check_consume_key(key, character)
