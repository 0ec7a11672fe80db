"""The fields of the forms: how each shows a value as text, and reads it back."""

import csv
import json
from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine.errors import EngineError
from memhooks_engine.frontmatter.fragments import Layout, block_lines, inline_text
from memhooks_engine.frontmatter.parser import parse_value
from memhooks_engine.hooks.model import GUIDANCE, QUERIES
from memhooks_engine.values import Fields, Value, is_list, is_mapping, is_number, mapping_or_empty


class Format(NamedTuple):
    show: Callable[[Value], str]
    read: Callable[[str], Value]  # never given blank text, which clears the field
    multiline: bool = False


class Field(NamedTuple):
    path: tuple[str, ...]  # empty for the keys that no other field covers
    label: str
    format: Format
    hint: str = ""


def _text(value: Value) -> str:
    return value if isinstance(value, str) else inline_text(value)


def _read_number(text: str) -> float:
    try:
        number = parse_value(text.replace(",", ".")) if len(text) < 40 else None
    except EngineError:
        number = None
    if not is_number(number) or not 0 <= number <= 1:
        raise EngineError(f"`{text}` is not a number from 0 to 1")
    return number


def _read_flag(text: str) -> bool:
    answers = {"true": True, "yes": True, "false": False, "no": False}
    if text.strip().lower() not in answers:
        raise EngineError("write true or false")
    return answers[text.strip().lower()]


def _show_words(value: Value) -> str:
    if not is_list(value):
        return inline_text(value, '"')
    words = map(_text, value)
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


TEXT = Format(lambda value: _text(value).removesuffix("\n"), str.strip)
PROSE = Format(_text, str.strip, multiline=True)
NUMBER = Format(inline_text, _read_number)
FLAG = Format(inline_text, _read_flag)
WORDS = Format(_show_words, _read_words)
LINES = Format(_show_lines, _read_lines, multiline=True)
MAPPING = Format(_show_mapping, _read_mapping, multiline=True)

_SHARED = [
    Field(("tags",), "Tags", WORDS, "separated by commas"),
    Field(("entities",), "Entities", LINES, "one a line: Ledger, or {name: Ledger, type: ORG}"),
    Field(("resources",), "Resources", LINES, "one a line: runbook, or {name: a.py, kind: file}"),
    Field(("backends",), "Backends", MAPPING, "YAML, such as  mem0: {top_k: 5}"),
]
_OTHER = Field((), "Other keys", MAPPING, "YAML; kept, but not read by agents")
_SALIENCE = Field(("salience",), "Salience", NUMBER, "0 to 1")

ENTRY_FORMS = {
    QUERIES: [
        Field(("query",), "Cue", TEXT, "a question that an agent should put to its memory"),
        Field(("priority",), "Priority", NUMBER, "0 to 1; cues without one are dropped first"),
        Field(("when", "roles"), "Roles", WORDS, "separated by commas; empty means every role"),
        *_SHARED,
        _OTHER,
    ],
    "entities": [
        Field(("name",), "Name", TEXT),
        Field(("type",), "Type", TEXT, "such as ORG or COMPONENT"),
        _SALIENCE,
        _OTHER,
    ],
    "resources": [
        Field(("name",), "Name", TEXT),
        Field(("kind",), "Kind", TEXT, "such as file or postmortem"),
        _SALIENCE,
        _OTHER,
    ],
}
SETTINGS_FORM = [
    Field(("scope",), "Scope", TEXT, "a description; the nearest one wins"),
    Field(("sensitivity",), "Sensitivity", TEXT, "such as public, internal or private"),
    Field(("inherits",), "Inherits", FLAG, "true; false discards all from the hooks above"),
    *_SHARED,
    Field(("exclude",), "Exclusions", LINES, "one a line: what must not be recalled"),
    Field((GUIDANCE,), "Guidance", PROSE, "Markdown that agents read"),
]


def value_of(field: Field, values: Fields, form: list[Field]) -> Value:
    if not field.path:
        return _others(values, form)
    value: Value = values
    for key in field.path:
        value = value.get(key) if is_mapping(value) else value
    return value


def _others(values: Fields, form: list[Field]) -> Fields:
    covered = {field.path[0] for field in form if field.path}
    others = {key: value for key, value in values.items() if key not in covered}
    when = values.get("when") if "when" in covered else None
    conditions = {k: v for k, v in when.items() if k != "roles"} if is_mapping(when) else {}
    return others | ({"when": conditions} if conditions else {})


def shown(field: Field, values: Fields, form: list[Field]) -> str:
    value = value_of(field, values, form)
    return "" if value in (None, [], {}) else field.format.show(value)


def with_text(field: Field, text: str, values: Fields, form: list[Field]) -> Fields:
    """`values` once `text` has been typed into `field`."""
    try:
        value = field.format.read(text) if text.strip() else None
    except EngineError as error:
        raise EngineError(f"{field.label}: {error}") from None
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
