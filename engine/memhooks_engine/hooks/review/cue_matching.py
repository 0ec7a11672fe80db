"""Match deleted cues to added ones, to show a move or a rewording as one change.

A rewording is recognised by word overlap. That is a guess: it decides how a change is shown, and
never that it is harmless.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.comparison import Comparison
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.similarity.likeness import best_pairs, words

Place = tuple[str, str]  # a folder, by its new name, and a cue's text

# The share of their words that two cues must have in common to count as a rewording.
_MIN_OVERLAP_IN_PLACE = 0.3
_MIN_OVERLAP_IN_HOOK = 0.5
_MIN_OVERLAP_ELSEWHERE = 0.7


class CueMatch(NamedTuple):
    """A deleted cue, and the added one that takes its place."""

    origins: list[str]  # more than one folder, if copies were gathered in one hook
    old: Item
    folder: str
    new: Item

    @property
    def places(self) -> list[Place]:
        return [(self.folder, self.new.text), *((name, self.old.text) for name in self.origins)]


class _Unmatched(NamedTuple):
    """A cue that only one version of its hook has."""

    cue: Item
    follows: str  # the nearest cue above it that both versions have


def cues_of(hook: Hook | None) -> dict[str, Item]:
    """A hook's cues by text. Of several copies, the last counts."""
    return {cue.text: cue for cue in hook.queries} if hook else {}


def match_cues(diff: Comparison) -> Iterator[CueMatch]:
    """The moved cues, then the reworded ones. Automatic cues are left out."""
    deleted: dict[Place, _Unmatched] = {}
    added: dict[Place, _Unmatched] = {}
    for folder in sorted(diff.changed, key=folders.tree_order):
        old, new = map(cues_of, diff.hooks_of(folder))
        deleted |= _only_in(folder, old, new)
        added |= _only_in(folder, new, old)

    origins = defaultdict(list)
    for folder, text in deleted:
        origins[text].append(folder)
    moved = set()
    for (folder, text), unmatched in added.items():
        if text in origins:
            moved.add(text)
            copies = [deleted[origin, text].cue for origin in origins[text]]
            strongest = max(copies, key=lambda cue: cue.priority or 0)
            yield CueMatch(origins[text], strongest, folder, unmatched.cue)

    def min_overlap(old: Place, new: Place) -> float:
        if old[0] != new[0]:
            return _MIN_OVERLAP_ELSEWHERE
        is_in_place = deleted[old].follows == added[new].follows
        return _MIN_OVERLAP_IN_PLACE if is_in_place else _MIN_OVERLAP_IN_HOOK

    old_words = {(folder, text): words(text) for folder, text in deleted if text not in moved}
    new_words = {(folder, text): words(text) for folder, text in added if text not in moved}
    for was, now in best_pairs(old_words, new_words, min_overlap):
        yield CueMatch([was[0]], deleted[was].cue, now[0], added[now].cue)


def _only_in(
    folder: str, cues: dict[str, Item], others: dict[str, Item]
) -> dict[Place, _Unmatched]:
    found = {}
    last_shared = ""
    for text, cue in cues.items():
        if text in others:
            last_shared = text
        elif not generated.has_stock_text(cue):
            found[folder, text] = _Unmatched(cue, last_shared)
    return found
