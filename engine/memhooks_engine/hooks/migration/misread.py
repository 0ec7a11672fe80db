"""Keep texts whole that YAML would cut at ` #` or split at `: `.

The loaders of v1 hooks did not parse YAML, and showed such a text whole. Migration puts it in
quotes, or reports it where the `#` may start a true comment.
"""

from collections.abc import Iterator

from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.editing.operations import Splice
from memhooks_engine.core.frontmatter.editing.rendering import scalar_text
from memhooks_engine.core.frontmatter.editing.repairs import quote_whole
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node, Scalar
from memhooks_engine.core.frontmatter.reading.scalars import COMMENT_AFTER_VALUE, CUT_BY_COMMENT
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.reading.checker import nearest_key
from memhooks_engine.hooks.reading.model import LIST_KEYS, QUERIES

# Elsewhere a value is a name that something else must match, so `#word` may be a true comment.
_FREE_TEXT = (*LIST_KEYS, *v1.PAGE_KINDS, "scope", "query", "name")
_SENTENCE_LISTS = (QUERIES, "exclude", "tags", *v1.PAGE_KINDS)
_NEVER_TEXT = ("schema", "inherits", "priority", "salience")


def quotes(document: Document) -> Iterator[Splice]:
    """The splices that put each such text in quotes."""
    text = document.text
    done = 0
    for key, parent, node in _values(document, document.root):
        has_properties = text.startswith(("&", "!"), node.start)  # Quotes would swallow them.
        if parent.flow or node.start < done or key not in _FREE_TEXT or has_properties:
            continue
        if key in _SENTENCE_LISTS and not isinstance(parent, Mapping) and _is_sentence(text, node):
            source = text[node.start : node.end]
            done = node.end + 1
            yield quote_whole(document, Scalar(node.start, node.end, source, source, ""))
        elif isinstance(node, Scalar) and not node.style and CUT_BY_COMMENT.match(text, node.end):
            if not node.is_blank:
                yield quote_whole(document, node)
            elif _holds_one_text(key, parent):  # as in `- #payments`
                whole = quote_whole(document, node)
                yield whole._replace(text=" " + scalar_text(text[node.end + 1 : whole.end], '"'))


def cut_values(document: Document) -> Iterator[str]:
    """A remark for each unquoted value that a comment follows: only its author knows the truth."""
    for key, parent, node in _values(document, document.root):
        if not isinstance(node, Scalar) or node.style or key in _NEVER_TEXT:
            continue
        comment = COMMENT_AFTER_VALUE.match(document.text, node.end)
        if comment and (not node.is_blank or _holds_one_text(key, parent)):
            value = quoted(node.text) if node.text else f"an empty `{key}` value"
            yield f"`{comment[1].rstrip()}` is read as a comment, and is not part of {value}"


def _values(
    document: Document, parent: Collection, key: str = ""
) -> Iterator[tuple[str, Collection, Node]]:
    """Every value, with the nearest key above it."""
    for index, node in enumerate(parent.values):
        name = parent.keys[index].text if isinstance(parent, Mapping) else key
        if node not in document.aliases:
            yield name, parent, node
            if isinstance(node, Collection):
                yield from _values(document, node, name)


def _holds_one_text(key: str, parent: Collection) -> bool:
    """Whether a value at this place is one text, as opposed to a list or a mapping."""
    return not isinstance(parent, Mapping) or key not in (*LIST_KEYS, *v1.UNION_KEYS, "backends")


def _is_sentence(text: str, node: Node) -> bool:
    """Whether a mapping is one line of text with a colon, as in `Auth: why?`."""
    if not isinstance(node, Mapping) or node.flow or len(node.keys) != 1:
        return False
    value = node.values[0]
    return (
        isinstance(value, Scalar)
        and not value.style
        and "\n" not in text[node.start : node.end]
        and not nearest_key(node.keys[0].text, ("query", "name"))
    )
