"""Migrate many memory files to the current MIF: find them, prepare each, write one change."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError, FileError, PartlyWritten
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.files.reading import Unreadable
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.access import access_of
from memhooks_engine.memories.migration.upgrade import Upgrade, upgrade
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.locations import journal_root, walk_store
from memhooks_engine.memories.reading.model import memory_text
from memhooks_engine.memories.reading.scopes import targets_of
from memhooks_engine.memories.reading.targets import TargetNames, Targets

BACKUP_SUFFIX = ".pre-mif-1.4.1.bak"
_MAX_FAILED_WRITES = 20


class MigratedMemory(NamedTuple):
    """One file, and the outcome of its migration."""

    path: str
    before: str | None  # only if it changes
    upgrade: Upgrade


class _StoreWanted(Exception):
    """A file cannot be migrated without looking up another memory."""


def _no_store(path: str) -> Targets:
    raise _StoreWanted


def find_files(paths: Sequence[str]) -> tuple[list[str], list[str]]:
    """The memory files, each once, and what was skipped."""
    files: dict[tuple[str, str], str] = {}
    skipped: list[str] = []
    for path in paths:
        found = [(os.path.dirname(path), [path])]
        if os.path.isdir(path):
            found = list(walk_store(path, lambda where, why: skipped.append(f"{where}: {why}")))
        elif not os.path.lexists(path) or not path.endswith(mif.SUFFIX):
            why = "not a .memory.md file" if os.path.lexists(path) else "not found"
            skipped.append(f"{path}: {why}")
            continue
        for folder, some in found:
            real = os.path.realpath(folder)
            for file in some:
                if os.path.islink(file):
                    skipped.append(f"{file}: symlink skipped")
                else:
                    files.setdefault((real, os.path.basename(file)), file)
    return list(files.values()), skipped


def prepare(paths: Sequence[str], files: Sequence[str]) -> list[MigratedMemory]:
    """Work out each file's migration, without writing.

    Most files need no other's name, so the store around `paths` is read only if one does.
    """

    def attempt(
        path: str, store_of: Callable[[str], Targets | None] = _no_store
    ) -> MigratedMemory | None:
        try:
            text = memory_text(path)
            result = upgrade(text, TargetNames(path, lambda: store_of(path) or Targets()), {})
        except Unreadable as error:
            return MigratedMemory(path, None, Upgrade(error=f"unreadable: {error.cause}"))
        except _StoreWanted:
            return None
        return MigratedMemory(path, result.text and text, result)

    results = dict(zip(files, parallel_map(attempt, files), strict=True))
    if waiting := [path for path, result in results.items() if result is None]:
        stores = targets_of(list(filter(os.path.exists, paths)))
        results.update(
            zip(waiting, parallel_map(lambda path: attempt(path, stores), waiting), strict=True)
        )
    return [result for result in results.values() if result]


def write(results: list[MigratedMemory], backups: bool) -> tuple[list[MigratedMemory], str]:
    """Write one undoable change, less any file that cannot be written. Returns its root too."""
    paths = {os.path.realpath(result.path): result for result in results if result.upgrade.text}
    if not paths:
        return results, ""
    root = journal_root(os.path.commonpath(list(map(os.path.dirname, paths))))
    files: dict[str, list[FileChange]] = {}
    failures: dict[str, str] = {}
    for path, result in paths.items():
        name = folders.relative(root, path) or path
        try:
            own = [writer.checked(root, FileChange(name, result.before, result.upgrade.text))]
        except EngineError as error:
            failures[result.path] = str(error)
            continue
        if backups and not os.path.lexists(path + BACKUP_SUFFIX):
            access = access_of(path, with_times=True)
            own.append(FileChange(name + BACKUP_SUFFIX, None, result.before, (), access, (name,)))
        files[result.path] = own
    failures |= _commit_what_can_be(root, files)
    written = [
        _failed(result.path, failures[result.path]) if result.path in failures else result
        for result in results
    ]
    return written, root


def _commit_what_can_be(root: str, files: dict[str, list[FileChange]]) -> dict[str, str]:
    """Write one change, trying again without each memory that fails. Returns why those did.

    `files` has the changes of each memory, by its path.
    """
    failures = {}
    for attempt in range(_MAX_FAILED_WRITES + 1):
        remaining = {path: own for path, own in files.items() if path not in failures}
        builder = ChangeBuilder(root)
        builder.add(*(file for own in remaining.values() for file in own))
        title = f"Migrate {counted(len(remaining), 'memory', 'memories')}"
        try:
            writer.commit(builder.build(title), "person")
            break
        except PartlyWritten:  # "Left unchanged" would be false.
            raise
        except EngineError as error:
            failed = []
            if isinstance(error, FileError) and attempt < _MAX_FAILED_WRITES:
                name = error.name
                failed = [
                    path for path, own in remaining.items() if any(f.name == name for f in own)
                ]
            for path in failed or remaining:
                failures[path] = str(error)
    return failures


def _failed(path: str, why: str) -> MigratedMemory:
    why = why.removesuffix("; nothing was written")
    return MigratedMemory(path, None, Upgrade(error=f"write failed, file left unchanged: {why}"))
