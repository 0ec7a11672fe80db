"""Compare two sequences or texts: opcodes, unified diffs, and keeping a file's line ends."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from memhooks_engine.core.lines import BOM, split_lines

Opcode = tuple[str, int, int, int, int]
_MAX_PAIRS = 1_000_000
_INVISIBLE_NAMES = {BOM: "BOM", "\r": "CR", "\t": "tab"}


class _Matcher(SequenceMatcher[Hashable]):
    """A matcher that uses rapidfuzz for long inputs, where difflib can be quadratic."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        super().__init__(None, old, new)
        self._old = old
        self._new = new

    def get_opcodes(self) -> list[Any]:
        if len(self._old) * len(self._new) <= _MAX_PAIRS:
            return super().get_opcodes()
        from rapidfuzz.distance import Levenshtein  # It is slow to import, and rarely needed.

        # rapidfuzz would compare the items by their hashes, which may collide.
        numbers: dict[Hashable, int] = {}
        old = [numbers.setdefault(item, len(numbers)) for item in self._old]
        new = [numbers.setdefault(item, len(numbers)) for item in self._new]
        return Levenshtein.opcodes(old, new, score_hint=64).as_list()


def opcodes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Opcode]:
    """The steps that turn `old` into `new`, as `difflib.SequenceMatcher.get_opcodes` lists them."""
    return _Matcher(old, new).get_opcodes()


def unified_diff(before: str, after: str, old_name: str, new_name: str) -> Iterator[str]:
    """The lines of a unified diff, each with the line end that it has in its file."""
    old = split_lines(before)
    new = split_lines(after)
    yield f"--- {old_name}\n"
    yield f"+++ {new_name}\n"
    for hunk in _Matcher(old, new).get_grouped_opcodes():
        _, old_first, _, new_first, _ = hunk[0]
        _, _, old_last, _, new_last = hunk[-1]
        yield f"@@ -{_range(old_first, old_last)} +{_range(new_first, new_last)} @@\n"
        for tag, old_start, old_end, new_start, new_end in hunk:
            if tag == "equal":
                yield from _signed(" ", old[old_start:old_end])
            else:
                yield from _signed("-", old[old_start:old_end])
                yield from _signed("+", new[new_start:new_end])


def _signed(sign: str, lines: Sequence[str]) -> Iterator[str]:
    for line in lines:
        if line.endswith("\n"):
            yield sign + line
        else:
            yield f"{sign}{line}\n"
            yield "\\ No newline at end of file\n"


def _range(start: int, end: int) -> str:
    """A hunk's first line and length. An empty one is placed by the line before it."""
    first = start + 1 if end > start else start
    return f"{first},{end - start}"


def reveal_invisible_changes(diff: Iterable[str]) -> Iterator[str]:
    """A diff for people to read, in which no removed line looks the same as an added one.

    In lines that differ only by what cannot be seen, that is spelled out, as in `<BOM>---<CR>`.
    """
    lines = list(diff)
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)  # by sign and visible text
    for line in lines:
        spellings[line[0], _visible(line[1:])].add(line[1:])
    for line in lines:
        sign = line[0]
        text = line[1:]
        twins = spellings["+" if sign == "-" else "-", _visible(text)]
        if sign in "+-" and twins and text not in twins:
            yield f"{sign}{_spelled_out(text)}\n"
        else:
            yield line


def _visible(text: str) -> str:
    return "".join(filter(str.isprintable, text)).replace(" ", "")


def _spelled_out(line: str) -> str:
    """A line without its line feed, with names for its invisible characters and final spaces."""
    text = line.removesuffix("\n")
    end = len(text.rstrip())
    parts = []
    for position, character in enumerate(text):
        if character == " " and position >= end:
            parts.append("<space>")
        elif character.isprintable():
            parts.append(character)
        else:
            parts.append(f"<{_INVISIBLE_NAMES.get(character, f'U+{ord(character):04X}')}>")
    return "".join(parts)


def with_line_ends_of(original: str, edited: str, newline: str) -> str:
    """Restore line ends to `edited`, which has LF only. Lines that are new get `newline`."""
    if "\r\n" not in original:
        return edited.replace("\n", newline)
    old = split_lines(original)
    new = split_lines(edited)
    old_with_lf = [line.replace("\r\n", "\n") for line in old]
    result = [line.replace("\n", newline) for line in new]
    for tag, old_start, old_end, start, end in opcodes(old_with_lf, new):
        if tag == "equal":
            result[start:end] = old[old_start:old_end]
    return "".join(result)
