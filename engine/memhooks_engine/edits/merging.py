"""Carrying someone's edit over to text or data that another writer has changed meanwhile."""

from typing import NamedTuple

from memhooks_engine.diffing import opcodes
from memhooks_engine.errors import EngineError
from memhooks_engine.lines import newline_of, split_lines
from memhooks_engine.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    same,
    text_or_empty,
    union,
)


class MergeConflict(EngineError):
    """Both changed the same lines. `marked` shows both versions, between Git's markers."""

    def __init__(self, marked: str, current: str) -> None:
        super().__init__("another program changed the same lines; both versions are marked")
        self.marked = marked
        self.current = current


class _Hunk(NamedTuple):
    start: int
    end: int
    side: int
    lines: list[str]


def rebase_value(original: Value, edited: Value, current: Value) -> Value:
    """`current`, with the differences between `original` and `edited`."""
    if same(edited, original):
        return current
    if same(current, original):
        return edited
    if is_mapping(edited) and is_mapping(current):
        return rebase_fields(mapping_or_empty(original), edited, current)
    if is_list(edited) and is_list(current):
        had = set(map(identity, list_or_empty(original)))
        dropped = had - set(map(identity, edited))
        kept = [item for item in current if identity(item) not in dropped]
        return union(kept, [item for item in edited if identity(item) not in had])
    return edited


def rebase_fields(original: Fields, edited: Fields, current: Fields) -> Fields:
    if not same(edited, original) and same(current, original):
        return edited  # With its order of keys.
    merged = {key: item for key, item in current.items() if key in edited or key not in original}
    for key, item in edited.items():
        if key not in original or not same(item, original[key]):
            merged[key] = rebase_value(original.get(key), item, current.get(key))
    return merged


def rebase_prose(key: str, original: Fields, edited: Fields, current: Fields) -> str:
    """The same for the text under `key`. Of lines that both changed, both versions are kept."""
    was, typed, now = (text_or_empty(each.get(key)) + "\n" for each in (original, edited, current))
    return rebase_text(was, typed, now, keep_both=True).strip()


def rebase_text(original: str, edited: str, current: str, keep_both: bool = False) -> str:
    """The same for lines of text. Lines that both added at one place are all kept.

    Where both changed the same lines it raises MergeConflict, unless it may `keep_both`.
    """
    if current in (original, edited):
        return edited
    base, newline = split_lines(original), newline_of(current)
    sides = [split_lines(edited), split_lines(current)]
    hunks = sorted(
        _Hunk(start, end, side, sides[side][new_start:new_end])
        for side in (0, 1)
        for verb, start, end, new_start, new_end in opcodes(base, sides[side])
        if verb != "equal"
    )
    merged: list[str] = []
    done, clashed = 0, False
    while hunks:
        group = [hunks.pop(0)]
        start, end = group[0].start, group[0].end
        while hunks and (hunks[0].start < end or (hunks[0].start, hunks[0].end) == (start, end)):
            group.append(hunks.pop(0))
            end = max(end, group[-1].end)
        mine, theirs = (
            _version(base, start, end, [h for h in group if h.side == s]) for s in (0, 1)
        )
        merged += base[done:start]
        if mine in (theirs, base[start:end]):
            merged += theirs
        elif theirs == base[start:end]:
            merged += mine
        elif start == end or keep_both:
            merged += theirs + mine
        else:
            clashed = True
            merged += [f"<<<<<<< yours{newline}", *mine, f"======={newline}", *theirs]
            merged.append(f">>>>>>> on disk{newline}")
        done = end
    *lines, last = [*merged, *base[done:]] or [""]
    text = "".join(line if line.endswith("\n") else line + newline for line in lines) + last
    if clashed:
        raise MergeConflict(text, current)
    return text


def _version(base: list[str], start: int, end: int, hunks: list[_Hunk]) -> list[str]:
    lines = []
    for hunk_start, hunk_end, _, replacement in hunks:
        lines += base[start:hunk_start] + replacement
        start = hunk_end
    return lines + base[start:end]
