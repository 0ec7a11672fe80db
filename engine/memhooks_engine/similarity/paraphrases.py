"""Whether two texts that the model finds close ask the same, judged by where they differ."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.similarity.rewording import NEGATIONS, differing_parts
from memhooks_engine.similarity.vetoes import (
    SYNONYM,
    Closeness,
    differ_plainly,
    has_word_in_other_term,
)
from memhooks_engine.similarity.words import FRAME, Word, Wording

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import Encoder, Vectors

LEAST_COSINE = 0.70  # for two texts to be compared at all
_SAME_NAME = 0.8  # the cosine of two forms of a name, as Postgres and PostgreSQL
# The score's parts: the rounded weights of a logistic regression on the tuning pairs.
_SUBSTITUTION_PENALTY = 0.25
_QUALIFIER_PENALTY = 0.2
_ONE_SIDED = 0.6  # in place of a cosine, where one text only adds words to the other
_LEAST_SCORE = 0.9


class Candidate(NamedTuple):
    """One text of a pair, as words and as the model's vector."""

    wording: Wording
    vector: Vectors


def asks_the_same(one: Candidate, other: Candidate, encoder: Encoder) -> bool:
    """Whether two texts, whose cosine is at least LEAST_COSINE, are paraphrases.

    Checks of the words can veto the pair. Otherwise it is scored: the cosine, less penalties for
    words that only one text has, plus the closeness of the parts that differ.
    """
    ours = one.wording
    theirs = other.wording
    closeness = encoder.closeness
    if differ_plainly(ours, theirs, closeness):
        return False
    our_own = _own_words(ours, theirs)
    their_own = _own_words(theirs, ours)
    if _is_bare_negation(our_own, their_own) or _is_bare_negation(their_own, our_own):
        return False
    our_extra = _without_partner(our_own, their_own, ours, closeness)
    their_extra = _without_partner(their_own, our_own, theirs, closeness)
    if _has_proper_name(our_extra, ours) or _has_proper_name(their_extra, theirs):
        return False
    if min(len(our_extra), len(their_extra)) > 1 and has_word_in_other_term(ours, theirs):
        return False
    apart = one.vector - other.vector
    score = float(one.vector @ other.vector)
    score -= min(
        _distance_added(our_extra, apart, encoder), _distance_added(their_extra, -apart, encoder)
    )
    if (our_extra or their_extra) and _is_substitution(ours, theirs):
        score -= _SUBSTITUTION_PENALTY
    if _qualified_words(ours, our_extra) & _qualified_words(theirs, their_extra):
        score -= _QUALIFIER_PENALTY
    our_rest = _unshared_text(ours, theirs)
    their_rest = _unshared_text(theirs, ours)
    score += closeness(our_rest, their_rest) if our_rest and their_rest else _ONE_SIDED
    return score >= _LEAST_SCORE


def _distance_added(extra: list[Word], apart: Vectors, encoder: Encoder) -> float:
    """How far the weightiest of these words draws its text away from the other."""
    return max(
        (float(encoder.phrase_vector(word.written.lower()) @ apart) for word in extra), default=0
    )


def _unshared_text(wording: Wording, other: Wording) -> str:
    shared = set(other.stems)
    return " ".join(word.written.lower() for word in wording.words if word.stem not in shared)


def _own_words(wording: Wording, other: Wording) -> list[Word]:
    """The words of its subject that the other text lacks."""
    known = {word.written.casefold() for word in other.words} | {*other.stems}
    return [
        word
        for word in wording.words
        if not (word.is_name or word.stem in FRAME or known & {word.stem, word.written.casefold()})
    ]


def _is_bare_negation(own: list[Word], other_own: list[Word]) -> bool:
    """Whether it says "not", and the other has no word for it, as "dropped" for "not kept"."""
    return not other_own and any(word.stem in NEGATIONS for word in own)


def _has_proper_name(words: list[Word], wording: Wording) -> bool:
    return any(word.written in wording.capitalized for word in words)


def _without_partner(
    own: list[Word], other_own: list[Word], wording: Wording, closeness: Closeness
) -> list[Word]:
    """Those of `own` that have no synonym among the other text's own words."""

    def has_partner(word: Word) -> bool:
        if word.stem in NEGATIONS and any(other.stem in NEGATIONS for other in other_own):
            return True
        least = _SAME_NAME if word.written in wording.capitalized else SYNONYM
        return any(closeness(word.written.lower(), o.written.lower()) >= least for o in other_own)

    return [word for word in own if not has_partner(word)]


def _is_substitution(ours: Wording, theirs: Wording) -> bool:
    """Whether only a word or two are replaced. People who reword change more than that."""
    one, other = differing_parts(ours.stems, theirs.stems)
    if not (one and other):
        return False
    return max(len(one), len(other)) <= 2 or (
        len(one) == len(other) and sum(a != b for a, b in zip(one, other, strict=True)) <= 2
    )


def _qualified_words(wording: Wording, extra: list[Word]) -> set[str]:
    """What its extra words stand before, as "pool" in "thread pool"."""
    return {after.stem for word, after in pairwise(wording.words) if word in extra} - FRAME
