"""Changing a hook's own settings and guidance."""

from __future__ import annotations

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.operations import Remove, Set, SetBody
from memhooks_engine.core.frontmatter.reading.nodes import Node, Scalar, Sequence
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.rebasing import rebase_fields
from memhooks_engine.core.values import Fields, Value, same, text_or_empty
from memhooks_engine.hooks.edits.builder import Edit, HookBuilder
from memhooks_engine.hooks.edits.documents import document_of
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES, TOP_KEYS, Hook
from memhooks_engine.hooks.reading.sources import HookSource

_SPELLED_KEYS = ("scope", "sensitivity", "tags", "exclude")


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
    verb = "Edit" if hook else "Create"
    return HookBuilder(source).edit(folder, *edits).build(f"{verb} {folders.hook_name(folder)}")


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
