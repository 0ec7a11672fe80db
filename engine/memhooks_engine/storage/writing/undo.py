"""Taking back a journalled change without overwriting what others wrote since."""

import contextlib
import os
from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine import interrupts
from memhooks_engine.errors import EngineError, PartlyWritten
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change
from memhooks_engine.storage.files import Unreadable, read_text
from memhooks_engine.storage.writing import writer
from memhooks_engine.storage.writing.holders import Holders
from memhooks_engine.storage.writing.journal import Actor, DamagedEntry, Journal, JournalEntry


class Undo(NamedTuple):
    entry: JournalEntry
    change: Change
    skipped: tuple[str, ...]  # files that were changed again, and stay as they are
    passed_over: tuple[str, ...] = ()  # why each newer change is blocked


class Blocked(EngineError):
    """Undo would restore nothing now. The entry stays, as the files may yet change back."""


def prepare_undo(root: str, actor: Actor | None = None, older: bool = False) -> Undo:
    """Prepare to take back the last change, or the last one that `actor` made.

    With `older`, changes that are blocked are passed over.
    """
    blocked: list[Blocked] = []
    for entry in Journal(root).entries():
        if entry.state == "undone" or actor not in (None, entry.actor):
            continue
        try:
            undo = prepare_undo_of(root, entry)
        except Blocked as error:
            if not older:
                raise
            blocked.append(error)
            continue
        return undo._replace(passed_over=tuple(map(str, blocked)))
    raise EngineError(str(blocked[0]) if blocked else "there is nothing to undo")


def prepare_undo_of(root: str, entry: JournalEntry) -> Undo:
    """Prepare to take back what still applies of any entry. Raises Blocked if nothing does."""
    try:
        original = entry.change(root)
    except DamagedEntry as error:
        raise Blocked(str(error)) from None
    untouched, changed, holders = [], [], Holders(original.files)
    for file in reversed(original.files):
        path = folders.absolute(root, file.name)
        with contextlib.suppress(Unreadable):
            current = read_text(path)
            if current == file.before:
                continue
            if current == file.after and os.path.isdir(os.path.dirname(path)):
                untouched.append(file)
                continue
        changed.append(file.name)
        holders.add_those_of(file)
    restored = tuple(file.reverse() for file in untouched if file.name not in holders.found)
    holding = [file.name for file in untouched if file.name in holders.found]
    # A write or an undo that was cut short may have left nothing to do but to tidy up.
    if not restored and (changed or entry.state not in ("pending", "interrupted")):
        more = f" and {len(changed) - 1:,} more have" if len(changed) > 1 else " has"
        why = f"{changed[0]}{more} been changed since" if changed else "its files are as before it"
        raise Blocked(f"“{original.title}” cannot be undone now: {why}")
    notes = [f"{name} has been changed since, and is left as it is" for name in changed]
    notes += [
        f"{name} is left as it is too: it holds text that {holders.found[name]} gave up"
        for name in holding
    ]
    change = Change(root, f"Undo: {original.title}", restored, tuple(notes))
    return Undo(entry, change, (*changed, *holding))


def commit_undo(undo: Undo, cancelled: Callable[[], bool] | None = None) -> None:
    entry = undo.entry
    if entry.state != "done":
        with contextlib.suppress(EngineError):
            writer.clear_staged(entry.change(undo.change.root))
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
        except OSError as error:
            raise EngineError(f"undone, but the journal could not be updated: {error}") from None
