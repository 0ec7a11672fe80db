"""Tell by words alone that a text is another one slightly reworded, or its opposite.

A score cannot: "enable X" and "disable X" score higher than most true rewordings. So two texts are
alike only if every word that carries meaning has its partner in the other.
"""

import re

from rapidfuzz.distance import Postfix, Prefix

from memhooks_engine.similarity.typos import is_typo
from memhooks_engine.similarity.words import NOT, OF, Word, Wording, stems_of, word_of

MOST_RIVALS = 50  # Each text is compared with at most so many, which keeps the work linear.
NEGATIONS = stems_of(f"{NOT} no never without не нет ни 不 没 未 无")
AFFIRMATIONS = stems_of("always with всегда 有")
_NEGATED = re.compile(r"^(?:un|dis|non|en(?=abl))(?=[a-z]{3})")
_JOINERS = stems_of("and or vs versus и или 和 与 或 是")  # Their sides may change places.
_SYMMETRIC = stems_of("differ difference between compare conflict interact relate")
# Russian moves a phrase that starts with one of these freely, and means the same.
_MOVABLE = stems_of(
    """в во на для при после перед до из с со к по у без через здесь тут там сейчас
    где куда откуда как когда почему зачем мы я"""
)
_INSTEAD_OF = [word_of("instead").stem, OF]
_LONGEST_SIDE = 4  # words


def is_same_word(one: Word, other: Word) -> bool:
    """Whether two words differ at most in their ending, or by a typo."""
    if one.is_name != other.is_name:
        return one.written.casefold() == other.written.casefold()
    if one.stem == other.stem:
        return True
    is_english = not one.is_name and one.stem.isascii()
    return is_english and is_typo(one.stem, other.stem, in_prose=True)


def differing_parts(one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
    """Both lists without the start and the end that they share."""
    start = Prefix.similarity(one, other)
    end = Postfix.similarity(one[start:], other[start:])
    return one[start : len(one) - end], other[start : len(other) - end]


def rewording_key(wording: Wording) -> str:
    """A key that rewordings of one text share; empty for a text too short to tell."""
    stems = (word.stem.casefold() for word in wording.words if word.stem != OF)
    starts = sorted(stem[:2] if stem.isalpha() and stem.isascii() else stem for stem in stems)
    return " ".join(starts) if len(wording.words) >= 2 else ""


def is_reworded(ours: Wording, theirs: Wording) -> bool:
    """Whether they have the same words, in an order that means the same."""
    if not ours.shares_names_with(theirs):
        return False
    if len(ours.words) == len(theirs.words) and all(map(is_same_word, ours.words, theirs.words)):
        return True
    # Order carries meaning, so words may move only in the ways that are known not to change it.
    one, other = differing_parts(ours.stems, theirs.stems)
    if _is_passive_of(ours, theirs, one, other) or _is_passive_of(theirs, ours, other, one):
        return True
    return _turns_around(one, other) or _turns_around(other, one)


def _is_passive_of(active: Wording, passive: Wording, one: list[str], other: list[str]) -> bool:
    """Whether one is the passive of the other, as "X was chosen" is of "choose X"."""
    if active.passive or not passive.passive or not one or other != [*one[1:], one[0]]:
        return False
    forms = {w.written.casefold() for w in (*active.words, *passive.words) if w.stem == one[0]}
    return len(forms) > 1


def _turns_around(one: list[str], other: list[str]) -> bool:
    """Whether two parts swap around a joining word, which keeps the meaning.

    "policy for webhooks" is "webhook policy", and "bugs and faults" is "faults and bugs".
    """
    return any(
        other == [*one[place + 1 :], *([] if word == OF else [word]), *one[:place]]
        for place, word in enumerate(one[:20])
        if (word == OF or word in _JOINERS) and 0 < place < len(one) - 1
    )


def _without_negations(wording: Wording) -> tuple[list[str], int]:
    """Its stems without the negations, and how many those were."""
    stems = []
    negations = 0
    for word in wording.words:
        if word.stem in NEGATIONS or word.stem == "non":
            negations += 1
        elif word.stem not in AFFIRMATIONS:
            bare = word.stem if word.is_name else _NEGATED.sub("", word.stem)
            stems.append(bare)
            # "enable" loses its prefix only so that it matches "disable".
            if bare != word.stem and not word.stem.startswith("en"):
                negations += 1
    return stems, negations


def opposite_key(wording: Wording) -> str:
    """A key that a text shares with its opposite; empty for a text too short to tell."""
    stems = _without_negations(wording)[0]
    return " ".join(sorted(stems)) if len(stems) >= 2 else ""


def is_opposite(ours: Wording, theirs: Wording) -> bool:
    """Whether they differ only by a negation, or only by swapping two sides."""
    one, our_negations = _without_negations(ours)
    other, their_negations = _without_negations(theirs)
    if (our_negations - their_negations) % 2:
        return one == other
    return ours.passive == theirs.passive and swaps_sides(one, other)


def swaps_sides(one: list[str], other: list[str]) -> bool:
    """Whether two things have changed places, as in "A calls B" and "B calls A"."""
    if _SYMMETRIC.intersection(one):
        return False
    one, other = differing_parts(one, other)
    if _MOVABLE.intersection([*one[:1], *other[:1]]):
        return False
    sides = range(1, _LONGEST_SIDE + 1)
    return any(
        other == [*one[-right:], *link, *one[:left]]
        for left in sides
        for right in sides
        if (link := one[left:-right]) and _is_directed(link)
    )


def _is_directed(link: list[str]) -> bool:
    """Whether the words between two things give them an order, as "calls" does and "and" not."""
    return link[-2:] == _INSTEAD_OF or (OF not in link and _JOINERS.isdisjoint(link))
