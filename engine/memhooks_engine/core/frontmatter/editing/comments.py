"""Decide which comments belong to a YAML entry, and so are moved or removed with it.

Headings of several entries, and entries that were commented out, belong to none. In doubt, a
comment stays where it is.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.draft import Draft
from memhooks_engine.core.frontmatter.editing.positions import Comment
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping
from memhooks_engine.core.lines import next_line, split_lines

_COMMENTED_OUT_ITEM = re.compile(r"#[# \t]*+-(?!-)")
_COMMENTED_OUT_ENTRY = re.compile(
    r"""#[# \t]*+(?:-(?!-)|[{\[]|[a-z_@][\w.-]*+:(?:\s|$)|(["']).*\1(?::.*|,)?\s*$|.*\?\s*$)"""
)
_COMMENTED_OUT_FLOW_ITEM = re.compile(r"#\s*\S+\s*$|.*,\s*$")
# A title of up to three words, a line that ends in a colon or a rule, or one about several items.
_HEADING = re.compile(
    r"#\s*+(?:[A-Z\d][^\s.]*+(?:\s++[^\s.]++){0,2}\s*$|.*(?::|[-=*#─]{2})\s*$)"
    r"|.*\b(?i:these|those|below|following|next|both|all|rest|section|group|cues|queries|questions)\b"
)
# Words and dates with which people explain why one item is there.
_REASON = re.compile(
    r"\b(?:this|it|why|because|since|after|until|added|asked|keep|see|todo|fixme)\b|\d", re.I
)


class _NearbyComments(NamedTuple):
    above: list[Comment]
    within: list[Comment]
    below: list[Comment]


def _nearby_comments(document: Document, parent: Collection, index: int) -> _NearbyComments:
    """The comments that touch an entry, by where they stand."""
    text = document.text
    entry = positions.entry_of(document, parent, index)
    key = parent.keys[index : index + 1] if isinstance(parent, Mapping) else []
    shares_line = parent.flow and not positions.is_alone_on_lines(text, entry)
    span = (entry.head, entry.value.end) if shares_line else positions.own_lines(text, entry)
    places = _NearbyComments([], [], [])
    for comment in positions.comments_between(document, *span, *key, entry.value):
        if comment.start < entry.head:
            places.above.append(comment)
        elif comment.start > entry.value.end and positions.starts_line(text, comment.start):
            places.below.append(comment)
        else:
            places.within.append(comment)
    return places


def all_comments(document: Document, parent: Collection, index: int) -> list[Comment]:
    """The comments on an entry's lines, whichever entry they belong to."""
    return [comment for place in _nearby_comments(document, parent, index) for comment in place]


def own_comments(
    document: Document, parent: Collection, index: int, or_shared: bool = False
) -> list[Comment]:
    """The comments that belong to one entry.

    `or_shared` adds a reason given above it, which may hold for the next entries as well.
    """
    text = document.text
    value = parent.values[index]
    above, within, below = _nearby_comments(document, parent, index)
    if above and (
        any(_is_commented_out(comment.text, parent) for comment in above)
        or _heads_others(document, parent, index, above, or_shared)
    ):
        above = []
    if isinstance(parent, Mapping):
        if any(_is_commented_out(comment.text, parent) for comment in below):
            below = []
        if within and isinstance(value, Collection) and value not in document.aliases:
            inner = {c for n in range(len(value.values)) for c in own_comments(document, value, n)}
            within = [c for c in within if c in inner or not positions.starts_line(text, c.start)]
    elif any(_COMMENTED_OUT_ITEM.match(comment.text) for comment in below):
        below = []
    return above + list(_without_commented_out_items(text, within)) + below


def _without_commented_out_items(text: str, comments: list[Comment]) -> Iterator[Comment]:
    """Leave out each run of adjacent comment lines that holds a commented-out list item."""
    runs: list[list[Comment]] = []
    for comment in comments:
        last = runs[-1][-1] if runs else None
        if last and not text[last.start + len(last.text) : comment.start].strip():
            runs[-1].append(comment)
        else:
            runs.append([comment])
    for run in runs:
        if not any(_COMMENTED_OUT_ITEM.match(comment.text) for comment in run):
            yield from run


