"""The locks that writers take: one file beside each hook, and one for all memories.

On Unix filelock uses `flock`, as the reference command does, so the two exclude each other.
"""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from filelock import FileLock

from memhooks_engine.core import git
from memhooks_engine.core.errors import NOTHING_WRITTEN, EngineError, reason
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.folders import HOOK_LOCK
from memhooks_engine.core.files.reading import regular_status
from memhooks_engine.core.files.state import state_path
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.settings import LOCK_TIMEOUT
from memhooks_engine.core.writing.access import access_of, create, ensure_file, ensure_folder, grant

_MEMORY_LOCK = "memories.lock"
_POLL_SECONDS = 0.005


def is_beside_hooks(name: str) -> bool:
    """Whether this is a hook or the file of dismissals, which share their folder's lock."""
    return name.rpartition("/")[2] in (folders.HOOK, folders.DISMISSALS)


def lock_name(name: str) -> str:
    """The lock of a file. mnemonic takes none, so memories share one outside the store."""
    if folders.parent(name) == folders.KEPT:
        return HOOK_LOCK
    return folders.child(folders.parent(name), HOOK_LOCK) if is_beside_hooks(name) else _MEMORY_LOCK


def holding(
    path: str, seconds: float, cancelled: Callable[[], bool] | None = None
) -> contextlib.AbstractContextManager[object]:
    """Take an exclusive lock on a file, for a `with` block. Raises TimeoutError."""
    # The file stays afterwards: if it were deleted, two writers could lock different files.
    lock = FileLock(path, seconds, fallback_to_soft=False, preserve_lock_file=True)
    return lock.acquire(poll_interval=_POLL_SECONDS, cancel_check=cancelled)


@contextlib.contextmanager
def locked(
    root: str,
    locks: Iterable[str],
    timeout: float | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Iterator[None]:
    """Hold the named locks. Taking them in path order keeps rival writers from deadlocking."""
    seconds = LOCK_TIMEOUT.read() if timeout is None else timeout
    with contextlib.ExitStack() as stack:
        for name in sorted(set(locks)):
            try:
                stack.enter_context(holding(_prepared(root, name), seconds, cancelled))
            except TimeoutError:
                busy = f"another program has held {name} for {seconds:g} s"
                busy = f"another program holds {name}" if cancelled and cancelled() else busy
                raise EngineError(busy + NOTHING_WRITTEN) from None
            except PermissionError as error:
                advice = "if it is another user's, delete it while no memhooks command runs"
                raise EngineError(f"cannot lock {name}: {reason(error)}; {advice}") from None
            except OSError as error:
                raise EngineError(f"cannot lock {name}: {reason(error)}") from None
        yield


def _prepared(root: str, name: str) -> str:
    """The path of the lock file, created here so that it gets the right owner."""
    if name == _MEMORY_LOCK:
        ensure_folder(state_path(), 0o700)
        path = os.path.join(state_path(), name)
    else:
        path = folders.absolute(root, name)
        if not os.path.isdir(os.path.dirname(path)):
            raise EngineError(f"the folder {folders.parent(name)} is gone{NOTHING_WRITTEN}")
    if regular_status(path) is None:
        _create_lock(Path(path))
    return path


def _create_lock(path: Path) -> None:
    """Give a new lock its hook's owner and mode: whoever takes it must be allowed to write it."""
    with contextlib.suppress(FileExistsError), open(create(path), "wb") as file:
        if regular_status(str(path.with_name(folders.HOOK))):
            access = access_of(str(path.with_name(folders.HOOK)))
            grant(file.fileno(), access._replace(mode=access.mode & 0o666 | 0o600))


def hide_from_git(root: str, locks: Iterable[str]) -> None:
    """Keep lock files out of `git status`, through `info/exclude` unless they are ignored."""
    by_repository: dict[str, list[str]] = {}
    for lock in set(locks) - {_MEMORY_LOCK}:
        path = folders.absolute(root, lock)
        if repository := roots.git_root(os.path.dirname(path)):
            by_repository.setdefault(repository, []).append(path)
    for repository, paths in by_repository.items():
        # A sandbox may forbid it, and the write matters more.
        with contextlib.suppress(OSError, EngineError):
            _exclude(repository, paths)


def _exclude(repository: str, paths: list[str]) -> None:
    """Add the locks' name to the repository's `info/exclude`, if `paths` are not ignored yet."""
    exclude = git.exclude_file(repository)
    text = git.settings_text(exclude) if os.path.isfile(exclude) else ""
    if HOOK_LOCK in text.split("\n") or not os.path.isfile(f"{git.shared_folder(repository)}/HEAD"):
        return
    if not all(map(IgnoreLookup(repository).git_ignores, paths)) and not os.path.islink(exclude):
        ensure_folder(os.path.dirname(exclude))
        ensure_file(exclude)
        with open(exclude, "a", encoding="utf-8", newline="") as file:
            file.write(("\n" if text[-1:] not in ("", "\n") else "") + HOOK_LOCK + "\n")
