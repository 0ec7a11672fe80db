"""Where the store is, and the memory files under a folder."""

import contextlib
import os
from collections.abc import Callable, Iterator

from memhooks_engine.core import git
from memhooks_engine.core.cache.per_file import forget_changed
from memhooks_engine.core.errors import reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.memories.reading import mif


def default_store() -> str:
    configured = os.environ.get("MNEMONIC_ROOT")
    if not configured:
        config = os.path.expanduser("~/.config/mnemonic/config.json")
        # mnemonic too uses its default when the file is absent or not what it expects.
        with contextlib.suppress(OSError, ValueError, AttributeError), open(config, "rb") as file:
            import json

            configured = json.load(file).get("memory_store_path")
    return os.path.expanduser(
        configured if configured and isinstance(configured, str) else "~/.claude/mnemonic"
    )


def journal_root(folder: str) -> str:
    """The root whose history holds changes to the memories in `folder`."""
    folder, store = os.path.realpath(folder), os.path.realpath(default_store())
    return locate(store if folders.relative(store, folder) else folder).root


def walk_store(top: str, failed: Callable[[str, str], object]) -> Iterator[tuple[str, list[str]]]:
    """Each folder in order, with the paths in it that are named like memories."""

    def report(error: OSError) -> None:
        failed(error.filename, reason(error))

    forget_changed(os.path.realpath(top))
    for folder, subfolders, files in os.walk(top, onerror=report):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name != ".git" and not git.is_nested_worktree(os.path.join(folder, name))
        )
        names = sorted(name for name in (*files, *subfolders) if name.endswith(mif.SUFFIX))
        prefix = os.path.join(folder, "")
        yield folder, [prefix + name for name in names]
