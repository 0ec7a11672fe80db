"""Find the markers that Git leaves in a file when it cannot merge two versions."""

import re
from collections.abc import Iterator

from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import BOM, Lines

_USUAL_SIZE = 7  # The attribute `conflict-marker-size` sets another.
_MARKER = re.compile(rf"^{BOM}?(<{{3,}}+|\|{{3,}}+|={{3,}}+|>{{3,}}+)(?: (.*))?\r?$", re.MULTILINE)
_LABEL = re.compile(r"[^<|>]*\w[^<|>]*")  # a branch or commit; not `>>>>>>> NOTE <<<<<<<`
# Not "On a conflict, run:", whose commands can be in conflict themselves.
_ABOUT_MARKERS = re.compile(
    r"\b(?:conflict|merge|git(?:'s)?|these)[ -]markers\b|\bconflict example"
    r"|\bconflict\w*[^.\n]{0,40}\b(?:looks?|appears?)\b|\bexample (?:of )?(?:\w+ ){0,2}conflict",
    re.IGNORECASE,
)
_INTRODUCTION_LINES = 4


class UnresolvedMerge(YamlError):
    """The file holds two versions at once, so none of it can be trusted."""


def require_merged(text: str) -> None:
    """Raise UnresolvedMerge at the first conflict marker, if `text` has one."""
    if "<<<" not in text and ">>>" not in text and "|||||||" not in text:
        return
    if not (markers := list(_markers(text))):
        return
    lines = Lines(text)
    shown = set(_example_lines(text))
    if real := [offset for offset in markers if lines.number(offset) not in shown]:
        problem = "unresolved merge conflict: keep the text you want, and delete Git's marker lines"
        raise UnresolvedMerge(problem, min(real))


def _markers(text: str) -> Iterator[int]:
    """The offsets of the first and last marker of each conflict, and of markers left alone."""
    opened: dict[int, int] = {}
    divided: dict[int, int] = {}
    for marker in _MARKER.finditer(text):
        sign = marker[1][0]
        size = len(marker[1])
        offset = marker.start(1)
        if sign == "<":
            opened[size] = offset
        elif sign == "=" and size in opened:
            divided[size] = opened.pop(size)
        elif sign == ">" and size in divided:
            yield from (divided.pop(size), offset)
        if sign != "=" and size >= _USUAL_SIZE and _LABEL.fullmatch((marker[2] or "")[:200]):
            yield offset


def _example_lines(text: str) -> Iterator[int]:
    """Find the code blocks that show conflict markers as an example.

    Git can conflict in a code block too, so a block counts only if it is introduced as one.
    """
    if not _ABOUT_MARKERS.search(text):
        return
    from markdown_it import MarkdownIt  # It is slow to import, and hardly any file gets here.

    lines = text.replace("\r", "").split("\n")
    for block in MarkdownIt().disable("inline").parse("\n".join(lines)):
        if block.type == "fence" and block.map:
            first, end = block.map
            above = "\n".join(lines[max(first - _INTRODUCTION_LINES, 0) : first + 1])
            if _ABOUT_MARKERS.search(above.rpartition("\n---\n")[2]):
                yield from range(first + 1, end + 1)
