"""Merging by lines, which Git does for us, and reading and writing Git's conflict markers."""

import functools
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.reading import decode, encode
from memhooks_engine.core.lines import newline_of, split_lines
from memhooks_engine.core.merging.conflicts import Chooser, ConflictingPart, Edited

_MARKER = re.compile(r"(<{3,}|\|{3,}|={3,}|>{3,})(?: .*)?\r?\n?")
_USUAL_SIZE = 7
_MOST_CONFLICTS = 127  # The exit status of `git merge-file` counts them.
_HALF_SETTLED = "some of Git's marker lines are missing; finish this merge by hand"
# The markers that may follow each one. The base, after `|`, is optional.
_NEXT_MARKERS = {"": "<", "<": "|=", "|": "=", "=": ">"}


class MarkerStyle(NamedTuple):
    """How conflict markers are written: their length, labels, and whether the base is shown."""

    size: int = _USUAL_SIZE
    shows_base: bool = False
    ours: str = "ours"
    theirs: str = "theirs"


def trivial_merge(base: str | None, ours: str, theirs: str) -> str | None:
    """The result of a merge in which only one side changed, or both alike; otherwise None."""
    if theirs in (base, ours):
        return ours
    return theirs if ours == base else None


def merge_lines(base: str, ours: str, theirs: str, chooser: Chooser, where: str = "text") -> str:
    """Merge three texts by lines. `where` names the text in its conflicts."""
    if (plain := trivial_merge(base, ours, theirs)) is not None:
        return plain
    marked, size = _merged_by_git(base, ours, theirs)
    return without_markers(marked, size, chooser, where)


@functools.lru_cache(maxsize=2)  # Marking a file merges it once for each side.
def _merged_by_git(base: str, ours: str, theirs: str) -> tuple[str, int]:
    """Git's result and its marker size, which is larger than any line that looks like a marker."""
    texts = {"ours": ours, "base": base, "theirs": theirs}
    runs = (run for text in texts.values() for run in re.findall(r"(?m)^[<|=>]+", text))
    size = max(map(len, runs), default=0) + _USUAL_SIZE
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_bytes(encode(text))
        options = "--stdout", "--diff3", f"--marker-size={size}"
        output = git.run(folder, "merge-file", *options, *texts, highest_status=_MOST_CONFLICTS)
    return decode(output), size


def style_in(marked: str) -> MarkerStyle:
    """The style of the longest markers in a text; shorter ones are then ordinary lines."""
    signs = {found[1] for line in split_lines(marked) if (found := _MARKER.fullmatch(line))}
    size = max((len(sign) for sign in signs if sign[0] == "<"), default=_USUAL_SIZE)
    return MarkerStyle(size, shows_base="|" * size in signs)


def without_markers(marked: str, size: int, chooser: Chooser, where: str = "text") -> str:
    """Replace each marked conflict by the answer that `chooser` gives to it."""
    result = ""
    sections: dict[str, str] = {}  # of the conflict being read, by the marker above each
    last_marker = ""
    count = 0
    for line in split_lines(marked):
        found = _MARKER.fullmatch(line)
        marker = found[1][0] if found and len(found[1]) == size else ""
        if not last_marker and marker in ("", "="):  # Out here, `=` underlines a heading.
            result += line
        elif not marker:
            sections[last_marker] += line
        elif marker not in _NEXT_MARKERS[last_marker]:
            raise EditError(_HALF_SETTLED)
        elif marker == ">":
            count += 1
            name = f"{where}, place {count}" if count > 1 else where
            result += _chosen(name, sections.get("|", ""), sections["<"], sections["="], chooser)
            sections = {}
            last_marker = ""
        else:
            sections[marker] = ""
            last_marker = marker
    if last_marker:
        raise EditError(_HALF_SETTLED)
    return result


def _chosen(where: str, base: str, ours: str, theirs: str, chooser: Chooser) -> str:
    conflict = ConflictingPart(
        where, base or None, ours or None, theirs or None, bool(ours and theirs)
    )
    answer = chooser.answer(conflict)
    if isinstance(answer, Edited):
        return answer.lines.replace("\r\n", "\n").replace("\n", newline_of(ours or theirs))
    return {"base": base, "ours": ours, "theirs": theirs, "both": ours + theirs}[answer]


def with_markers(base: str, ours: str, theirs: str, style: MarkerStyle) -> str:
    """Join three texts into one, with markers around each run of lines in which they differ."""
    newline = newline_of(ours or theirs)
    base_lines = split_lines(base if style.shows_base else ours)
    our_lines = split_lines(ours)
    their_lines = split_lines(theirs)
    in_base = _matching_lines(our_lines, base_lines)
    in_theirs = _matching_lines(our_lines, their_lines)
    # The numbers of each line that all three have, and last those of their ends.
    shared = [(in_base[n], n, in_theirs[n]) for n in in_theirs if n in in_base]
    shared.append((len(base_lines), len(our_lines), len(their_lines)))

    def whole(lines: list[str]) -> list[str]:
        return [line if line.endswith("\n") else line + newline for line in lines]

    result: list[str] = []
    base_start = our_start = their_start = 0
    for base_end, our_end, their_end in shared:
        our_run = whole(our_lines[our_start:our_end])
        their_run = whole(their_lines[their_start:their_end])
        if our_run == their_run:
            result += our_run
        else:
            result += [f"{'<' * style.size} {style.ours}{newline}", *our_run]
            if style.shows_base:
                base_run = whole(base_lines[base_start:base_end])
                result += [f"{'|' * style.size} base{newline}", *base_run]
            result += [f"{'=' * style.size}{newline}", *their_run]
            result += [f"{'>' * style.size} {style.theirs}{newline}"]
        result += our_lines[our_end : our_end + 1]  # the shared line itself
        base_start = base_end + 1
        our_start = our_end + 1
        their_start = their_end + 1
    return "".join(result)


def _matching_lines(left: list[str], right: list[str]) -> dict[int, int]:
    """Map the numbers of the lines in `left` to those of the same lines in `right`.

    Lines pair as early as they can, so that an item's last line stays with that item.
    """
    matches: dict[int, int] = {}
    next_left = next_right = 0  # the first lines after the last pair
    for verb, left_start, left_end, right_start, _ in opcodes(left, right):
        if verb != "equal":
            continue
        for offset in range(left_end - left_start):
            in_left = left_start + offset
            in_right = right_start + offset
            follows_last_pair = in_left == next_left or in_right == next_right
            if follows_last_pair and left[next_left] == right[next_right]:
                in_left = next_left
                in_right = next_right
            matches[in_left] = in_right
            next_left = in_left + 1
            next_right = in_right + 1
    return matches
