"""The `flock` beside each hook, which the reference command takes too."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator

from memhooks_engine.core import git
from memhooks_engine.core.errors import NOTHING_WRITTEN, EngineError, reason
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.folders import HOOK_LOCK
from memhooks_engine.core.files.reading import regular_status
from memhooks_engine.core.files.state import state_path
from memhooks_engine.core.settings import LOCK_TIMEOUT
from memhooks_engine.core.writing.access import ensure_file, ensure_folder
from memhooks_engine.core.writing.file_lock import holding

_MEMORY_LOCK = "memories.lock"


def is_beside_hooks(name: str) -> bool:
    return name.rpartition("/")[2] in (folders.HOOK, folders.DISMISSALS)


def lock_name(name: str) -> str:
    """mnemonic takes no locks, so all memories share one, kept out of the store."""
    return folders.child(folders.parent(name), HOOK_LOCK) if is_beside_hooks(name) else _MEMORY_LOCK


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
        ensure_file(path)
    return path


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
    exclude = git.exclude_file(repository)
    text = git.settings_text(exclude) if os.path.isfile(exclude) else ""
    if HOOK_LOCK in text.split("\n") or not os.path.isfile(f"{git.shared_folder(repository)}/HEAD"):
        return
    from memhooks_engine.core.scanning.ignore import IgnoreLookup

    if not all(map(IgnoreLookup(repository).git_ignores, paths)) and not os.path.islink(exclude):
        ensure_folder(os.path.dirname(exclude))
        ensure_file(exclude)
        with open(exclude, "a", encoding="utf-8", newline="") as file:
            file.write(("\n" if text[-1:] not in ("", "\n") else "") + HOOK_LOCK + "\n")
