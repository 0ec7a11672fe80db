"""Reading cues, entities and resources: their checks, and the form in which plans print them."""

import functools
from typing import NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Scalar, Sequence
from memhooks_engine.core.values import WHITESPACE, Fields, Value, is_number, trim
from memhooks_engine.hooks.reading.checker import Checker, described, given_twice, opaque
from memhooks_engine.hooks.reading.model import (
    CUE_LISTS,
    PROVIDER_KEYS,
    QUERIES,
    QUERY_KEYS,
    EntryValue,
    Item,
)


class Kind(NamedTuple):
    noun: str
    keys: tuple[str, ...]  # the first holds the text
    empty: str
    malformed: str
    out_of_range: str
    unknown_key: str
    repeated: str


_TEXT_KEYS = frozenset(("query", "name", "kind", "type"))
KINDS = {
    QUERIES: Kind("cue", QUERY_KEYS, "MH003", "MH025", "MH004", "MH005", "MH010"),
    "entities": Kind(
        "entity", ("name", "type", "salience"), "MH008", "MH026", "MH009", "MH014", "MH011"
    ),
    "resources": Kind(
        "resource", ("name", "kind", "salience"), "MH020", "MH027", "MH021", "MH022", "MH015"
    ),
}


def read_entries(check: Checker, node: Sequence, kind: Kind) -> list[Item]:
    items, text_key = [], kind.keys[0]
    for position, entry in enumerate(node.values):
        value: EntryValue
        if type(entry) is Mapping:
            value = _read_fields(check, entry, kind)
            written = value.get(text_key)
            text = written.strip(WHITESPACE) if type(written) is str else ""
        elif type(entry) is Scalar and type(entry.value) is str:
            value, text = entry.value, entry.value.strip(WHITESPACE)
            if check.is_doubtful:
                check.check_text(entry)
        else:
            opaque(entry)
            value, text = {}, ""
            message = f"each {kind.noun} must be text or a mapping, not {described(entry)}"
            check.at(entry, kind.malformed, message, check.misreading(entry))
        if not text:
            check.at(entry, kind.empty, f"this {kind.noun} has no `{text_key}` text")
        items.append(Item(value, text, position, entry.start, entry.end))
    return items


def _read_fields(check: Checker, node: Mapping, kind: Kind) -> Fields:
    """The well-formed fields: known ones in the protocol's order, then the others by name."""
    known: Fields = {}
    unknown: Fields = {}
    seen, values, keys = set(), iter(node.values), kind.keys
    for key in node.keys:
        name, value = key.text, next(values)
        if name in seen:
            raise given_twice(key)
        seen.add(name)
        if name not in keys:
            unknown[name] = opaque(value)
            if kind.noun == "cue" and name in PROVIDER_KEYS:
                check.at(key, "MH017", f"`{name}` belongs to one provider, not to the cue itself")
            else:
                check.unknown_key(key, kind.unknown_key, kind.keys)
        elif name in _TEXT_KEYS:
            if type(value) is Scalar and type(value.value) is str:
                known[name] = value.value
                if check.is_doubtful:
                    check.check_text(value)
            else:
                _reject(check, key, value, kind.malformed, "text")
        elif name == "priority" or name == "salience":
            if type(value) is Scalar and is_number(value.value):
                known[name] = float(value.value)
                if not 0 <= value.value <= 1:
                    message = f"{name} {value.text} is not between 0 and 1"
                    check.report(kind.out_of_range, message, key.start, value.end)
            else:
                _reject(check, key, value, kind.malformed, "a number")
        else:
            part = _read_cue_part(check, key, value)
            if part or (name == "when" and part is not None):
                known[name] = part
    if len(known) > 1 and (order := _order(tuple(known), keys)):
        known = {name: known[name] for name in order}
    return known | dict(sorted(unknown.items())) if unknown else known


@functools.cache
def _order(names: tuple[str, ...], protocol: tuple[str, ...]) -> tuple[str, ...]:
    """Empty if `names` are in the protocol's order already."""
    ordered = tuple(filter(names.__contains__, protocol))
    return () if ordered == names else ordered


