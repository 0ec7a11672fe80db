"""Adding, changing and deleting the items of a hook's lists."""

from __future__ import annotations

from collections.abc import Iterable

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.operations import Append, Edit, Remove, Set, SetBody
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.rebasing import rebase_fields
from memhooks_engine.core.values import Fields, is_mapping, trim
from memhooks_engine.hooks.edits.builder import EditGroup, HookBuilder, by_folder, removing_cue
from memhooks_engine.hooks.edits.refs import Ref, written_value
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from memhooks_engine.hooks.reading.cue_fields import as_fields, shortest
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, QUERIES
from memhooks_engine.hooks.reading.sources import HookSource


def add_entry(source: HookSource, folder: str, key: str, fields: Fields) -> Change:
    """Add a cue, an entity or a resource, unless the hook has one with its text."""
    hook = source.hook(folder)
    text = trim(str(fields.get(KINDS[key].keys[0])))
    if hook and (twin := next((item for item in hook.items(key) if item.text == text), None)):
        raise EditError(
            f"this {NOUNS[key]} is on line {hook.lines.number(twin.start)} already; edit that one"
        )
    builder = HookBuilder(source).edit(folder, Append((key,), shortest(key, fields)))
    return builder.build(f"Add {NOUNS[key]} {quoted(text)}")


def update_entry(
    source: HookSource,
    ref: Ref,
    original: Fields,
    edited: Fields,
    keep_comments: bool = False,
    answers: Answers | None = None,
) -> Change:
    """Make the edit from `original` to `edited` on the entry as it is now."""
    current = written_value(source, ref)
    fields = rebase_fields(original, edited, as_fields(ref.key, current), answers, rules=HOOK_RULES)
    value = fields if is_mapping(current) else shortest(ref.key, fields)
    builder = HookBuilder(source).edit(
        ref.folder, Set(ref.path(source), value, keep_comments=keep_comments)
    )
    return builder.build(f"Edit {NOUNS[ref.key]} {quoted(ref.text)}").deleting_on_request()


def remove_parts(source: HookSource, refs: Iterable[Ref]) -> Change:
    """Delete items, settings or guidance from any number of hooks."""

    def removal(ref: Ref) -> Iterable[Edit]:
        if ref.key == QUERIES:
            return removing_cue(source.hook(ref.folder), ref.path(source))
        return [SetBody("") if ref.key == GUIDANCE else Remove(ref.path(source))]

    refs = list(refs)
    edits = by_folder((ref.folder, edit) for ref in refs for edit in removal(ref))
    builder = HookBuilder(source).step(EditGroup(edits))
    first = refs[0]
    what = f"{NOUNS[first.key]} {quoted(first.text)}" if first.key in NOUNS else first.key
    title = f"Delete {what if len(refs) == 1 else counted(len(refs), 'item')}"
    return builder.build(title).deleting_on_request()
