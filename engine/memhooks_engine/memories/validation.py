"""A validation run over files and folders."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from memhooks_engine.memories import mif
from memhooks_engine.memories.links.extents import targets_of
from memhooks_engine.memories.locations import default_store, walk_store
from memhooks_engine.memories.reading.model import (
    Link,
    Memory,
    load_memory,
    read_memory,
    unreadable_memory,
)
from memhooks_engine.memories.reading.rules import BROKEN_ID, Violation
from memhooks_engine.parallel import parallel_map
from memhooks_engine.storage import folders, roots
from memhooks_engine.storage.files import Unreadable

if TYPE_CHECKING:
    from memhooks_engine.storage.git import ChangedFile

_MISSING = "no such file or directory"


def _failure(path: str, why: str) -> Memory:
    return Memory(path, [Violation("MM029", "path", (why,))])


def find_files(paths: Sequence[str]) -> tuple[list[str], list[Memory]]:
    """The memory files, and a failed result for each path that cannot be read."""
    files, failures = list[str](), list[Memory]()

    def failed(path: str, why: str) -> None:
        failures.append(_failure(path, why))

    for path in map(os.path.normpath, paths):
        if os.path.isdir(path):
            found = (file for _, some in walk_store(path, failed) for file in some)
            files += (file.removeprefix(os.curdir + os.sep) for file in found)
        elif not os.path.lexists(path):
            failed(path, _MISSING)
        elif path.endswith(".md") and ".memory." in os.path.basename(path):
            files.append(path)
    return files, failures


def changed_files(paths: Sequence[str]) -> tuple[list["ChangedFile"], list[Memory]]:
    """The tracked memories that are staged or modified, each in its own repository.

    Without `paths`, those of the working folder's repository and of the default store.
    """
    from memhooks_engine.storage import git

    failures = [_failure(path, _MISSING) for path in paths if not os.path.lexists(path)]
    scopes = paths or [roots.git_root(os.getcwd()) or os.curdir, default_store()]
    by_repository: dict[str | None, list[str]] = {}
    for scope in map(os.path.realpath, filter(os.path.exists, scopes)):
        by_repository.setdefault(roots.git_root(scope), []).append(scope)
    changed = [
        file._replace(path=os.path.relpath(file.path))
        for repository, within in by_repository.items()
        if repository
        for file in git.changes(repository, f"*{mif.SUFFIX}", untracked=False)
        if any(folders.relative(scope, file.path) for scope in within)
    ]
    return changed, failures


def validate_changed(files: Sequence["ChangedFile"], groups: Collection[str]) -> Iterator[Memory]:
    """Each as it is on disk, with whatever else is wrong in the copy that a commit would hold."""
    repository = roots.git_root(os.getcwd())
    on_disk = validate_files([file.path for file in files if file.on_disk], groups)
    for path, is_there, text in files:
        memory = next(on_disk) if is_there else Memory(path, ())
        if text is not None:
            staged = (
                unreadable_memory(path, text)
                if isinstance(text, Unreadable)
                else read_memory(path, text, repository, groups)
            )
            known = {problem.identity for problem in memory.problems}
            more = (p._replace(staged=True) for p in staged.problems if p.identity not in known)
            memory = memory._replace(problems=[*memory.problems, *more])
        yield memory


def validate_files(files: Sequence[str], groups: Collection[str]) -> Iterator[Memory]:
    repository = roots.git_root(os.getcwd())

    def check(path: str) -> tuple[Sequence[Violation], str, int, list[tuple[object, ...]]]:
        """Only what a report needs, as plain tuples: this crosses from one process to another."""
        memory = load_memory(path, repository, groups)
        return memory.problems, memory.id, memory.id_line, list(map(tuple, memory.links))

    for path, (problems, identifier, line, links) in zip(
        files, parallel_map(check, files), strict=True
    ):
        yield Memory(path, problems, identifier, line, list(map(Link._make, links)))


def without_slug_warnings(paths: Sequence[str], results: list[Memory]) -> list[Memory]:
    """A lone file's store is read only if one of its links looks like a broken id."""
    doubtful = [m.path for m in results if any(p.code == BROKEN_ID for p in m.problems)]
    if not doubtful:
        return results
    store_of = targets_of([*filter(os.path.exists, paths), *doubtful], results)
    return [
        memory._replace(problems=store.own_problems(memory))
        if (store := store_of(memory.path))
        else memory
        for memory in results
    ]


def add_store_problems(
    paths: Sequence[str], results: list[Memory], groups: Collection[str]
) -> list[Memory]:
    """For the memories of each store that one of `paths` is a folder of."""
    store_of = targets_of(list(filter(os.path.isdir, paths)), results)
    return [
        memory._replace(problems=list(store.problems(memory, groups)))
        if (store := store_of(memory.path))
        else memory
        for memory in results
    ]