def comments_left(document: Document, draft: Draft, index: int) -> list[Comment]:
    """The comments that stay when an entry goes.

    A list item whose own comments stay is commented out with them. On their own, they would seem
    to describe the next item.
    """
    assert isinstance(draft.node, Collection)
    taken = _removed_comments(document, draft, index)
    left = [c for c in all_comments(document, draft.node, index) if c not in taken]
    for start, end in _described_items(document, draft, index) if left else ():
        indent = " " * positions.column(document.text, start)
        lines = [line.rstrip() for line in split_lines(document.text[start:end])]
        left = [comment for comment in left if not start <= comment.start < end]
        left += [Comment(start, f"# {line.removeprefix(indent)}") for line in lines if line]
    return sorted(left, key=lambda comment: comment.start)


def _described_items(document: Document, draft: Draft, index: int) -> Iterator[tuple[int, int]]:
    """The spans of the list items, at or in an entry, that go while their comments are kept."""
    parent = draft.node
    assert isinstance(parent, Collection)
    if not draft.removed.get(index):
        return
    if isinstance(parent, Mapping):
        inner = draft.children.get(index)
        if inner and inner.node not in document.aliases:
            for position in inner.removed:
                yield from _described_items(document, inner, position)
        return
    entry = positions.entry_of(document, parent, index)
    if own_comments(document, parent, index, or_shared=True):
        shares_line = parent.flow and not positions.is_alone_on_lines(document.text, entry)
        end = entry.value.end
        yield entry.head, end if shares_line else next_line(document.text, end)


def _removed_comments(document: Document, draft: Draft, index: int) -> set[Comment]:
    """The comments that the draft removes along with an entry, or with parts of it."""
    assert isinstance(draft.node, Collection)
    if not draft.removed.get(index, True):
        return set(own_comments(document, draft.node, index))
    inner = draft.children.get(index)
    if inner is None or inner.node in document.aliases:
        return set()
    return {
        c for n in {*inner.removed, *inner.children} for c in _removed_comments(document, inner, n)
    }


def _is_commented_out(comment: str, parent: Collection) -> bool:
    """Whether a comment reads as YAML that someone commented out."""
    return bool(
        _COMMENTED_OUT_ENTRY.match(comment)
        or (parent.flow and _COMMENTED_OUT_FLOW_ITEM.match(comment))
    )


def _heads_others(
    document: Document, parent: Collection, index: int, above: list[Comment], or_shared: bool
) -> bool:
    """Whether the comments `above` an entry are about the following entries too."""
    if isinstance(parent, Mapping) and _mentions_key(parent.keys[index].text, above):
        return False
    if any(_HEADING.match(comment.text) for comment in above):
        return True
    if any(_REASON.search(comment.text) for comment in above):
        return not or_shared and _has_follower(document, parent, index)
    # A group may go on past an item that has a remark of its own.
    size = 1 if isinstance(parent, Mapping) else 2
    group = range(index, min(index + size, len(parent.values)))
    return any(_has_follower(document, parent, member) for member in group)


def _mentions_key(key: str, comments: list[Comment]) -> bool:
    def words(text: str) -> str:
        return "".join(
            f" {word.removesuffix('s')} " for word in re.findall(r"[^\W_]+", text.lower())
        )

    return any(words(key) in words(comment.text) for comment in comments)


def _has_follower(document: Document, parent: Collection, index: int) -> bool:
    """Whether another entry, live or commented out, comes before the next remark."""
    text = document.text
    is_last = index + 1 == len(parent.values)
    start = positions.own_lines(text, positions.entry_of(document, parent, index))[1]
    gap = positions.SKIPPED_LINES.match(text, start)
    assert gap
    lines = [line.strip() for line in split_lines(gap[0])]
    if isinstance(parent, Mapping) and lines[:1] == [""]:
        return False  # Keys are grouped by blank lines; long items are often just spaced by them.
    if remarks := list(filter(None, lines)):
        return any(_is_commented_out(remark, parent) for remark in remarks)
    return not is_last
