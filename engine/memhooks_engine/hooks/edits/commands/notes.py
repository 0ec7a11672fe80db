"""Noting, editing and removing a cue that a command names by its text."""

import re
from collections.abc import Iterable, Mapping

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.operations import Append, Set
from memhooks_engine.core.frontmatter.reading.parser import MAX_DEPTH
from memhooks_engine.core.values import (
    WHITESPACE,
    Fields,
    Value,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
    same,
    text_or_empty,
    trim,
)
from memhooks_engine.hooks.edits.builder import HookBuilder, removing_cue
from memhooks_engine.hooks.edits.combining import enriched
from memhooks_engine.hooks.edits.commands.writing import nearest_hook
from memhooks_engine.hooks.edits.items import update_entry
from memhooks_engine.hooks.edits.refs import Ref, written_value
from memhooks_engine.hooks.reading.cue_fields import as_fields, in_order, restyled
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape
from memhooks_engine.hooks.reading.sources import WorkingTree

_SPACES = re.compile(f"[{WHITESPACE}]+")


def collapsed(text: str) -> str:
    """`text` with each run of white space as one space, and none at its ends."""
    return _SPACES.sub(" ", trim(text))


def copies_of(hook: Hook, query: str) -> list[Item]:
    """The cues of a hook that have this text, however it is spaced."""
    wanted = collapsed(query)
    return [cue for cue in hook.queries if collapsed(cue.text) == wanted]


def effective_copy(hook: Hook, query: str) -> Item | None:
    """The copy of a cue that agents get: of repeats, the last."""
    copies = copies_of(hook, query)
    return next((cue for cue in reversed(copies) if cue.text == copies[0].text), None)


def note_fields(query: str, values: Mapping[str, Value]) -> Fields:
    """Make the fields of a cue from a note's `values`, which are given by each field's name.

    Whether they are valid shows when the hook is read back.
    """
    if not trim(query):
        raise EngineError("a cue needs some text")
    fields: Fields = {"query": collapsed(query)}
    for field in CUE_FIELDS:
        value = values.get(field.name)
        if value not in (None, [], {}):
            fields[field.key] = _tidied(field, value)
    require_writable(fields)
    return fields


def _tidied(field: Field, value: Value) -> Value:
    """A value as the reference command writes it."""
    if field.shape is Shape.ENTRIES:
        return [_tidied_entry(entry) for entry in list_or_empty(value)]
    if not field.is_list:
        return value
    words = [collapsed(word) if isinstance(word, str) else word for word in list_or_empty(value)]
    return {"roles": words} if field.shape is Shape.ROLES else words


def _tidied_entry(entry: Value) -> Value:
    if isinstance(entry, Mapping):
        return dict(entry)
    return trim(entry) if isinstance(entry, str) else entry


def require_writable(value: Value, depth: int = 0) -> None:
    """Refuse data that a hook cannot hold."""
    if depth > MAX_DEPTH:
        raise EngineError(f"values are nested deeper than the limit of {MAX_DEPTH}")
    if is_mapping(value) or is_list(value):
        for part in [*value, *value.values()] if is_mapping(value) else list_or_empty(value):
            require_writable(part, depth + 1)
    elif not isinstance(value, str | int | float | None):
        raise EngineError(f"a hook cannot hold a {type(value).__name__}")
    elif isinstance(value, str) and not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise EngineError(f"{quoted(value)} is not valid UTF-8")


def note_cue(tree: WorkingTree, fields: Fields) -> Change:
    """Add a cue to the nearest hook, or enrich the one that has its text."""
    hook = nearest_hook(tree)
    builder = HookBuilder(tree)
    text = text_or_empty(fields["query"])
    cue = effective_copy(hook, text)
    if cue is None:
        builder.edit(hook.folder, Append((QUERIES,), enriched({"query": text}, fields)))
    else:
        written = written_value(tree, Ref.to(hook, QUERIES, cue))
        current = as_fields(QUERIES, written)
        if not same(wanted := enriched(current, fields), current):
            builder.edit(hook.folder, Set((QUERIES, cue.position), restyled(written, wanted)))
    return builder.build(f"Note {quoted(text)}")


def required_cue(tree: WorkingTree, query: str) -> tuple[Hook, Ref]:
    """Find a cue in the nearest hook. That may have errors, as an edit can be what repairs it."""
    chain = tree.chain(tree.location.folder)
    hook = chain[-1] if chain and chain[-1].parsed else nearest_hook(tree)
    cue = effective_copy(hook, query)
    if cue is None:
        raise EngineError(f"{hook.path} has no cue {quoted(collapsed(query))}")
    return hook, Ref.to(hook, QUERIES, cue)


def edit_cue(tree: WorkingTree, query: str, given: Fields, cleared: Iterable[str]) -> Change:
    """Replace the `given` fields of a cue and drop the `cleared` ones. The rest stay."""
    hook, ref = required_cue(tree, query)
    text = text_or_empty(given["query"])
    if collapsed(text) == collapsed(query):
        given = {key: value for key, value in given.items() if key != "query"}
    elif copies_of(hook, text):
        raise EngineError(f"{hook.path} has a cue {quoted(text)} already")
    original = as_fields(QUERIES, written_value(tree, ref))
    fields = {key: value for key, value in original.items() if key not in cleared}
    old_when = mapping_or_empty(original.get("when"))
    conditions = {
        key: value for key, value in old_when.items() if key != "roles" or "when" in fields
    }
    if when := conditions | mapping_or_empty(given.get("when")):
        given = given | {"when": when}
    return update_entry(tree, ref, original, in_order(fields | given), keep_comments=True)


def remove_cue(tree: WorkingTree, query: str) -> Change:
    """Delete every copy of a cue from the nearest hook."""
    hook = nearest_hook(tree)
    paths = [(QUERIES, cue.position) for cue in copies_of(hook, query)]
    removals = [edit for path in paths for edit in removing_cue(hook, path)]
    builder = HookBuilder(tree).edit(hook.folder, *removals)
    return builder.build(f"Remove {quoted(collapsed(query))}").deleting_on_request()
