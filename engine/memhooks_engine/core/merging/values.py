"""Merging by meaning: cues by text, other items by name, and fields one by one."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.display import quoted, to_json
from memhooks_engine.core.merging.conflicts import OpenItem, Referee
from memhooks_engine.core.merging.pairing import Places, numbered, paired, under_old_names
from memhooks_engine.core.settings import AUTO_PATHS
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    same,
    trim,
)
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import as_fields
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import LIST_KEYS, NOUNS, QUERIES


class Absent(Enum):
    ABSENT = 0


ABSENT = Absent.ABSENT
Version: TypeAlias = "Value | Absent"


class Outcome(NamedTuple):
    """A merged value. Where both sides had the collection, `parts` are its entries in order."""

    value: Version
    parts: Sequence[tuple[Places, Outcome]] = ()


class _Spot(NamedTuple):
    keys: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # for people
    is_item: bool = False

    @property
    def key(self) -> str:
        return self.keys[-1] if self.keys else ""


def merge_fields(base: Fields, ours: Fields, theirs: Fields, referee: Referee) -> Outcome:
    return _mapping(base, ours, theirs, _Spot(), referee)


def _equal(left: Version, right: Version) -> bool:
    return left is right if left is ABSENT or right is ABSENT else same(left, right)


def _present(version: Version) -> Value:
    return None if version is ABSENT else version


def _merge(base: Version, ours: Version, theirs: Version, at: _Spot, referee: Referee) -> Outcome:
    versions = base, ours, theirs
    old, left, right = map(_present, versions)
    if _equal(ours, theirs) or _equal(base, theirs) or _equal(base, ours):
        value = theirs if _equal(base, ours) else ours
        # The other side may still have written comments between the parts.
        opened = _by_parts(old, left, right, at, Referee()) if left and right else None
        return opened if opened and _equal(opened.value, value) else Outcome(value)
    if at.is_item and at.key in KINDS:  # Its short and its long form mean the same.
        old, left, right = (None if v is None else as_fields(at.key, v) for v in (old, left, right))
        if (left is None and same(old, right)) or (right is None and same(old, left)):
            return Outcome(ABSENT)
    return _by_parts(old, left, right, at, referee) or Outcome(_ask(versions, at, referee))


def _by_parts(
    base: Value, ours: Value, theirs: Value, at: _Spot, referee: Referee
) -> Outcome | None:
    if is_mapping(ours) and is_mapping(theirs) and (base is None or is_mapping(base)):
        return _mapping(mapping_or_empty(base), ours, theirs, at, referee)
    if not _are_sets(base, ours, theirs, at):
        return None
    outcome = _list(list_or_empty(base), list_or_empty(ours), list_or_empty(theirs), at, referee)
    return outcome if outcome.value or at.key != "roles" else None  # No roles means all of them.


def _are_sets(base: Value, ours: Value, theirs: Value, at: _Spot) -> bool:
    """A provider's lists may be ordered. A hook's own list goes with its last item."""
    if "backends" in at.keys or at.is_item or not (base is None or is_list(base)):
        return False
    return all(is_list(side) or (side is None and at.key in LIST_KEYS) for side in (ours, theirs))


def _ask(versions: tuple[Version, Version, Version], at: _Spot, referee: Referee) -> Version:
    base, ours, theirs = (None if each is ABSENT else _shown(each) for each in versions)
    side = referee.side_for(OpenItem(", ".join(at.words), base, ours, theirs))
    return versions[("base", "ours", "theirs").index(side)]


def _shown(value: Value) -> str:
    if is_mapping(value) and value:
        return "\n".join(f"{key}: {to_json(item)}" for key, item in value.items())
    return value if isinstance(value, str) else to_json(value)


def _at(values: Sequence[Sequence[Value]], places: Places) -> tuple[Version, Version, Version]:
    base, ours, theirs = (
        ABSENT if place is None else side[place] for side, place in zip(values, places, strict=True)
    )
    return base, ours, theirs


def _mapping(base: Fields, ours: Fields, theirs: Fields, at: _Spot, referee: Referee) -> Outcome:
    sides = base, ours, theirs
    names, values = [list(side) for side in sides], [list(side.values()) for side in sides]
    fields, parts = dict[str, Value](), []
    for places in paired(*map(numbered, names)):
        key = names[2][places.theirs or 0] if places.ours is None else names[1][places.ours]
        inner = _Spot((*at.keys, key), (*at.words, key))
        part = _merge(*_at(values, places), inner, referee)
        if key == "resources" and generated.TAG in list_or_empty(ours.get("tags")):
            part = _within_limit(part, list_or_empty(ours.get(key)), list_or_empty(theirs.get(key)))
        if part.value == [] and None in places[1:] and part.parts:
            part = Outcome(ABSENT)
        if part.value is not ABSENT:
            fields[key] = part.value
        parts.append((places, part))
    return Outcome(fields, parts)


def _name(key: str, item: Value) -> Hashable:
    name = item.get("query" if key == QUERIES else "name") if is_mapping(item) else item
    if isinstance(name, str):
        return trim(name)
    return to_json(item) if is_mapping(item) else identity(item)


def _list(
    base: list[Value], ours: list[Value], theirs: list[Value], at: _Spot, referee: Referee
) -> Outcome:
    sides = base, ours, theirs
    old, left, right = (numbered(_name(at.key, item) for item in side) for side in sides)
    if at.key == QUERIES or (at.key not in LIST_KEYS and any(map(is_mapping, base))):
        left, right = under_old_names(old, left, right)
    parts = []
    for places in paired(old, left, right):
        name, copy = right[places.theirs or 0] if places.ours is None else left[places.ours]
        present = (_name(at.key, item) for item in _at(sides, places) if item is not ABSENT)
        if len(rewordings := set(present) - {name}) == 1:  # It is known by its new text.
            [name] = rewordings
        words = f"{NOUNS.get(at.key, at.key)} {quoted(str(name))}" + f" ({copy + 1})" * bool(copy)
        inner = _Spot(at.keys, (*at.words[:-1], words), is_item=True)
        parts.append((places, _merge(*_at(sides, places), inner, referee)))
    return _listed(parts)


def _listed(parts: Sequence[tuple[Places, Outcome]]) -> Outcome:
    return Outcome([part.value for _, part in parts if part.value is not ABSENT], parts)


def _within_limit(resources: Outcome, ours: list[Value], theirs: list[Value]) -> Outcome:
    """The oldest anchors go, whichever side is ours. A side over the limit has raised it."""
    ages = {}
    for number, (places, part) in enumerate(resources.parts):
        if name := generated.file_named(_present(part.value)):
            ends = zip(places[1:], (ours, theirs), strict=True)
            recency = max(place - len(side) for place, side in ends if place is not None)
            ages[number] = (1, recency, name) if places.base is None else (0, places.base, name)
    held = (sum(1 for item in side if generated.file_named(item)) for side in (ours, theirs))
    excess = len(ages) - max(AUTO_PATHS.read(), *held)
    if excess <= 0:
        return resources
    oldest = set(sorted(ages, key=ages.__getitem__)[:excess])
    parts = enumerate(resources.parts)
    return _listed([(at, Outcome(ABSENT) if n in oldest else part) for n, (at, part) in parts])
