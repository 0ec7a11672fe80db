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
    old, left, right = map(split_lines, (base if style.shows_base else ours, ours, theirs))
    in_old = _matching_lines(left, old)
    in_right = _matching_lines(left, right)
    shared = [(in_old[n], n, in_right[n]) for n in in_right if n in in_old]
    lines: list[str] = []
    starts = 0, 0, 0
    for ends in [*shared, (len(old), len(left), len(right))]:
        was, mine, other = (
            [line if line.endswith("\n") else line + newline for line in side[start:end]]
            for side, start, end in zip((old, left, right), starts, ends, strict=True)
        )
        if mine == other:
            lines += mine
        else:
            lines += [f"{'<' * style.size} {style.ours}{newline}", *mine]
            if style.shows_base:
                lines += [f"{'|' * style.size} base{newline}", *was]
            lines += [f"{'=' * style.size}{newline}", *other]
            lines += [f"{'>' * style.size} {style.theirs}{newline}"]
        lines += left[ends[1] : ends[1] + 1]  # the shared line itself
        starts = ends[0] + 1, ends[1] + 1, ends[2] + 1
    return "".join(lines)


def _matching_lines(left: list[str], right: list[str]) -> dict[int, int]:
    """Map the numbers of the lines in `left` to those of the same lines in `right`.

    Lines pair as early as they can, so that an item's last line stays with that item.
    """
    matches: dict[int, int] = {}
    free = 0, 0
    for verb, start, end, other_start, _ in opcodes(left, right):
        for n in range(start, end) if verb == "equal" else ():
            pair = n, other_start + n - start
            if (pair[0] == free[0] or pair[1] == free[1]) and left[free[0]] == right[free[1]]:
                pair = free
            matches[pair[0]] = pair[1]
            free = pair[0] + 1, pair[1] + 1
    return matches
