"""Finding the texts whose vectors lie close. Import it only once the model is ready."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from memhooks_engine.similarity.encoder import Encoder, Vectors
from memhooks_engine.similarity.model import Progress, unreported

_BLOCK = 128  # rows compared at once, so that memory grows with the texts and not their square


class VectorIndex:
    """The vectors of a fixed set of texts. Made from an `earlier` one, it reuses its vectors."""

    def __init__(
        self,
        encoder: Encoder,
        texts: Sequence[str],
        earlier: VectorIndex | None = None,
        progress: Progress = unreported,
    ) -> None:
        self.encoder = encoder
        known = earlier._rows if earlier and earlier.encoder is encoder else {}
        old = [text for text in texts if text in known]
        new = [text for text in texts if text not in known]
        self._texts = old + new
        self._rows: dict[str, int] = {text: row for row, text in enumerate(self._texts)}
        self._vectors: Vectors = encoder.vectors(new, progress)
        if earlier and old:
            kept = earlier._vectors[[known[text] for text in old]]
            self._vectors = np.concatenate([kept, self._vectors])

    def vector_of(self, text: str) -> Vectors:
        vector: Vectors = self._vectors[self._rows[text]]
        return vector

    def nearest(self, text: str, count: int, least: float) -> list[tuple[str, float]]:
        """The texts closest to any `text`, closest first, each with its cosine."""
        scores = self._vectors @ self.encoder.vector(text)
        return _best(self._texts, scores, count, least)

    def nearest_before(
        self, texts: Sequence[str], start: int, count: int, least: float
    ) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        """For each of `texts` from `start` on, the closest of those that come before it."""
        vectors = self._vectors[[self._rows[text] for text in texts]]
        for first in range(start, len(texts), _BLOCK):
            end = first + _BLOCK
            for row, scores in enumerate(vectors[first:end] @ vectors[:end].T, first):
                yield texts[row], _best(texts, scores[:row], count, least)

    def closest_other(
        self, texts: Sequence[str], among: Sequence[str], progress: Progress = unreported
    ) -> Iterator[tuple[str, str, float]]:
        """Each of `texts` with the closest text in `among` besides itself, and their cosine."""
        if not texts or not among:
            return
        columns = {text: column for column, text in enumerate(among)}
        candidates = self._vectors[[self._rows[text] for text in among]].T
        for start in range(0, len(texts), _BLOCK):
            block = texts[start : start + _BLOCK]
            all_scores = self._vectors[[self._rows[text] for text in block]] @ candidates
            for text, scores in zip(block, all_scores, strict=True):
                if text in columns:
                    scores[columns[text]] = -np.inf
                best = int(scores.argmax())
                if among[best] != text:
                    yield text, among[best], float(scores[best])
            progress(start + len(block), len(texts))


def _best(
    texts: Sequence[str], scores: Vectors, count: int, least: float
) -> list[tuple[str, float]]:
    rows = np.flatnonzero(scores >= least)
    if len(rows) > count:
        rows = rows[np.argpartition(-scores[rows], count)[:count]]
    return sorted(
        ((texts[row], float(scores[row])) for row in rows.tolist()), key=lambda pair: -pair[1]
    )
