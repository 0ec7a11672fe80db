"""The three-way merge of frontmatter values: mappings key by key, and lists item by item."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.display import quoted, to_json
from memhooks_engine.core.merging.conflicts import Chooser, ConflictingPart, Edited
from memhooks_engine.core.merging.pairing import (
    Key,
    NamedEntry,
    Positions,
    keyed,
    numbered,
    paired,
    possible_rewordings,
)
from memhooks_engine.core.merging.rules import MergeField, MergeRules
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    same,
)


class Absent(Enum):
    """Stands for a key or item that a version does not have, since None is YAML's null."""

    ABSENT = 0


ABSENT = Absent.ABSENT
Version: TypeAlias = "Value | Absent"
ThreeWay: TypeAlias = tuple[Version, Version, Version]  # base, ours, theirs


class Merged(NamedTuple):
    """A merged value. For a collection that both sides had, `parts` are its entries in order."""

    value: Version
    parts: Sequence[tuple[Positions, Merged]] = ()


class _Location(NamedTuple):
    """Where in the frontmatter a value is being merged."""

    field: MergeField
    words: tuple[str, ...] = ()  # the same place, as a conflict names it
    is_item: bool = False  # an item of the field's list, not the field's value


def merge_fields(
    base: Fields, ours: Fields, theirs: Fields, chooser: Chooser, rules: MergeRules
) -> Merged:
    """Merge three versions of a frontmatter. `chooser` is asked about each conflict."""
    return _Merger(chooser, rules).mapping(base, ours, theirs, _Location(MergeField((), {})))


