"""Unquoted text that YAML ends at ` #`, as in `title: Revert PR #12`."""

import re
from collections.abc import Iterator

from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node, Scalar
from memhooks_engine.core.frontmatter.reading.scalars import CUT_BY_COMMENT

_COMMENT = re.compile(r"[ \t]+(#[^\r\n]*)")
# After other keys, `# words` with its space is taken for a comment that was meant.
_FREE_TEXT = ("title", "summary", "label")


def cut_off(document: Document, node: Node | None) -> str:
    """The rest of the text as it was typed, if there is more than YAML reads."""
    if type(node) is not Scalar or node.style or node.is_blank:
        return ""
    if not CUT_BY_COMMENT.match(document.text, node.end):
        return ""
    from memhooks_engine.core.frontmatter.editing.repairs import quote_whole

    return document.text[node.end : quote_whole(document, node).end]


def cut_values(document: Document) -> Iterator[tuple[str, str]]:
    """Each one's field, and the comment that follows it."""
    if document.text.find("#", document.yaml_start, document.yaml_end) >= 0:
        yield from _cut_values(document, document.root, "")


def _cut_values(document: Document, parent: Collection, above: str) -> Iterator[tuple[str, str]]:
    for index, node in enumerate(parent.values):
        key = parent.keys[index].text if isinstance(parent, Mapping) else None
        field = f"{above}[{index}]" if key is None else f"{above}.{key}".removeprefix(".")
        if node in document.aliases:
            continue
        if isinstance(node, Collection):
            yield from _cut_values(document, node, field)
        elif isinstance(node, Scalar) and not node.style:
            comment = _COMMENT.match(document.text, node.end)
            is_text = node.is_blank or type(node.value) is str
            if comment and (key in _FREE_TEXT or (is_text and comment[1][1:2].strip())):
                yield field, comment[1].rstrip()
