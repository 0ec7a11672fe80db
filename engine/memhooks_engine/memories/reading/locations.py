"""Where the store is, the memory files in it, and which of its projects are this repository's."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.cache.per_file import forget_changed
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode
from memhooks_engine.core.files.roots import git_root, locate
from memhooks_engine.memories.reading import mif


class NoStore(EngineError):
    """There are no local memories to read. The message says where they were looked for."""


def default_store() -> str:
    """The store that mnemonic would use: from MNEMONIC_ROOT, its config file, or its default."""
    configured = os.environ.get("MNEMONIC_ROOT")
    if not configured:
        config = os.path.expanduser("~/.config/mnemonic/config.json")
        # mnemonic too uses its default when the file is absent or not what it expects.
        with contextlib.suppress(OSError, ValueError, AttributeError), open(config, "rb") as file:
            configured = json.load(file).get("memory_store_path")
    return os.path.expanduser(
        configured if configured and isinstance(configured, str) else "~/.claude/mnemonic"
    )


def find_store(start: str, named: str = "", option: str = "--memories DIR") -> str:
    """The `named` store, else the user's, else that of the repository around `start`.

    The user's comes first unless it is empty, so that a clone cannot replace their memories.
    Raises NoStore, whose advice is to name one with `option`.
    """
    if named:
        if not os.path.isdir(named):
            raise NoStore(
                f"there is no store at {named}, which is no folder; name one with {option}"
            )
        return named
    repository = os.path.realpath(git_root(start) or start)
    users = default_store()
    inside = os.path.join(repository, ".claude", "mnemonic")
    # A link in a repository must not choose a folder outside it.
    is_inside = os.path.isdir(inside) and folders.relative(repository, os.path.realpath(inside))
    if is_inside and not any(files for _, files in list_store(users, lambda *failure: None)):
        return inside
    if os.path.isdir(users):
        return users
    places = " or at ".join(dict.fromkeys([users, inside]))
    advice = f"name one with {option} or MNEMONIC_ROOT"
    raise NoStore(f"there is no store at {places}; {advice}", remedy="connect")


def journal_root(folder: str) -> str:
    """The root whose history holds changes to the memories in `folder`."""
    folder = os.path.realpath(folder)
    store = os.path.realpath(default_store())
    return locate(store if folders.relative(store, folder) else folder).root


def walk_store(top: str, failed: Callable[[str, str], object]) -> Iterator[tuple[str, list[str]]]:
    """Scan a store: as `list_store`, after clearing the cache of what has changed there."""
    forget_changed(os.path.realpath(top))
    return list_store(top, failed)


def list_store(top: str, failed: Callable[[str, str], object]) -> Iterator[tuple[str, list[str]]]:
    """Yield each folder in order, with the paths in it that are named like memories."""

    def report(error: OSError) -> None:
        failed(error.filename, reason(error))

    for folder, subfolders, files in os.walk(top, onerror=report):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name != ".git" and not git.is_nested_worktree(os.path.join(folder, name))
        )
        names = sorted(name for name in (*files, *subfolders) if name.endswith(mif.SUFFIX))
        prefix = os.path.join(folder, "")
        yield folder, [prefix + name for name in names]


def project_name(repository: str) -> tuple[str, str]:
    """The repository's organisation and project, which mnemonic takes from the `origin` URL."""
    try:
        url = decode(git.run(repository, "config", "remote.origin.url", highest_status=1))
    except git.GitError:
        url = ""
    parts = re.split(r"[/:]+", url.strip().rstrip("/").removesuffix(".git"))
    return (parts[-2], parts[-1]) if len(parts) > 1 else ("default", os.path.basename(repository))


class Projects(NamedTuple):
    """The store's projects that belong to the repository at hand."""

    own: set[tuple[str, ...]]  # those whose code is in the repository
    organisation: str

    def concern(self, project: tuple[str, ...]) -> bool:
        """Whether a project is our own, or is what our organisation or everyone shares."""
        is_shared = len(project) == 1 and project[0].casefold() in ("default", self.organisation)
        return project in self.own or not project or is_shared


def projects_of(repository: str, top: str, present: Set[tuple[str, ...]]) -> Projects:
    """Pick the repository's projects from those `present` in the store at `top`."""
    organisation, project = (part.casefold() for part in project_name(repository))
    names = {(organisation, project), ("default", project), (project,)}
    if repository == os.path.realpath(default_store()):
        own = set()
    elif top != repository and folders.relative(repository, top):
        own = {each for each in present if len(each) < 2 or each[1].casefold() == project}
    else:
        own = {each for each in present if tuple(map(str.casefold, each)) in names}
    return Projects(own, organisation)
