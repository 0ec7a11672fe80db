"""Keeping the value of a `|` or `>` scalar, which lacks a line end while it is the last thing."""

import re
from collections.abc import Iterator

from memhooks_engine.core.frontmatter.document import Document
from memhooks_engine.core.frontmatter.nodes import Mapping, Node, Scalar, Sequence
from memhooks_engine.core.frontmatter.repairs import requoted
from memhooks_engine.core.frontmatter.splices import Splice
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.values import Value, is_list, is_mapping

_HEADER = re.compile(r"(?<!\S)([|>])[-+]?(\d?)[-+]?")


def restored_ends(document: Document, node: Node, wanted: Value) -> Iterator[Splice]:
    """What gives the block scalars in `node` the final line ends that they have in `wanted`."""
    if node in document.aliases:
        return
    if isinstance(node, Mapping) and is_mapping(wanted):
        for name, value in {key.text: value for key, value in node.pairs()}.items():
            yield from restored_ends(document, value, wanted.get(name))
    elif isinstance(node, Sequence) and is_list(wanted):
        for item, part in zip(node.values, wanted, strict=False):
            yield from restored_ends(document, item, part)
    elif isinstance(node, Scalar) and node.style in ("|", ">") and isinstance(wanted, str):
        same_text = node.text.rstrip("\n") == wanted.rstrip("\n")
        if same_text and node.text != wanted:
            yield _restored(document, node, wanted)


def _restored(document: Document, node: Scalar, wanted: str) -> Splice:
    text, fence = document.text, document.yaml_end
    header = _HEADER.search(text, node.start, node.end)
    assert header
    if not wanted.endswith("\n"):
        return Splice(*header.span(), f"{header[1]}{header[2]}-")
    if wanted == node.text + "\n" and "-" not in header[0] and not text[node.end : fence].strip():
        return Splice(fence, fence, newline_of(text))
    return requoted(document, node, wanted)
