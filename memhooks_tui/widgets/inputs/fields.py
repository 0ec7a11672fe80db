"""The fields of the forms: how each shows a value as text, and reads it back."""

import csv
import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.frontmatter.editing.rendering import Layout, block_lines, inline_text
from memhooks_engine.core.frontmatter.reading.parser import parse_value
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    is_number,
    mapping_or_empty,
)
from memhooks_engine.hooks.reading import schema
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS
from memhooks_engine.hooks.reading.schema import Shape
from memhooks_tui.widgets.inputs.field_rows import FieldColumn, RowFormat, SettingRowFormat, text_of


class Format(NamedTuple):
    """How a value is written as text, and read back."""

    show: Callable[[Value], str]
    read: Callable[[str], Value]  # never given blank text, which clears the field
    multiline: bool = False


class FormField(NamedTuple):
    """One line of a form: the key that it edits, and how."""

    path: tuple[str, ...]  # empty for the keys that no other field covers
    label: str
    format: Format
    hint: str = ""
    kind: str = ""  # of the values in use that complete it, such as "role"
    columns: RowFormat | None = None  # it is edited as rows, unless it is malformed
    options: tuple[str, ...] = ()  # its only values
    default: str = ""  # the option that holds while it is absent
    starts_selected: bool = False  # Typing replaces its value, which is seldom added to.


def _read_number(text: str) -> float:
    try:
        number = parse_value(text.replace(",", ".")) if len(text) < 40 else None
    except EngineError:
        number = None
    if not is_number(number) or not 0 <= number <= 1:
        raise EngineError(f"`{text}` is not a number from 0 to 1")
    return number


def _show_words(value: Value) -> str:
    if not is_list(value):
        return inline_text(value, '"')
    words = map(text_of, value)
    return ", ".join('"' + w.replace('"', '""') + '"' if "," in w or '"' in w else w for w in words)


def _read_words(text: str) -> list[str]:
    try:
        return [
            word.strip() for word in next(csv.reader([text], skipinitialspace=True)) if word.strip()
        ]
    except csv.Error:
        raise EngineError("separate the words with commas, on one line") from None


def _show_lines(value: Value) -> str:
    def line(item: Value) -> str:
        if not isinstance(item, str):
            return inline_text(item)
        literal = item == item.strip() and item.isprintable() and item[:1] not in '{"'
        return item if literal else json.dumps(item, ensure_ascii=False)

    return "\n".join(map(line, value)) if is_list(value) else inline_text(value, '"')


def _read_lines(text: str) -> list[Value]:
    lines = filter(None, map(str.strip, text.split("\n")))
    return [parse_value(line) if line[0] in '{"' else line for line in lines]


def _show_mapping(value: Value) -> str:
    return "\n".join(block_lines(value, Layout())) if is_mapping(value) else inline_text(value)


def _read_mapping(text: str) -> Fields:
    value = parse_value(text)
    if not is_mapping(value):
        raise EngineError("write `key: value` lines")
    return value


TEXT = Format(lambda value: text_of(value).removesuffix("\n"), str.strip)
PROSE = Format(text_of, str.strip, multiline=True)
NUMBER = Format(inline_text, _read_number)
YAML = Format(inline_text, parse_value)
WORDS = Format(_show_words, _read_words)
LINES = Format(_show_lines, _read_lines, multiline=True)
MAPPING = Format(_show_mapping, _read_mapping, multiline=True)

_SALIENCE_CELL = FieldColumn("salience", "salience", "11", read=_read_number)
_ENTITY_ROWS = RowFormat(
    FieldColumn("name", "add an entity", "3fr", "entity"),
    FieldColumn("type", "type", "1fr", "type"),
    _SALIENCE_CELL,
)
_RESOURCE_ROWS = RowFormat(
    FieldColumn("name", "add a resource or a file", "3fr", "resource"),
    FieldColumn("kind", "kind", "1fr", "kind"),
    _SALIENCE_CELL,
)
_SETTING_ROWS = SettingRowFormat(
    FieldColumn("path", "add a setting, such as mem0.top_k", "1fr", "setting"),
    FieldColumn("value", "value", "1fr"),
)
_ROWS = {"entities": _ENTITY_ROWS, "resources": _RESOURCE_ROWS, "backends": _SETTING_ROWS}
# For each shape of value: its format, and how to type it.
_FORMATS = {
    Shape.TEXT: (TEXT, ""),
    Shape.WEIGHT: (NUMBER, ""),
    Shape.ROLES: (WORDS, "with commas"),
    Shape.WORDS: (WORDS, "separated by commas"),
    Shape.ENTRIES: (LINES, "one a line"),
    Shape.SETTINGS: (MAPPING, "YAML"),
}


