"""The cues that were moved or reworded, where plans show only one lost and one gained."""

from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.comparison import Comparison
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.similarity.likeness import best_pairs, words

Spot = tuple[str, str]  # a folder, by its new name, and a cue's text


class Succession(NamedTuple):
    origins: list[str]  # more than one, if copies were gathered in one hook
    old: Item
    folder: str
    new: Item

    @property
    def spots(self) -> list[Spot]:
        return [(self.folder, self.new.text), *((name, self.old.text) for name in self.origins)]


def cues_of(hook: Hook | None) -> dict[str, Item]:
    return {cue.text: cue for cue in hook.queries} if hook else {}


def successions(diff: Comparison) -> Iterator[Succession]:
    left, came = dict[Spot, Item](), dict[Spot, Item]()
    follows: dict[Spot, str] = {}  # the nearest cue above it that is in both versions
    for folder in sorted(diff.changed, key=folders.tree_order):
        old, new = map(cues_of, diff.hooks_of(folder))
        for these, others, found in ((old, new, left), (new, old, came)):
            kept = ""
            for text, cue in these.items():
                if text in others:
                    kept = text
                elif not generated.has_stock_text(cue):
                    found[folder, text], follows[folder, text] = cue, kept
    origins: dict[str, list[str]] = {}
    for folder, text in left:
        origins.setdefault(text, []).append(folder)
    moved = [spot for spot in came if spot[1] in origins]
    for folder, text in moved:
        yield Succession(origins[text], left[origins[text][0], text], folder, came[folder, text])

    def least(old: Spot, new: Spot) -> float:
        if old[0] != new[0]:
            return 0.7
        return 0.3 if follows[old] == follows[new] else 0.5

    settled = {text for _, text in moved}
    if left and came:
        gone, come = (
            {s: words(s[1]) for s in side if s[1] not in settled} for side in (left, came)
        )
        for was, now in best_pairs(gone, come, least):
            yield Succession([was[0]], left[was], now[0], came[now])
