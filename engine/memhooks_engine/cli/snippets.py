"""Diagnostics for people: the message, the place, and the source line with a caret."""

import contextlib
import functools
import os
import unicodedata
from collections.abc import Iterable
from typing import TextIO

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import printable
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.lines import Lines

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "hint": "36", "frame": "1;34"}
_CONTEXT = 80  # characters shown on each side of the fault in a very long line


def write_diagnostics(stream: TextIO, diagnostics: Iterable[Diagnostic]) -> None:
    here = ""
    with contextlib.suppress(FileNotFoundError):  # A branch switch may have taken it away.
        here = os.getcwd()
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"

    def paint(role: str, text: str) -> str:
        return f"\x1b[{_COLOURS[role]}m{text}\x1b[0m" if coloured else text

    for item in diagnostics:
        margin = " " * len(str(item.line or 0))
        place = item.place(here and folders.relative(here, item.path))
        lines = [
            f"{paint(item.severity, f'{item.severity}[{item.code}]')}: {printable(item.message)}",
            f"{margin}{paint('frame', '-->')} {printable(place)}",
        ]
        if item.line and item.column and item.line <= len(source := lines_of(item.path)):
            text, indent, width = _excerpt(source.text(item.line), item.column - 1, item.length)
            bar = paint("frame", f"{margin} |")
            lines += [bar, f"{paint('frame', f'{item.line} |')} {text}"]
            lines.append(f"{bar} {' ' * indent}{paint(item.severity, '^' * width)}")
        if item.help:
            lines.append(f"{margin} {paint('frame', '=')} help: {printable(item.help)}")
        stream.write("\n".join(lines) + "\n\n")


@functools.lru_cache(maxsize=1)
def lines_of(path: str) -> Lines:
    with contextlib.suppress(Unreadable):
        return Lines(read_text(path) or "")
    return Lines("")


def _excerpt(line: str, column: int, length: int) -> tuple[str, int, int]:
    """The line to show, and the indent and width of the caret in terminal cells."""
    start, end = max(column - _CONTEXT, 0), column + _CONTEXT
    lead = printable(("…" if start else "") + line[start:column])
    rest = printable(line[column:end]) + ("…" if end < len(line) else "")
    return lead + rest, _cells(lead), max(_cells(rest[:length]), 1)


def _cells(text: str) -> int:
    if text.replace("…", ".").isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(bool(unicodedata.combining(character)) for character in text)
