"""A second frontmatter block under the first, which every reader takes for prose."""

import re

from memhooks_engine.core.frontmatter.document import Document
from memhooks_engine.core.lines import BOM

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
    text, start = document.text, document.body_start
    return _SECOND.match(text, start) if text.find("---", start) >= 0 else None


def second_block(document: Document) -> int | None:
    """Where it starts."""
    found = match_second(document)
    return found.start("start") if found else None
