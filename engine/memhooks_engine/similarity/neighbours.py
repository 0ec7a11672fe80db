"""Search texts for those nearest to a typed one: by meaning if possible, or else by words."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rapidfuzz import fuzz, process, utils

from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, Progress, unreported
from memhooks_engine.similarity.words import is_readable

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import VectorIndex

_LEAST_COSINE = 0.35
_LEAST_RATIO = 55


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
