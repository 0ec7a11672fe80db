"""Putting quotes around text that YAML reads otherwise than it was meant."""

import re
from collections.abc import Callable

from memhooks_engine.core.frontmatter.editing.operations import Splice
from memhooks_engine.core.frontmatter.editing.positions import comments_between, texts
from memhooks_engine.core.frontmatter.editing.rendering import scalar_text
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Scalar
from memhooks_engine.core.frontmatter.reading.scalars import (
    CUT_BY_COMMENT,
    starts_with_sign,
    value_on_line,
)

_DOUBLE_QUOTED = re.compile(r'(?<![^\s\[{,])"((?:[^"\\\n]|\\.)*+)"(?=[ \t]*[,\]}]|\s+#|\s*$)')
_LABELLED_ITEM = re.compile(r" *- +(([A-Z]\w*): )")


def quote_labelled_item(text: str, offset: int, is_key: Callable[[str], object]) -> str | None:
    """Put all of a list item such as `- Note: why?` in quotes. None if the line holds no such item.

    Keys are in lower case, so a capitalised word is prose unless `is_key` recognises it.
    """
    line = value_on_line(text, offset)
    item = line and _LABELLED_ITEM.match(text, line.start())
    if not line or not item or is_key(item[2]):
        return None
    start = item.start(1)
    if text.startswith(" " * (start - line.start()), line.end()):
        return None  # More keys follow, so the item is meant as a mapping.
    end = line.end(2)
    return text[:start] + _in_quotes(text[start:end]) + text[end:]


def quote_value(text: str, offset: int) -> str | None:
    """Put the value on the line at `offset` in quotes, so that it reads as it was typed."""
    line = value_on_line(text, offset)
    if line is None:
        return None
    value = line[2]
    for part in _DOUBLE_QUOTED.finditer(text, line.start(2), line.end()):
        is_value = part.start() == line.start(2) or value[0] in "[{"
        if is_value and part.start() <= offset < part.end() and "\\" in part[1]:
            return (
                text[: part.start()] + _in_quotes(part[1].replace('\\"', '"')) + text[part.end() :]
            )
    is_whole = offset == line.start(2) or value.startswith("{{")
    is_in_brackets = is_whole and value[0] + value[-1] in ("[]", "{}")
    if value[0] in "[{|>" and not (starts_with_sign(value) or is_in_brackets):
        return None  # The fault lies inside a real list, mapping or block.
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        value = (
            value[1:-1].replace('\\"', '"') if value[0] == '"' else value[1:-1].replace("''", "'")
        )
    elif not line[1].strip():
        return None  # A key that is indented wrongly is not a value.
    return text[: line.start(2)] + _in_quotes(value) + text[line.end(2) :]


def _in_quotes(value: str) -> str:
    return scalar_text(value, "'" if "\\" in value else '"')


def quote_whole(document: Document, node: Scalar) -> Splice:
    """The splice that quotes a one-line scalar, together with whatever a `#` cut off."""
    cut = None if node.style else CUT_BY_COMMENT.match(document.text, node.end)
    rest = re.split(r"(?<!\s)\s+#\s", cut[0])[0].rstrip() if cut else ""
    return requoted(document, node, node.text + rest)._replace(end=node.end + len(rest))


def requoted(document: Document, node: Scalar, value: str) -> Splice:
    """The splice that replaces a scalar with `value` in double quotes."""
    comments = comments_between(document, node.start, node.start, node)  # on a block's header
    return Splice(node.start, node.end, "  ".join([scalar_text(value, '"'), *texts(comments)]))
