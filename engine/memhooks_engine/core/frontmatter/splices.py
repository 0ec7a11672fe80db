"""Replacements of stretches of text."""

from collections.abc import Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


def apply_splices(text: str, splices: Iterable[Splice], start: int = 0, end: int = -1) -> str:
    """`text[start:end]` with the splices made. Those at one offset keep their order."""
    pieces = []
    for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
        pieces += [text[start : splice.start], splice.text]
        start = max(start, splice.end)
    pieces.append(text[start:] if end < 0 else text[start:end])
    return "".join(pieces)
