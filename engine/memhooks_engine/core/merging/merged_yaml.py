"""Writing merged values as YAML that keeps both sides' style and comments.

Each entry is copied from the lines of the side that wrote it. Only an entry that both sides
changed is opened, and put together from its children in the same way.
"""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.editor import edit, read_back
from memhooks_engine.core.frontmatter.editing.operations import KeyPath, Set
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import line_start, next_line, split_lines
from memhooks_engine.core.merging.lines import trivial_merge
from memhooks_engine.core.merging.pairing import numbered, paired
from memhooks_engine.core.merging.values import ABSENT, Merged
from memhooks_engine.core.values import Value, same

_FIRST_CONTENT = re.compile(r"^ *[^\s#]", re.MULTILINE)
_COMMENT = re.compile(r"(?<!\S)#.*")


class _BlockEntry(NamedTuple):
    """An item or pair of a block collection. It owns the comments and blank lines above it."""

    document: Document
    key: Node | None
    node: Node
    start: int  # of the lines above it that it owns
    head: int  # of its key or its dash
    end: int

    @property
    def column(self) -> int:
        return positions.column(self.document.text, self.head)

    def above(self, column: int) -> str:
        """The comments and blank lines above it, moved to `column`."""
        text = self.document.text
        return _shifted(text[self.start : line_start(text, self.head)], column - self.column)

    def own(self, column: int, end: int | None = None) -> str:
        """Its lines, moved to `column`, without the dash of an item that it opens."""
        lines = " " * self.column + self.document.text[self.head : end or self.end]
        return _shifted(lines, column - self.column)

    def comments(self) -> list[str]:
        nodes = filter(None, (self.key, self.node))
        return positions.texts(
            positions.comments_between(self.document, self.head, self.end, *nodes)
        )

    def children(self) -> list[_BlockEntry]:
        return _entries(self.document, self.node, next_line(self.document.text, self.head))


def _entries(document: Document, parent: Node, start: int) -> list[_BlockEntry]:
    """The entries of a block collection whose lines begin at `start`; none for any other node."""
    if not isinstance(parent, Collection) or not positions.is_block(document, parent) or parent.tag:
        return []
    entries = []
    for index, node in enumerate(parent.values):
        head = positions.entry_of(document, parent, index).head
        end = next_line(document.text, max(node.end - 1, head))
        key = parent.keys[index] if isinstance(parent, Mapping) else None
        entries.append(_BlockEntry(document, key, node, start, head, end))
        start = end
    return entries


def _shifted(lines: str, by: int) -> str:
    """Indent lines by that many spaces more, or fewer if it is negative."""
    if by >= 0:
        return re.sub(r"(?m)^(?=.)", " " * by, lines) if by else lines
    return re.sub(rf"(?m)^ {{1,{-by}}}", "", lines)


def merge_line_sets(base: str, ours: str, theirs: str) -> str:
    """Merge lines that each stand for themselves, such as comments. They never conflict."""
    if (plain := trivial_merge(base, ours, theirs)) is not None:
        return plain
    old, left, right = map(split_lines, (base, ours, theirs))
    merged = []
    for places in paired(*(numbered(map(str.strip, side)) for side in (old, left, right))):
        is_deleted = places.base is not None and None in places
        if not is_deleted:
            merged.append(places.pick(left, right).removesuffix("\n") + "\n")
    return "".join(merged)


def merged_yaml(base: Document, ours: Document, theirs: Document, merged: Merged) -> str:
    """Write the YAML between the fences. Raises EditError if it cannot be made to hold `merged`."""
    assert merged.value is not ABSENT
    documents = base, ours, theirs
    sides = [_entries(each, each.root, each.yaml_start) for each in documents]
    _, our_entries, their_entries = sides
    base_comments, our_comments, their_comments = map(_all_comments, documents)
    if our_entries and their_entries:
        with contextlib.suppress(EditError, YamlError):  # An alias ties distant lines together.
            writer = _YamlWriter(base_comments, our_comments, their_comments)
            yaml = writer.collection(sides, merged, our_entries[0].column)
            tails = (
                each.text[side[-1].end : each.yaml_end] if side else ""
                for each, side in zip(documents, sides, strict=True)
            )
            yaml += writer.without_repeats(merge_line_sets(*tails))
            return _yaml_of(read_back(f"---\n{yaml}---\n", merged.value))
    result = edit(ours, [Set((), merged.value, keep_comments=True)])
    return _missing(base_comments, their_comments, _all_comments(result), 0) + _yaml_of(result)


def _yaml_of(document: Document) -> str:
    return document.text[document.yaml_start : document.yaml_end]


def _all_comments(document: Document) -> list[str]:
    span = document.yaml_start, document.yaml_end
    return positions.texts(positions.comments_between(document, *span, document.root))


def _missing(base: list[str], side: list[str], present: list[str], column: int) -> str:
    """The comments that `side` has added and that are not `present`, as lines of their own."""
    new = Counter(side) - Counter(base) - Counter(present)
    return "".join(f"{' ' * column}{comment}\n" for comment in new.elements())


