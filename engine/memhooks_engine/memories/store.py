"""A whole store in memory, for browsing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memhooks_engine.memories.links.extents import extents_of, load_name
from memhooks_engine.memories.links.names import Names
from memhooks_engine.memories.links.targets import Targets
from memhooks_engine.memories.reading.model import Link, Memory, load_memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.storage import folders


class Surroundings(NamedTuple):
    """The rest of the store, when only one of its folders is open."""

    roots: Sequence[str]
    memories: Sequence[Memory] = ()


def surroundings_of(folder: str) -> Surroundings:
    (extent,) = extents_of([folder])
    outside = (file for file in extent.files if not folders.relative(folder, file))
    return Surroundings(extent.roots, [*map(load_name, outside), *extent.left_out])


class Store:
    """One state of a store; `reloaded` makes the next. Memories go by their root-relative name."""

    def __init__(
        self,
        root: str,
        repository: str | None,
        memories: Mapping[str, Memory],
        around: Surroundings | None = None,
    ) -> None:
        self.root = root
        self.repository = repository  # where code references are looked for
        self.memories = memories
        self._around = around or Surroundings([root])

    def reloaded(self, names: Iterable[str]) -> tuple[Store, set[str]]:
        """Also returns the names of the memories that differ."""
        memories, changed = dict(self.memories), set()
        for name in names:
            path, old = folders.absolute(self.root, name), memories.pop(name, None)
            if os.path.lexists(path):
                memories[name] = load_memory(path, self.repository)
            if memories.get(name) != old:
                changed.add(name)
        return Store(self.root, self.repository, memories, self._around), changed

    def name_of(self, memory: Memory) -> str:
        return folders.relative(self.root, memory.path) or memory.path

    @cached_property
    def in_order(self) -> list[Memory]:
        return sorted(self.memories.values(), key=lambda memory: memory.path)

    @cached_property
    def by_namespace(self) -> dict[str, list[Memory]]:
        groups: dict[str, list[Memory]] = {}
        for memory in sorted(
            self.in_order, key=lambda memory: (not memory.namespace, memory.namespace)
        ):
            groups.setdefault(memory.namespace, []).append(memory)
        return groups

    def prepare(self) -> None:
        """Work out now what is otherwise worked out on first use."""
        for name in ("by_namespace", "problems", "backlinks"):
            getattr(self, name)

    @cached_property
    def targets(self) -> Targets:
        return Targets([*self.in_order, *self._around.memories], self._around.roots)

    def names_for(self, memory: Memory) -> Names:
        return Names(memory.path, lambda: self.targets)

    @cached_property
    def problems(self) -> list[tuple[Memory, Violation]]:
        """Errors first."""
        found = [
            (memory, problem)
            for memory in self.in_order
            for problem in self.targets.problems(memory)
        ]
        return sorted(found, key=lambda pair: (pair[1].severity != "error", pair[0].path))

    @cached_property
    def backlinks(self) -> dict[str, list[tuple[Link, Memory]]]:
        """By the path of the memory that is linked to."""
        found: dict[str, list[tuple[Link, Memory]]] = {}
        for memory in self.in_order:
            for link in memory.links:
                if len(meant := self.targets.meant(memory.path, link.target)) == 1:
                    found.setdefault(meant[0].path, []).append((link, memory))
        return found
