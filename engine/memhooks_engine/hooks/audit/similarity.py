"""Finding the slight rewordings among a chain's cues, and slips of the keys among roles."""

import re
from collections.abc import Iterable, Iterator

from memhooks_engine.hooks.reading.generated import is_generated
from memhooks_engine.hooks.reading.model import Item
from memhooks_engine.similarity.rewording import MOST_RIVALS, is_reworded, rewording_key
from memhooks_engine.similarity.typos import is_typo
from memhooks_engine.similarity.words import Wording


class WordingIndex:
    """A hook's cues, filed so that only likely rewordings are ever compared."""

    def __init__(self, cues: Iterable[Item]) -> None:
        self._filed: dict[str, list[tuple[Item, Wording]]] = {}
        self._entries: dict[int, tuple[str, Wording]] = {}
        for cue in cues:
            if not is_generated(cue) and (key := rewording_key(wording := Wording.of(cue.text))):
                self._entries[cue.position] = key, wording
                self._filed.setdefault(key, []).append((cue, wording))

    def alike_in(self, cue: Item, other: "WordingIndex") -> Iterator[Item]:
        """The cues of `other` that say what `cue`, one of ours, says in other words."""
        if cue.position in self._entries:
            key, wording = self._entries[cue.position]
            for rival, rival_wording in other._filed.get(key, [])[:MOST_RIVALS]:
                if rival.text != cue.text and is_reworded(wording, rival_wording):
                    yield rival


def looks_misspelled(rare: str, common: str) -> bool:
    one, other = (re.sub(r"[\W_]", "", role.casefold()) or role for role in (rare, common))
    if one == other:
        return rare != common
    return is_typo(one, other)