def written_entry(node: Node) -> Value:
    """An entry as written, but for the YAML tags on its parts that reading ignores."""
    if isinstance(node, Sequence):
        return [written_entry(item) for item in node.values]
    if not isinstance(node, Mapping):
        return node.to_value()
    fields = node.untagged()
    for key, part in node.pairs():
        if key.text in (*CUE_LISTS, "when", "roles"):
            fields[key.text] = written_entry(part)
        elif key.text == "backends" and isinstance(part, Mapping):
            fields[key.text] = part.untagged()
    return fields


def _reject(check: Checker, key: Scalar, value: Node, code: str, expected: str) -> None:
    opaque(value)
    check.wrong_type(key, value, code, expected)


def _read_cue_part(check: Checker, key: Scalar, node: Node) -> Value:
    """A list or mapping inside a cue; None if it is malformed."""
    name = key.text
    if type(node) is Scalar and node.value is None:
        return {}
    if name == "when":
        return _read_condition(check, key, node)
    if name == "backends":
        if _has_text_keys(node) and isinstance(node, Mapping):
            opaque(node)
            return read_backends(check, key, node)
        _reject(check, key, node, "MH025", "a mapping of provider names to settings")
    elif name == "tags":
        if (tags := _texts(node)) is not None:
            return [tag.text for tag in tags]
        _reject_list(check, key, "tags", node)
    elif type(node) is Sequence:
        return [item.value for item in read_entries(check, node, KINDS[name])]
    else:
        _reject(check, key, node, "MH025", "a list")
    return None


def _read_condition(check: Checker, when: Scalar, node: Node) -> Fields | None:
    if not isinstance(node, Mapping) or not _has_text_keys(node):
        _reject(check, when, node, "MH025", "a mapping such as `{roles: [reviewer]}`")
        return None
    opaque(node)
    roles: list[Scalar] = []
    if (written := node.get("roles")) and not _is_null(written):
        if (texts := _texts(written)) is None:
            _reject_list(check, when, "roles", written)
            return None
        roles = texts
    for role in roles:
        if not trim(role.text):
            check.at(role, "MH006", "this role has no name")
    unknown: Fields = {}
    for key, value in node.pairs():
        if key.text != "roles":
            unknown[key.text] = value.to_value()
            check.unknown_key(key, "MH007", ("roles",))
    known: Fields = {"roles": [role.text for role in roles]} if roles else {}
    return known | dict(sorted(unknown.items()))


def _reject_list(check: Checker, key: Scalar, name: str, node: Node) -> None:
    opaque(node)
    found = f"not {described(node)}"
    if isinstance(node, Sequence):
        odd = next(item for item in node.values if type(item.to_value()) is not str)
        found = f"but holds {described(odd)}"
    check.at(key, "MH025", f"`{name}` must be a list of text, {found}")


def read_backends(check: Checker, key: Scalar, node: Mapping) -> Fields:
    providers = {}
    for name, settings in {name.text: (name, value) for name, value in node.pairs()}.values():
        providers[name.text] = opaque(settings)
        if not trim(name.text):
            check.at(key, "MH018", "a provider under `backends` has no name")
        if type(settings) is not Mapping:
            message = f"the settings of {quoted(name.text)} must be a mapping"
            check.at(name, "MH019", f"{message}, not {described(settings)}")
    return dict(sorted(providers.items()))


def _is_null(node: Node) -> bool:
    return type(node) is Scalar and node.value is None


def _texts(node: Node) -> list[Scalar] | None:
    """The items of a list that holds only text."""
    if type(node) is not Sequence:
        return None
    texts = [item for item in node.values if type(item) is Scalar and type(item.value) is str]
    return texts if len(texts) == len(node.values) else None


def _has_text_keys(node: Node) -> bool:
    return type(node) is Mapping and all(type(key.value) is str for key in node.keys)