class _Merger:
    """Merges values from the top down. `old`, `left` and `right` are base, ours and theirs."""

    def __init__(self, chooser: Chooser, rules: MergeRules) -> None:
        self._chooser = chooser
        self._rules = rules

    def value(self, versions: ThreeWay, at: _Location) -> Merged:
        """Take the side that changed a value. If both did, merge its parts, or else ask."""
        base, ours, theirs = versions
        old, left, right = map(_or_none, versions)
        if _equal(ours, theirs) or _equal(base, theirs) or _equal(base, ours):
            value = theirs if _equal(base, ours) else ours
            # Its parts are wanted even so: the other side may have written comments between them.
            unasked = _Merger(Chooser(), self._rules)
            parts = unasked.collection(old, left, right, at) if left and right else None
            return parts if parts and _equal(parts.value, value) else Merged(value)
        if at.is_item:
            old, left, right = (self._long_form(each, at) for each in (old, left, right))
            if (left is None and same(old, right)) or (right is None and same(old, left)):
                return Merged(ABSENT)  # The side that kept it only respelled it.
            if base is ABSENT and (clash := self._rules.clash(at.field, left, right)):
                return Merged(self._ask(versions, at, clash)[0])
        return self.collection(old, left, right, at) or Merged(self._ask(versions, at)[0])

    def collection(self, base: Value, ours: Value, theirs: Value, at: _Location) -> Merged | None:
        """Merge mappings or lists part by part. None if these values cannot be merged so."""
        if is_mapping(ours) and is_mapping(theirs) and (base is None or is_mapping(base)):
            return self.mapping(mapping_or_empty(base), ours, theirs, at)
        if at.is_item or not (base is None or is_list(base)):
            return None
        if not self._rules.merges_as_set(at.field, ours, theirs):
            return None
        merged = self._list(list_or_empty(base), list_or_empty(ours), list_or_empty(theirs), at)
        return merged if merged.value or self._rules.may_be_empty(at.field) else None

    def mapping(self, base: Fields, ours: Fields, theirs: Fields, at: _Location) -> Merged:
        our_keys = list(ours)
        their_keys = list(theirs)
        values = [list(side.values()) for side in (base, ours, theirs)]
        fields: dict[str, Value] = {}
        parts = []
        for positions in paired(numbered(base), numbered(ours), numbered(theirs)):
            key = positions.pick(our_keys, their_keys)
            inner = _Location(MergeField((*at.field.keys, key), ours), (*at.words, key))
            part = self.value(_versions_at(values, positions), inner)
            one_side_deleted_it = positions.ours is None or positions.theirs is None
            if part.value == [] and part.parts and one_side_deleted_it:
                part = Merged(ABSENT)
            if part.value is not ABSENT:
                fields[key] = part.value
            parts.append((positions, part))
        return Merged(fields, parts)

    def _list(
        self, base: list[Value], ours: list[Value], theirs: list[Value], at: _Location
    ) -> Merged:
        """Merge lists as sets. An item that may have been reworded is asked about."""
        sides = base, ours, theirs
        base_keys, our_keys, their_keys = keyed(*(self._entries(side, at) for side in sides))
        old = dict(zip(base_keys, base, strict=True))
        left = dict(zip(our_keys, ours, strict=True))
        right = dict(zip(their_keys, theirs, strict=True))
        left_was = self._rewordings(old, left, right, at)
        right_was = self._rewordings(old, right, left, at)
        left_keys = [left_was.get(key, key) for key in left]
        right_keys = [right_was.get(key, key) for key in right]
        reworded = {*left_was.values(), *right_was.values()}
        # What both sides added may then be their rewording of it, whose base is unknown.
        both_deleted_one = bool(self._gone_twice(old, left, right, at))
        parts = []
        for positions in paired(list(old), left_keys, right_keys):
            key = positions.pick(left_keys, right_keys)
            item_at = self._item_location(key, at)
            versions = _versions_at(sides, positions)
            if key in reworded:
                parts += self._ask_about_rewording(versions, positions, item_at)
            elif both_deleted_one and key not in old and self._differs(key, left, right, at):
                parts.append((positions, Merged(self._ask(versions, item_at)[0])))
            else:
                parts.append((positions, self.value(versions, item_at)))
        kept = [(positions, part.value) for positions, part in parts if part.value is not ABSENT]
        surplus = self._rules.surplus(at.field, kept, ours, theirs)
        return Merged(
            [value for positions, value in kept if positions not in surplus],
            [
                (positions, Merged(ABSENT) if positions in surplus else part)
                for positions, part in parts
            ],
        )

    def _entries(self, items: list[Value], at: _Location) -> list[NamedEntry]:
        return [
            NamedEntry(self._rules.name_of(at.field, item), identity(self._long_form(item, at)))
            for item in items
        ]

    def _item_location(self, key: Key, at: _Location) -> _Location:
        name, copy = key
        words = f"{self._rules.noun(at.field)} {quoted(str(name))}"
        if copy:
            words += f" ({copy + 1})"
        return _Location(at.field, (*at.words[:-1], words), is_item=True)

    def _long_form(self, item: Value, at: _Location) -> Value:
        return None if item is None else self._rules.long_form(at.field, item)

    def _differs(
        self, key: Key, one: dict[Key, Value], other: dict[Key, Value], at: _Location
    ) -> bool:
        """Whether both versions of a list have this item, and not alike."""
        if key not in one or key not in other:
            return False
        return not same(self._long_form(one[key], at), self._long_form(other[key], at))

    def _gone_twice(
        self, base: dict[Key, Value], one: dict[Key, Value], other: dict[Key, Value], at: _Location
    ) -> list[Key]:
        """The items that both sides lack, and that either may have reworded."""
        gone = (key for key in base if key not in one and key not in other)
        return [key for key in gone if self._rules.may_be_reworded(at.field, base[key])]

    def _rewordings(
        self, base: dict[Key, Value], side: dict[Key, Value], other: dict[Key, Value], at: _Location
    ) -> dict[Key, Key]:
        """The items that only `side` has and that a conflict shows, each with its old key."""
        new = (key for key in side if key not in base and key not in other)
        added = [key for key in new if self._rules.may_be_reworded(at.field, side[key])]
        if not added:
            return {}
        edited = [key for key in base if key not in side and self._differs(key, base, other, at)]
        gone_twice = self._gone_twice(base, side, other, at)
        return possible_rewordings(added, edited, gone_twice, self._rules.look_alikes)

    def _ask_about_rewording(
        self, versions: ThreeWay, positions: Positions, at: _Location
    ) -> list[tuple[Positions, Merged]]:
        """Ask about an item that a side has replaced by another. Keeping both makes two parts."""
        base, *sides = (self._rules.name_of(at.field, _or_none(each)) for each in versions)
        if ABSENT in versions:
            reason = "reworded or replaced on one side, deleted on the other"
        elif base in sides:
            reason = "changed on one side, reworded or replaced on the other"
        else:
            reason = "reworded or replaced in two ways"
        chosen = self._ask(versions, at, reason, can_keep_both=ABSENT not in versions)
        if len(chosen) == 1:
            return [(positions, Merged(chosen[0]))]
        return [
            (Positions(None, positions.ours, None), Merged(chosen[0])),
            (Positions(None, None, positions.theirs), Merged(chosen[1])),
        ]

    def _ask(
        self, versions: ThreeWay, at: _Location, reason: str = "", can_keep_both: bool = False
    ) -> list[Version]:
        """The version that is chosen or typed for a conflict, or both of them."""
        base, ours, theirs = versions
        # Texts are shown and typed as they are. Anything else is YAML.
        is_text = all(each is ABSENT or isinstance(each, str) for each in versions)

        def shown(version: Version) -> str | None:
            if version is ABSENT:
                return None
            if is_text:
                return str(version)
            return _as_yaml(self._long_form(version, at) if at.is_item else version)

        missing = None
        if at.is_item and base is not ABSENT and (ABSENT in versions or can_keep_both):
            missing = at.field.key, str(self._rules.name_of(at.field, base))
        conflict = ConflictingPart(
            ", ".join(at.words),
            shown(base),
            shown(ours),
            shown(theirs),
            can_keep_both,
            is_yaml=not is_text,
            missing_item=missing,
            reason=reason,
        )
        answer = self._chooser.answer(conflict)
        if not isinstance(answer, Edited):
            sides = {"base": [base], "ours": [ours], "theirs": [theirs], "both": [ours, theirs]}
            return sides[answer]
        if not answer.text.strip():
            return [ABSENT]
        return [answer.text.strip() if is_text else answer.yaml_value()]


def _equal(left: Version, right: Version) -> bool:
    if left is ABSENT or right is ABSENT:
        return left is right
    return same(left, right)


def _or_none(version: Version) -> Value:
    return None if version is ABSENT else version


def _as_yaml(value: Value) -> str:
    if is_mapping(value) and value:
        return "\n".join(f"{key}: {to_json(item)}" for key, item in value.items())
    return to_json(value)


def _versions_at(sides: Sequence[Sequence[Value]], positions: Positions) -> ThreeWay:
    base, ours, theirs = (
        ABSENT if place is None else side[place]
        for side, place in zip(sides, positions, strict=True)
    )
    return base, ours, theirs
