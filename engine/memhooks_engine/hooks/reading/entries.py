"""Reading cues, entities and resources: their checks, and the form in which plans print them."""

from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Scalar, Sequence
from memhooks_engine.core.values import Fields, Value, is_number, text_or_empty, trim
from memhooks_engine.hooks.reading.checker import Checker, described, given_twice, opaque
from memhooks_engine.hooks.reading.model import (
    NOUNS,
    PROVIDER_KEYS,
    QUERIES,
    EntryValue,
    Item,
)
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, ENTRY_FIELDS, Field, Shape


class EntryKind(NamedTuple):
    """A kind of entry: its fields by key, and the code of each thing that can be wrong with it."""

    noun: str
    fields: dict[str, Field]  # the first holds the text
    empty: str
    malformed: str
    out_of_range: str
    unknown_key: str
    repeated: str

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.fields)


def _kind(key: str, *codes: str) -> EntryKind:
    return EntryKind(NOUNS[key], {field.key: field for field in ENTRY_FIELDS[key]}, *codes)


KINDS = {
    QUERIES: _kind(QUERIES, "MH003", "MH025", "MH004", "MH005", "MH010"),
    "entities": _kind("entities", "MH008", "MH026", "MH009", "MH014", "MH011"),
    "resources": _kind("resources", "MH020", "MH027", "MH021", "MH022", "MH015"),
}


_KEYS_OF_LISTS = {key for field in CUE_FIELDS if field.is_list for key in field.path}


def read_entries(check: Checker, node: Sequence, kind: EntryKind) -> list[Item]:
    """Read a list of entries, and report what is wrong with each to `check`."""
    items = []
    text_key = kind.keys[0]
    for position, entry in enumerate(node.values):
        value: EntryValue
        if isinstance(entry, Mapping):
            value = _read_fields(check, entry, kind)
            text = trim(text_or_empty(value.get(text_key)))
        elif isinstance(entry, Scalar) and isinstance(entry.value, str):
            value = entry.value
            text = trim(value)
            check.check_text(entry)
        else:
            opaque(entry)
            value = {}
            text = ""
            message = f"each {kind.noun} must be text or a mapping, not {described(entry)}"
            check.at(entry, kind.malformed, message, check.misreading(entry))
        if not text:
            check.at(entry, kind.empty, f"this {kind.noun} has no `{text_key}` text")
        items.append(Item(value, text, position, entry.start, entry.end))
    return items


def _read_fields(check: Checker, node: Mapping, kind: EntryKind) -> Fields:
    """The well-formed fields: known ones in the protocol's order, then the others by name."""
    known: Fields = {}
    unknown: Fields = {}
    seen = set()
    for key, value_node in node.pairs():
        name = key.text
        if name in seen:
            raise given_twice(key)
        seen.add(name)
        if field := kind.fields.get(name):
            value = _READERS[field.shape](check, kind, key, value_node)
            if value is not None:
                known[name] = value
            continue
        unknown[name] = opaque(value_node)
        if kind is KINDS[QUERIES] and name in PROVIDER_KEYS:
            check.at(key, "MH017", f"`{name}` belongs to one provider, not to the cue itself")
        else:
            check.unknown_key(key, kind.unknown_key, kind.keys)
    fields = {name: known[name] for name in kind.fields if name in known}
    if unknown:
        fields.update(sorted(unknown.items()))
    return fields


def written_entry(node: Node) -> Value:
    """An entry as written, but for the YAML tags on its parts that reading ignores."""
    if isinstance(node, Sequence):
        return [written_entry(item) for item in node.values]
    if not isinstance(node, Mapping):
        return node.to_value()
    fields = node.untagged()
    for key, part in node.pairs():
        if key.text in _KEYS_OF_LISTS:
            fields[key.text] = written_entry(part)
        elif key.text == "backends" and isinstance(part, Mapping):
            fields[key.text] = part.untagged()
    return fields


def _reject(check: Checker, key: Scalar, value: Node, code: str, expected: str) -> None:
    opaque(value)
    check.wrong_type(key, value, code, expected)


def _read_text(check: Checker, kind: EntryKind, key: Scalar, node: Node) -> str | None:
    if isinstance(node, Scalar) and isinstance(node.value, str):
        check.check_text(node)
        return node.value
    _reject(check, key, node, kind.malformed, "text")
    return None


def _read_weight(check: Checker, kind: EntryKind, key: Scalar, node: Node) -> float | None:
    if not isinstance(node, Scalar) or not is_number(node.value):
        _reject(check, key, node, kind.malformed, "a number")
        return None
    if not 0 <= node.value <= 1:
        message = f"{key.text} {node.text} is not between 0 and 1"
        check.report(kind.out_of_range, message, key.start, node.end)
    return float(node.value)


def _read_words(check: Checker, kind: EntryKind, key: Scalar, node: Node) -> list[str] | None:
    if _is_null(node):
        return None
    words = _texts(node)
    if words is None:
        _reject_list(check, key, key.text, node)
    return [word.text for word in words] if words else None


def _read_inner_entries(check: Checker, kind: EntryKind, key: Scalar, node: Node) -> Value:
    if isinstance(node, Sequence):
        return [item.value for item in read_entries(check, node, KINDS[key.text])] or None
    if not _is_null(node):
        _reject(check, key, node, kind.malformed, "a list")
    return None


def _read_settings(check: Checker, kind: EntryKind, key: Scalar, node: Node) -> Fields | None:
    if isinstance(node, Mapping) and _has_text_keys(node):
        opaque(node)
        return read_backends(check, key, node) or None
    if not _is_null(node):
        _reject(check, key, node, kind.malformed, "a mapping of provider names to settings")
    return None


def _read_condition(check: Checker, kind: EntryKind, when: Scalar, node: Node) -> Fields | None:
    """An empty `when` is kept, unlike other empty fields: it says "for every role" on purpose."""
    if _is_null(node):
        return {}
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


# Each reader returns None for a value that is malformed or empty, which a plan leaves out.
_READERS: dict[Shape, Callable[[Checker, EntryKind, Scalar, Node], Value]] = {
    Shape.TEXT: _read_text,
    Shape.WEIGHT: _read_weight,
    Shape.ROLES: _read_condition,
    Shape.WORDS: _read_words,
    Shape.ENTRIES: _read_inner_entries,
    Shape.SETTINGS: _read_settings,
}


def _reject_list(check: Checker, key: Scalar, name: str, node: Node) -> None:
    opaque(node)
    found = f"not {described(node)}"
    if isinstance(node, Sequence):
        odd = next(item for item in node.values if type(item.to_value()) is not str)
        found = f"but holds {described(odd)}"
    check.at(key, "MH025", f"`{name}` must be a list of text, {found}")


def read_backends(check: Checker, key: Scalar, node: Mapping) -> Fields:
    """Read the settings of each provider. Malformed ones are reported, and kept."""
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
