"""A validation run over files and folders."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

from memhooks_engine.core import git
from memhooks_engine.core.cache.per_file import Cache, forget_changed
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.reading import Unreadable
from memhooks_engine.core.git import ChangedFile
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.settings import cache_is_off
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.checks import CodeFileState, code_file_check
from memhooks_engine.memories.reading.locations import default_store, list_store
from memhooks_engine.memories.reading.model import (
    Link,
    Memory,
    follows_from_its_file,
    load_memory,
    memory_text,
    read_memory,
    unreadable_memory,
)
from memhooks_engine.memories.reading.rules import BROKEN_ID, Violation
from memhooks_engine.memories.reading.scopes import StoreScope, targets_in, targets_of
from memhooks_engine.memories.reading.targets import real_names

# What a report needs, in plain tuples since they cross processes, and what the cache needs.
_Checked = tuple[
    Sequence[Violation], str, int, list[tuple[object, ...]], Sequence[CodeFileState], bool
]

_WORTH_CACHING = 100
_MISSING = "no such file or directory"


def _failure(path: str, why: str) -> Memory:
    return Memory(path, [Violation("MM029", "path", (why,))])


def find_files(paths: Sequence[str]) -> tuple[list[str], list[Memory]]:
    """The memory files, and a failed result for each path that cannot be read."""
    files: list[str] = []
    failures: list[Memory] = []

    def failed(path: str, why: str) -> None:
        failures.append(_failure(path, why))

    for path in map(os.path.normpath, paths):
        if os.path.isdir(path):
            found = (file for _, some in list_store(path, failed) for file in some)
            files += (file.removeprefix(os.curdir + os.sep) for file in found)
        elif not os.path.lexists(path):
            failed(path, _MISSING)
        elif path.endswith(".md") and ".memory." in os.path.basename(path):
            files.append(path)
        elif path.endswith((".json", ".jsonld")) and _is_mif_as_json(path):
            failed(path, mif.JSON_LD)
    return files, failures


def _is_mif_as_json(path: str) -> bool:
    try:
        return mif.is_json_ld(text := memory_text(path)) and ("mif" in text or ".memory." in path)
    except Unreadable:
        return False


def changed_files(paths: Sequence[str]) -> tuple[list[ChangedFile], list[Memory]]:
    """The tracked memories that are staged or modified, each in its own repository.

    Without `paths`, those of the working folder's repository and of the default store.
    """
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


def validate_changed(files: Sequence[ChangedFile], groups: Collection[str]) -> Iterator[Memory]:
    """Check each file as it is on disk, and add what else is wrong in its staged copy."""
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


def validate_files(
    files: Sequence[str], groups: Collection[str], lazily: bool = False, tops: Sequence[str] = ()
) -> Iterator[Memory]:
    """Check each file by itself. `lazily` is for a caller that may stop early; it has no cache.

    `tops` are the folders that were searched for the files. The cache forgets what is gone there.
    """
    tops = [os.path.realpath(top) for top in tops]
    repository = roots.git_root(os.getcwd())
    results: Iterable[_Checked]
    if lazily or cache_is_off() or len(files) < _WORTH_CACHING:
        for top in tops:
            forget_changed(top)
        results = parallel_map(lambda path: _check(path, repository, groups), files)
    else:
        results = _cached(files, tops, repository, groups)
    for path, (problems, identifier, line, links, _, _) in zip(files, results, strict=True):
        yield Memory(path, problems, identifier, line, list(map(Link._make, links)))


def _check(path: str, repository: str | None, groups: Collection[str]) -> _Checked:
    memory = load_memory(path, repository, groups, brief=True)
    lasts = follows_from_its_file(memory)
    links = list(map(tuple, memory.links))
    return memory.problems, memory.id, memory.id_line, links, memory.code_file_states, lasts


def _cached(
    files: Sequence[str], tops: Sequence[str], repository: str | None, groups: Collection[str]
) -> list[_Checked]:
    """An answer holds while its file has its stamp, and its code files look as they did."""
    are_unchanged = code_file_check(repository)

    def is_valid(answer: _Checked) -> bool:
        *_, code_file_states, lasts = answer
        return lasts and are_unchanged(code_file_states)

    paths = list(map(real_names(), files))
    root = os.path.commonpath([*tops, *set(map(os.path.dirname, paths))])
    return Cache(root, _check, repository, tuple(sorted(groups)), is_valid=is_valid).map(paths)


def without_slug_warnings(paths: Sequence[str], results: list[Memory]) -> list[Memory]:
    """Drop the warnings about a broken id, such as `[[db]]`, where it is a slug.

    The store around a lone file is read only if it has such a warning.
    """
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
    stores: list[StoreScope], results: list[Memory], groups: Collection[str]
) -> list[Memory]:
    """Add the problems that need the whole store: shared ids, and dead or ambiguous links."""
    store_of = targets_in(stores, results)
    checked = []
    for memory in results:
        store = store_of(memory.path)
        problems = list(store.problems(memory, groups)) if store else memory.problems
        checked.append(
            memory if problems == memory.problems else memory._replace(problems=problems)
        )
    return checked
