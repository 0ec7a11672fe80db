"""Finding the root that a path belongs to."""

import os
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders


class MissingPath(EngineError):
    """The path that a command was given cannot be found."""

    def __init__(self, path: str, message: str) -> None:
        super().__init__(f"{path}: {message}")
        self.path = path
        self.message = message


class Location(NamedTuple):
    """A path that a command was given, and its root."""

    root: str
    target: str  # canonical; a file or a folder
    folder: str  # the target, or the folder it is in, by its root-relative name
    pinned: bool  # whether MEMHOOKS_ROOT chose the root


def locate(path: str | os.PathLike[str]) -> Location:
    """Find the root of `path`: MEMHOOKS_ROOT, else its repository, else the highest hook."""
    given = os.fspath(path)
    try:
        if os.path.basename(given) == folders.HOOK and os.path.islink(given):
            # A linked hook is a fault of the folder that holds the link.
            target = os.path.join(os.path.realpath(os.path.dirname(given)), folders.HOOK)
        else:
            target = os.path.realpath(given, strict=True)
    except OSError as error:
        raise MissingPath(given, reason(error)) from None
    except ValueError:
        raise MissingPath(given, "not a valid path") from None
    start = target if os.path.isdir(target) else os.path.dirname(target)
    pinned = _configured_root(start)
    root = pinned or git_root(start) or _highest_hook(start) or start
    return Location(root, target, folders.relative(root, start) or folders.ROOT, bool(pinned))


def git_root(start: str) -> str | None:
    """The nearest folder at or above `start` that holds a `.git`."""
    return next(filter(has_git_entry, _upward(start)), None)


def has_git_entry(path: str) -> bool:
    # `os.path.exists` pays for an exception at each miss.
    return "\0" not in path and os.access(os.path.join(path, ".git"), os.F_OK)


def _configured_root(start: str) -> str | None:
    configured = os.environ.get("MEMHOOKS_ROOT")
    if configured is None:
        return None
    if not os.path.isdir(configured):
        raise MissingPath(configured, "MEMHOOKS_ROOT names no folder")
    root = os.path.realpath(configured)
    return root if folders.relative(root, start) else None


def _highest_hook(start: str) -> str | None:
    holders = [path for path in _upward(start) if os.path.lexists(os.path.join(path, folders.HOOK))]
    return holders[-1] if holders else None


def _upward(start: str) -> list[str]:
    paths = [start]
    while (above := os.path.dirname(paths[-1])) != paths[-1]:
        paths.append(above)
    return paths
