"""Whether one word is a mistyped form of another.

`close_matches` suggests what a person may have meant, so it is generous. `is_typo` is for rules
that report a finding, so it accepts only those slips that seldom make another real word.
"""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from memhooks_engine.similarity.words import stem

_SHORT_WORD = 3  # letters; any slip in a shorter one makes another word
_LONG_WORD = 8  # letters; from here on, few real words are one slip apart
_MEDIUM_WORD = 5
_LONGEST_ENDING = 3  # edits between two forms of a word, as "entity" and "entities"
_NUMBER = re.compile(r"\d+")


def close_matches(typed: str, known: Iterable[str]) -> list[str]:
    """The `known` words that `typed` may stand for, nearest first, whatever their case.

    They are a slip away (two in a long word), or have another ending. `v2` is no slip for `v1`.
    """
    if len(typed) < _SHORT_WORD:
        allowed = 0
    elif len(typed) < _LONG_WORD:
        allowed = 1
    else:
        allowed = 2
    near = process.extract(
        typed,
        list(known),
        scorer=OSA.distance,
        processor=str.casefold,
        score_cutoff=_LONGEST_ENDING if allowed else 0,
        limit=None,
    )
    return [
        word
        for word, distance, _ in near
        if _NUMBER.findall(word) == _NUMBER.findall(typed)
        and (distance <= allowed or _are_forms_of_one_word(typed.casefold(), word.casefold()))
    ]


def _are_forms_of_one_word(one: str, other: str) -> bool:
    return one[:_SHORT_WORD] == other[:_SHORT_WORD] and stem(one) == stem(other)


def is_typo(typed: str, word: str, *, in_prose: bool = False) -> bool:
    """Whether `typed` is `word` with one letter added, missing or wrong, or with two swapped.

    Among a few names, such as roles, that is enough. `in_prose` any word may be meant, and
    "stale" is no slip for "stable", so only a long word may differ in the letters that it has.
    """
    if OSA.distance(typed, word, score_cutoff=1) != 1 or not (typed + word).isalpha():
        return False
    is_swap = sorted(typed) == sorted(word)
    has_same_ends = typed[0] == word[0] and typed[-1] == word[-1]
    if in_prose:
        length = min(len(typed), len(word))
        if set(typed) == set(word) and length > _MEDIUM_WORD:  # swapped or doubled
            return is_swap or has_same_ends
        return length >= _LONG_WORD and has_same_ends
    if len(typed) == len(word) and not is_swap:  # "reviewee" is not "reviewer"
        return len(word) > _MEDIUM_WORD and has_same_ends
    return len(word) >= _MEDIUM_WORD and typed[0] == word[0]
