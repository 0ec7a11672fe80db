"""Joining the bodies of two memories, so that each paragraph stays under its own heading."""

import re
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.operations import Splice, apply_splices
from memhooks_engine.core.lines import newline_of
from memhooks_engine.memories.operations.rewriting import heading_span
from memhooks_engine.memories.reading.body import prose_in

_Path = tuple[str, ...]  # the headings above some text, outermost first

_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
_GAP = re.compile(r"\n\s*\n(?=\S)")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:(.*)", re.MULTILINE)
_LABEL = re.compile(r"(?<!\[)\[([^\[\]\n]+)\](\[\])?(?!\(|\[(?!\^))")
_RELATIONSHIPS = ("relationships",)


class _Section(NamedTuple):
    path: _Path
    heading: str
    blocks: list[str]
    end: int  # of its own words, before any subsection


def joined(ours: str, theirs: str) -> str:
    """`ours` with the paragraphs of `theirs` that it lacks."""
    sections, newline = list(_sections(ours)), newline_of(ours)
    known = {(section.path, _plain(block)) for section in sections for block in section.blocks}
    known |= {((), block) for _, block in known}
    ends = {section.path: section.end for section in sections}
    additions: dict[int, list[str]] = {}
    given = list(_sections(_relabelled(theirs, ours)))
    has_links = any(each.blocks for each in given if each.path[:1] == _RELATIONSHIPS)
    # Where several sections end, what joins the innermost comes first.
    given.sort(key=lambda each: -len(_nearest(each.path, ends)))
    for path, heading, blocks, _ in given:
        if path in ends:
            new = [block for block in blocks if (path, _plain(block)) not in known]
            additions.setdefault(ends[path], []).extend(new)
        elif path != _RELATIONSHIPS or has_links:
            additions.setdefault(_place_for(path, ends), []).extend([heading, *blocks])
    splices = [
        Splice(at, at, re.sub(r"\r?\n", newline, f"\n\n{added}" if at else f"\n{added}\n"))
        for at, blocks in additions.items()
        if (added := "\n\n".join(blocks))
    ]
    text = apply_splices(ours, splices)
    return text if text == ours or text.endswith("\n") else text + newline


def _nearest(path: _Path, ends: dict[_Path, int]) -> _Path:
    return path if path in ends else _nearest(path[:-1], ends)


def _place_for(path: _Path, ends: dict[_Path, int]) -> int:
    """After all that is under its nearest heading of ours, but above the relationships."""
    parent = _nearest(path, ends)
    return max(
        end
        for each, end in ends.items()
        if each[: len(parent)] == parent and (parent or each[:1] != _RELATIONSHIPS)
    )


def _plain(block: str) -> str:
    """Spacing counts only in code."""
    is_code = "```" in block or "~~~" in block
    return block.replace("\r", "") if is_code else " ".join(block.split())


def _sections(body: str) -> Iterator[_Section]:
    """The first is what stands under the title."""
    prose, title = prose_in(body), heading_span(body, 0)
    start, heading, above = title[1] if title else 0, "", list[tuple[int, str]]()
    for following in (*_HEADING.finditer(prose, start), None):
        end = len(body[: following.start() if following else None].rstrip())
        cuts = [start, *(gap.end() for gap in _GAP.finditer(prose, start, end)), end]
        blocks = [body[a:b].rstrip().lstrip("\r\n") for a, b in pairwise(cuts)]
        yield _Section(tuple(name for _, name in above), heading, [*filter(None, blocks)], end)
        if following:
            level, name = len(following[1]), body[slice(*following.span(2))].strip().casefold()
            above = [*(each for each in above if each[0] < level), (level, name)]
            start, heading = following.end(), body[slice(*following.span())].rstrip()


def _definitions(prose: str) -> dict[str, str]:
    return {each[1].casefold(): each[2].strip() for each in _DEFINITION.finditer(prose)}


def _relabelled(theirs: str, ours: str) -> str:
    """A footnote or a link's label that we define otherwise gets a number, as in `[^1-2]`."""
    prose = prose_in(theirs)
    defined, taken = _definitions(prose), _definitions(prose_in(ours))
    labels = defined.keys() | taken.keys()
    suffixes = {
        label: next(f"-{n}" for n in count(2) if f"{label}-{n}" not in labels)
        for label, meaning in defined.items()
        if taken.get(label, meaning) != meaning
    }
    defining = {each.start(1) for each in _DEFINITION.finditer(prose)}
    splices = []
    for use in _LABEL.finditer(prose):
        if suffix := suffixes.get(use[1].casefold()):
            is_shown = not (
                use[1][0] == "^" or use.start(1) in defining or prose.endswith("]", 0, use.start())
            )
            splices.append(Splice(*use.span(), f"[{use[1]}]" * is_shown + f"[{use[1]}{suffix}]"))
    return apply_splices(theirs, splices)
