"""Tell by their words how two texts on one subject may contradict each other."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.similarity.rewording import AFFIRMATIONS, NEGATIONS, is_same_word
from memhooks_engine.similarity.vetoes import opposites_of
from memhooks_engine.similarity.words import FRAME, Word, words_in

FEWEST_WORDS = 3  # A shorter text says nothing without its title.
OPENING = 1000  # characters; more than the model reads
_MOST_IN_A_NEGATION = 3  # words, as in "ne … pas encore"
_NUMBER = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class Passage(NamedTuple):
    """The title and text of a memory, for comparing it with others."""

    title: str
    text: str

    @property
    def opening(self) -> str:
        return f"{self.title}. {self.text[:OPENING]}"


def disagreement(one: Passage, other: Passage) -> str:
    """How two passages on one subject may contradict each other; empty if words show no way."""
    whole = [f"{passage.title}. {passage.text}" for passage in (one, other)]
    return (
        disagreement_of_texts(one.text, other.text)
        or disagreement_of_texts(*whole)
        or _one_word_replaced(one.text, other.text)
        or _few_words_added(one.text, other.text)
    )


def has_same_words(one: str, other: str) -> bool:
    """Whether two texts differ at most in case, punctuation, endings and words like "the"."""
    return [word.stem for word in words_in(one)] == [word.stem for word in words_in(other)]


def _few_words_added(one: str, other: str) -> str:
    """Name the few words that only one text has: they may be a negation that no list knows."""
    shorter, longer = sorted((words_in(one), words_in(other)), key=len)
    if len(longer) - len(shorter) > _MOST_IN_A_NEGATION:
        return ""
    added = []
    matched = 0
    for word in longer:
        if matched < len(shorter) and word.stem == shorter[matched].stem:
            matched += 1
        elif word.stem not in FRAME:
            added.append(word.written)
    if not added or matched < len(shorter):
        return ""
    return f"only one says {listed(added, quoted)}"


def _one_word_replaced(one: str, other: str) -> str:
    """Name the one word that differs: it may be a number or an opposite that no list knows."""
    ours = [word for word in subject_words(one) if word.stem not in FRAME]
    theirs = [word for word in subject_words(other) if word.stem not in FRAME]
    if len(ours) != len(theirs) or len(ours) < FEWEST_WORDS:
        return ""
    differing = [(a, b) for a, b in zip(ours, theirs, strict=True) if not is_same_word(a, b)]
    if len(differing) != 1:
        return ""
    word, rival = differing[0]
    return f"one says {quoted(word.written)}, the other {quoted(rival.written)}"


def disagreement_of_texts(one: str, other: str) -> str:
    """A clause such as "they differ by a negation"; empty if nothing of the kind differs."""
    if one == other:
        return ""
    ours = words_in(one)
    theirs = words_in(other)
    if _negated(ours) != _negated(theirs):
        return "they differ by a negation"
    our_numbers = _numbers(one, ours)
    their_numbers = _numbers(other, theirs)
    if our_numbers != their_numbers:
        if set(our_numbers) == set(their_numbers):
            return "they give the same numbers in another order"
        only_ours = [number for number in our_numbers if number not in their_numbers]
        only_theirs = [number for number in their_numbers if number not in our_numbers]
        if only_ours and only_theirs:
            return (
                f"one gives {listed(only_ours, limit=3)}, the other {listed(only_theirs, limit=3)}"
            )
        return f"only one gives {listed(only_ours or only_theirs, limit=3)}"
    only_in_one = _unshared(ours, theirs)
    only_in_other = _unshared(theirs, ours)
    for words, rivals in (only_in_one, only_in_other), (only_in_other, only_in_one):
        for stem, written in words.items():
            for opposite in sorted(opposites_of(stem).intersection(rivals)):
                return f"one says {quoted(written)}, the other {quoted(rivals[opposite])}"
    return ""


def _negated(words: Sequence[Word]) -> set[str]:
    """The word that each negation applies to: "deploy" in "must never be deployed"."""
    stems = [word.stem for word in words if word.stem not in FRAME]
    pairs = itertools.pairwise([*stems, ""])
    return {following for stem, following in pairs if stem in NEGATIONS}


def _numbers(text: str, words: Sequence[Word]) -> list[str]:
    """Each number once, in order, whether it is written in digits or as a word."""
    spelled = [word.stem for word in words if word.stem.isdigit()]
    in_digits = _NUMBER.findall(_THOUSANDS.sub("", text))
    return list(dict.fromkeys(in_digits + [each for each in spelled if each not in text]))


def _unshared(words: Sequence[Word], others: Sequence[Word]) -> dict[str, str]:
    """How each stem that `others` lack is written."""
    shared = FRAME.union(word.stem for word in others)
    return {word.stem: word.written for word in words if word.stem not in shared}


def subject_words(text: str) -> list[Word]:
    """The words that two texts share although they contradict each other."""
    return [
        word
        for word in words_in(text)
        if not (word.stem in NEGATIONS or word.stem in AFFIRMATIONS or word.stem[0].isdigit())
    ]