def _form_field(field: schema.Field, noun: str) -> FormField:
    """Make the line of a form for one field of a cue, an entity or a resource (the `noun`)."""
    text_format, how_to_type = _FORMATS[field.shape]
    hint = "; ".join(filter(None, [how_to_type, field.hint]))
    if field is schema.QUERY:
        return FormField(field.path, "Cue", text_format, hint)
    label = field.name.replace("_", " ").capitalize()
    completed_by = ""
    if text_format is WORDS:
        completed_by = field.singular
    elif text_format is TEXT:
        completed_by = noun if field.key == "name" else field.key
    return FormField(field.path, label, text_format, hint, completed_by, _ROWS.get(field.key))


def _form_fields(fields: Iterable[schema.Field], noun: str) -> list[FormField]:
    """The lines of a form: those that take one line come before those with rows."""
    return sorted((_form_field(field, noun) for field in fields), key=lambda f: f.format.multiline)


_OTHER = FormField((), "Other keys", MAPPING, "YAML; kept, but not read by agents")
ENTRY_FORMS = {
    key: [*_form_fields(fields, NOUNS[key]), _OTHER] for key, fields in schema.ENTRY_FIELDS.items()
}
SETTINGS_FORM = [
    FormField(("scope",), "Scope", TEXT, "a description; the nearest one wins"),
    FormField(("sensitivity",), "Sensitivity", TEXT, "public, internal or private", "sensitivity"),
    FormField(("inherits",), "Inherits", YAML, options=("true", "false"), default="true"),
    *_form_fields((field for field in schema.CUE_FIELDS if field.adds_to_hook), "hook"),
    FormField(("exclude",), "Exclusions", LINES, "one a line: what must not be recalled"),
    FormField((GUIDANCE,), "Guidance", PROSE, "Markdown that agents read"),
]


def value_of(field: FormField, values: Fields, form: list[FormField]) -> Value:
    """Pick a field's value out of all the values."""
    if not field.path:
        return _others(values, form)
    value: Value = values
    for key in field.path:
        value = value.get(key) if is_mapping(value) else value
    return value


def _others(values: Fields, form: list[FormField]) -> Fields:
    """Collect the keys that no field of the form covers."""
    covered = {field.path[0] for field in form if field.path}
    others = {key: value for key, value in values.items() if key not in covered}
    when = values.get("when") if "when" in covered else None
    conditions = {k: v for k, v in when.items() if k != "roles"} if is_mapping(when) else {}
    return others | ({"when": conditions} if conditions else {})


def shown(field: FormField, value: Value) -> str:
    """Write a field's value as text."""
    return "" if value in (None, [], {}) else field.format.show(value)


def with_value(field: FormField, value: Value, values: Fields, form: list[FormField]) -> Fields:
    """`values` once `field` holds `value`, or is cleared by None."""
    if field.path:
        return _assigned(values, field.path, value)
    for path, item in [
        *((path, None) for path in _paths(_others(values, form))),
        *_paths(mapping_or_empty(value)).items(),
    ]:
        values = _assigned(values, path, item)
    return values


def _paths(others: Fields) -> dict[tuple[str, ...], Value]:
    paths: dict[tuple[str, ...], Value] = {}
    for key, value in others.items():
        if key == "when" and is_mapping(value):  # Its roles have a field of their own.
            paths |= {(key, condition): item for condition, item in value.items()}
        else:
            paths[key,] = value
    return paths


def _assigned(values: Fields, path: tuple[str, ...], value: Value) -> Fields:
    key, *rest = path
    if rest:
        inner = values.get(key)
        value = _assigned(mapping_or_empty(inner), tuple(rest), value) or None
    if value is None:
        return {name: item for name, item in values.items() if name != key}
    return values | {key: value}
