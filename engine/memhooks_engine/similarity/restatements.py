"""Find the memories that are about the same thing, by their words or with the sentence model."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from memhooks_engine.similarity.contradictions import FEWEST_WORDS, OPENING, Passage, subject_words
from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, Progress
from memhooks_engine.similarity.words import Word, is_readable, stems_of, words_in

_LEAST_COSINE = 0.70  # for two passages to be compared at all
_SURE_COSINE = 0.80  # Below it, the titles may differ by one word only.
_LEAST_FOR_SYNONYMS = 0.6  # the cosine of two words
_LEAST_FOR_AN_EDIT = 85  # per cent of the characters
_LEAST_UNDER_ONE_TITLE = 75  # per cent of the words
_CANDIDATES = 3  # earlier passages that are compared with each one
_LEAD = 200  # characters, in which a text is expected to name its subject
_FIRST_WORDS = 8  # Passages that begin with the same ones are compared.
_SENTENCE_END = re.compile(r"[.?!] ")
_PREFIX = 6  # letters that two forms of a word share, as Postgres and PostgreSQL do
# Words that a title may have whatever its subject.
_GENERIC = stems_of(
    "use choose adopt pick decide decision keep store storage always how why for with in to as "
    "policy rule guide convention approach strategy"
)
_DIGIT = re.compile(r"\d")


def _subject(text: str) -> tuple[str, ...]:
    return tuple(word.stem.casefold() for word in subject_words(text))


def alike_by_words(passages: Sequence[Passage]) -> Iterator[list[int]]:
    """For each passage, the positions of earlier ones with much the same words.

    Negations and numbers are not counted. The titles must be the same and the texts close, or
    the texts the same and the titles no template filled in otherwise.
    """
    by_title: dict[tuple[str, ...], list[int]] = {}
    by_start: dict[tuple[str, ...], list[int]] = {}
    for number, passage in enumerate(passages):
        alike = []
        if passage.title:
            namesakes = by_title.setdefault(_subject(passage.title) or (passage.title,), [])
            alike += [n for n in namesakes[:_CANDIDATES] if _is_close(passage, passages[n])]
            namesakes.append(number)
        start = _subject(passage.text[:_LEAD])[:_FIRST_WORDS]
        if len(start) >= FEWEST_WORDS:
            rivals = by_start.setdefault(start, [])
            alike += [n for n in rivals[:_CANDIDATES] if _has_same_text(passage, passages[n])]
            rivals.append(number)
        yield alike


def _is_close(one: Passage, other: Passage) -> bool:
    ratio = fuzz.token_set_ratio(one.opening.lower(), other.opening.lower())
    return ratio >= _LEAST_UNDER_ONE_TITLE


def _has_same_text(one: Passage, other: Passage) -> bool:
    ours = _subject(one.title)
    theirs = _subject(other.title)
    # As "Staging rate limit" and "Production rate limit", whose numbers are meant to differ.
    is_template = len(ours) == len(theirs) > 1 and len(set(ours) - set(theirs)) == 1
    return not is_template and _subject(one.text) == _subject(other.text)


class _KeyWords(NamedTuple):
    """The words that name a passage's subject."""

    title: dict[str, Word]  # its telling words, by their beginnings
    lead: set[str]  # the beginnings of the words in its title and its first sentence


@functools.lru_cache(maxsize=4096)
def _key_words(passage: Passage) -> _KeyWords:
    def beginning(word: Word) -> str:
        stem = word.stem.casefold()
        return stem if _DIGIT.search(stem) else stem[:_PREFIX]

    title = {beginning(w): w for w in subject_words(passage.title) if w.stem not in _GENERIC}
    sentence = _SENTENCE_END.split(passage.text[:_LEAD], 1)[0]
    return _KeyWords(title, {*title, *map(beginning, words_in(sentence))})


class Restatements:
    """Compares passages with the sentence model, and remembers why if it could not."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.unchecked = ""  # why passages that were given could not be compared

    def among(self, passages: Sequence[Passage]) -> dict[int, list[int]]:
        """By position: the earlier passages on the same subject as each, the closest first."""
        places = {
            passage.opening: place
            for place, passage in enumerate(passages)
            if passage.text and is_readable(passage.opening)
        }
        if len(places) < 2:
            return {}
        try:
            model = load_encoder()
        except NoModel as error:
            self.unchecked = str(error)
            return {}
        texts = list(places)
        vectors = model.index(texts, progress=self._progress)
        found = {}
        for text, near in vectors.nearest_before(texts, 1, _CANDIDATES, _LEAST_COSINE):
            passage = passages[places[text]]
            found[places[text]] = [
                places[other]
                for other, cosine in near
                if not _has_other_subject(passage, passages[places[other]], cosine, model.closeness)
            ]
        return found


def _has_other_subject(
    one: Passage, other: Passage, cosine: float, closeness: Callable[[str, str], float]
) -> bool:
    """Whether their titles tell apart two texts that the model finds close.

    It finds texts from one field close, and those from one template.
    """
    ours = _not_in_lead(one, other)
    theirs = _not_in_lead(other, one)
    if fuzz.ratio(one.text[:OPENING], other.text[:OPENING], score_cutoff=_LEAST_FOR_AN_EDIT):
        # Nearly one text under two titles, unless the words that differ fill a template's blanks.
        fills_blanks = _is_any_in(ours, one.text) and _is_any_in(theirs, other.text)
        if len(one.text) >= _LEAD // 2 and not fills_blanks:
            return False
    else:
        most_differing = 3 if cosine >= _SURE_COSINE else 1
        if len(ours) + len(theirs) > most_differing:
            return True
    return _titles_exclude_each_other(one, other, closeness)


def _not_in_lead(one: Passage, other: Passage) -> list[Word]:
    """The words of one's title that neither the other's title nor its first sentence has."""
    return [
        word for start, word in _key_words(one).title.items() if start not in _key_words(other).lead
    ]


def _not_in_title(one: Passage, other: Passage) -> list[Word]:
    return [
        word
        for start, word in _key_words(one).title.items()
        if start not in _key_words(other).title
    ]


def _is_any_in(words: Sequence[Word], text: str) -> bool:
    return any(word.written.lower() in text.lower() for word in words)


def _titles_exclude_each_other(
    one: Passage, other: Passage, closeness: Callable[[str, str], float]
) -> bool:
    """Whether each title has a name of its own, or one phrase has words that are no synonyms."""
    ours = _not_in_title(one, other)
    theirs = _not_in_title(other, one)
    if not (ours and theirs):
        return False
    if any(word.is_name for word in ours) and any(word.is_name for word in theirs):
        return True
    our_title = one.title.casefold().split()
    their_title = other.title.casefold().split()
    are_parallel = our_title[0] == their_title[0] or our_title[-1] == their_title[-1]
    return are_parallel and all(
        closeness(word.written, rival.written) < _LEAST_FOR_SYNONYMS
        for word, rival in itertools.product(ours, theirs)
    )
