"""Taking back a journalled change, or making it again, without overwriting what others wrote."""

import contextlib
import os
from collections.abc import Callable, Iterable
from typing import NamedTuple, cast

from memhooks_engine.core import interrupts
from memhooks_engine.core.errors import EngineError, PartlyWritten
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.holders import Holders
from memhooks_engine.core.writing.journal import Actor, DamagedEntry, Journal, JournalEntry

# Makes a step in the text that its file has now; None if the two cannot be joined.
CarryOver = Callable[[FileChange, str], str | None]


class Undo(NamedTuple):
    """That of an undone entry is its redo."""

    entry: JournalEntry
    change: Change
    skipped: tuple[str, ...]  # files that were changed again, and stay as they are
    passed_over: tuple[str, ...] = ()  # why each newer change is blocked


class Blocked(EngineError):
    """Undo would restore nothing now. The entry stays, as the files may yet change back."""

    def __init__(self, why: str, lead: str = "") -> None:
        super().__init__(lead + why)
        self.why = why


def _never(step: FileChange, current: str) -> None:
    return None


def prepare_undo(
    root: str,
    actor: Actor | None = None,
    older: bool = False,
    carry_over: CarryOver = _never,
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
            undo = prepare_undo_of(root, entry, carry_over)
        except Blocked as error:
            if not older:
                raise
            blocked.append(error)
            continue
        return undo._replace(passed_over=tuple(map(str, blocked)))
    nothing = f"there is nothing to {'redo' if redo else 'undo'}"
    raise EngineError(str(blocked[0]) if blocked else nothing)


def prepare_undo_of(root: str, entry: JournalEntry, carry_over: CarryOver = _never) -> Undo:
    """Prepare to take back what still applies of any entry, or to redo one that is undone.

    Raises Blocked if nothing applies.
    """
    try:
        original = entry.change(root)
    except DamagedEntry as error:
        raise Blocked(str(error)) from None
    redo = entry.state == "undone"
    # What is taken back: the change, or else its undo.
    made = [file.reverse() for file in reversed(original.files)] if redo else original.files
    steps, changed, holders = _steps(root, reversed(made), carry_over), [], Holders(made)
    for file in reversed(made):
        if steps[file.name] is None:
            changed.append(file.name)
            holders.add_those_of(file)
    if redo and changed:  # Half of a change is not what anybody once previewed.
        raise _blocked(original.title, "redone", changed)
    due = [step for step in steps.values() if step and step.before != step.after]
    restored = tuple(step for step in due if step.name not in holders.found)
    holding = [step.name for step in due if step.name in holders.found]
    # A write or an undo that was cut short may have left nothing to do but to tidy up.
    if not restored and (changed or entry.state not in ("pending", "interrupted")):
        raise _blocked(original.title, "redone" if redo else "undone", changed)
    notes = [f"{name} has been changed since, and is left as it is" for name in changed]
    notes += [
        f"{name} is left as it is too: it holds text that {holders.found[name]} gave up"
        for name in holding
    ]
    if redo:
        givers = {file.name: file.takes_from for file in original.files}
        restored = tuple(step._replace(takes_from=givers[step.name]) for step in restored)
    title = f"{'Redo' if redo else 'Undo'}: {original.title}"
    return Undo(entry, Change(root, title, restored, tuple(notes)), (*changed, *holding))


def _steps(
    root: str, made: Iterable[FileChange], carry_over: CarryOver
) -> dict[str, FileChange | None]:
    """For each file, what takes its change back from the text that it has now, if anything does."""
    steps: dict[str, FileChange | None] = {}
    for file in made:
        step, path = file.reverse(), folders.absolute(root, file.name)
        steps[file.name] = None
        with contextlib.suppress(Unreadable):
            current = read_text(path)
            if current == step.after:
                steps[file.name] = step._replace(before=current)
            elif current == step.before:
                if step.made_folders or os.path.isdir(os.path.dirname(path)):
                    steps[file.name] = step
            elif current is not None and (text := carry_over(step, current)) is not None:
                steps[file.name] = step._replace(before=current, after=text)
    return steps


def _blocked(title: str, verb: str, changed: list[str]) -> Blocked:
    more = f" and {len(changed) - 1:,} more have" if len(changed) > 1 else " has"
    idle = f"its files are as {'after' if verb == 'redone' else 'before'} it"
    why = f"{changed[0]}{more} been changed since" if changed else idle
    return Blocked(why, f"“{title}” cannot be {verb} now: ")


def _commit_redo(redo: Undo, cancelled: Callable[[], bool] | None) -> None:
    """It is journalled anew, with the texts of today, so that the next undo takes it back."""
    change = redo.change._replace(title=redo.entry.summary()[0])
    with interrupts.postponed():
        writer.commit(change, cast(Actor, redo.entry.actor), cancelled=cancelled)
        with contextlib.suppress(OSError):
            redo.entry.forget()


def _part_taken_back(undo: Undo) -> Change:
    """The entry cannot be redone whole after an undo that skips files, but this can."""
    whole = undo.entry.change(undo.change.root)
    givers = {file.name: file.takes_from for file in whole.files}
    made = (f.reverse()._replace(takes_from=givers[f.name]) for f in reversed(undo.change.files))
    return Change(whole.root, f"{whole.title} (in part)", tuple(made))


def commit_undo(undo: Undo, cancelled: Callable[[], bool] | None = None) -> None:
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
            entry.mark("undone")
            if part:
                Journal(part.root).record(part, cast(Actor, entry.actor)).mark("undone")
        except OSError as error:
            raise EngineError(f"undone, but the journal could not be updated: {error}") from None
