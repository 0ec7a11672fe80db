"""Telling which entries of three versions of a collection are the same one, and their order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.diffing import opcodes

Key: TypeAlias = tuple[Hashable, int]  # a name, and which of the entries with that name
_ALIKE_IN_PLACE, _ALIKE_ANYWHERE = 55, 80  # percent
_MAX_COMPARISONS = 250_000


class Places(NamedTuple):
    """Where one entry is in each version."""

    base: int | None
    ours: int | None
    theirs: int | None


def numbered(names: Iterable[Hashable]) -> list[Key]:
    seen, keys = Counter[Hashable](), []
    for name in names:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def paired(base: Sequence[Key], ours: Sequence[Key], theirs: Sequence[Key]) -> list[Places]:
    """Each entry that a side has, in the order of ours unless only theirs was rearranged."""
    old, left, right = ({key: n for n, key in enumerate(keys)} for keys in (base, ours, theirs))

    def is_rearranged(keys: Sequence[Key]) -> bool:
        positions = [old[key] for key in keys if key in old]
        return positions != sorted(positions)

    lead, other = (right, ours) if is_rearranged(theirs) > is_rearranged(ours) else (left, theirs)
    above: dict[Key, list[Key]] = {}
    waiting: list[Key] = []
    for key in other:
        if key in lead:
            above[key], waiting = waiting, []
        else:
            waiting.append(key)
    order = [each for key in lead for each in (*above.get(key, ()), key)] + waiting
    return [Places(old.get(key), left.get(key), right.get(key)) for key in order]


def under_old_names(base: list[Key], ours: list[Key], theirs: list[Key]) -> list[list[Key]]:
    """The keys of both sides, where a reworded entry has the key that it had."""
    sides = ours, theirs
    found = [_rewordings(base, side) for side in sides]
    result = []
    for side, other, (sure, possible), (other_sure, other_possible) in zip(
        sides, sides[::-1], found, found[::-1], strict=True
    ):
        others, taken = other_sure | other_possible, set(other)
        # An entry that both sides replaced is not to become two without a question.
        replaced = set(others.values())
        old_names = sure | {new: old for new, old in possible.items() if old in replaced}
        kept = {n: old for n, old in old_names.items() if n not in taken or others.get(n) == old}
        result.append([kept.get(key, key) for key in side])
    return result


def _rewordings(base: list[Key], side: list[Key]) -> tuple[dict[Key, Key], dict[Key, Key]]:
    """The old key of each new one: where that is sure, and where it is only possible."""
    before, after = set(base), set(side)
    gone, new = [key for key in base if key not in after], [k for k in side if k not in before]
    if not gone or not new:
        return {}, {}
    from rapidfuzz.fuzz import token_sort_ratio

    def likeness(old: Key, key: Key) -> float:
        return token_sort_ratio(str(old[0]), str(key[0]), processor=str.lower)

    candidates: list[tuple[float, bool, Key, Key]] = []
    if len(gone) * len(new) <= _MAX_COMPARISONS:
        scores = ((likeness(old, key), True, old, key) for old in gone for key in new)
        candidates += [each for each in scores if each[0] >= _ALIKE_ANYWHERE]
    for verb, start, end, new_start, new_end in opcodes(base, side):
        if verb == "replace":
            # Notes are appended, so only at the end can this be a removal and a note.
            in_place = end < len(base) and end - start == new_end - new_start
            for old, key in zip(base[start:end], side[new_start:new_end], strict=False):
                if old not in after and key not in before:
                    score = likeness(old, key)
                    candidates.append((score, in_place or score >= _ALIKE_IN_PLACE, old, key))
    sure, possible, used = dict[Key, Key](), dict[Key, Key](), set[Key]()
    for _, is_sure, old, key in sorted(candidates, key=lambda each: -each[0]):
        if used.isdisjoint((old, key)):
            used |= {old, key}
            (sure if is_sure else possible)[key] = old
    return sure, possible
