"""A Markdown file split at its `---` fences, with the YAML between them parsed."""

import functools
import re
from typing import NamedTuple

from memhooks_engine.core.frontmatter.reading.conflicts import require_merged
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, empty_mapping, is_blank
from memhooks_engine.core.frontmatter.reading.parser import NotAMapping, YamlError, parse_yaml
from memhooks_engine.core.lines import BOM, line_start

_OPENING = re.compile(BOM + r"?[^\S\n]*---[^\S\n]*(?:\n|\Z)")
_FENCE = re.compile(r"\n([^\S\n]*+)---[^\S\n]*+(?=\n|\Z)")
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_UTF_16_MARKS = ("\udcff\udcfe", "\udcfe\udcff")


class MissingFrontmatter(YamlError):
    """The file has no opening fence."""


class Document(NamedTuple):
    """The whole text of a file, its parsed frontmatter, and the offsets of its parts."""

    text: str
    root: Mapping
    aliases: dict[Node, Node]
    yaml_start: int
    yaml_end: int  # where the line of the closing fence starts
    body_start: int
    indented_fences: tuple[int, ...]  # offsets of `---` lines that are YAML content

    @property
    def body(self) -> str:
        return self.text[self.body_start :]


@functools.lru_cache(maxsize=4)  # Reading a hook, checking it and editing it come in a row.
def parse_document(text: str) -> Document:
    """Parse the frontmatter of a file. Raises YamlError, with the offset of the fault."""
    _require_utf_8(text)
    require_merged(text)
    opening = _OPENING.match(text)
    if opening is None:
        raise MissingFrontmatter(_why_no_frontmatter(text), 0)
    start = opening.end()
    indented = []
    first_dashes = max(line_start(text, text.find("---", start)), start)
    for closing in _FENCE.finditer(text, first_dashes - 1):
        if not closing[1]:
            break
        indented.append(closing)
    else:
        if not indented:
            raise YamlError("the frontmatter has no closing `---` line", 0)
        closing = indented[0]
        indented = []
    # The protocol leaves out the last line end, which shows in a final block scalar.
    root, aliases = parse_yaml(text[start : closing.start()].removesuffix("\r"), start)
    end = closing.start() + 1
    if root is None or is_blank(root):
        root = empty_mapping(end, end)
    if not isinstance(root, Mapping):
        raise NotAMapping("the frontmatter must be a mapping of keys to values", root.start)
    root.tag = None  # A tag on the whole frontmatter says nothing about its keys.
    body_start = min(closing.end() + 1, len(text))
    fences = tuple(fence.end(1) for fence in indented)
    return Document(text, root, aliases, start, end, body_start, fences)


def _require_utf_8(text: str) -> None:
    if text.startswith(_UTF_16_MARKS):
        raise YamlError("the file is UTF-16; save it as UTF-8", 0)
    if not text.isascii() and (byte := _UNDECODABLE.search(text)):
        problem = f"the file is not UTF-8 (byte 0x{ord(byte[0]) & 0xFF:02X}); save it as UTF-8"
        raise YamlError(problem, byte.start())


def _why_no_frontmatter(text: str) -> str:
    content = text.removeprefix(BOM)
    if not content.strip():
        return "the file is empty; it must begin with a `---` line"
    if content.startswith("---\r"):
        return "lines end in a bare carriage return; save the file with LF or CRLF line ends"
    if _OPENING.match(content.lstrip()):
        return "blank lines come before the opening `---`, which must be line 1"
    return "the file must begin with YAML frontmatter: line 1 is not `---`"
