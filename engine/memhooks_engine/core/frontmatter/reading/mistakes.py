"""Frontmatter that parses, but not as its writer meant: misread values, and a second block."""

import re

from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Node, Scalar
from memhooks_engine.core.frontmatter.reading.scalars import (
    CUT_BY_COMMENT,
    backslash_problem,
    sign_problem,
    unmeant_escape,
)
from memhooks_engine.core.lines import BOM

_PROPERTY = re.compile(r"""(?!!!str\s)[&!]\S*+(?! +["'|>&!])""")


def misreading(document: Document, node: Node, one_line: bool = False) -> str:
    """Why `node`, which should be text, is not what it looks like; empty if it is.

    `one_line` says that no line end or tab belongs in it. `repairs.quote_value` mends them all.
    """
    source = document.text[node.start : node.end]
    if not isinstance(node, Scalar):
        return sign_problem(source) if source[:1] in "[{" and "\n" not in source else ""
    if node.style == '"':
        escape = "\\" in source and unmeant_escape(source, one_line)
        return backslash_problem(escape) if escape else ""
    if not source and CUT_BY_COMMENT.match(document.text, node.end):
        return sign_problem("#")
    if _PROPERTY.match(source) and not document.aliases:  # With aliases, anchors are meant.
        return sign_problem(source)
    return ""


# Keys in lower case tell it from `Note: ...` between two rules. The blocks may share a fence.
_SECOND = re.compile(
    rf"""(?P<remarks>(?:\s*+<!--(?:(?!-->)[\s\S])*+-->)*+)
    \s*+{BOM}?(?P<start>)(?:---[ \t]*\r?\n)?
    (?P<yaml>
        (?:[ \t]*+(?:\#.*)?\r?\n)*+
        ["']?[a-z_@][\w.-]*+["']?:(?=\s).*\n
        (?:(?:[ \t\#\]}}].*|-(?:[ \t].*)?|[^\s:]++:(?=\s).*)?\r?\n)*+
    )---[ \t]*(?:\r?\n|\Z)""",
    re.VERBOSE,
)


def match_second(document: Document) -> re.Match[str] | None:
    """Match a second frontmatter block at the top of the body."""
    text = document.text
    start = document.body_start
    return _SECOND.match(text, start) if text.find("---", start) >= 0 else None


def second_block(document: Document) -> int | None:
    """The offset of a second frontmatter block, which every reader would take for prose."""
    found = match_second(document)
    return found.start("start") if found else None
