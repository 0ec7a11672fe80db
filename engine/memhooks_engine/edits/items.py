"""What a person asks for, turned into a change.

Nothing here goes by position in the file, so the same request can be planned again after an
agent has written to it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.diffing import with_line_ends_of
from memhooks_engine.display import counted, quoted
from memhooks_engine.edits.builder import (
    NEW_HOOK,
    ChangeBuilder,
    Edit,
    Rewrite,
    document_of,
    text_of,
)
from memhooks_engine.edits.merging import rebase_text, rebase_value
from memhooks_engine.frontmatter.nodes import Node, Scalar, Sequence
from memhooks_engine.frontmatter.operations import Append, KeyPath, Remove, Set, SetBody
from memhooks_engine.frontmatter.splicing.draft import EditError
from memhooks_engine.hooks.cue_fields import as_fields, shortest
from memhooks_engine.hooks.entries import KINDS
from memhooks_engine.hooks.model import GUIDANCE, LIST_KEYS, NOUNS, QUERIES, TOP_KEYS, Hook, Item
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.lines import newline_of
from memhooks_engine.plans.resolver import InvalidHooks
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change
from memhooks_engine.values import Fields, Value, same, trim

_FIRST_GUIDANCE = """
Before you change this project, recall what was decided, tried and ruled out.
When you learn something that will matter later, leave a cue with `memhooks note`.
"""
_SPELLED_KEYS = ("scope", "sensitivity", "tags", "exclude")


class Ref(NamedTuple):
    """A part of a hook: an item of a list, a setting, or the guidance."""

    folder: str
    key: str
    text: str = ""
    occurrence: int = 0  # which of the items with that text
    inner: tuple[str, ...] = ()  # the path of a setting inside `backends`

    @classmethod
    def to(cls, hook: Hook, key: str, item: Item) -> Ref:
        twins = (other for other in hook.items(key)[: item.position] if other.text == item.text)
        return cls(hook.folder, key, item.text, sum(1 for _ in twins))

    def find(self, source: HookSource) -> Item:
        hook = source.hook(self.folder)
        if hook and not hook.spans:
            document_of(hook)  # Broken YAML is the better explanation.
        twins = [item for item in (hook.items(self.key) if hook else ()) if item.text == self.text]
        if not twins:
            raise EditError(f"{quoted(self.text)} is no longer in {folders.hook_name(self.folder)}")
        return twins[min(self.occurrence, len(twins) - 1)]

    def path(self, source: HookSource) -> KeyPath:
        if self.key in LIST_KEYS:
            return self.key, self.find(source).position
        return self.key, *self.inner


def written_value(source: HookSource, ref: Ref) -> Value:
    """An item as its file has it, malformed fields included."""
    position = ref.find(source).position
    items = document_of(source.hook(ref.folder)).root.get(ref.key)
    assert isinstance(items, Sequence)
    return items.values[position].to_value()


def add_entry(source: HookSource, folder: str, key: str, fields: Fields) -> Change:
    hook, text = source.hook(folder), trim(str(fields.get(KINDS[key].keys[0])))
    if hook and (twin := next((item for item in hook.items(key) if item.text == text), None)):
        raise EditError(
            f"this {NOUNS[key]} is on line {hook.lines.number(twin.start)} already; edit that one"
        )
    builder = ChangeBuilder(source).edit(folder, Append((key,), shortest(key, fields)))
    return builder.build(f"Add {NOUNS[key]} {quoted(text)}")


def update_entry(
    source: HookSource, ref: Ref, original: Fields, edited: Fields, keep_comments: bool = False
) -> Change:
    current = written_value(source, ref)
    fields = rebase_value(original, edited, as_fields(ref.key, current))
    value = fields if isinstance(current, dict) else shortest(ref.key, fields)
    builder = ChangeBuilder(source).edit(
        ref.folder, Set(ref.path(source), value, keep_comments=keep_comments)
    )
    return builder.build(f"Edit {NOUNS[ref.key]} {quoted(ref.text)}")


def settings_of(hook: Hook | None) -> Fields:
    """A hook's own top-level values other than its cues, and its guidance."""
    settings = {
        key.text: _spelled(node) if key.text in _SPELLED_KEYS else node.to_value()
        for key, node in document_of(hook).root.pairs()
        if key.text in TOP_KEYS and key.text not in ("schema", QUERIES)
    }
    return settings | ({GUIDANCE: hook.guidance} if hook and hook.guidance else {})


def _spelled(node: Node) -> Value:
    if isinstance(node, Sequence):
        return [item.text if isinstance(item, Scalar) else item.to_value() for item in node.values]
    return node.text if isinstance(node, Scalar) and node.value is not None else node.to_value()


def update_settings(source: HookSource, folder: str, original: Fields, edited: Fields) -> Change:
    hook = source.hook(folder)
    current = settings_of(hook)
    wanted = rebase_value(original, edited, current)
    edits: list[Edit] = []
    for key in {**current, **wanted}:
        if key in wanted and key in current and same(wanted[key], current[key]):
            continue
        if key == GUIDANCE:
            was, typed, now = (each.get(key, "") + "\n" for each in (original, edited, current))
            edits.append(_guidance_edit(hook, rebase_text(was, typed, now, keep_both=True).strip()))
        elif key in wanted:
            edits.append(Set((key,), wanted[key], before=TOP_KEYS[TOP_KEYS.index(key) + 1 :]))
        else:
            edits.append(Remove((key,)))
    verb = "Edit" if hook else "Create"
    return ChangeBuilder(source).edit(folder, *edits).build(f"{verb} {folders.hook_name(folder)}")


def _guidance_edit(hook: Hook | None, guidance: str) -> SetBody:
    document = document_of(hook)
    if not guidance:
        return SetBody("")
    text, newline = document.text, newline_of(document.text)
    if hook is None or not hook.guidance:
        return SetBody(newline + guidance.replace("\n", newline) + newline)
    start, end = hook.spans[GUIDANCE]
    body = with_line_ends_of(text[start:end], guidance, newline)
    return SetBody(text[document.body_start : start] + body + text[end:])


def remove_parts(source: HookSource, refs: Iterable[Ref]) -> Change:
    builder, refs = ChangeBuilder(source), list(refs)
    for ref in refs:
        builder.edit(ref.folder, SetBody("") if ref.key == GUIDANCE else Remove(ref.path(source)))
    first = refs[0]
    what = f"{NOUNS[first.key]} {quoted(first.text)}" if first.key in NOUNS else first.key
    return builder.build(f"Delete {what if len(refs) == 1 else counted(len(refs), 'item')}")


def create_root_hook(source: HookSource) -> Change:
    builder = ChangeBuilder(source)
    if hook := source.hook(folders.ROOT):
        if hook.errors:
            raise InvalidHooks(hook.errors)
    else:
        builder.edit(folders.ROOT, Rewrite(NEW_HOOK + _FIRST_GUIDANCE))
    return builder.build(f"Create {folders.HOOK}")


def remove_hook(source: HookSource, folder: str) -> Change:
    builder = ChangeBuilder(source).edit(folder, Rewrite(None))
    return builder.build(f"Delete {folders.hook_name(folder)}")


def replace_source(source: HookSource, folder: str, original: str, edited: str) -> Change:
    """Raises MergeConflict if another writer has changed the same lines since `original`."""
    hook = source.hook(folder)
    text = rebase_text(original, edited, text_of(hook)) if hook else edited
    builder = ChangeBuilder(source).edit(folder, Rewrite(text))
    return builder.build(f"{'Edit' if hook else 'Create'} {folders.hook_name(folder)}")
