"""All the memories of a store, loaded and indexed by their links."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from memhooks_engine.core.cache.per_file import Cache
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.reading import mif, places
from memhooks_engine.memories.reading.checks import code_file_check
from memhooks_engine.memories.reading.locations import (
    Projects,
    journal_root,
    projects_of,
)
from memhooks_engine.memories.reading.model import (
    Link,
    Memory,
    follows_from_its_file,
    load_memory,
    read_memory,
)
from memhooks_engine.memories.reading.rules import OF_CODE_FILES, Violation
from memhooks_engine.memories.reading.scopes import (
    files_under,
    load_name,
    other_files_under,
    scopes_of,
)
from memhooks_engine.memories.reading.targets import (
    TargetNames,
    Targets,
    folded,
    name_in,
    project_of,
)


class RestOfStore(NamedTuple):
    """The rest of the store, when only one of its folders is open."""

    roots: Sequence[str]
    memories: Sequence[Memory] = ()


def rest_of_store(folder: str) -> RestOfStore:
    """Read the ids and titles of the memories that share a store with `folder`, outside it."""
    (scope,) = scopes_of([folder])
    outside = (file for file in scope.files if not folders.relative(folder, file))
    return RestOfStore(scope.roots, [*map(load_name, outside), *scope.left_out])


class Store:
    """One state of a store; `reloaded` makes the next. Memories go by their root-relative name."""

    def __init__(
        self,
        root: str,
        repository: str | None,
        memories: Mapping[str, Memory],
        around: RestOfStore | None = None,
        gone: Container[str] = (),
    ) -> None:
        self.root = root
        self.repository = repository  # where code references are looked for
        self.memories = memories
        self.around = around or RestOfStore([root])
        self.top = folders.relative(root, self.around.roots[0]) or folders.ROOT
        self._gone = gone

    def reloaded(self, names: Iterable[str]) -> tuple[Store, set[str]]:
        """The store with these files read again, and the names of those that differ."""
        memories = dict(self.memories)
        changed = set()
        for name in names:
            path = folders.absolute(self.root, name)
            old = memories.pop(name, None)
            if os.path.lexists(path):
                memories[name] = load_memory(path, self.repository)
            if memories.get(name) != old:
                changed.add(name)
        return Store(self.root, self.repository, memories, self.around), changed

    def with_texts(self, texts: Mapping[str, str | None]) -> Store:
        """The store as it would be with these texts. None stands for no file."""
        memories = dict(self.memories)
        paths = {folders.absolute(self.root, n): n for n in texts}
        for path, name in paths.items():
            memories.pop(name, None)
            if (text := texts[name]) is not None and name.endswith(mif.SUFFIX):
                memories[name] = read_memory(path, text, self.repository)
        others = [memory for memory in self.around.memories if memory.path not in paths]
        around = self.around._replace(memories=others)
        return Store(self.root, self.repository, memories, around, paths)

    def after(self, change: Change) -> Store:
        return self.with_texts({file.name: file.after for file in change.files})

    def name_of(self, memory: Memory) -> str:
        return self.name_at(memory.path)

    def name_at(self, path: str) -> str:
        return folders.relative(self.root, os.path.normpath(path)) or path

    def is_archived(self, memory: Memory) -> bool:
        return places.is_archived(self.name_of(memory))

    def project_of(self, memory: Memory) -> tuple[str, ...]:
        """A memory's project; for one in the archive, the project that it came from."""
        return self.project_at(self.name_of(memory))

    def project_at(self, name: str) -> tuple[str, ...]:
        path = folders.absolute(self.root, places.unarchived(name))
        return project_of(self.around.roots[0], path)

    def home_of(self, memory: Memory) -> tuple[str, ...]:
        """The folders above those of its namespace, whatever that is called."""
        folder = "/" + folders.parent(folders.below(self.top, self.name_of(memory)))
        above = folder.removesuffix(f"/{memory.namespace}")
        return self.project_of(memory) if above == folder else tuple(above.split("/")[1:])

    @cached_property
    def projects(self) -> Projects:
        if not self.repository:
            return Projects(set(), "")
        present = set(map(self.project_of, self.memories.values()))
        return projects_of(self.repository, folders.absolute(self.root, self.top), present)

    def concerns_repository(self, memory: Memory) -> bool:
        return not self.repository or self.projects.concern(self.project_of(memory))

    @cached_property
    def has_projects(self) -> bool:
        return any(self.project_of(m) for m in self.in_order if not self.is_archived(m))

    @cached_property
    def in_order(self) -> list[Memory]:
        return sorted(self.memories.values(), key=lambda memory: memory.path)

    def prepare(self) -> None:
        """Compute the problems and backlinks now, so that the interface never waits for them."""
        _ = self.problems, self.backlinks

    @cached_property
    def targets(self) -> Targets:
        return Targets([*self.in_order, *self.around.memories], self.around.roots, self._gone)

    @cached_property
    def other_files(self) -> dict[str, list[str]]:
        """The paths of the store's files that are no memories, by their folded file name."""
        found: dict[str, list[str]] = {}
        for path in other_files_under(self.around.roots[0]):
            found.setdefault(folded(os.path.basename(path)), []).append(path)
        return found

    def files_meant(self, source: str, target: str, is_wiki: bool) -> list[str]:
        """What a link in `source` can mean other than a memory, such as a picture or a page."""
        name = name_in(target)
        if not name or os.path.isabs(name):
            return []
        spellings = [name, f"{name}.md"] if is_wiki else [unquote(name)]
        for spelling in spellings:
            path = os.path.normpath(os.path.join(os.path.dirname(source), spelling))
            if os.path.isfile(path) or (os.path.isdir(path) and not is_wiki):
                return [path]
        if not is_wiki:
            return []
        return [
            path
            for spelling in map(folded, spellings)
            for path in self.other_files.get(spelling.rpartition("/")[2], ())
            if folded(path.replace(os.sep, "/")).endswith(f"/{spelling}") and os.path.isfile(path)
        ]

    def names_for(self, memory: Memory) -> TargetNames:
        return TargetNames(memory.path, lambda: self.targets)

    def problems_of(self, memory: Memory) -> list[Violation]:
        """A memory's problems. Another project's code is not expected in this repository."""
        return [
            problem
            for problem in self.targets.problems(memory)
            if problem.code not in OF_CODE_FILES or self.concerns_repository(memory)
        ]

    @cached_property
    def problems(self) -> list[tuple[Memory, Violation]]:
        """All problems of the store, errors first."""
        found = [
            (memory, problem) for memory in self.in_order for problem in self.problems_of(memory)
        ]
        return sorted(found, key=lambda pair: (pair[1].severity != "error", pair[0].path))

    @cached_property
    def backlinks(self) -> dict[str, list[tuple[Link, Memory]]]:
        """By a memory's path: the relationships that lead to it, each with its source."""
        found: dict[str, list[tuple[Link, Memory]]] = {}
        for memory in self.in_order:
            for link in memory.links:
                if len(meant := self.targets.meant(memory.path, link.target, link.is_wiki)) == 1:
                    found.setdefault(meant[0].path, []).append((link, memory))
        return found

    @cached_property
    def successors(self) -> dict[str, list[Memory]]:
        """By a memory's path: the live ones that supersede it, whichever of the two says so."""
        found: dict[str, list[Memory]] = {}
        for path, links in self.backlinks.items():
            target = self.memories.get(self.name_at(path))
            for link, source in links:
                if target is None or source is target:
                    continue
                if link.type == "supersedes" and not self.is_archived(source):
                    found.setdefault(path, []).append(source)
                elif link.type == "superseded-by" and not self.is_archived(target):
                    found.setdefault(source.path, []).append(target)
        return found


def open_store(folder: str, repository: str | None) -> Store:
    """The memories under `folder`. Those that have not changed come from the cache."""
    folder = os.path.realpath(folder)
    root = journal_root(folder)
    are_unchanged = code_file_check(repository)

    def is_valid(memory: Memory) -> bool:
        return follows_from_its_file(memory) and are_unchanged(memory.code_file_states)

    memories = Cache(folder, load_memory, repository, is_valid=is_valid).map(files_under(folder))
    by_name = {folders.relative(root, memory.path) or memory.path: memory for memory in memories}
    return Store(root, repository, by_name, rest_of_store(folder))
