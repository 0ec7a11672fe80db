"""Taking back a journalled change, or making it again, without overwriting what others wrote."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from memhooks_engine.core import interrupts
from memhooks_engine.core.errors import EngineError, PartlyWritten
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, FileChange, Precondition
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.journal import (
    Actor,
    DamagedEntry,
    Journal,
    JournalEntry,
    NamedItem,
)
from memhooks_engine.core.writing.sole_copies import SoleCopyTracker


class Undo(NamedTuple):
    """A prepared undo. That of an undone entry is its redo."""

    entry: JournalEntry
    change: Change
    skipped: tuple[str, ...]  # files that were changed again, and stay as they are
    passed_over: tuple[str, ...] = ()  # why each newer change is blocked
    duplicates: tuple[NamedItem, ...] = ()  # what it brings back although another file has it


class Blocked(EngineError):
    """An entry cannot be undone or redone now. It stays, as the files may yet change back."""

    def __init__(self, why: str, lead: str = "") -> None:
        super().__init__(lead + why)
        self.why = why


class UndoRules:
    """What undo needs to know about the contents of files. These defaults know nothing."""

    def carry_over(self, step: FileChange, current: str) -> str | None:
        """Make `step` in a file that has changed since. None if the two changes conflict."""
        return None

    def guarded(self, undo: Undo, original: Change) -> Undo:
        """Add what `undo` relies on to lose nothing. Raises Blocked if it would lose something."""
        return undo


_NO_RULES = UndoRules()


def prepare_undo(
    root: str,
    actor: Actor | None = None,
    older: bool = False,
    rules: UndoRules = _NO_RULES,
    redo: bool = False,
) -> Undo:
    """Prepare to take back the last change or, with `redo`, the last undo.

    Only changes of `actor` count, or else all but those of events. With `older`, changes that
    are blocked are passed over.
    """
    actors = [actor] if actor else ["person", "agent"]
    entries = [
        entry
        for entry in Journal(root).entries()
        if entry.actor in actors and (entry.state == "undone") == redo
    ]
    if redo:
        entries.sort(key=JournalEntry.marked_at, reverse=True)
    blocked: list[Blocked] = []
    for entry in entries:
        try:
            undo = prepare_undo_of(root, entry, rules)
        except Blocked as error:
            if not older:
                raise
            blocked.append(error)
            continue
        return undo._replace(passed_over=tuple(map(str, blocked)))
    nothing = f"there is nothing to {'redo' if redo else 'undo'}"
    raise EngineError(str(blocked[0]) if blocked else nothing)


def prepare_undo_of(root: str, entry: JournalEntry, rules: UndoRules = _NO_RULES) -> Undo:
    """Prepare to take back what still applies of any entry, or to redo one that is undone.

    Raises Blocked if nothing applies, or if something would be lost.
    """
    is_redo = entry.state == "undone"
    try:
        original = entry.change(root)
        try:
            prepare = _prepare_redo if is_redo else _prepare_undo
            return rules.guarded(prepare(entry, original, rules), original)
        except Blocked as error:
            lead = f"“{original.title}” cannot be {'redone' if is_redo else 'undone'} now: "
            raise Blocked(error.why, lead) from None
    except DamagedEntry as error:
        raise Blocked(str(error)) from None


def _prepare_undo(entry: JournalEntry, original: Change, rules: UndoRules) -> Undo:
    steps: list[FileChange] = []
    changed: list[str] = []
    tracker = SoleCopyTracker(original.files)
    for file in reversed(original.files):
        step = _applied_now(original.root, file.reverse(), rules)
        if step is None:
            changed.append(file.name)
            tracker.note_staying(file)
        elif step.before != step.after:
            steps.append(step)
    restored = tuple(step for step in steps if step.name not in tracker.must_stay)
    staying = [step.name for step in steps if step.name in tracker.must_stay]
    if changed and not restored:
        raise Blocked(_changed_since(changed))
    # A write or an undo that was cut short may have left nothing to do but to tidy up.
    if not restored and entry.state not in ("pending", "interrupted"):
        raise Blocked("nothing of what it did is left in the files that it changed")
    notes = [f"{name} has been changed since, and is left as it is" for name in changed]
    notes += [
        f"{name} is left as it is too: it holds text that {tracker.must_stay[name]} gave up"
        for name in staying
    ]
    change = Change(original.root, f"Undo: {original.title}", restored, tuple(notes))
    return Undo(entry, change, (*changed, *staying))


def _prepare_redo(entry: JournalEntry, original: Change, rules: UndoRules) -> Undo:
    """A redo applies whole or not at all: half of a change is not what anybody previewed."""
    applied = {file.name: _applied_now(original.root, file, rules) for file in original.files}
    if changed := [name for name, step in applied.items() if step is None]:
        raise Blocked(_changed_since(changed))
    steps = [step for step in applied.values() if step and step.before != step.after]
    if not steps:
        raise Blocked("what it did is in its files already")
    # Otherwise the redo of a move would bring back what has been deleted at its source since.
    written = {step.name for step in steps}
    givers = (giver for step in steps for giver in step.takes_from)
    if emptied := [giver for giver in givers if giver in applied and giver not in written]:
        raise Blocked(f"{emptied[0]} no longer has what it moved")
    steps[0] = steps[0]._replace(relies_on=_preconditions_now(original.root, entry))
    return Undo(entry, original._replace(title=f"Redo: {original.title}", files=tuple(steps)), ())


def _preconditions_now(root: str, entry: JournalEntry) -> tuple[Precondition, ...]:
    """What the change relied on, for the writer to check again under its locks."""
    found = []
    for recorded in entry.preconditions() or ():
        if (precondition := recorded.if_it_holds(root)) is None:
            raise Blocked(f"it relied on {recorded.name}, which has been changed since")
        found.append(precondition)
    return tuple(found)


def _applied_now(root: str, step: FileChange, rules: UndoRules) -> FileChange | None:
    """Fit `step` to the text that its file has now. None if that has changed in its way."""
    path = folders.absolute(root, step.name)
    try:
        current = read_text(path)
    except Unreadable:
        return None
    if current == step.after:
        return step._replace(before=current)
    if current == step.before:
        return step if step.made_folders or Path(path).parent.is_dir() else None
    if current is None or (text := rules.carry_over(step, current)) is None:
        return None
    return step._replace(before=current, after=text)


def _changed_since(names: Sequence[str]) -> str:
    more = f" and {len(names) - 1:,} more have" if len(names) > 1 else " has"
    return f"{names[0]}{more} been changed since"


def commit_undo(undo: Undo, cancelled: Callable[[], bool] | None = None) -> None:
    """Write a prepared undo or redo, and bring the journal up to date."""
    entry = undo.entry
    if entry.state == "undone":
        _commit_redo(undo, cancelled)
        return
    if entry.state != "done":
        with contextlib.suppress(EngineError):
            writer.clear_staged(entry.change(undo.change.root))
    part = _part_taken_back(undo) if undo.skipped else None
    with interrupts.postponed():
        with contextlib.suppress(OSError):  # After a kill, the next undo or write then tidies up.
            entry.mark("pending")
        try:
            writer.commit(undo.change, None, cancelled=cancelled)
        except BaseException as error:
            with contextlib.suppress(OSError):
                entry.mark("interrupted" if isinstance(error, PartlyWritten) else entry.state)
            raise
        try:
            entry.mark_undone(undo.duplicates)
            if part:
                recorded = Journal(part.root).record(part, cast(Actor, entry.actor), is_part=True)
                recorded.mark_undone(undo.duplicates)
        except OSError as error:
            raise EngineError(f"undone, but the journal could not be updated: {error}") from None


def _commit_redo(redo: Undo, cancelled: Callable[[], bool] | None) -> None:
    """A redo is journalled anew, with the texts of today, so that the next undo takes it back."""
    change = redo.change._replace(title=redo.entry.summary()[0])
    with interrupts.postponed():
        writer.commit(change, cast(Actor, redo.entry.actor), cancelled=cancelled)
        with contextlib.suppress(OSError):
            redo.entry.forget()


def _part_taken_back(undo: Undo) -> Change:
    """What an undo that skips files takes back. This can be redone, where the whole cannot."""
    whole = undo.entry.change(undo.change.root)
    givers = {file.name: file.takes_from for file in whole.files}
    files = (
        file.reverse()._replace(takes_from=givers[file.name])
        for file in reversed(undo.change.files)
    )
    return whole._replace(title=f"{whole.title} (in part)", files=tuple(files))
