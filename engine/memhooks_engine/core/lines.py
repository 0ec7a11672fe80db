"""Offsets to lines and columns. Only LF ends a line, as in editors and in Git."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

BOM = "\ufeff"


class Lines:
    """Converts between offsets in a text and its line and column numbers."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _starts(self) -> list[int]:
        first = int(self._text.startswith(BOM))
        return [first, *accumulate([len(line) + 1 for line in self._text.split("\n")])]

    def __len__(self) -> int:
        return len(self._starts) - 1

    def number(self, offset: int) -> int:
        """The line that holds `offset`, from 1."""
        return min(max(bisect_right(self._starts, offset), 1), len(self))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = self.number(offset)
        return line, max(offset - self._starts[line - 1], 0) + 1

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def text(self, number: int) -> str:
        return self._text[self._starts[number - 1] : self._starts[number] - 1].removesuffix("\r")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also split at form feeds and U+2028."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def newline_of(text: str) -> str:
    """The line end that new lines get: that of the first line."""
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def next_line(text: str, offset: int) -> int:
    """The offset at which the line after `offset` starts, or else the text's end."""
    return text.find("\n", offset) + 1 or len(text)
