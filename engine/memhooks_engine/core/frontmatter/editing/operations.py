"""Edits as data: operations on keys and items, and the splices of text that they become.

An operation's path of keys and list positions always refers to the text before any edit.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.values import Value

KeyPath: TypeAlias = tuple[str | int, ...]


class Set(NamedTuple):
    """Make `path` hold `value`. Parts that are equal already keep their text."""

    path: KeyPath
    value: Value
    before: tuple[str, ...] = ()  # a new key goes above the first of these that is there
    comments: tuple[str, ...] = ()  # for a new key
    keep_comments: bool = False  # whether comments stay when their part is not in `value`
    spelling: str = ""  # for a new key: its scalar value exactly as it is to be written


class Append(NamedTuple):
    """Add `value` to the end of the list at `path`, which is created if need be."""

    path: KeyPath
    value: Value
    comments: tuple[str, ...] = ()
    before: tuple[str, ...] = ()  # where a new list goes, as in `Set`
    lines: tuple[str, ...] = ()  # the item as another file wrote it, for use in a block list


class Annotate(NamedTuple):
    """Put comments above an item of a list."""

    path: KeyPath
    comments: tuple[str, ...]


class Remove(NamedTuple):
    """Remove the entry at `path` and, unless `keep_comments`, the comments that belong to it.

    A list item whose comments are kept stays with them, commented out.
    """

    path: KeyPath
    keep_comments: bool = False


class Rename(NamedTuple):
    """Give the entry at `path` another key."""

    path: KeyPath
    key: str


class SetBody(NamedTuple):
    """Replace all that follows the closing fence."""

    text: str


# What changes one part of a document.
Operation: TypeAlias = Set | Append | Annotate | Remove | Rename | SetBody


class Rewrite(NamedTuple):
    """Replace a file's whole text. None deletes the file."""

    text: str | None


class Remark(NamedTuple):
    """Changes nothing, but adds a note about the item at `path` to the change."""

    path: KeyPath
    text: str


# All that a fix or a command can ask for in one file.
Edit: TypeAlias = Operation | Rewrite | Remark


class Splice(NamedTuple):
    """Replace the characters from `start` to `end` with `text`."""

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
