"""The one place where a repository's files are written."""

import contextlib
import os
from collections.abc import Callable, Collection, Sequence

from memhooks_engine.core import interrupts
from memhooks_engine.core.cache.per_file import forget_changed
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import (
    NOTHING_WRITTEN,
    Conflict,
    EngineError,
    FileError,
    PartlyWritten,
    reason,
)
from memhooks_engine.core.files import folders
from memhooks_engine.core.files import reading as files
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange
from memhooks_engine.core.writing import atomic
from memhooks_engine.core.writing.access import access_of, ensure_folder
from memhooks_engine.core.writing.journal import Actor, Journal, JournalEntry
from memhooks_engine.core.writing.locks import hide_from_git, is_beside_hooks, lock_name, locked
from memhooks_engine.core.writing.sole_copies import SoleCopyTracker

BATCH = 64  # Each lock is a file descriptor, and a limit of 256 is common.
_ATTEMPTS = 8


def commit(
    change: Change,
    actor: Actor | None,
    held: Collection[str] = (),
    cancelled: Callable[[], bool] | None = None,
) -> list[str]:
    """Write all of `change` or none of it, and return any warnings.

    It is journalled for `actor`, if there is one. `held` names locks that the caller has taken.
    A wait for any other lock ends when `cancelled` says so.
    Raises Conflict if a file is no longer as prepared, PartlyWritten if a failure could not be
    taken back, Interrupted after a signal, and EngineError for any other failure.
    """
    if not change.files:
        return []
    change = change._replace(files=tuple(checked(change.root, file) for file in change.files))
    if len(change.files) > BATCH:
        _verify(change.root, change.files, {})
    hide_from_git(change.root, _locks_of(change.files))
    with interrupts.postponed():
        warnings = _write(
            change,
            actor,
            set(held),
            lambda: interrupts.is_waiting() or bool(cancelled and cancelled()),
        )
        written = folders.common([file.name for file in change.files])
        forget_changed(folders.absolute(change.root, written))
    return warnings


def _write(
    change: Change, actor: Actor | None, held: set[str], cancelled: Callable[[], bool]
) -> list[str]:
    """Lock, check and write the files batch by batch. Any failure takes them all back."""
    root = change.root
    warnings: list[str] = []
    entry: JournalEntry | None = None
    written: dict[str, FileChange] = {}
    with contextlib.ExitStack() as locks:
        taken: set[str] = set()
        try:
            for start in range(0, len(change.files), BATCH):
                batch = change.files[start : start + BATCH]
                taken = set()
                locks.close()
                locks.enter_context(locked(root, _locks_of(batch) - held, None, cancelled))
                taken = _locks_of(batch)
                _verify(root, batch, written)
                if actor and not start:
                    entry = _record(change, actor, warnings)
                _replace(root, batch, written, interrupts.stop_if_waiting)
        except BaseException as error:
            stuck = _roll_back(root, list(written.values()), held, taken, locks.close)
            with contextlib.suppress(OSError):  # A pending entry can be undone too.
                if entry and stuck:
                    entry.mark("interrupted")
                elif entry:
                    entry.forget()
            if stuck:
                raise _partly_written(error, stuck, can_undo=bool(entry)) from error
            raise
    if entry and actor:
        with contextlib.suppress(OSError):  # The change is made, whatever happens here.
            entry.mark("done")
            Journal(root).trim(actor)
            _clear_strays(root)
    return warnings


def _locks_of(changed: Sequence[FileChange]) -> set[str]:
    return {lock_name(file.name) for file in changed}


def _partly_written(error: BaseException, stuck: list[str], can_undo: bool) -> PartlyWritten:
    cause = str(error).removesuffix(NOTHING_WRITTEN) or "interrupted"
    names = ", ".join(stuck[:3]) + (", …" if len(stuck) > 3 else "")
    advice = "; undo restores those that nobody else has changed" if can_undo else ""
    return PartlyWritten(
        f"{cause}; {counted(len(stuck), 'written file')} could not be put back ({names}){advice}"
    )


def commit_or_retry(
    change: Change, prepare: Callable[[], Change], actor: Actor | None
) -> tuple[Change, list[str]]:
    """Commit `change`. On a conflict, `prepare` it again under the locks, so all rivals succeed."""
    held: set[str] = set()
    for attempt in range(_ATTEMPTS):
        with locked(change.root, held):
            if attempt:
                change = prepare()
            needed = _locks_of(change.files)
            # More locks are never taken on top of these: that could break their order.
            if not held or needed <= held:
                with contextlib.suppress(Conflict):
                    return change, commit(change, actor, held)
        held = held | needed if len(held | needed) <= BATCH else set()
    raise Conflict("", "the files keep changing")


