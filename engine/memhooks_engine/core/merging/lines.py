"""Git's conflict markers: reading a text that has them, and writing one."""

import re
from typing import NamedTuple

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.lines import newline_of, split_lines
from memhooks_engine.core.merging.conflicts import OpenItem, Referee

_MARKER = re.compile(r"(<{3,}|\|{3,}|={3,}|>{3,})(?: .*)?\r?\n?")


class MarkerStyle(NamedTuple):
    size: int = 7
    shows_base: bool = False
    ours: str = "ours"
    theirs: str = "theirs"


def style_in(marked: str) -> MarkerStyle | None:
    """That of the longest markers, since shorter ones are then text. None if there are none."""
    signs = {found[1] for line in split_lines(marked) if (found := _MARKER.fullmatch(line))}
    size = max((len(sign) for sign in signs if sign[0] == "<"), default=0)
    return MarkerStyle(size, "|" * size in signs) if size else None


def settled(marked: str, size: int, referee: Referee, where: str = "text") -> str:
    """`marked`, with each conflict replaced by the side that `referee` names."""
    done: list[str] = []
    parts: dict[str, list[str]] = {}
    current, count = done, 0
    for line in split_lines(marked):
        found = _MARKER.fullmatch(line)
        sign = found[1][0] if found and len(found[1]) == size else ""
        if not sign or (sign == "=" and not parts):  # That one underlines a heading.
            current.append(line)
        elif "".join(parts) + sign in ("<", "<|", "<=", "<|="):
            current = parts[sign] = []
        elif sign == ">" and "=" in parts:
            base, ours, theirs = ("".join(parts.get(each, ())) for each in "|<=")
            count += 1
            name = f"{where}, place {count}" if count > 1 else where
            item = OpenItem(name, base or None, ours or None, theirs or None, bool(ours and theirs))
            sides = {"base": base, "ours": ours, "theirs": theirs, "both": ours + theirs}
            done.append(sides[referee.side_for(item)])
            current, parts = done, {}
        else:
            break
    else:
        if not parts:
            return "".join(done)
    raise EditError("some of Git's marker lines are missing; finish this merge by hand")


def with_markers(base: str, ours: str, theirs: str, style: MarkerStyle) -> str:
    """One text for three that differ only where they are in conflict."""
    newline = newline_of(ours or theirs)
    old, left, right = map(split_lines, (base if style.shows_base else ours, ours, theirs))
    in_old, in_right = _matches(left, old), _matches(left, right)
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
            lines += [f"{'|' * style.size} base{newline}", *was] if style.shows_base else []
            lines += [f"{'=' * style.size}{newline}", *other]
            lines += [f"{'>' * style.size} {style.theirs}{newline}"]
        lines += left[ends[1] : ends[1] + 1]
        starts = ends[0] + 1, ends[1] + 1, ends[2] + 1
    return "".join(lines)


def _matches(left: list[str], right: list[str]) -> dict[int, int]:
    """Lines pair as early as they can, so that an item's last line stays with that item."""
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
