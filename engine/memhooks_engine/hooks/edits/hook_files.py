"""Creating, rewriting and deleting whole hooks."""

from __future__ import annotations

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.merging.rebasing import rebase_text
from memhooks_engine.hooks.edits.builder import HookBuilder, Rewrite
from memhooks_engine.hooks.edits.documents import NEW_HOOK, text_of
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.sources import HookSource

_FIRST_GUIDANCE = """
Before you change this project, recall what was decided, tried and ruled out.
When you learn something that will matter later, leave a cue with `memhooks note`.
"""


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
    return builder.build(f"Delete {folders.hook_name(folder)}")


def replace_source(source: HookSource, folder: str, original: str, edited: str) -> Change:
    """Make an edit of a hook's whole text on the file as it is now.

    Raises if another writer has changed the same part since `original`.
    """
    hook = source.hook(folder)
    text = rebase_text(original, edited, text_of(hook), HOOK_RULES) if hook else edited
    builder = HookBuilder(source).edit(folder, Rewrite(text))
    return builder.build(f"{'Edit' if hook else 'Create'} {folders.hook_name(folder)}")
