"""The store that a named file or folder is part of, since its links may lead anywhere in it."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, decode
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.scanning import tracking
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.locations import default_store, list_store
from memhooks_engine.memories.reading.model import Memory, load_memory, read_memory
from memhooks_engine.memories.reading.targets import Targets, real_names

_IN_A_PROJECT = os.path.join(os.sep, ".claude", "mnemonic", "")


class StoreScope(NamedTuple):
    """The files of one store, in which the targets of links are looked for."""

    roots: list[str]  # its top, then any other folder that a leading `/` may stand for
    files: list[str]
    left_out: list[Memory]  # what a sparse checkout lacks


def scopes_of(paths: Iterable[str]) -> list[StoreScope]:
    """The stores that hold `paths`. Folders that nothing marks as a store make one together."""
    found: dict[str | None, StoreScope] = {}
    in_repository = functools.cache(_files_in_repository)
    under = functools.cache(files_under)
    named = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    for folder in dict.fromkeys(_above_namespace(os.path.realpath(path)) for path in named):
        top = _marked_store(folder)
        tops = [folder]
        files = []
        if top:
            tops = [top]
            files = under(top)
        elif (repository := roots.git_root(folder)) == folder:
            top = folder
        elif repository:
            listed = in_repository(repository)
            inside = [bool(folders.relative(folder, file)) for file in listed]
            if all(inside):
                tops.append(repository)
            elif any(inside):
                top = repository
                tops = [repository, folder]
                files = listed
        if top not in found:
            found[top] = StoreScope([], list(files), [])
        scope = found[top]
        if not (top and scope.roots):
            scope.left_out.extend(_left_out(top or folder))
        scope.roots.extend(tops)
        scope.files.extend(under(folder))
        if not top:
            scope.roots.insert(0, os.path.commonpath([scope.roots[0], folder]))
    return [
        StoreScope(list(dict.fromkeys(tops)), list(dict.fromkeys(files)), left_out)
        for tops, files, left_out in found.values()
    ]


def targets_of(
    paths: Sequence[str], read: Iterable[Memory] = ()
) -> Callable[[str], Targets | None]:
    """A function from each file at or under `paths` to the link targets of its store.

    The memories in `read` are not read again.
    """
    return targets_in(scopes_of(paths), read)


def targets_in(scopes: list[StoreScope], read: Iterable[Memory]) -> Callable[[str], Targets | None]:
    """As `targets_of`, for stores that are known already."""
    real = real_names()
    known = {real(memory.path): memory for memory in read}
    stores: dict[str, Targets] = {}
    for tops, files, left_out in scopes:
        unread = [file for file in files if file not in known]
        known.update(zip(unread, parallel_map(load_name, unread), strict=True))
        memories = [*map(known.__getitem__, files), *left_out]
        stores |= dict.fromkeys(files, Targets(memories, tops, real=real))
    return lambda file: stores.get(real(file))


def load_name(path: str) -> Memory:
    """Read only the id and the title of a memory, which is all that a link needs."""
    return _name_only(load_memory(path, None, (), brief=True))


def _name_only(memory: Memory) -> Memory:
    return Memory(memory.path, (), memory.id, title=memory.title)


def _left_out(folder: str) -> list[Memory]:
    """The memories below `folder` that a sparse checkout lacks, read from Git."""
    repository = roots.git_root(folder)
    if not repository:
        return []
    if not (os.path.isdir(folder) and tracking.Tracked().is_sparse(os.path.join(folder, ""))):
        return []
    entries = tracking.left_out(folder, f"*{mif.SUFFIX}")
    blobs = {folders.absolute(folder, name): blob for name, (_, blob) in entries.items()}
    contents = git.blobs(folder, list(git.fetched(folder, blobs.values())), MAX_FILE_BYTES)
    return [
        _name_only(read_memory(path, decode(contents[blob]), None, ()))
        if blob in contents
        else Memory(path, (), fetched=False)
        for path, blob in blobs.items()
    ]


def _marked_store(folder: str) -> str | None:
    """The default store or the `.claude/mnemonic` that holds `folder`, if one does."""
    default = os.path.realpath(default_store())
    if folders.relative(default, folder):
        return default
    above, mark, _ = os.path.join(folder, "").rpartition(_IN_A_PROJECT)
    return os.path.normpath(above + mark) if mark else None


def _above_namespace(folder: str) -> str:
    """`folder`, less any `_semantic/…` or the like at its end."""
    parts = folder.split(os.sep)
    depths = (n for n, part in enumerate(parts) if part[:1] == "_" and part[1:] in mif.TYPES)
    return os.sep.join(parts[: next(depths, None)]) or folder


def files_under(folder: str) -> list[str]:
    """The memory files below `folder`."""
    return [file for _, files in list_store(folder, lambda *failure: None) for file in files]


def _files_in_repository(repository: str) -> list[str]:
    """Ask Git for the memory files, which spares a walk through dependencies and build output."""
    options = ["-z", "--cached", "--others", "--exclude-standard", "--", f"*{mif.SUFFIX}"]
    try:
        names = git.records(repository, "ls-files", *options)
    except git.GitError:
        return files_under(repository)
    return [folders.absolute(repository, name) for name in sorted(names)]


def other_files_under(folder: str) -> list[str]:
    """The pictures, pages and other files that are no memories, less those that Git ignores."""
    try:
        names = git.records(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    except git.GitError:
        names = []
    files = [folders.absolute(folder, name) for name in names]
    if not files:  # It is in no repository, or one that ignores it.
        for parent, subfolders, names in os.walk(folder):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            files += [os.path.join(parent, name) for name in names]
    return sorted(file for file in files if not file.endswith(mif.SUFFIX))
