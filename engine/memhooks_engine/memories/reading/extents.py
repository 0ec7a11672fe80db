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
from memhooks_engine.memories.reading.locations import default_store, walk_store
from memhooks_engine.memories.reading.model import Memory, load_memory, read_memory
from memhooks_engine.memories.reading.targets import Targets, real_names

_IN_A_PROJECT = os.path.join(os.sep, ".claude", "mnemonic", "")


class Extent(NamedTuple):
    roots: list[str]  # its top, then any other folder that a leading `/` may stand for
    files: list[str]
    left_out: list[Memory]  # what a sparse checkout lacks


def extents_of(paths: Iterable[str]) -> list[Extent]:
    """Folders that nothing marks as part of a store make one together."""
    found: dict[str | None, Extent] = {}
    in_repository, under = functools.cache(_files_in_repository), functools.cache(files_under)
    named = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    for folder in dict.fromkeys(_above_namespace(os.path.realpath(path)) for path in named):
        top, tops, files = _marked_store(folder), [folder], []
        if top:
            tops, files = [top], under(top)
        elif (repository := roots.git_root(folder)) == folder:
            top = folder
        elif repository:
            listed = in_repository(repository)
            inside = [bool(folders.relative(folder, file)) for file in listed]
            if all(inside):
                tops.append(repository)
            elif any(inside):
                top, tops, files = repository, [repository, folder], listed
        if top not in found:
            found[top] = Extent([], list(files), [])
        extent = found[top]
        if not (top and extent.roots):
            extent.left_out.extend(_left_out(top or folder))
        extent.roots.extend(tops)
        extent.files.extend(under(folder))
        if not top:
            extent.roots.insert(0, os.path.commonpath([extent.roots[0], folder]))
    return [
        Extent(list(dict.fromkeys(tops)), list(dict.fromkeys(files)), left_out)
        for tops, files, left_out in found.values()
    ]


def targets_of(
    paths: Sequence[str], read: Iterable[Memory] = ()
) -> Callable[[str], Targets | None]:
    """Gives each file at or under `paths` its store. Those in `read` are not read again."""
    return targets_in(extents_of(paths), read)


def targets_in(extents: list[Extent], read: Iterable[Memory]) -> Callable[[str], Targets | None]:
    real = real_names()
    known = {real(memory.path): memory for memory in read}
    stores: dict[str, Targets] = {}
    for tops, files, left_out in extents:
        unread = [file for file in files if file not in known]
        known.update(zip(unread, parallel_map(load_name, unread), strict=True))
        memories = [*map(known.__getitem__, files), *left_out]
        stores |= dict.fromkeys(files, Targets(memories, tops, real=real))
    return lambda file: stores.get(real(file))


def load_name(path: str) -> Memory:
    """Only what it takes to be the target of a link."""
    return _name_only(load_memory(path, None, (), brief=True))


def _name_only(memory: Memory) -> Memory:
    return Memory(memory.path, (), memory.id, title=memory.title)


def _left_out(folder: str) -> list[Memory]:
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
    default = os.path.realpath(default_store())
    if folders.relative(default, folder):
        return default
    above, mark, _ = os.path.join(folder, "").rpartition(_IN_A_PROJECT)
    return os.path.normpath(above + mark) if mark else None


def _above_namespace(folder: str) -> str:
    parts = folder.split(os.sep)
    depths = (n for n, part in enumerate(parts) if part[:1] == "_" and part[1:] in mif.TYPES)
    return os.sep.join(parts[: next(depths, None)]) or folder


def files_under(folder: str) -> list[str]:
    return [file for _, files in walk_store(folder, lambda *failure: None) for file in files]


def _files_in_repository(repository: str) -> list[str]:
    """Git knows them without a walk through dependencies and build output."""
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
