"""Lining up two sequences."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from memhooks_engine.core.lines import split_lines

Opcode = tuple[str, int, int, int, int]
_MAX_PAIRS = 1_000_000


class _Matcher(SequenceMatcher[Hashable]):
    """difflib reads best, but takes quadratic time on long inputs whose lines repeat."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        self._pair = (old, new) if len(old) * len(new) > _MAX_PAIRS else None
        super().__init__(None, *(((), ()) if self._pair else (old, new)))

    def get_opcodes(self) -> list[Any]:
        if self._pair is None:
            return super().get_opcodes()
        from rapidfuzz.distance import Levenshtein

        numbers: dict[Hashable, int] = {}
        old, new = (
            [numbers.setdefault(item, len(numbers)) for item in side] for side in self._pair
        )
        return Levenshtein.opcodes(old, new, score_hint=64).as_list()


def opcodes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Opcode]:
    """As `difflib.SequenceMatcher.get_opcodes`."""
    return _Matcher(old, new).get_opcodes()


def unified_diff(before: str, after: str, old_name: str, new_name: str) -> Iterator[str]:
    """Each line has the line end that it has in its file."""
    old, new = split_lines(before), split_lines(after)
    yield from (f"--- {old_name}\n", f"+++ {new_name}\n")
    for hunk in _Matcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        for verb, old_start, old_end, new_start, new_end in hunk:
            lines = [(" " if verb == "equal" else "-") + line for line in old[old_start:old_end]]
            lines += ["+" + line for line in new[new_start:new_end] if verb != "equal"]
            for line in lines:
                yield from (
                    [line]
                    if line.endswith("\n")
                    else [line + "\n", "\\ No newline at end of file\n"]
                )


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def with_line_ends_of(original: str, edited: str, newline: str) -> str:
    """`edited`, which has LF only: lines that `original` has get its ends, others `newline`."""
    if "\r\n" not in original:
        return edited.replace("\n", newline)
    old, new = split_lines(original), split_lines(edited)
    result = [line.replace("\n", newline) for line in new]
    for verb, old_start, old_end, start, end in opcodes(
        [line.replace("\r\n", "\n") for line in old], new
    ):
        if verb == "equal":
            result[start:end] = old[old_start:old_end]
    return "".join(result)
