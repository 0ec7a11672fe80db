"""Which memory a link means. Validation, migration and the screen all ask here."""

import functools
import os
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from urllib.parse import unquote

from memhooks_engine.core.files import folders
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import BROKEN_ID, GROUPS, Violation

_TYPE_FOLDERS = {prefix + name for name in mif.TYPES for prefix in ("", "_")}
_MAX_NAMED = 3
_WIKI_SUFFIX = mif.SUFFIX.removesuffix(".md")  # A wiki editor leaves `.md` out of a link.
_QUERY = re.compile(r"(?<=\.)(\w+)\?.*")  # as in `plan.png?raw=true`


def project_of(root: str, path: str) -> tuple[str, ...]:
    """A memory's project: the folders above its namespace, such as `<org>/<project>`."""
    parts = (folders.relative(root, path) or path).split("/")[:-1]
    for namespaces, within in ((_TYPE_FOLDERS, parts), (mif.LEGACY_NAMESPACES, parts[:2])):
        for depth, part in enumerate(within):
            if part in namespaces:
                return tuple(parts[:depth])
    return tuple(parts[:2])


class Targets:
    """Looks up the memories of one store by id, path or slug.

    `roots` is its top, then any other folder that a leading `/` may stand for.
    """

    def __init__(
        self,
        memories: Iterable[Memory] = (),
        roots: Sequence[str] = (os.sep,),
        gone: Container[str] = (),  # files that a pending change removes
        real: Callable[[str], str] | None = None,
    ) -> None:
        self._roots = roots
        self._gone = gone
        self._real = real or real_names()
        self._by_path = {self._real(memory.path): memory for memory in memories}
        self._by_name: dict[str, list[Memory]] = {}
        self._by_folded_name: dict[str, list[Memory]] = {}
        self._in_project: dict[str, dict[tuple[str, ...], list[Memory]]] = {}
        self._by_id: dict[str, list[Memory]] = {}
        self._knows_every_id = all(memory.fetched for memory in self._by_path.values())
        for memory in self._by_path.values():
            self._by_name.setdefault(memory.slug, []).append(memory)
            self._by_folded_name.setdefault(folded(memory.slug), []).append(memory)
            if memory.id:
                self._by_id.setdefault(memory.id, []).append(memory)

    def meant(self, source: str, target: str, is_wiki: bool = False) -> Sequence[Memory]:
        """What the bare `target` can mean in the file `source`. Only a lone answer is certain.

        `is_wiki` says that it stands in `[[ ]]`, where the end of a path is enough.
        """
        if target in self._by_id or mif.is_uuid(target):
            return self._by_id.get(target, ())
        name = name_in(target)
        if mif.is_uuid(name):
            return self._by_id.get(name.lower(), ())
        if is_path(name) or names_a_memory_file(name):
            for path in self._paths(source, name):
                if path in self._by_path:
                    return [self._by_path[path]]
            is_wiki = is_wiki or name.endswith(_WIKI_SUFFIX)
            return self._with_path_end(source, name) if is_wiki else ()
        if is_wiki and self._has_page_beside(source, name):
            return ()
        if is_wiki and name not in self._by_name:
            return self._with_path_end(source, name)
        return self._with_slug(source, name)

    def _with_path_end(self, source: str, name: str) -> Sequence[Memory]:
        """The memories that a wiki editor finds for `name`; those of `source`'s project if any."""
        if name.endswith(".md") and not name.endswith(mif.SUFFIX):
            return ()  # a plain Markdown file
        folder, slash, _ = name.rpartition("/")
        slug = slug_in(name)
        end = folded(f"/{folder}{slash}{slug}{mif.SUFFIX}")
        found = [
            memory
            for memory in self._by_folded_name.get(folded(slug), ())
            if folded(memory.path.replace(os.sep, "/")).endswith(end)
        ]
        project = self._project(source)
        return [memory for memory in found if self._project(memory.path) == project] or found

    def _with_slug(self, source: str, name: str) -> Sequence[Memory]:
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
        """The problems of the file alone, less each `[[db]]` that is a slug and no broken id."""
        return [
            problem
            for problem in memory.problems
            if not (problem.code == BROKEN_ID and problem.values[0] in self._by_name)
        ]

    def problems(self, memory: Memory, groups: Container[str] = GROUPS) -> Iterator[Violation]:
        """The problems of a memory, with those that show only in the whole store."""
        yield from memory.problems and self.own_problems(memory)
        if "schema" in groups and len(sharing := self._by_id.get(memory.id, ())) > 1:
            other = next(m for m in sharing if self._real(m.path) != self._real(memory.path))
            yield Violation("MM034", "id", (other.path,), memory.id_line, 1)
        for link in memory.links if "links" in groups else ():
            found = self.meant(memory.path, link.target, link.is_wiki)
            if not found and self.is_dead(memory.path, link.target, link.is_wiki):
                yield Violation(
                    "MM039", link.field, (mif.written_target(link.target),), link.line, 1
                )
            elif len(found) > 1 and not mif.is_uuid(link.target):
                yield Violation(
                    "MM040", link.field, (link.target, self.listed(found)), link.line, 1
                )

    def is_dead(self, source: str, target: str, is_wiki: bool = False) -> bool:
        is_met = self.meant(source, target, is_wiki) or self._leads_outside(source, target)
        return not (is_met or (is_wiki and self._has_page_beside(source, name_in(target))))

    def listed(self, memories: Sequence[Memory]) -> str:
        """The first few paths, for a message."""
        paths = (self._real(memory.path) for memory in memories[:_MAX_NAMED])
        names = ", ".join(folders.relative(self._roots[0], path) or path for path in paths)
        more = len(memories) - _MAX_NAMED
        return f"{names} and {more:,} more" if more > 0 else names

    def _leads_outside(self, source: str, target: str) -> bool:
        """Whether it is an address, a file that is no memory here, or maybe an unfetched one."""
        if mif.is_uuid(target):
            return not self._knows_every_id
        name = name_in(target)
        return not name or ":" in name or any(map(self._is_other, self._paths(source, name)))

    def _has_page_beside(self, source: str, name: str) -> bool:
        """Whether `[[name]]` finds a Markdown file from the folder of `source`."""
        return self._is_other(os.path.join(os.path.dirname(source), f"{name}.md"))

    def _is_other(self, path: str) -> bool:
        return path not in self._gone and os.path.exists(path)

    def _paths(self, source: str, name: str) -> Iterator[str]:
        """The files that the path `name` may stand for in the file `source`."""
        bases = self._roots if name.startswith("/") else [os.path.dirname(self._real(source))]
        for base in bases:
            for spelling in dict.fromkeys([name, unquote(name)]):
                path = os.path.normpath(os.path.join(base, spelling.lstrip("/")))
                # MIF itself names its files `.md`.
                yield from (path, path.removesuffix(".md").removesuffix(_WIKI_SUFFIX) + mif.SUFFIX)

    def _project(self, path: str) -> tuple[str, ...]:
        return project_of(self._roots[0], self._real(path))


