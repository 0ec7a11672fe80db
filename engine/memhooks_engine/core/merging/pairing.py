"""Lining up the entries of three versions of a list or mapping, by their names.

Only an equal name makes two entries the same one. An entry that was reworded is therefore one
deleted and one added, and no other side's edit can land on it. Entries that share a name are
told apart by their contents.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

Entry = TypeVar("Entry")
Key: TypeAlias = tuple[Hashable, int]  # a name, and which of the entries with that name
# Given deleted and added keys, the pairs (deleted, added) that look like rewordings.
LookAlikes: TypeAlias = Callable[[list[Key], list[Key]], Iterable[tuple[Key, Key]]]


class Positions(NamedTuple):
    """The position of one entry in each version."""

    base: int | None
    ours: int | None
    theirs: int | None

    def pick(self, ours: Sequence[Entry], theirs: Sequence[Entry]) -> Entry:
        """The entry as our list has it, or else as theirs has."""
        if self.ours is not None:
            return ours[self.ours]
        assert self.theirs is not None
        return theirs[self.theirs]


class NamedEntry(NamedTuple):
    """An entry of a list, as far as pairing looks at it."""

    name: Hashable
    contents: Hashable


def numbered(names: Iterable[Hashable]) -> list[Key]:
    """Make a key of each name, so that repeated names stay apart."""
    seen = Counter[Hashable]()
    keys = []
    for name in names:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def keyed(
    base: Sequence[NamedEntry], ours: Sequence[NamedEntry], theirs: Sequence[NamedEntry]
) -> tuple[list[Key], list[Key], list[Key]]:
    """The keys of each version's entries. An entry has one key in all versions that hold it."""
    base_keys = numbered(entry.name for entry in base)
    in_base = dict(zip(base_keys, base, strict=True))
    used = Counter(entry.name for entry in base)

    def with_new_keys(known: dict[int, Key], entries: Sequence[NamedEntry]) -> list[Key]:
        keys = []
        for place, entry in enumerate(entries):
            if place in known:
                keys.append(known[place])
            else:
                keys.append((entry.name, used[entry.name]))
                used[entry.name] += 1
        return keys

    our_keys = with_new_keys(_recognised(dict(enumerate(ours)), in_base), ours)
    we_added = {key: entry for key, entry in zip(our_keys, ours, strict=True) if key not in in_base}
    known = _recognised(dict(enumerate(theirs)), in_base)
    they_added = {place: entry for place, entry in enumerate(theirs) if place not in known}
    known |= _recognised(they_added, we_added)
    return base_keys, our_keys, with_new_keys(known, theirs)


def _recognised(entries: dict[int, NamedEntry], earlier: dict[Key, NamedEntry]) -> dict[int, Key]:
    """By position, the key of each of `entries` that is one of the `earlier` ones.

    It is if the two are equal, or else if each is the only one left with that name. Where several
    are left, nothing says which became which, so they count as deleted and added.
    """
    found: dict[int, Key] = {}
    # Of several equal entries, each is first taken for the one in its own place.
    names = numbered(entry.name for entry in entries.values())
    for (place, entry), key in zip(entries.items(), names, strict=True):
        if earlier.get(key) == entry:
            found[place] = key

    taken = set(found.values())
    free: dict[NamedEntry, deque[Key]] = {}
    for key, entry in earlier.items():
        if key not in taken:
            free.setdefault(entry, deque()).append(key)
    changed: dict[Hashable, list[int]] = {}
    for place, entry in entries.items():
        if place in found:
            continue
        if free.get(entry):
            found[place] = free[entry].popleft()
        else:
            changed.setdefault(entry.name, []).append(place)

    left: dict[Hashable, list[Key]] = {}
    for entry, keys in free.items():
        left.setdefault(entry.name, []).extend(keys)
    for name, places in changed.items():
        if len(places) == len(left.get(name, ())) == 1:
            found[places[0]] = left[name][0]
    return found


def paired(base: Sequence[Key], ours: Sequence[Key], theirs: Sequence[Key]) -> list[Positions]:
    """Each entry that a side has, in the order of ours unless only theirs was rearranged."""
    in_base = {key: position for position, key in enumerate(base)}
    in_ours = {key: position for position, key in enumerate(ours)}
    in_theirs = {key: position for position, key in enumerate(theirs)}

    def is_rearranged(keys: Sequence[Key]) -> bool:
        positions = [in_base[key] for key in keys if key in in_base]
        return positions != sorted(positions)

    follows_theirs = is_rearranged(theirs) and not is_rearranged(ours)
    leading = in_theirs if follows_theirs else in_ours
    # An entry that only the other side has goes above the next one that both have.
    above: dict[Key, list[Key]] = {}
    waiting: list[Key] = []
    for key in ours if follows_theirs else theirs:
        if key in leading:
            above[key] = waiting
            waiting = []
        else:
            waiting.append(key)
    order: list[Key] = []
    for key in leading:
        order += [*above.get(key, ()), key]
    order += waiting
    return [Positions(in_base.get(key), in_ours.get(key), in_theirs.get(key)) for key in order]


def possible_rewordings(
    added: list[Key], edited: list[Key], gone_twice: list[Key], look_alikes: LookAlikes
) -> dict[Key, Key]:
    """Pick which of one side's `added` keys to show in a conflict, each with the key it replaces.

    That side no longer has the keys in `edited`, which the other side changed, nor those in
    `gone_twice`, which the other side lacks too. The first are in conflict anyway. The second
    are in conflict whenever something was added, as that may be a rewording. So `look_alikes`
    decides only what is shown beside what, and never whether the merge is clean.
    """
    replaced = {new: old for old, new in look_alikes([*edited, *gone_twice], added)}
    shown = set(replaced.values())
    other_new = [key for key in added if key not in replaced]
    other_old = [key for key in gone_twice if key not in shown]
    return replaced | dict(zip(other_new, other_old, strict=False))
