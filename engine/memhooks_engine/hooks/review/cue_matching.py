"""Match deleted cues to added ones, to show a move or a rewording as one change.

A rewording is recognised by word overlap. That is a guess: it decides how a change is shown, and
never that it is harmless.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison
from memhooks_engine.hooks.plans.differences import cue_changes
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.similarity.word_overlap import OverlapIndex, best_pairs, words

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
    deleted, added = _deleted_and_added(diff)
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


def traces_of_deleted(diff: Comparison, matches: Iterable[CueMatch]) -> dict[Place, str]:
    """For deleted cues that `matches` leave over: a fact that may show what became of each.

    The files do not say whether a cue was rewritten in other words, or merged into another. They
    do show which cue took its line or its fields, and whether one in nearly its words remains.
    """
    deleted, added = _deleted_and_added(diff)
    for match in matches:
        for place in match.places:
            deleted.pop(place, None)
            added.pop(place, None)
    if not deleted:
        return {}
    # The later ones are the more telling, and so replace the earlier.
    return _similar_cues(diff, deleted) | _replacements(deleted, added) | _heirs(diff, deleted)


def _similar_cues(diff: Comparison, deleted: Iterable[Place]) -> dict[Place, str]:
    """The cue, of a changed hook or one above it, that has most of a deleted cue's words."""
    nearby = {above for folder in diff.changed for above in folders.lineage(folder)}
    index = OverlapIndex(
        {
            (folder, text): words(text)
            for folder in sorted(nearby)
            for text in cues_of(diff.after.hook(folder))
        }
    )
    found = {}
    for folder, text in deleted:
        nearest = max(index.alike(words(text)), key=lambda each: each[1], default=None)
        if nearest and nearest[1] >= _MIN_OVERLAP_ELSEWHERE and nearest[0][1] != text:
            found[folder, text] = f"a similar cue is left: {_named(nearest[0], folder)}"
    return found


def _replacements(
    deleted: dict[Place, _Unmatched], added: dict[Place, _Unmatched]
) -> dict[Place, str]:
    """The new cue that stands where a deleted one stood, if nothing else changed at that spot."""
    spots: dict[Place, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for (folder, text), unmatched in deleted.items():
        spots[folder, unmatched.follows][0].append(text)
    for (folder, text), unmatched in added.items():
        spots[folder, unmatched.follows][1].append(text)
    return {
        (folder, old[0]): f"in its place is now: {wording.brief(new[0])}"
        for (folder, _), (old, new) in spots.items()
        if len(old) == len(new) == 1
    }


def _heirs(diff: Comparison, deleted: dict[Place, _Unmatched]) -> dict[Place, str]:
    """The remaining cue that gained values which one deleted cue had, and no other did."""
    holders: dict[tuple[str, str], set[Place]] = defaultdict(set)
    for place, (cue, _) in deleted.items():
        for value in _gained_values(cue._replace(value=cue.text), cue):
            holders[value].add(place)
    found = {}
    for folder in sorted(diff.changed):
        old, new = map(cues_of, diff.hooks_of(folder))
        for text in sorted(old.keys() & new.keys()):
            gained = _gained_values(old[text], new[text])
            givers = set.intersection(*(holders[value] for value in gained)) if gained else set()
            if len(givers) == 1:
                giver = givers.pop()
                fields = ", ".join(dict.fromkeys(name for name, _ in gained))
                found[giver] = f"another cue gains its {fields}: {_named((folder, text), giver[0])}"
    return found


def _gained_values(old: Item, new: Item) -> list[tuple[str, str]]:
    """What a merge can pass on: each tag, entity or the like that is new, with its field's name."""
    return [
        (field.name, value)
        for field in cue_changes(old, new)
        for value in field.after
        if not field.before
    ]


def _named(cue: Place, seen_from: str) -> str:
    folder, text = cue
    hook = "" if folder == seen_from else f" in {folders.hook_name(folder)}"
    return wording.brief(text) + hook


def _deleted_and_added(diff: Comparison) -> tuple[dict[Place, _Unmatched], dict[Place, _Unmatched]]:
    deleted: dict[Place, _Unmatched] = {}
    added: dict[Place, _Unmatched] = {}
    for folder in sorted(diff.changed, key=folders.tree_order):
        old, new = map(cues_of, diff.hooks_of(folder))
        deleted |= _only_in(folder, old, new)
        added |= _only_in(folder, new, old)
    return deleted, added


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
