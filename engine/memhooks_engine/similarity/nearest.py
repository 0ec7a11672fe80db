"""Find the nearest texts: by meaning if the sentence model is here, or else by their words.

`ClosestTexts` compares many texts with each other. `Neighbours` searches them for a typed one.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz import fuzz, process, utils

from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, Progress, unreported
from memhooks_engine.similarity.word_overlap import OverlapIndex, words
from memhooks_engine.similarity.words import is_readable

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import VectorIndex

# A text that is less close than this is no neighbour.
_LEAST_COSINE = 0.35
_LEAST_RATIO = 55  # per cent of the characters


class Match(NamedTuple):
    """The closest other text, and how close it is."""

    text: str
    closeness: float  # up to 1: the cosine, or the share of words in common
    by_meaning: bool


class ClosestTexts:
    """Compares all texts when it is made, which is quick given an `earlier` one of similar texts.

    It never downloads the model.
    """

    def __init__(
        self,
        texts: Iterable[str],
        earlier: ClosestTexts | None = None,
        progress: Progress = unreported,
    ) -> None:
        distinct = sorted(set(texts))
        self.why_by_words = ""  # why the model was not used; empty if it was
        self._index: VectorIndex | None = None
        self._by_meaning: dict[str, Match] = {}
        try:
            self._compare_by_meaning(list(filter(is_readable, distinct)), earlier, progress)
        except NoModel as error:
            self.why_by_words = str(error) or "the sentence model is turned off"
        self._by_words = _compare_by_words(distinct, set(distinct) - self._by_meaning.keys())

    def of(self, text: str) -> Match | None:
        """The closest other text. By words, a text that shares none has no match."""
        return self._by_meaning.get(text) or self._by_words.get(text)

    def _compare_by_meaning(
        self, texts: Sequence[str], earlier: ClosestTexts | None, progress: Progress
    ) -> None:
        encoder = load_encoder()
        old_index = earlier._index if earlier else None
        self._index = encoder.index(texts, old_index, progress)

        # An earlier match that is still there can only be beaten by a new text.
        known: dict[str, Match] = {}
        if earlier and old_index and old_index.encoder is encoder:
            known = earlier._by_meaning
        present = set(texts)
        matches = {t: match for t, match in known.items() if t in present and match.text in present}
        new = [text for text in texts if text not in known]
        unmatched = [text for text in texts if text not in matches]
        for asked, among in (list(matches), new), (unmatched, texts):
            for text, other, cosine in self._index.closest_other(asked, among, progress):
                if text not in matches or cosine > matches[text].closeness:
                    matches[text] = Match(other, cosine, by_meaning=True)
        self._by_meaning = matches


def _compare_by_words(texts: Sequence[str], wanted: set[str]) -> dict[str, Match]:
    if not wanted:
        return {}
    words_of = {text: words(text) for text in texts}
    index = OverlapIndex(words_of)
    matches = {}
    for text in wanted:
        others = [(other, share) for other, share in index.alike(words_of[text]) if other != text]
        if others:
            other, share = max(others, key=lambda pair: pair[1])
            matches[text] = Match(other, share, by_meaning=False)
    return matches


class Neighbours:
    """Finds the nearest of some texts. Making one is slow unless there is an `earlier` one."""

    def __init__(
        self,
        texts: Iterable[str],
        earlier: Neighbours | None = None,
        progress: Progress = unreported,
    ) -> None:
        self._texts = list(dict.fromkeys(texts))
        self._index: VectorIndex | None = None
        readable = list(filter(is_readable, self._texts))
        known = earlier._index if earlier else None
        with contextlib.suppress(NoModel):
            self._index = load_encoder().index(readable, known, progress)

    @property
    def by_meaning(self) -> bool:
        return self._index is not None

    def of(self, text: str, count: int = 5) -> list[tuple[str, float]]:
        """The texts nearest to `text`, each with a score up to 1. Unrelated ones are left out."""
        if not text.strip():
            return []
        if self._index and is_readable(text):
            return self._index.nearest(text, count, _LEAST_COSINE)
        found = process.extract(
            text,
            self._texts,
            scorer=fuzz.token_sort_ratio,
            processor=utils.default_process,
            limit=count,
            score_cutoff=_LEAST_RATIO,
        )
        return [(other, ratio / 100) for other, ratio, _ in found]