def real_names() -> Callable[[str], str]:
    """A cached `realpath` that follows links to folders, but not a link that is the file."""
    real_folder = functools.cache(lambda folder: os.path.join(os.path.realpath(folder), ""))

    @functools.cache
    def real_name(path: str) -> str:
        folder, slash, name = path.rpartition(os.sep)  # `os.path` is slow for a whole store.
        return real_folder(folder + slash) + name

    return real_name


def name_in(target: str) -> str:
    """The id, slug or path in a target, without the `#place` or `?query` after it."""
    return _QUERY.sub(r"\1", target.removeprefix(mif.URN).partition("#")[0]).strip()


def slug_in(name: str) -> str:
    """The slug of the memory that a file name or a path would mean."""
    return name.rpartition("/")[2].removesuffix(".md").removesuffix(_WIKI_SUFFIX)


def names_a_memory_file(name: str) -> bool:
    """Whether it ends in `.memory.md`, or in `.memory` as wiki editors write that."""
    return name.endswith((mif.SUFFIX, _WIKI_SUFFIX))


def folded(name: str) -> str:
    """A file name as wiki editors compare it: whatever its case, and however accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def is_path(name: str) -> bool:
    """Whether a link's target is written as a path, and not as an id or a slug."""
    return "/" in name or name.endswith(".md")


class TargetNames:
    """Finds the id and the title of what one file's links mean.

    `store` is called only if a link needs it.
    """

    def __init__(self, source: str = "", store: Callable[[], Targets] = Targets) -> None:
        self._source = source
        self._store = store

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
