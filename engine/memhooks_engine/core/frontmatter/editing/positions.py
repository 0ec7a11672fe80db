"""Where entries, their punctuation and their comments lie in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.rendering import Layout
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import (
    Collection,
    Mapping,
    Node,
    Scalar,
    Sequence,
)
from memhooks_engine.core.lines import line_start, next_line

GAP = r"(?:\s|#[^\n]*+)*+"
SKIPPED_LINES = re.compile(r"(?:[ \t]*+(?:#.*)?\r?\n)*+")
_TO_DASH = re.compile(rf"(?:{GAP}[&!]\S*+)*+{GAP}(?=-)")
_TO_COLON = re.compile(rf"{GAP}:")
_COMMENT = re.compile(r"#[^\r\n]*")
_COMMENT_LINE = re.compile(r"( *)[ \t]*#")
_BANNER = re.compile(r"#| ?[-=*_─]{2}")


class Comment(NamedTuple):
    """A YAML comment, and the offset of its `#`."""

    start: int
    text: str


class EntrySpan(NamedTuple):
    """One item or pair of a collection."""

    head: int  # its dash or key; in a flow list, its value
    value: Node
    floor: int  # where the entry before it ends


def entry_of(document: Document, parent: Collection, index: int) -> EntrySpan:
    """Locate the entry `index` of a collection."""
    value = parent.values[index]
    floor = parent.values[index - 1].end if index else document.yaml_start
    if isinstance(parent, Mapping):
        return EntrySpan(parent.keys[index].start, value, floor)
    if parent.flow:
        return EntrySpan(value.start, value, floor)
    dash = _TO_DASH.match(document.text, floor if index else parent.start)
    assert dash
    return EntrySpan(dash.end(), value, floor)


def indicator_end(document: Document, parent: Collection, index: int) -> int:
    """The offset after an entry's dash or colon."""
    if not isinstance(parent, Mapping):
        return entry_of(document, parent, index).head + 1
    colon = _TO_COLON.match(document.text, parent.keys[index].end)
    return colon.end() if colon else parent.keys[index].end


def column(text: str, offset: int) -> int:
    """The column of an offset, counted from 0."""
    return offset - line_start(text, offset)


def starts_line(text: str, offset: int) -> bool:
    """Whether only spaces and tabs come before `offset` on its line."""
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return text[offset - 1] == "\n"


def own_lines(text: str, entry: EntrySpan) -> tuple[int, int]:
    """The span of an entry's lines, with comments level above it or indented below it.

    An entry that shares its first line with a dash starts at its head.
    """
    indent = column(text, entry.head)
    start = entry.head
    if starts_line(text, start):
        start -= indent
        while start > entry.floor:
            above = line_start(text, start - 1)
            comment = _COMMENT_LINE.match(text, above)
            if above < entry.floor or not comment or len(comment[1]) != indent:
                break
            if _BANNER.match(text, comment.end()):  # It heads a section, not one item.
                break
            start = above
    end = next_line(text, entry.value.end)
    while (comment := _COMMENT_LINE.match(text, end)) and len(comment[1]) > indent:
        end = next_line(text, end)
    return start, end


def comments_between(document: Document, start: int, end: int, *nodes: Node) -> list[Comment]:
    """The comments in a stretch of text whose only YAML values are `nodes`."""
    text = document.text
    found: list[re.Match[str]] = []
    for scalar in (scalar for node in nodes for scalar in _scalars(document, node)):
        found += _COMMENT.finditer(text, start, scalar.start)
        if scalar.style in ("|", ">"):
            found += _COMMENT.finditer(text, scalar.start, next_line(text, scalar.start))
        start = scalar.end
    found += _COMMENT.finditer(text, start, end)
    return [Comment(comment.start(), comment[0]) for comment in found]


def texts(comments: list[Comment]) -> list[str]:
    return [comment.text for comment in comments]


_REST_OF_FLOW_LINE = re.compile(r"[ \t]*,?[ \t]*(?:#[^\n]*)?\r?\n")


def is_alone_on_lines(text: str, entry: EntrySpan) -> bool:
    """Whether an entry of a flow collection has its lines to itself."""
    return starts_line(text, entry.head) and bool(_REST_OF_FLOW_LINE.match(text, entry.value.end))


def _scalars(document: Document, node: Node) -> Iterator[Scalar]:
    if node in document.aliases:
        return
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Collection):
        for index, value in enumerate(node.values):
            if isinstance(node, Mapping):
                yield node.keys[index]
            yield from _scalars(document, value)


def has_block_scalar(node: Node) -> bool:
    if isinstance(node, Collection):
        return any(map(has_block_scalar, node.values))
    return isinstance(node, Scalar) and node.style in ("|", ">")


def is_block(document: Document, node: Node) -> bool:
    """Whether `node` is a list or mapping that is written out without brackets."""
    return isinstance(node, Collection) and not node.flow and node not in document.aliases


def layout_of(document: Document) -> Layout:
    """The indentation that the file's top-level values use."""
    indents: dict[type[Node], int] = {}
    for key, value in document.root.pairs():
        if isinstance(value, Collection) and is_block(document, value):
            head = entry_of(document, value, 0).head
            indent = column(document.text, head) - column(document.text, key.start)
            indents.setdefault(type(value), indent)
    dash = indents.get(Sequence, indents.get(Mapping, 2))
    return Layout(indents.get(Mapping, dash or 2), dash)


def quoting_of(parent: Collection) -> str:
    """How a list quotes its text, going by its last item."""
    if not isinstance(parent, Sequence) or not parent.values:
        return ""
    last = parent.values[-1]
    if isinstance(last, Mapping) and last.values:
        last = last.values[0]
    return last.style if isinstance(last, Scalar) and last.style in ("'", '"') else ""