def checked(root: str, file: FileChange) -> FileChange:
    """Refuse what cannot be written, and note the access that the file must keep."""
    name = file.name
    path = folders.absolute(root, name)
    folder = os.path.dirname(path)
    if os.path.isabs(name) or ".." in name.split("/") or os.path.realpath(folder) != folder:
        raise FileError(name, f"{name} leads through a link or out of the root")
    if ".git" in name.split("/"):
        raise FileError(name, f"{name} is inside Git's own folder")
    if len(files.encode(file.after or "")) > files.MAX_FILE_BYTES:
        raise FileError(name, f"{name} would grow past the limit of 4 MiB")
    status = files.regular_status(path)
    if status is None:
        above = () if is_beside_hooks(name) else reversed(folders.lineage(folders.parent(name)))
        absent = (each for each in above if not os.path.isdir(folders.absolute(root, each)))
        return file._replace(made_folders=tuple(absent))
    # Renaming over a file needs no permission on it, so its mode has to be honoured here.
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise FileError(name, f"{name} is read-only")
    if not os.access(folder, os.W_OK):
        raise FileError(name, f"the folder of {name} is read-only")
    try:
        return file._replace(access=access_of(path))
    except FileNotFoundError:
        return file  # The check under the lock reports it as a conflict.
    except OSError as error:
        raise FileError(name, f"cannot read the attributes of {name}: {reason(error)}") from None


def _verify(root: str, batch: Sequence[FileChange], written: dict[str, FileChange]) -> None:
    """Raise Conflict unless these files, and all that they rely on, are as when prepared."""
    expectations = [
        e for file in batch for e in (*file.relies_on, ExpectedContent(file.name, file.before))
    ]
    for expected in dict.fromkeys(expectations):
        if isinstance(expected, ExpectedContent):
            text = written[expected.name].after if expected.name in written else expected.text
            holds = files.read_text(folders.absolute(root, expected.name)) == text
        else:
            base = folders.absolute(root, expected.base)
            holds = files.is_file_inside(base, expected.name) == expected.exists
        if not holds:
            raise Conflict(expected.name, f"{expected.name} was changed by another program")


def _record(change: Change, actor: Actor, warnings: list[str]) -> JournalEntry | None:
    """Journal a change. A person's change is refused without that; an agent's goes ahead."""
    try:
        return Journal(change.root).record(change, actor)
    except (OSError, EngineError) as error:
        cause = reason(error) if isinstance(error, OSError) else error
        problem = f"cannot write the undo journal: {cause}"
        if actor == "person":
            raise EngineError(
                f"{problem}; set MEMHOOKS_STATE_DIR to a folder that can be written"
            ) from None
        if actor != "event":  # A sandboxed agent would be told so after every tool call.
            warnings.append(f"{problem}; this change cannot be undone")
        return None


def _replace(
    root: str,
    batch: Sequence[FileChange],
    written: dict[str, FileChange],
    before_each_step: Callable[[], None] = lambda: None,
) -> None:
    """Stage every file before publishing any, so that a full disk stops the batch untouched."""
    paths = [folders.absolute(root, file.name) for file in batch]
    try:
        for file, path in zip(batch, paths, strict=True):
            before_each_step()
            if file.before is None and not is_beside_hooks(file.name):
                ensure_folder(os.path.dirname(path))
            if file.after is not None:
                atomic.stage(path, files.encode(file.after), file.access)
        for file, path in zip(batch, paths, strict=True):
            before_each_step()
            _verify(root, [file], written)  # Editors and mnemonic take no lock.
            written[file.name] = file  # First, as an exception can follow a rename that worked.
            if file.after is None:
                os.unlink(path)
            else:
                atomic.publish(path)
            atomic.sync_folder(os.path.dirname(path))
            if file.after is None:
                _remove_if_empty(root, file.made_folders)
    except OSError as error:
        raise FileError(file.name, f"cannot write {file.name}: {reason(error)}") from None
    finally:
        for path in paths:
            with contextlib.suppress(OSError):
                atomic.discard(path)


def _remove_if_empty(root: str, names: Sequence[str]) -> None:
    for name in names:
        with contextlib.suppress(OSError):
            os.rmdir(folders.absolute(root, name))


def _roll_back(
    root: str,
    written: list[FileChange],
    held: set[str],
    taken: set[str],
    release: Callable[[], None],
) -> list[str]:
    """Take back what was written, and return the names of the files that have to stay.

    The last batch goes back under its locks, `taken`, so that no rival builds on it.
    """
    stuck = []
    tracker = SoleCopyTracker(written)
    for file in reversed(written):
        lock = lock_name(file.name)
        if lock not in taken:
            release()
            taken = set()
        with contextlib.suppress(EngineError):
            if files.read_text(folders.absolute(root, file.name)) == file.before:
                continue
            if file.name not in tracker.must_stay:
                with locked(root, {lock} - held - taken):
                    _replace(root, [file.reverse()], {})
                continue
        stuck.append(file.name)
        tracker.note_staying(file)
    return stuck


def _clear_strays(root: str) -> None:
    """Remove the temporary files of writers that were killed."""
    for entry in Journal(root).unfinished():
        with contextlib.suppress(EngineError):  # A busy lock means that the writer is alive.
            clear_staged(entry.change(root))
            entry.mark("interrupted")


def clear_staged(change: Change) -> None:
    """Delete the temporary files of a change. Raises EngineError if its writer is alive."""
    for file in change.files:
        path = folders.absolute(change.root, file.name)
        if os.path.lexists(atomic.staged_path(path)):
            with locked(change.root, [lock_name(file.name)], timeout=0):
                atomic.discard(path)
