"""Giving new names to what an item mentions, in its text, its entities and its resources."""

from collections.abc import Mapping

from memhooks_engine.core.audit.past.mentions import renamed
from memhooks_engine.core.frontmatter.editing.operations import KeyPath, Set
from memhooks_engine.hooks.audit.hook_context import HookContext
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import QUERIES, EntryValue, Item


def renaming(context: HookContext, key: str, item: Item, names: Mapping[str, str]) -> list[Set]:
    """No edits if the result would replace another cue of the hook."""
    if key == QUERIES and _with(names, item.text) in context.copies.keys() - {item.text}:
        return []
    parts: list[tuple[KeyPath, str, EntryValue]] = [((key, item.position), key, item.value)]
    for inner in ("entities", "resources") if key == QUERIES else ():
        entries = enumerate(item.listed(inner))
        parts += [((key, item.position, inner, n), inner, entry) for n, entry in entries]
    edits = []
    for path, kind, value in parts:
        field = KINDS[kind].keys[0]
        where, text = (path, value) if isinstance(value, str) else ((*path, field), value[field])
        if (new := _with(names, str(text))) != text:
            edits.append(Set(where, new))
    return edits


def _with(names: Mapping[str, str], text: str) -> str:
    for old, new in names.items():
        text = renamed(text, old, f"{new}/" if old.endswith("/") else new)
    return text
