"""Undo and redo for hooks and memories: merging with later edits, and keeping last copies.

A change may remove a cue because another hook has it: a fix of a duplicate, or half of a move.
Once changes are undone or redone out of their order, that other copy may be gone. So before
an undo or a redo removes anything, this module looks at what is left of it.
"""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.documents import Versions, merge_documents
from memhooks_engine.core.merging.rules import PLAIN_RULES
from memhooks_engine.core.writing.journal import DamagedEntry, Journal, JournalEntry, NamedItem
from memhooks_engine.core.writing.locks import is_beside_hooks
from memhooks_engine.core.writing.undo import Blocked, Undo, UndoRules
from memhooks_engine.hooks.edits.builder import NEW_HOOK
from memhooks_engine.hooks.merging.rules import merge_file
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import NOUNS, Hook
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.memories.reading import mif

_MEMORY = "memory"


class _Rules(UndoRules):
    def carry_over(self, step: FileChange, current: str) -> str | None:
        if _is_hook(step.name):
            return _carried_over_in_hook(step, current)
        if step.before is None or step.after is None:
            return None
        versions = Versions(step.before, current, step.after)
        if is_beside_hooks(step.name):
            return merge_file(step.name, versions).text
        merge = merge_documents(versions, PLAIN_RULES)
        return None if merge.open else merge.text

    def guarded(self, undo: Undo, original: Change) -> Undo:
        copies = _Copies(undo.change)
        if undo.entry.state == "undone":
            _check_redo(undo, original, copies)
        else:
            _check_undo(undo, original, copies)
            restored = _removed_by(file.reverse() for file in undo.change.files)
            duplicates = sorted({item for _, item in restored if copies.elsewhere(item)})
            undo = undo._replace(duplicates=tuple(duplicates))
        files = tuple(map(copies.relying_on_copies, undo.change.files))
        return undo._replace(change=undo.change._replace(files=files))


UNDO_RULES = _Rules()


def _is_hook(name: str) -> bool:
    return posixpath.basename(name) == folders.HOOK


def _carried_over_in_hook(step: FileChange, current: str) -> str | None:
    empty = NEW_HOOK.replace("\n", newline_of(current))
    versions = Versions(step.before or empty, current, step.after or empty)
    hooks = [read_hook(folders.ROOT, "", text) for text in versions]
    # What was written under one schema means something else under another.
    if len({hook.schema for hook in hooks}) > 1 or not all(hook.parsed for hook in hooks):
        return None
    merge = merge_file(step.name, versions)
    if merge.open:
        return None
    if step.after is None and merge.text == current:
        return None  # All that is left of its creation is the file, and that holds later work.
    return merge.text


def _items_of(hook: Hook) -> set[NamedItem]:
    """The cues, entities and resources that someone wrote. Generated cues come back unasked."""
    return {
        NamedItem(NOUNS[key], item.text)
        for key in KINDS
        for item in hook.items(key)
        if item.text and not generated.has_stock_text(item)
    }


def _items_in(name: str, text: str | None) -> set[NamedItem]:
    if text is not None and _is_hook(name):
        return _items_of(read_hook(folders.ROOT, "", text))
    if text is not None and name.endswith(mif.SUFFIX):
        return {NamedItem(_MEMORY, name)}
    return set()


def _removed_by(files: Iterable[FileChange]) -> Iterator[tuple[str, NamedItem]]:
    """Each item that a file loses, with the name of that file."""
    for file in files:
        lost = _items_in(file.name, file.before) - _items_in(file.name, file.after)
        yield from ((file.name, item) for item in sorted(lost))


