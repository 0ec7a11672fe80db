"""Text on its way into an input widget and back.

Those widgets pass control characters to the terminal and respell line ends, so they get
stand-ins and LF only, and the original bytes come back afterwards.
"""

import itertools

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.display import UNSAFE_IN_LINE, UNSAFE_IN_TEXT, stand_in
from memhooks_engine.core.lines import BOM, newline_of

_SPARE_SYMBOLS = (*range(0x2B00, 0x2B50), *range(0x2800, 0x2900), *range(0xE000, 0xF900))


class Editable:
    """A text in the form that an input widget can hold, as `shown`."""

    def __init__(self, original: str, one_line: bool = False) -> None:
        self.original = original
        self._one_line = one_line
        text = original if one_line else original.replace("\r\n", "\n")
        unsafe = set((UNSAFE_IN_LINE if one_line else UNSAFE_IN_TEXT).findall(text))
        taken = {*text, " ", "\ufffd"} if unsafe else set()
        self._originals: dict[int, str] = {}
        for character in sorted(unsafe):
            options = itertools.chain(
                "␥" if character == BOM else "", stand_in(character), map(chr, _SPARE_SYMBOLS)
            )
            symbol = next((option for option in options if option not in taken), "\ufffd")
            taken.add(symbol)
            self._originals[ord(symbol)] = character
        self.shown = text.translate({ord(c): symbol for symbol, c in self._originals.items()})

    def restore(self, edited: str) -> str:
        """Turn the widget's text back, with the original control characters and line ends."""
        if edited == self.shown:
            return self.original
        text = edited.translate(self._originals)
        if self._one_line:
            return text
        return with_line_ends_of(self.original, text, newline_of(self.original))
