"""Joining the bodies of two memories, so that each paragraph stays under its own heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz, process

from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.editing.operations import Splice, apply_splices
from memhooks_engine.core.lines import newline_of
from memhooks_engine.memories.operations.rewriting import heading_span
from memhooks_engine.memories.reading.body import prose_in
from memhooks_engine.similarity.contradictions import disagreement_of_texts, has_same_words

_Path = tuple[str, ...]  # the headings above some text, outermost first

_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
_GAP = re.compile(r"\n\s*\n(?=\S)")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:(.*)", re.MULTILINE)
_LABEL = re.compile(r"(?<!\[)\[([^\[\]\n]+)\](\[\])?(?!\(|\[(?!\^))")
_MARKUP = re.compile(r"\S*[^\w\s.,;:!'’\"“”-]\S*")  # a word with any sign that prose lacks
_LEAST_RATIO = 85  # per cent of the characters that two nearly equal paragraphs share
_RELATIONSHIPS = ("relationships",)


class _Section(NamedTuple):
    """A heading and the paragraphs directly below it."""

    path: _Path
    heading: str
    blocks: list[str]
    end: int  # of its own words, before any subsection


def joined(ours: str, theirs: str, notes: list[str]) -> str:
    """`ours` with the paragraphs of `theirs` that it lacks.

    `notes` gets a line for each of their paragraphs that is nearly one of ours.
    """
    sections = list(_sections(ours))
    newline = newline_of(ours)
    ends = {section.path: section.end for section in sections}
    known: dict[_Path, list[str]] = {}
    for section in sections:
        known.setdefault(section.path, []).extend(section.blocks)
    # A paragraph directly under their title is known if we have it under any heading.
    known[()] = [block for section in sections for block in section.blocks]
    known[()].append(_above_title(ours))

    additions: dict[int, list[str]] = {}
    given = list(_sections(_relabelled(theirs, ours)))
    if comments := _above_title(theirs):
        given[0].blocks.insert(0, comments)
    has_links = any(each.blocks for each in given if each.path[:1] == _RELATIONSHIPS)
    # Where several sections end, what joins the innermost comes first.
    given.sort(key=lambda each: -len(_nearest(each.path, ends)))
    for path, heading, blocks, _ in given:
        if path in ends:
            new = [block for block in blocks if _is_new(block, known[path], notes)]
            additions.setdefault(ends[path], []).extend(new)
        elif path != _RELATIONSHIPS or has_links:
            additions.setdefault(_place_for(path, ends), []).extend([heading, *blocks])
    splices = []
    for at, blocks in additions.items():
        if added := "\n\n".join(blocks):
            spaced = f"\n\n{added}" if at else f"\n{added}\n"
            splices.append(Splice(at, at, re.sub(r"\r?\n", newline, spaced)))
    text = apply_splices(ours, splices)
    return text if text == ours or text.endswith("\n") else text + newline


def _above_title(body: str) -> str:
    """The comments that stand above the title."""
    title = heading_span(body, 0)
    return body[: body.rindex("#", 0, title[0])].strip() if title else ""


def _is_new(block: str, ours: Sequence[str], notes: list[str]) -> bool:
    """Whether a paragraph should be added: none of `ours` has the same words in the same order."""
    plain = _plain(block)
    rivals = [_plain(each) for each in ours]
    if plain in rivals:
        return False
    nearest = process.extractOne(
        plain, rivals, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=_LEAST_RATIO
    )
    if not nearest:
        return True
    rival = nearest[0]
    how = disagreement_of_texts(rival, plain)
    if not how and _has_same_words(plain, rival):
        notes.append(f"Left out, since it only rewords a paragraph that stays: “{plain}”")
        return False
    why = f"may contradict each other ({how})" if how else "are nearly the same"
    notes.append(f"Two paragraphs {why}, and both stay: {quoted(rival)} and {quoted(plain)}")
    return True


def _has_same_words(one: str, other: str) -> bool:
    """Whether two paragraphs have the same words and exactly the same markup. Code never has."""
    if _MARKUP.findall(one) != _MARKUP.findall(other) or "```" in one or "~~~" in one:
        return False
    return has_same_words(one, other)


def _nearest(path: _Path, ends: dict[_Path, int]) -> _Path:
    """The deepest of our sections that is at `path` or above it."""
    return path if path in ends else _nearest(path[:-1], ends)


def _place_for(path: _Path, ends: dict[_Path, int]) -> int:
    """Where a new section goes: last under its nearest heading, but above the relationships."""
    parent = _nearest(path, ends)
    return max(
        end
        for each, end in ends.items()
        if each[: len(parent)] == parent and (parent or each[:1] != _RELATIONSHIPS)
    )


def _plain(block: str) -> str:
    """A paragraph with its spacing made uniform. Spacing counts only in code."""
    is_code = "```" in block or "~~~" in block
    return block.replace("\r", "") if is_code else " ".join(block.split())


def _sections(body: str) -> Iterator[_Section]:
    """Split a body at its headings. The first section is what stands under the title."""
    prose = prose_in(body)
    title = heading_span(body, 0)
    start = title[1] if title else 0
    heading = ""
    above: list[tuple[int, str]] = []
    for following in (*_HEADING.finditer(prose, start), None):
        end = len(body[: following.start() if following else None].rstrip())
        cuts = [start, *(gap.end() for gap in _GAP.finditer(prose, start, end)), end]
        blocks = [body[a:b].rstrip().lstrip("\r\n") for a, b in pairwise(cuts)]
        yield _Section(tuple(name for _, name in above), heading, [*filter(None, blocks)], end)
        if following:
            level = len(following[1])
            name = body[slice(*following.span(2))].strip().casefold()
            above = [*(each for each in above if each[0] < level), (level, name)]
            start = following.end()
            heading = body[slice(*following.span())].rstrip()


def _definitions(prose: str) -> dict[str, str]:
    return {each[1].casefold(): each[2].strip() for each in _DEFINITION.finditer(prose)}


def _relabelled(theirs: str, ours: str) -> str:
    """Number each footnote or link label of theirs that we define otherwise, as `[^1-2]`."""
    prose = prose_in(theirs)
    defined = _definitions(prose)
    taken = _definitions(prose_in(ours))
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
            shown = f"[{use[1]}]" if is_shown else ""
            splices.append(Splice(*use.span(), f"{shown}[{use[1]}{suffix}]"))
    return apply_splices(theirs, splices)
