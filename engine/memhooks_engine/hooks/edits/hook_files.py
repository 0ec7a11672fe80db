"""Change a hook as a whole: create, delete or rename it, or edit its text or its settings."""

from __future__ import annotations

import os

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.frontmatter.editing.joining import join_blocks
from memhooks_engine.core.frontmatter.editing.operations import Edit, Remove, Rewrite, Set, SetBody
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Node, Scalar, Sequence
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import BOM, newline_of
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.rebasing import rebase_fields, rebase_text
from memhooks_engine.core.values import Fields, Value, same, text_or_empty
from memhooks_engine.hooks.edits.builder import NEW_HOOK, HookBuilder, document_of, edited, text_of
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES, TOP_KEYS, Hook
from memhooks_engine.hooks.reading.sources import HookSource

_FIRST_GUIDANCE = """
Before you change this project, recall what was decided, tried and ruled out.
When you learn something that will matter later, leave a cue with `memhooks note`.
"""

_SPELLED_KEYS = ("scope", "sensitivity", "tags", "exclude")


def create_root_hook(source: HookSource) -> Change:
    """Create the hook at the root, unless a valid one is there."""
    builder = HookBuilder(source)
    if hook := source.hook(folders.ROOT):
        if hook.errors:
            raise InvalidHooks(hook.errors)
    else:
        builder.edit(folders.ROOT, Rewrite(NEW_HOOK + _FIRST_GUIDANCE))
    return builder.build(f"Create {folders.HOOK}")


def remove_hook(source: HookSource, folder: str) -> Change:
    builder = HookBuilder(source).edit(folder, Rewrite(None))
    return builder.build(f"Delete {folders.hook_name(folder)}").deleting_on_request()


def replace_source(source: HookSource, folder: str, original: str, edited: str) -> Change:
    """Make an edit of a hook's whole text on the file as it is now.

    Raises if another writer has changed the same part since `original`.
    """
    hook = source.hook(folder)
    text = rebase_text(original, edited, text_of(hook), HOOK_RULES) if hook else edited
    builder = HookBuilder(source).edit(folder, Rewrite(text))
    title = f"{'Edit' if hook else 'Create'} {folders.hook_name(folder)}"
    return builder.build(title).deleting_on_request()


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


def update_settings(
    source: HookSource,
    folder: str,
    original: Fields,
    edited: Fields,
    answers: Answers | None = None,
) -> Change:
    """Make the edit from `original` to `edited` on the settings as they are now."""
    hook = source.hook(folder)
    current = settings_of(hook)
    wanted = rebase_fields(original, edited, current, answers, GUIDANCE, HOOK_RULES)
    edits: list[Edit] = []
    for key in {**current, **wanted}:
        if key in wanted and key in current and same(wanted[key], current[key]):
            continue
        if key == GUIDANCE:
            edits.append(_guidance_edit(hook, text_or_empty(wanted.get(key))))
        elif key in wanted:
            edits.append(Set((key,), wanted[key], before=TOP_KEYS[TOP_KEYS.index(key) + 1 :]))
        else:
            edits.append(Remove((key,)))
    title = f"{'Edit' if hook else 'Create'} {folders.hook_name(folder)}"
    return HookBuilder(source).edit(folder, *edits).build(title).deleting_on_request()


def _guidance_edit(hook: Hook | None, guidance: str) -> SetBody:
    document = document_of(hook)
    if not guidance:
        return SetBody("")
    text = document.text
    newline = newline_of(text)
    if hook is None or not hook.guidance:
        return SetBody(newline + guidance.replace("\n", newline) + newline)
    start, end = hook.spans[GUIDANCE]
    body = with_line_ends_of(text[start:end], guidance, newline)
    return SetBody(text[document.body_start : start] + body + text[end:])


def rename_title(source: HookSource, folder: str) -> str:
    """The title of the fix for a misnamed hook in `folder`."""
    return f"{'Join it to' if source.hook(folder) else 'Rename it to'} {folders.HOOK}"


def rename_to_hook(source: HookSource, folder: str, path: str) -> Change:
    """Rename the file at `path` to MEMHOOKS.md, or join it to the hook that its folder has."""
    name = folders.child(folder, os.path.basename(path))
    text = read_text(path)
    hook = source.hook(folder)
    wanted = folders.hook_name(folder)
    if text is None:
        raise EditError(f"{name} is no longer there")
    if hook and os.path.samefile(path, hook.path):
        raise EditError(f"this file system takes {name} for {wanted}; rename it with `git mv`")
    new = edited(source, folder, [Rewrite(_joined(hook, name, text) if hook else text)])
    builder = ChangeBuilder(source.root)
    builder.add(
        FileChange(
            wanted, hook.text if hook else None, new.text if new else None, takes_from=(name,)
        ),
        FileChange(name, text, None),
    )
    return builder.build(f"{'Join' if hook else 'Rename'} {name} to {wanted}")


def _joined(hook: Hook, name: str, text: str) -> str:
    first = document_of(hook)
    newline = newline_of(first.text)
    try:
        second = parse_document(text.removeprefix(BOM).replace(newline_of(text), newline))
    except YamlError as error:
        raise EditError(f"{name}: {error}; repair it first") from None
    blocks = (d.text[: d.body_start].rstrip() + newline for d in (first, second))
    joined = join_blocks(parse_document("".join(blocks)))
    if joined is None:
        raise EditError(f"{name} cannot be joined to the hook beside it; copy its cues by hand")
    if second.body.strip() in first.body:
        return joined + first.body
    gap = newline * 2 if first.body.strip() else newline
    return joined + first.body.rstrip() + gap + second.body.lstrip("\r\n")
