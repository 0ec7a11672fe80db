"""The cues that are nearest to a text, anywhere in the repository."""

from __future__ import annotations

from typing import NamedTuple

from memhooks_engine.hooks import generated
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.meaning.model import Progress, unreported
from memhooks_engine.meaning.neighbours import Neighbours
from memhooks_engine.plans.resolver import Placed


class Neighbour(NamedTuple):
    cue: Placed
    score: float  # up to 1


class CueNeighbours:
    """Of one snapshot. Make it off the interface's thread, from an `earlier` one if any."""

    def __init__(
        self,
        source: HookSource,
        earlier: CueNeighbours | None = None,
        progress: Progress = unreported,
    ) -> None:
        self._cues: dict[str, list[Placed]] = {}
        for hook in source.hooks():
            for *_, cue in hook.cues_by_text().values():
                if not generated.is_generated(cue):
                    self._cues.setdefault(cue.text, []).append(Placed(hook, cue))
        self.texts: Neighbours = Neighbours(
            self._cues, earlier.texts if earlier else None, progress
        )

    def of(self, text: str, count: int = 5, own_folder: str | None = None) -> list[Neighbour]:
        """Nearest first. With `own_folder`, the cue of this text in that folder is left out."""
        found = (
            Neighbour(cue, score)
            for other, score in self.texts.of(text, count + 1)
            for cue in self._cues[other][: count + 1]
            if (cue.hook.folder, other) != (own_folder, text)
        )
        return list(found)[:count]
