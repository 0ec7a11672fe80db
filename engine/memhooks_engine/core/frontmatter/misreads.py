"""Values that parse, but not as the text that their writer typed."""

import re

from memhooks_engine.core.frontmatter import signs
from memhooks_engine.core.frontmatter.document import Document
from memhooks_engine.core.frontmatter.nodes import Node, Scalar
from memhooks_engine.core.frontmatter.scalars import CUT_BY_COMMENT

_PROPERTY = re.compile(r"""(?!!!str\s)[&!]\S*+(?! +["'|>&!])""")


def misreading(document: Document, node: Node, one_line: bool = False) -> str:
    """Why `node`, which should be text, is not what it looks like; empty if it is.

    `one_line` says that no line end or tab belongs in it. `repairs.quote_value` mends them all.
    """
    source = document.text[node.start : node.end]
    if not isinstance(node, Scalar):
        return signs.sign_problem(source) if source[:1] in "[{" and "\n" not in source else ""
    if node.style == '"':
        escape = "\\" in source and signs.unmeant_escape(source, one_line)
        return signs.backslash_problem(escape) if escape else ""
    if not source and CUT_BY_COMMENT.match(document.text, node.end):
        return signs.sign_problem("#")
    if _PROPERTY.match(source) and not document.aliases:  # With aliases, anchors are meant.
        return signs.sign_problem(source)
    return ""
