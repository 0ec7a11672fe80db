"""Undoing or redoing a change in a file that has been changed again since."""

import posixpath

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.files.faults import added_error
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.documents import Versions
from memhooks_engine.hooks.edits.builder import verdict_on
from memhooks_engine.hooks.edits.documents import NEW_HOOK
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.reading.reader import read_hook


def carried_over(step: FileChange, current: str) -> str | None:
    """`current` with what `step` changes; None if both changed the same part."""
    is_hook = posixpath.basename(step.name) == folders.HOOK
    if not is_hook and (step.before is None or step.after is None):
        return None
    empty = NEW_HOOK.replace("\n", newline_of(current))
    versions = Versions(step.before or empty, current, step.after or empty)
    merge = merge_file(step.name, versions)
    if merge.open or (is_hook and not _is_sound(versions, merge.text)):
        return None
    if step.after is None and merge.text == current:
        return None  # All that is left of its creation is the file, and that holds later work.
    return merge.text


def _is_sound(versions: Versions, merged: str) -> bool:
    """What was written under one schema means something else under another."""
    hooks = [read_hook(folders.ROOT, "", text) for text in (*versions, merged)]
    if len({hook.schema for hook in hooks}) > 1 or not all(hook.parsed for hook in hooks):
        return False
    _, current, wanted, result = map(verdict_on, hooks)
    return not (added_error(current, result) and added_error(wanted, result))