class _YamlWriter:
    """Writes merged collections, and counts the comments so that none is written too often."""

    def __init__(self, base: list[str], ours: list[str], theirs: list[str]) -> None:
        old = Counter(base)
        left = Counter(ours)
        right = Counter(theirs)
        self._allowed = (left + right - old) | left | right

    def without_repeats(self, lines: str) -> str:
        """Drop the comments that are written already: both sides' entries may be below one."""
        kept = []
        for line in split_lines(lines):
            comment = line.lstrip().removesuffix("\n")
            self._allowed[comment] -= 1
            if not comment.startswith("#") or self._allowed[comment] >= 0:
                kept.append(line)
        return "".join(kept)

    def collection(self, sides: Sequence[list[_BlockEntry]], merged: Merged, column: int) -> str:
        """Write the parts of a collection at `column`, from the entries of its three versions."""
        pieces = []
        for places, part in merged.parts:
            base, ours, theirs = (
                side[place] if side and place is not None else None
                for side, place in zip(sides, places, strict=True)
            )
            if part.value is ABSENT:
                pieces += [
                    self._added_comments(base, side, column) for side in (ours, theirs) if side
                ]
                continue
            left = ours or theirs
            right = theirs or ours
            assert left and right
            above = (each.above(column) if each else "" for each in (base, left, right))
            pieces.append(self.without_repeats(merge_line_sets(*above)))
            pieces.append(self._entry(base, left, right, part, column))
        return "".join(pieces)

    def _added_comments(self, base: _BlockEntry | None, side: _BlockEntry, column: int) -> str:
        """The comments that a side has added to an entry which the merge deletes."""
        old, new = (
            [*re.findall("#.*", each.above(column)), *each.comments()] if each else []
            for each in (base, side)
        )
        return self.without_repeats(_missing(old, new, [], column))

    def _entry(
        self,
        base: _BlockEntry | None,
        ours: _BlockEntry,
        theirs: _BlockEntry,
        merged: Merged,
        column: int,
    ) -> str:
        """Write one entry: as a side has it, from its children, or else by editing a side's."""
        assert merged.value is not ABSENT
        base_text = base.own(column) if base else None
        our_text = ours.own(column)
        plain = trivial_merge(base_text, our_text, theirs.own(column))
        # The side whose spelling is preferred comes first: ours, unless we left the entry alone.
        first, second = (theirs, ours) if our_text == base_text else (ours, theirs)
        if plain is not None and same(first.node.to_value(), merged.value):
            return plain
        entries = base, ours, theirs
        sides = [each.children() if each else [] for each in entries]
        _, our_children, their_children = sides
        if our_children and their_children and merged.value and merged.parts:
            return self._nested(entries, sides, merged, column)
        if not same(first.node.to_value(), merged.value) and (
            same(second.node.to_value(), merged.value) or (second.children() and not our_children)
        ):
            first, second = second, first
        return _respelled(base, first, second, merged.value, column)

    def _nested(
        self,
        entries: tuple[_BlockEntry | None, _BlockEntry, _BlockEntry],
        sides: list[list[_BlockEntry]],
        merged: Merged,
        column: int,
    ) -> str:
        """Write an entry from its merged children, below its key's line or after its dash."""
        _, ours, _ = entries
        _, our_children, _ = sides
        inner = self.collection(sides, merged, column + our_children[0].column - ours.column)
        # Each version's lines before its first child. An item whose dash shares that line has none.
        old, left, right = (
            each.own(column, side[0].start)
            if each and side and side[0].start < side[0].head
            else ""
            for each, side in zip(entries, sides, strict=True)
        )
        opening = left and (trivial_merge(old, left, right) or left)
        lost = _missing(
            _COMMENT.findall(old), _COMMENT.findall(right), _COMMENT.findall(opening), column
        )
        if opening:
            return lost + opening + inner
        content = _FIRST_CONTENT.search(inner)
        assert content
        dash = content.start() + column
        return f"{lost}{inner[:dash]}-{inner[dash + 1 :]}"


def _respelled(
    base: _BlockEntry | None, kept: _BlockEntry, other: _BlockEntry, value: Value, column: int
) -> str:
    """The lines of `kept`, made to hold `value`, with the new comments of `other`."""
    text = kept.own(column)
    present = kept.comments()
    if not same(kept.node.to_value(), value):
        document = parse_document(f"---\nentry:\n{kept.own(2)}end:\n---\n")
        holder = document.root.values[0]
        path: KeyPath = "entry", holder.keys[0].text if isinstance(holder, Mapping) else 0
        edited = _yaml_of(edit(document, [Set(path, value, keep_comments=True)]))
        text = _shifted(edited.removeprefix("entry:\n").removesuffix("end:\n"), column - 2)
    lost = _missing(base.comments() if base else [], other.comments(), present, column)
    if lost.count("\n") == text.count("\n") == 1 and not present:
        return f"{text.rstrip()}  {lost.lstrip()}"
    return lost + text