class _Copies:
    """Knows which files have an item once `change` is written."""

    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def in_change(self) -> set[NamedItem]:
        """The items that the change's own files end up with."""
        files = self._change.files
        items = {item for file in files for item in _items_in(file.name, file.after)}
        # A memory lives on in the file that it was moved or merged into.
        return items | {NamedItem(_MEMORY, giver) for file in files for giver in file.takes_from}

    @cached_property
    def _in_other_hooks(self) -> dict[NamedItem, Hook]:
        tree = WorkingTree(locate(self._change.root))
        tree.discover()
        tree.read_all()
        changed = {file.name for file in self._change.files}
        others = [hook for hook in tree.hooks() if folders.hook_name(hook.folder) not in changed]
        return {item: hook for hook in reversed(others) for item in _items_of(hook)}

    def elsewhere(self, item: NamedItem) -> Hook | None:
        """A hook that has `item`, and that the change leaves alone."""
        return None if item.noun == _MEMORY else self._in_other_hooks.get(item)

    def is_gone(self, item: NamedItem) -> bool:
        return item not in self.in_change and not self.elsewhere(item)

    def relying_on_copies(self, file: FileChange) -> FileChange:
        """Have the writer check that the copies of what `file` loses are still there."""
        lost = (item for _, item in _removed_by([file]) if item not in self.in_change)
        hooks = filter(None, map(self.elsewhere, lost))
        needed = {
            ExpectedContent(folders.hook_name(hook.folder), hook.text): None for hook in hooks
        }
        return file._replace(relies_on=(*file.relies_on, *needed))


def _check_redo(redo: Undo, original: Change, copies: _Copies) -> None:
    """A redo may remove a last copy only where the change is known to have meant that."""
    lost = [each for each in _removed_by(redo.change.files) if copies.is_gone(each[1])]
    if not lost:
        return
    preconditions = redo.entry.preconditions()
    texts_then = {file.name: file.before for file in original.files}
    # Then all that the change looked at is as it was, so it does just what it did before.
    is_same_again = preconditions is not None and all(
        file.before == texts_then[file.name] for file in redo.change.files
    )
    had_a_copy = set(redo.entry.duplicates()) | _Copies(original).in_change
    if preconditions is None:  # An entry of an earlier release has no record of that.
        for _, later in _later_changes(original.root, redo.entry):
            had_a_copy.update(item for _, item in _removed_by(later.files))
    for _, item in lost:
        # A memory that is not deleted on request goes because of another, which must be named.
        is_vouched_for = is_same_again and (item.noun != _MEMORY or bool(preconditions))
        if item in had_a_copy or not (is_vouched_for or original.deletions.include(item.text)):
            raise Blocked(f"it would delete the last copy of {_named(item)}")


def _check_undo(undo: Undo, original: Change, copies: _Copies) -> None:
    """An undo may not remove what a later change counted on when that removed something else."""
    removed = list(_removed_by(undo.change.files))
    if not removed:
        return
    for _, item in removed:
        if original.title.startswith("Copy ") and copies.is_gone(item):
            raise Blocked(f"it would delete the last copy of {_named(item)}")
    for entry, later in _later_changes(undo.change.root, undo.entry):
        preconditions = entry.preconditions()
        relied_on = {each.name for each in preconditions or ()}
        looked_at = relied_on | {file.name for file in later.files}
        given_up: dict[NamedItem, set[str]] = {}
        for name, item in _removed_by(later.files):
            given_up.setdefault(item, set()).add(name)
        # Such as the rewordings that were merged into a cue, which alone stands for them now.
        kept = _Copies(later).in_change
        left_no_copy = any(
            not later.deletions.include(item.text) and item not in kept and copies.is_gone(item)
            for item in given_up
        )
        for name, item in removed:
            if given_up.get(item, set()) - {name} and (name in relied_on or copies.is_gone(item)):
                raise Blocked(f"“{later.title}” has since removed another copy of {_named(item)}")
            may_count_on_it = name in looked_at or preconditions is None
            if left_no_copy and may_count_on_it and copies.is_gone(item):
                raise Blocked(f"“{later.title}” may have counted on {_named(item)}")


def _later_changes(root: str, entry: JournalEntry) -> Iterator[tuple[JournalEntry, Change]]:
    """The changes after `entry` that are in force. Events touch only generated cues."""
    for later in Journal(root).entries():
        is_in_force = later.state != "undone" and later.actor != "event"
        if is_in_force and later.nanoseconds > entry.nanoseconds:
            try:
                change = later.change(root)
            except DamagedEntry:
                continue
            yield later, change


def _named(item: NamedItem) -> str:
    return f"the {item.noun} {quoted(item.text)}"
