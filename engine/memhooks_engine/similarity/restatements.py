"""Finding the short documents that are about the same thing, and whether they agree on it."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, Progress
from memhooks_engine.similarity.rewording import AFFIRMATIONS, NEGATIONS, is_same_word
from memhooks_engine.similarity.vetoes import opposites_of
from memhooks_engine.similarity.words import FRAME, Word, is_readable, stems_of, words_in

_LEAST_COSINE = 0.70
_SURE_COSINE = 0.80  # Below it, the titles may differ by one word only.
_LEAST_FOR_SYNONYMS = 0.6
_LEAST_FOR_AN_EDIT = 85  # per cent of the characters
_LEAST_UNDER_ONE_TITLE = 75  # per cent of the words
_CANDIDATES = 3  # earlier passages that are compared with each one
_LEAD = 200  # characters
_FIRST_WORDS = 8  # Passages that begin with the same ones are compared.
_FEWEST_WORDS = 3  # A shorter text says nothing without its title.
_MOST_IN_A_NEGATION = 3  # words, as in "ne … pas encore"
_SENTENCE_END = re.compile(r"[.?!] ")
_OPENING = 1000  # characters; more than the model reads
_PREFIX = 6  # letters that two forms of a word share, as Postgres and PostgreSQL do
_GENERIC = stems_of(
    "use choose adopt pick decide decision keep store storage always how why for with in to as "
    "policy rule guide convention approach strategy"
)
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


class Passage(NamedTuple):
    """The title and text of a memory, for comparing it with others."""

    title: str
    text: str

    @property
    def opening(self) -> str:
        return f"{self.title}. {self.text[:_OPENING]}"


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
    ours = [word for word in _subject_words(one) if word.stem not in FRAME]
    theirs = [word for word in _subject_words(other) if word.stem not in FRAME]
    if len(ours) != len(theirs) or len(ours) < _FEWEST_WORDS:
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


def _subject_words(text: str) -> list[Word]:
    """The words that two texts share although they contradict each other."""
    return [
        word
        for word in words_in(text)
        if not (word.stem in NEGATIONS or word.stem in AFFIRMATIONS or word.stem[0].isdigit())
    ]


def _subject(text: str) -> tuple[str, ...]:
    return tuple(word.stem.casefold() for word in _subject_words(text))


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
        if len(start) >= _FEWEST_WORDS:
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


class _Gist(NamedTuple):
    title: dict[str, Word]  # its telling words, by their beginnings
    lead: set[str]  # the beginnings of the words in its title and its first sentence


@functools.lru_cache(maxsize=4096)
def _gist(passage: Passage) -> _Gist:
    def beginning(word: Word) -> str:
        return word.stem.casefold()[: None if _DIGIT.search(word.stem) else _PREFIX]

    title = {beginning(w): w for w in _subject_words(passage.title) if w.stem not in _GENERIC}
    sentence = _SENTENCE_END.split(passage.text[:_LEAD], 1)[0]
    return _Gist(title, {*title, *map(beginning, words_in(sentence))})


class Restatements:
    """Compares passages with the sentence model, and remembers why if it could not."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.unchecked = ""  # why passages that were given could not be compared

    def among(self, passages: Sequence[Passage]) -> dict[int, list[int]]:
        """By position: the earlier passages on the same subject as each, the closest first."""
        places = {p.opening: n for n, p in enumerate(passages) if p.text and is_readable(p.opening)}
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
    """Texts from one field, or from one template, lie close. Their titles tell them apart."""
    ours = _not_in_lead(one, other)
    theirs = _not_in_lead(other, one)
    if fuzz.ratio(one.text[:_OPENING], other.text[:_OPENING], score_cutoff=_LEAST_FOR_AN_EDIT):
        # Nearly one text under two titles, unless the words that differ fill a template's blanks.
        fills_blanks = _is_any_in(ours, one.text) and _is_any_in(theirs, other.text)
        if len(one.text) >= _LEAD // 2 and not fills_blanks:
            return False
    elif len(ours) + len(theirs) > (1 if cosine < _SURE_COSINE else 3):
        return True
    return _titles_exclude_each_other(one, other, closeness)


def _not_in_lead(one: Passage, other: Passage) -> list[Word]:
    """The words of one's title that neither the other's title nor its first sentence has."""
    return [word for start, word in _gist(one).title.items() if start not in _gist(other).lead]


def _not_in_title(one: Passage, other: Passage) -> list[Word]:
    return [word for start, word in _gist(one).title.items() if start not in _gist(other).title]


def _is_any_in(words: Sequence[Word], text: str) -> bool:
    return any(word.written.lower() in text.lower() for word in words)


def _titles_exclude_each_other(
    one: Passage, other: Passage, closeness: Callable[[str, str], float]
) -> bool:
    """Each names something of its own, or they are one phrase with words that are no synonyms."""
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
