"""Entries as plain fields, and combining two cues."""

from collections.abc import Hashable

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    is_number,
    overlay,
    overlay_fields,
    union,
)
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import CUE_LISTS, QUERIES, roles_of


def as_fields(key: str, value: Value) -> Fields:
    """An entry in its long form."""
    return value if is_mapping(value) else {KINDS[key].keys[0]: value}


def shortest(key: str, fields: Fields) -> Value:
    """An entry that has only its text is written as that text."""
    name = KINDS[key].keys[0]
    return fields[name] if list(fields) == [name] else fields


def cue_identity(value: Value) -> Hashable:
    """Equal for cues that mean the same, whether they are written short or long."""
    return identity(as_fields(QUERIES, value))


def in_order(fields: Fields, key: str = QUERIES) -> Fields:
    """An entry of the list `key`, with its known fields where the protocol has them."""
    return {name: fields[name] for name in KINDS[key].keys if name in fields} | fields


def restyled(written: Value, fields: Fields) -> Value:
    """A cue's new `fields`, in the form of the entry that they replace, its empty lists kept."""
    if not is_mapping(written):
        return shortest(QUERIES, in_order(fields))
    empty = {key: value for key, value in written.items() if value in (None, [], {})}
    return in_order(empty | fields)


def merge_cues(kept: Fields, other: Fields) -> Fields:
    """One cue with the text of `kept` that reaches every role of both, and says all they said."""
    merged = overlay_fields(kept, other) | {"query": kept["query"]}
    if priorities := list(filter(is_number, (kept.get("priority"), other.get("priority")))):
        merged["priority"] = max(priorities)
    for key in CUE_LISTS:
        if key in merged:
            merged[key] = union(list_in(kept, key), list_in(other, key))
    when = overlay_fields(conditions(kept), conditions(other))
    when.pop("roles", None)
    if roles_of(kept) and roles_of(other):
        when = {"roles": union(roles_of(kept), roles_of(other))} | when
    merged.pop("when", None)
    return in_order(merged | {"when": when} if when else merged)


def enriched(current: Fields, added: Fields) -> Fields:
    """A cue after a note: the priority is replaced, lists grow and `backends` merges."""
    fields = dict(current)
    for key, value in added.items():
        if key == "when":
            when = conditions(current)
            roles = _grown(list_in(when, "roles"), list_in(conditions(added), "roles"))
            fields[key] = when | {"roles": roles}
        elif is_list(value):
            fields[key] = _grown(list_in(current, key), value)
        elif key != "query":
            fields[key] = overlay(fields.get(key), value)
    return in_order(fields)


def list_in(fields: Fields, key: str) -> list[Value]:
    """Taking a malformed value for an empty one would drop it."""
    if is_list(value := fields.get(key) or []):
        return value
    raise EditError(f"the cue's `{key}` is not a list")


def conditions(fields: Fields) -> Fields:
    if is_mapping(when := fields.get("when") or {}):
        return when
    raise EditError("the cue's `when` is not a mapping")


def with_float_salience(entry: Value) -> Value:
    """An entity or a resource as it is read: a salience of 1 is 1.0."""
    if is_mapping(entry) and is_number(salience := entry.get("salience")):
        return entry | {"salience": float(salience)}
    return entry


def _grown(items: list[Value], more: list[Value]) -> list[Value]:
    known = {identity(with_float_salience(item)) for item in items}
    added = {identity(with_float_salience(item)): item for item in more}
    return items + [item for mark, item in added.items() if mark not in known]
