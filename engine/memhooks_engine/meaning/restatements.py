"""Short documents that say what an earlier one does."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memhooks_engine.meaning.model import WHY_NOT, NoModel, Progress, readiness
from memhooks_engine.meaning.words import NOT, Word, Wording, is_readable, stems_of, word_of

_LEAST_COSINE = 0.70
_SURE_COSINE = 0.80  # Below it, the titles may differ by one word only.
_LEAST_FOR_SYNONYMS = 0.6
_CANDIDATES = 3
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
        ours, theirs = ({*_NUMBER.findall(" ".join(each))} for each in (self, other))
        return ours <= theirs or theirs <= ours

    def words_beyond(self, other: Passage) -> list[Word]:
        """Those of its title that the other has nowhere."""
        known = {
            word_of(word).stem.casefold()[:_PREFIX] for word in re.findall(r"[\w']+", other.opening)
        }
        text = other.opening.casefold()
        return [
            word
            for word in Wording.of(self.title).words
            if word.stem not in _GENERIC
            and word.stem.casefold()[:_PREFIX] not in known
            and not (word.is_name and word.written.casefold() in text)
        ]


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
        from memhooks_engine.meaning import encoder, index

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
    titles = [{*Wording.of(each.title).stems} for each in (one, other)]
    ours, theirs = one.words_beyond(other), other.words_beyond(one)
    if not one.agrees_in_numbers(other) or any(word.stem == NOT for word in (*ours, *theirs)):
        return True
    if cosine < _SURE_COSINE and len(ours) + len(theirs) > 1:
        return True
    if not (ours and theirs):
        return False
    if any(word.is_name for word in ours) and any(word.is_name for word in theirs):
        return True
    phrases = (" ".join(word.written for word in words) for words in (ours, theirs))
    return bool(titles[0] & titles[1]) and closeness(*phrases) < _LEAST_FOR_SYNONYMS
