"""Add and remove the entries of flow collections, `[...]` and `{...}`, with their commas."""

import re

from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.comments import comments_left
from memhooks_engine.core.frontmatter.editing.draft import Addition, Draft
from memhooks_engine.core.frontmatter.editing.operations import Splice
from memhooks_engine.core.frontmatter.editing.rendering import inline_text, key_text, pair_text
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.values import is_mapping

_COMMA = re.compile(rf"{positions.GAP}(,[ \t]*)")


def flow_splices(document: Document, draft: Draft) -> list[Splice]:
    """The splices that add and remove the draft's entries in a `[...]` or `{...}`."""
    node = draft.node
    text = document.text
    assert isinstance(node, Collection)
    style = positions.quoting_of(node)
    newline = newline_of(text)

    def written(new: Addition) -> str:
        value = new.draft.intended()
        if new.key is None:
            return inline_text(value, style, flow=True)
        if new.draft.added and is_mapping(value):
            return f"{key_text(new.key, flow=True)}: {{{', '.join(map(written, new.draft.added))}}}"
        if new.draft.spelling and not set(new.draft.spelling) & set(",[]{}"):
            return f"{key_text(new.key, flow=True)}: {new.draft.spelling}"
        return pair_text(new.key, value)

    def comments(new: Addition) -> list[str]:
        return [*new.comments, *new.draft.new_comments]

    def in_line(group: list[Addition]) -> str:
        return ", ".join(commented(document, node.start, comments(n)) + written(n) for n in group)

    if not node.values:
        return [Splice(node.end - 1, node.end - 1, in_line(draft.added))]
    splices = []
    for index in draft.removed:
        splices += _removal(document, draft, index)

    last = len(node.values) - 1
    had_final_comma = bool(_COMMA.match(text, node.values[last].end))
    additions = draft.additions_by_position()
    for position, group in additions.items():
        entry = positions.entry_of(document, node, min(position, last))
        at_end = position > last
        if positions.is_alone_on_lines(text, entry):
            indent = " " * positions.column(text, entry.head)
            lines = []
            for number, new in enumerate(group, 1):
                bare = at_end and number == len(group) and not had_final_comma
                lines += [*comments(new), written(new) + ("" if bare else ",")]
            start, end = positions.own_lines(text, entry)
            offset = end if at_end else start
            splices.append(Splice(offset, offset, "".join(indent + x + newline for x in lines)))
            if at_end and not had_final_comma and last not in draft.removed:
                splices.append(Splice(entry.value.end, entry.value.end, ","))
        elif at_end:
            lead = "" if last in draft.removed else ", "
            splices.append(Splice(entry.value.end, entry.value.end, lead + in_line(group)))
        else:
            is_followed = (
                had_final_comma or position <= _last_kept(draft) or position < max(additions)
            )
            splices.append(
                Splice(entry.head, entry.head, in_line(group) + (", " if is_followed else ""))
            )

    if last in draft.removed and not had_final_comma:
        splices += _dangling_comma(document, draft, max(additions, default=0))
    return splices


def commented(document: Document, offset: int, comments: list[str]) -> str:
    """Comments to go inside brackets, on lines of their own that are indented past `offset`."""
    if not comments:
        return ""
    lead = newline_of(document.text) + " " * (positions.column(document.text, offset) + 1)
    return "".join(lead + comment for comment in comments) + lead


def _removal(document: Document, draft: Draft, index: int) -> list[Splice]:
    """The splices that remove an entry and its comma, but keep others' comments."""
    node = draft.node
    assert isinstance(node, Collection)
    text = document.text
    entry = positions.entry_of(document, node, index)
    comma = _COMMA.match(text, entry.value.end)
    comments = positions.texts(comments_left(document, draft, index))
    if positions.is_alone_on_lines(text, entry):
        indent = " " * positions.column(text, entry.head)
        kept = "".join(indent + comment + newline_of(text) for comment in comments)
        removal = Splice(*positions.own_lines(text, entry), kept)
    else:
        removal = Splice(entry.head, entry.value.end, commented(document, node.start, comments))
    if comma is None or comma.start(1) < removal.end:
        return [removal]
    before_comment = text[comma.end()] == "#"
    return [removal, Splice(comma.start(1), comma.end() - before_comment)]


def _dangling_comma(document: Document, draft: Draft, last_addition: int) -> list[Splice]:
    """Drop the comma after what is now the last entry, unless a comment or a whole line follows."""
    node = draft.node
    assert isinstance(node, Collection)
    kept = _last_kept(draft)
    if kept < 0 or last_addition > kept:
        return []
    comma = _COMMA.match(document.text, node.values[kept].end)
    assert comma
    follower = positions.entry_of(document, node, kept + 1)
    gap = document.text[comma.end() : follower.head]
    if gap.strip() or (gap and positions.is_alone_on_lines(document.text, follower)):
        return []
    return [Splice(comma.start(1), follower.head)]


def _last_kept(draft: Draft) -> int:
    return max((index for index in range(draft.size) if index not in draft.removed), default=-1)
