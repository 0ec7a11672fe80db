"""The store that a named file or folder is part of, since its links may lead anywhere in it."""

import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from memhooks_engine.memories import mif
from memhooks_engine.memories.locations import default_store, walk_store
from memhooks_engine.memories.model import Memory, load_memory
from memhooks_engine.memories.targets import Targets, real_name
from memhooks_engine.parallel import parallel_map
from memhooks_engine.storage import folders, roots

_IN_A_PROJECT = os.path.join(os.sep, ".claude", "mnemonic", "")


class Extent(NamedTuple):
    roots: list[str]  # its top, then any other folder that a leading `/` may stand for
    files: list[str]


def extents_of(paths: Iterable[str]) -> list[Extent]:
    """Folders that nothing marks as part of a store make one together."""
    found: dict[str | None, Extent] = {}
    in_repository, under = functools.cache(_files_in_repository), functools.cache(_files_under)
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
            found[top] = Extent([], list(files))
        extent = found[top]
        extent.roots.extend(tops)
        extent.files.extend(under(folder))
        if not top:
            extent.roots.insert(0, os.path.commonpath([extent.roots[0], folder]))
    return [Extent(*(list(dict.fromkeys(part)) for part in extent)) for extent in found.values()]


def targets_of(
    paths: Sequence[str], read: Iterable[Memory] = ()
) -> Callable[[str], Targets | None]:
    """Gives each file at or under `paths` its store. Those in `read` are not read again."""
    real_folder = functools.cache(os.path.realpath)
    known = {real_name(memory.path, real_folder): memory for memory in read}
    stores: dict[str, Targets] = {}
    for tops, files in extents_of(paths):
        unread = [file for file in files if file not in known]
        known.update(zip(unread, parallel_map(load_name, unread), strict=True))
        stores |= dict.fromkeys(files, Targets(map(known.__getitem__, files), tops))
    return lambda file: stores.get(real_name(file, real_folder))


def load_name(path: str) -> Memory:
    """Only what it takes to be the target of a link."""
    memory = load_memory(path, None, ())
    return Memory(path, (), memory.id, title=memory.title)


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


def _files_under(folder: str) -> list[str]:
    return [file for _, files in walk_store(folder, lambda *failure: None) for file in files]


def _files_in_repository(repository: str) -> list[str]:
    """Git knows them without a walk through dependencies and build output."""
    from memhooks_engine.storage import git

    options = ["-z", "--cached", "--others", "--exclude-standard", "--", f"*{mif.SUFFIX}"]
    try:
        names = git.records(repository, "ls-files", *options)
    except git.GitError:
        return _files_under(repository)
    return [folders.absolute(repository, name) for name in sorted(names)]
