"""The cues that are nearest to a text, anywhere in the repository."""

from __future__ import annotations

from itertools import chain, islice
from typing import NamedTuple

from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.generated import written_cue_texts
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.nearest import Neighbours


class Neighbour(NamedTuple):
    """A cue that is near a text, and how near."""

    cue: Placed
    score: float  # up to 1


class CueNeighbours:
    """Searches the cues of one snapshot. Building it is slow, unless from an `earlier` one."""

    def __init__(
        self,
        source: HookSource,
        earlier: CueNeighbours | None = None,
        progress: Progress = unreported,
    ) -> None:
        self._written = {hook: written_cue_texts(hook) for hook in source.hooks()}
        texts = chain.from_iterable(self._written.values())
        self.texts: Neighbours = Neighbours(texts, earlier.texts if earlier else None, progress)

    def of(self, text: str, count: int = 5, own_folder: str | None = None) -> list[Neighbour]:
        """Nearest first. With `own_folder`, the cue of this text in that folder is left out."""
        scores = dict(self.texts.of(text, count + 1))
        wanted = set(scores)
        holders = [hook for hook, texts in self._written.items() if not wanted.isdisjoint(texts)]
        found = (
            Neighbour(Placed(hook, hook.by_text()[other][-1]), score)
            for other, score in scores.items()
            for hook in holders
            if other in self._written[hook] and (hook.folder, other) != (own_folder, text)
        )
        return list(islice(found, count))
