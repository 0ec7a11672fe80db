"""Short documents that say what an earlier one does."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from memhooks_engine.similarity.model import WHY_NOT, NoModel, Progress, readiness
from memhooks_engine.similarity.words import NOT, Word, Wording, is_readable, stems_of

_LEAST_COSINE = 0.70
_SURE_COSINE = 0.80  # Below it, the titles may differ by one word only.
_LEAST_FOR_SYNONYMS = 0.6
_LEAST_FOR_AN_EDIT = 85  # per cent of the characters
_CANDIDATES = 3
_LEAD = 200  # characters
_SENTENCE_END = re.compile(r"[.?!] ")
_OPENING = 1000  # characters; more than the model reads
_PREFIX = 6  # letters that two forms of a word share, as Postgres and PostgreSQL do
_GENERIC = stems_of(
    "use choose adopt pick decide decision keep store storage always how why for with in to as "
    "policy rule guide convention approach strategy"
)
_NUMBER = re.compile(r"\d+")


class Passage(NamedTuple):
    title: str
    text: str

    @property
    def opening(self) -> str:
        return f"{self.title}. {self.text[:_OPENING]}"

    def agrees_in_numbers(self, other: Passage) -> bool:
        """One may give more of them, but not others."""
        ours, theirs = _gist(self).numbers, _gist(other).numbers
        return ours <= theirs or theirs <= ours


class _Gist(NamedTuple):
    numbers: set[str]
    title: dict[str, Word]  # its telling words, by their beginnings
    lead: set[str]  # the beginnings of the words in its title and its first sentence


@functools.lru_cache(maxsize=4096)
def _gist(passage: Passage) -> _Gist:
    def beginning(word: Word) -> str:
        return word.stem.casefold()[: None if _NUMBER.search(word.stem) else _PREFIX]

    title = {beginning(w): w for w in Wording.of(passage.title).words if w.stem not in _GENERIC}
    sentence = _SENTENCE_END.split(passage.text[:_LEAD], 1)[0]
    lead = {*title, *map(beginning, Wording.of(sentence).words)}
    return _Gist({*_NUMBER.findall(" ".join(passage))}, title, lead)


class Restatements:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self.unchecked = ""  # why passages that were given could not be compared

    def among(self, passages: Sequence[Passage]) -> dict[int, list[int]]:
        """By position: the earlier passages that each restates, the closest first."""
        places = {p.opening: n for n, p in enumerate(passages) if p.text and is_readable(p.opening)}
        if len(places) < 2:
            return {}
        if (state := readiness()) != "ready":
            self.unchecked = WHY_NOT.get(state, "")
            return {}
        from memhooks_engine.similarity import encoder, index

        try:
            model = encoder.load_encoder()
        except NoModel as error:
            self.unchecked = str(error)
            return {}
        texts = list(places)
        vectors = index.Index(model, texts, None, self._progress)
        return {
            places[text]: [
                places[other]
                for other, cosine in near
                if not _differ(
                    passages[places[text]], passages[places[other]], cosine, model.closeness
                )
            ]
            for text, near in vectors.nearest_before(texts, 1, _CANDIDATES, _LEAST_COSINE)
        }


def _differ(
    one: Passage, other: Passage, cosine: float, closeness: Callable[[str, str], float]
) -> bool:
    """Texts on one subject, or from one template, lie close. Their titles tell them apart."""
    first, second = _gist(one), _gist(other)
    ours, theirs = (
        [word for start, word in own.title.items() if start not in rest.lead]
        for own, rest in ((first, second), (second, first))
    )
    if not one.agrees_in_numbers(other) or any(word.stem == NOT for word in (*ours, *theirs)):
        return True
    if fuzz.ratio(one.text[:_OPENING], other.text[:_OPENING], score_cutoff=_LEAST_FOR_AN_EDIT):
        # Nearly one text under two titles, unless the words that differ fill a template's blanks.
        ours, theirs = (
            [word for word in words if word.written.lower() in own.text.lower()]
            for words, own in ((ours, one), (theirs, other))
        )
        if len(one.text) >= _LEAD // 2 and not (ours and theirs):
            return False
    elif len(ours) + len(theirs) > (1 if cosine < _SURE_COSINE else 3):
        return True
    ours, theirs = (
        [word for start, word in own.title.items() if start not in rest.title]
        for own, rest in ((first, second), (second, first))
    )
    if not (ours and theirs):
        return False
    if any(word.is_name for word in ours) and any(word.is_name for word in theirs):
        return True
    words = [each.title.casefold().split() for each in (one, other)]
    are_parallel = any(words[0][end] == words[1][end] for end in (0, -1))
    pairs = itertools.product(ours, theirs)
    return are_parallel and all(
        closeness(a.written, b.written) < _LEAST_FOR_SYNONYMS for a, b in pairs
    )
