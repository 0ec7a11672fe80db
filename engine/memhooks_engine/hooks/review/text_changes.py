"""Show how a text changed: which sentences were replaced, and which words within them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from memhooks_engine.core.diffing import opcodes
from memhooks_engine.similarity.word_overlap import UNSPACED

_SENTENCE_BREAK = re.compile(
    r"""
    \n\s*\n                                    # a blank line
    | \n(?=[ \t]*(?:[-*+>|\#]|\d+[.)][ ]|```)) # before a list item, quote, table, heading or fence
    | (?<=[^\d\s][.!?])\s+                     # after a full stop that is not that of "1."
    | (?<=。)
    """,
    re.VERBOSE,
)
# Scripts that are written without spaces are compared character by character.
_TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\s+|.")
_VARIATION_SELECTORS = range(0xE0100, 0xE01F0)

_MIN_SIMILARITY = 60  # of 100, for two sentences to be shown as a rewording
_LOOKAHEAD = 10  # old sentences that a new one is compared with
_CONTEXT = 40  # unchanged characters that are shown on each side of a changed word


class TextRun(NamedTuple):
    """A stretch of a reworded text."""

    change: Literal["kept", "removed", "added"]
    text: str

    @property
    def marked(self) -> str:
        """The text in the notation of `git diff --word-diff`."""
        if self.change == "removed":
            return f"[-{self.text}-]"
        if self.change == "added":
            return f"{{+{self.text}+}}"
        return self.text


class TextChange(NamedTuple):
    """A text that was added, removed or reworded. The side that it lacks is empty."""

    before: str = ""
    after: str = ""

    @property
    def is_rewording(self) -> bool:
        return bool(self.before and self.after)

    def runs(self) -> list[TextRun]:
        """The changed words with the words around them. Long unchanged stretches become `…`."""
        runs = list(_compare_words(self.before, self.after))
        for number, run in enumerate(runs):
            if run.change == "kept":
                is_last = number == len(runs) - 1
                runs[number] = TextRun("kept", _abridge(run.text, number == 0, is_last))
        return runs

    @property
    def marked(self) -> str:
        return "".join(run.marked for run in self.runs())


def _compare_words(before: str, after: str) -> Iterator[TextRun]:
    old = _TOKEN.findall(before)
    new = _TOKEN.findall(after)
    removed = added = ""
    for tag, old_start, old_end, new_start, new_end in opcodes(old, new):
        old_text = "".join(old[old_start:old_end])
        new_text = "".join(new[new_start:new_end])
        # A space between two changed words belongs to the change, or it would be chopped up.
        is_between_changes = old_text.isspace() and (removed or added)
        if tag != "equal" or is_between_changes:
            removed += old_text
            added += new_text
        else:
            yield from _replacement(removed, added)
            yield TextRun("kept", old_text)
            removed = added = ""
    yield from _replacement(removed, added)


def _replacement(removed: str, added: str) -> Iterator[TextRun]:
    if removed:
        yield TextRun("removed", removed)
    if added:
        yield TextRun("added", added)


def _abridge(text: str, is_first: bool, is_last: bool) -> str:
    if len(text) <= 2 * _CONTEXT:
        return text
    head = "" if is_first else text[:_CONTEXT].rsplit(" ", 1)[0] + " "
    tail = "" if is_last else " " + text[-_CONTEXT:].split(" ", 1)[-1]
    return f"{head}…{tail}"


def sentence_changes(before: str, after: str) -> list[TextChange]:
    """The sentences that were added, removed or reworded. Wrapping lines anew changes none."""
    old = _sentences(before)
    new = _sentences(after)
    changes: list[TextChange] = []
    for tag, old_start, old_end, new_start, new_end in opcodes(old, new):
        if tag != "equal":
            changes += _pair_up(old[old_start:old_end], new[new_start:new_end])
    return changes


def _sentences(text: str) -> list[str]:
    return [" ".join(part.split()) for part in _SENTENCE_BREAK.split(text) if part.strip()]


def _pair_up(removed: Sequence[str], added: Sequence[str]) -> Iterator[TextChange]:
    """Match each added sentence to a removed one that is much like it, keeping their order."""
    start = 0
    for sentence in added:
        candidates = removed[start : start + _LOOKAHEAD]
        match = process.extractOne(
            sentence, candidates, scorer=fuzz.ratio, score_cutoff=_MIN_SIMILARITY
        )
        if match is None:
            yield TextChange(after=sentence)
            continue
        original, _score, position = match
        yield from (TextChange(before=skipped) for skipped in candidates[:position])
        yield TextChange(original, sentence)
        start += position + 1
    yield from (TextChange(before=sentence) for sentence in removed[start:])


def reveal_invisible(text: str) -> str:
    """Spell out, as `<U+200B>`, the characters that an agent reads but a person cannot see."""
    if text.isascii():
        return text
    return "".join(f"<U+{ord(each):04X}>" if _is_invisible(each) else each for each in text)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or ord(character) in _VARIATION_SELECTORS
