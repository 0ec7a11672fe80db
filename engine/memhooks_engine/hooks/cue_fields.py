"""Entries as plain fields, and combining two cues."""

from collections.abc import Hashable

from memhooks_engine.hooks.entries import KINDS
from memhooks_engine.hooks.model import QUERIES, roles_of
from memhooks_engine.values import Fields, Value, identity, is_mapping, is_number, overlay, union


def as_fields(key: str, value: Value) -> Fields:
    """An entry in its long form."""
    return value if isinstance(value, dict) else {KINDS[key].keys[0]: value}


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
    if not isinstance(written, dict):
        return shortest(QUERIES, in_order(fields))
    empty = {key: value for key, value in written.items() if value in (None, [], {})}
    return in_order(empty | fields)


def merge_cues(kept: Fields, other: Fields) -> Fields:
    """One cue with the text of `kept` that reaches every role of both, and says all they said."""
    merged: Fields = overlay(kept, other) | {"query": kept["query"]}
    if "priority" in kept and "priority" in other:
        merged["priority"] = max(kept["priority"], other["priority"])
    for key in ("entities", "resources", "tags"):
        if key in merged:
            merged[key] = union(kept.get(key, ()), other.get(key, ()))
    when = {key: value for key, value in merged.pop("when", {}).items() if key != "roles"}
    if roles_of(kept) and roles_of(other):
        when = {"roles": union(roles_of(kept), roles_of(other))} | when
    return in_order(merged | ({"when": when} if when else {}))


def enriched(current: Fields, added: Fields) -> Fields:
    """A cue after a note: the priority is replaced, lists grow and `backends` merges."""
    fields = dict(current)
    for key, value in added.items():
        if key == "when":
            fields[key] = (fields.get(key) or {}) | {
                "roles": _grown(roles_of(current), value["roles"])
            }
        elif isinstance(value, list):
            fields[key] = _grown(fields.get(key) or [], value)
        elif key != "query":
            fields[key] = overlay(fields.get(key), value)
    return in_order(fields)


def with_float_salience(entry: Value) -> Value:
    """An entity or a resource as it is read: a salience of 1 is 1.0."""
    if is_mapping(entry) and is_number(salience := entry.get("salience")):
        return entry | {"salience": float(salience)}
    return entry


def _grown(items: list[Value], more: list[Value]) -> list[Value]:
    known = {identity(with_float_salience(item)) for item in items}
    added = {identity(with_float_salience(item)): item for item in more}
    return items + [item for mark, item in added.items() if mark not in known]
