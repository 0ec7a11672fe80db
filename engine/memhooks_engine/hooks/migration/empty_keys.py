"""Remove the keys that hold nothing, each with the comment that described it."""

import re
from collections.abc import Iterator

from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import comments_of
from memhooks_engine.core.frontmatter.editing.operations import (
    KeyPath,
    Remove,
    Splice,
    apply_splices,
)
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping
from memhooks_engine.core.lines import line_start, next_line
from memhooks_engine.hooks.migration.boilerplate import described_by
from memhooks_engine.hooks.migration.provider_fields import cue_mappings
from memhooks_engine.hooks.reading.model import PROVIDER_KEYS, QUERY_KEYS, TOP_KEYS

_COMMENT_LINE = re.compile(r"[ \t]*#")
_DISABLED_ITEM = re.compile(r"[ \t]*#[ \t]*- ")


def without_empty_keys(document: Document, remarks: list[str]) -> Document:
    """Remove the empty keys. Each comment that goes and is no template's is added to `remarks`."""
    removals = []
    stock = []  # the cuts that take out the comments of templates
    for path, mapping in [((), document.root), *cue_mappings(document)]:
        empty = dict(_empty_keys(mapping, QUERY_KEYS if path else TOP_KEYS))
        staying = {key.text for key in mapping.keys} - empty.keys()
        for name, index in empty.items():
            entry = positions.entry_of(document, mapping, index)
            start, end = _comment_above(document.text, entry)
            described = described_by(document.text[start:end])
            is_stock = name in described
            annotated = (start < end and not is_stock) or _is_annotated(document, entry)
            if annotated and name not in PROVIDER_KEYS:
                continue  # Someone left it empty on purpose, and v2 allows that.
            heads_others = is_stock and not staying.isdisjoint(described)
            if is_stock and not heads_others:
                stock.append(Splice(start, end))
            removals.append(Remove((*path, name), keep_comments=heads_others))
    if stock:
        document = parse_document(apply_splices(document.text, stock))
    remarks += _lost_comments(document, [each.path for each in removals if not each.keep_comments])
    return edit(document, removals)


def _empty_keys(mapping: Mapping, known: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    for index, (key, node) in enumerate(mapping.pairs()):
        name = key.text
        value = node.to_value()
        if name in PROVIDER_KEYS:
            empty = value in (None, [])
        else:
            empty = name in known and value in ([], {"roles": []} if name == "when" else {})
        if empty:
            yield name, index


def _comment_above(text: str, entry: positions.EntrySpan) -> tuple[int, int]:
    """The span of the comment lines directly above an entry."""
    start = end = line_start(text, entry.head)
    while positions.starts_line(text, entry.head) and start > entry.floor:
        above = line_start(text, start - 1)
        if above < entry.floor or not _COMMENT_LINE.match(text, above):
            break
        start = above
    return start, end


def _is_annotated(document: Document, entry: positions.EntrySpan) -> bool:
    """Whether an entry has a comment on its lines, or a commented-out item below."""
    below = next_line(document.text, entry.value.end)
    return "#" in document.text[entry.head : below] or bool(
        _DISABLED_ITEM.match(document.text, below)
    )


def _lost_comments(document: Document, paths: list[KeyPath]) -> Iterator[str]:
    for path in paths:
        if comments := comments_of(document, path):
            yield f"`{path[-1]}` is removed, and with it the comment `{' '.join(comments)}`"
