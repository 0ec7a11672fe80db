"""Cues, entities and resources as plain data: their short and long form, and their parts."""

from collections.abc import Hashable

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.values import (
    Fields,
    Value,
    identity,
    is_list,
    is_mapping,
    is_number,
)
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import QUERIES


def as_fields(key: str, value: Value) -> Fields:
    """An entry of the list `key` in its long form, a mapping."""
    return value if is_mapping(value) else {KINDS[key].keys[0]: value}


def shortest(key: str, fields: Fields) -> Value:
    """An entry in its shortest form: just its text, if it has no other field."""
    name = KINDS[key].keys[0]
    return fields[name] if list(fields) == [name] else fields


def cue_identity(value: Value) -> Hashable:
    """A key that is equal for cues that mean the same, whether written short or long."""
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


def list_in(fields: Fields, key: str) -> list[Value]:
    """A list field. A malformed one is refused: taking it for empty would drop it."""
    if is_list(value := fields.get(key) or []):
        return value
    raise EditError(f"the cue's `{key}` is not a list")


def conditions(fields: Fields) -> Fields:
    """A cue's `when`. A malformed one is refused."""
    if is_mapping(when := fields.get("when") or {}):
        return when
    raise EditError("the cue's `when` is not a mapping")


def with_float_salience(entry: Value) -> Value:
    """An entity or a resource as it is read: a salience of 1 is 1.0."""
    if is_mapping(entry) and is_number(salience := entry.get("salience")):
        return entry | {"salience": float(salience)}
    return entry
