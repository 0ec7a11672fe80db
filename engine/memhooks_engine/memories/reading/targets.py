"""Which memory a link means. Validation, migration and the screen all ask here."""

import functools
import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from memhooks_engine.core.files import folders
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import BROKEN_ID, GROUPS, Violation

_TYPE_FOLDERS = {prefix + name for name in mif.TYPES for prefix in ("", "_")}
_MAX_NAMED = 3


def project_of(root: str, path: str) -> tuple[str, ...]:
    """The folders above its namespace: `<org>/<project>`, or `<org>` for what all of it shares."""
    parts = (folders.relative(root, path) or path).split("/")[:-1]
    for namespaces, within in ((_TYPE_FOLDERS, parts), (mif.LEGACY_NAMESPACES, parts[:2])):
        for depth, part in enumerate(within):
            if part in namespaces:
                return tuple(parts[:depth])
    return tuple(parts[:2])


class Targets:
    """The memories of one store. `roots` is as in `extents.Extent`."""

    def __init__(
        self,
        memories: Iterable[Memory] = (),
        roots: Sequence[str] = (os.sep,),
        gone: Container[str] = (),  # files that a pending change removes
        real: Callable[[str], str] | None = None,
    ) -> None:
        self._roots, self._gone = roots, gone
        self._real = real or real_names()
        self._by_path = {self._real(memory.path): memory for memory in memories}
        self._by_name: dict[str, list[Memory]] = {}
        self._in_project: dict[str, dict[tuple[str, ...], list[Memory]]] = {}
        self._by_id: dict[str, list[Memory]] = {}
        self._knows_every_id = all(memory.fetched for memory in self._by_path.values())
        for memory in self._by_path.values():
            self._by_name.setdefault(memory.slug, []).append(memory)
            if memory.id:
                self._by_id.setdefault(memory.id, []).append(memory)

    def meant(self, source: str, target: str) -> Sequence[Memory]:
        """What the bare `target` can mean in the file `source`. Only a lone answer is certain."""
        if target in self._by_id or mif.is_uuid(target):
            return self._by_id.get(target, ())
        name = name_in(target)
        if is_path(name):
            found = map(self._by_path.get, self._paths(source, name))
            return next(([memory] for memory in found if memory), ())
        named = self._by_name.get(name, ())
        if len(named) < 2:
            return named
        if name not in self._in_project:
            projects: dict[tuple[str, ...], list[Memory]] = {}
            for memory in named:
                projects.setdefault(self._project(memory.path), []).append(memory)
            self._in_project[name] = projects
        return self._in_project[name].get(self._project(source), named)

    def own_problems(self, memory: Memory) -> list[Violation]:
        """Those of the file alone, less each `[[db]]` that is a slug and no broken id."""
        return [
            problem
            for problem in memory.problems
            if not (problem.code == BROKEN_ID and problem.values[0] in self._by_name)
        ]

    def problems(self, memory: Memory, groups: Container[str] = GROUPS) -> Iterator[Violation]:
        """Its own, and what shows only when the whole store is seen at once."""
        yield from memory.problems and self.own_problems(memory)
        if "schema" in groups and len(sharing := self._by_id.get(memory.id, ())) > 1:
            other = next(m for m in sharing if self._real(m.path) != self._real(memory.path))
            yield Violation("MM034", "id", (other.path,), memory.id_line, 1)
        for link in memory.links if "links" in groups else ():
            found = self.meant(memory.path, link.target)
            if not found and self.is_dead(memory.path, link.target):
                yield Violation(
                    "MM039", link.field, (mif.written_target(link.target),), link.line, 1
                )
            elif len(found) > 1 and not mif.is_uuid(link.target):
                yield Violation(
                    "MM040", link.field, (link.target, self.listed(found)), link.line, 1
                )

    def is_dead(self, source: str, target: str) -> bool:
        return not (self.meant(source, target) or self._leads_outside(source, target))

    def listed(self, memories: Sequence[Memory]) -> str:
        paths = (self._real(memory.path) for memory in memories[:_MAX_NAMED])
        names = ", ".join(folders.relative(self._roots[0], path) or path for path in paths)
        more = len(memories) - _MAX_NAMED
        return f"{names} and {more:,} more" if more > 0 else names

    def _leads_outside(self, source: str, target: str) -> bool:
        """To an address, an entity, a file that is no memory of this store, or an unfetched one."""
        if mif.is_uuid(target):
            return not self._knows_every_id
        name = name_in(target)
        return not name or ":" in name or any(map(self._is_other, self._paths(source, name)))

    def _is_other(self, path: str) -> bool:
        return path not in self._gone and os.path.exists(path)

    def _paths(self, source: str, name: str) -> Iterator[str]:
        from urllib.parse import unquote  # Most links are ids.

        bases = self._roots if name.startswith("/") else [os.path.dirname(self._real(source))]
        for base in bases:
            for spelling in dict.fromkeys([name, unquote(name)]):
                path = os.path.normpath(os.path.join(base, spelling.lstrip("/")))
                # MIF itself names its files `.md`.
                yield from (path, path.removesuffix(".md") + mif.SUFFIX)

    def _project(self, path: str) -> tuple[str, ...]:
        return project_of(self._roots[0], self._real(path))


def real_names() -> Callable[[str], str]:
    """It resolves each folder once. A linked file keeps its own name and place."""
    real_folder = functools.cache(lambda folder: os.path.join(os.path.realpath(folder), ""))

    @functools.cache
    def real_name(path: str) -> str:
        folder, slash, name = path.rpartition(os.sep)  # `os.path` is slow for a whole store.
        return real_folder(folder + slash) + name

    return real_name


def name_in(target: str) -> str:
    return target.removeprefix(mif.URN).partition("#")[0]


def is_path(name: str) -> bool:
    return "/" in name or name.endswith(".md")


class Names:
    """The store as one linking file sees it. `store` is called only if a link needs it."""

    def __init__(self, source: str = "", store: Callable[[], Targets] = Targets) -> None:
        self._source, self._store = source, store

    def id_of(self, target: str) -> str:
        """The id that means just what `target` does, else `target` itself."""
        if mif.is_uuid(target) or self.obstacle(target):
            return target
        return self._meant(target)[0].id

    def obstacle(self, target: str) -> str:
        """Why no id can take the place of this slug or path."""
        found = self._meant(target)
        if len(found) > 1:
            return f"ambiguous; it could mean {self._store().listed(found)}"
        if found and not found[0].fetched:
            return "its target is outside this sparse checkout, and was never fetched"
        if not (found and found[0].id):
            return "target not found"
        if len(self._meant(found[0].id)) > 1:
            return "its target shares its id with another memory"
        return "it names a place within its target" if "#" in target else ""

    def title_of(self, target: str) -> str:
        found = self._meant(target)
        is_clear = len(found) == 1 or (found and mif.is_uuid(target))
        return (found[-1].title or found[-1].slug) if is_clear else target

    def _meant(self, target: str) -> Sequence[Memory]:
        return self._store().meant(self._source, target)
