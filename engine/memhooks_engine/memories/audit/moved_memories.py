"""Where the target of a dead link went. Only an id, or the very same text, proves that."""

from collections.abc import Collection, Iterable
from typing import TypeVar
from urllib.parse import unquote

from memhooks_engine.core import git
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, decode
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory, read_memory
from memhooks_engine.memories.reading.references import DeadLink
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import Targets, folded, name_in, slug_in

T = TypeVar("T")


class MovedMemories:
    """Follows the dead links of a store. Git is asked once, for all of them."""

    def __init__(self, store: Store, dead: Iterable[tuple[Memory, DeadLink]]) -> None:
        self._store = store
        slugs = {folded(slug) for source, link in dead for slug in (source.slug, _slug(link))}
        self._former = _former_memories(store.root, slugs) if slugs else []
        # A path that has held several memories does not say which one a link was made for.
        by_path: dict[str, dict[str, Memory]] = {}
        for memory in self._former:
            by_path.setdefault(memory.path, {}).setdefault(_identity(memory), memory)
        lone = [memory for held in by_path.values() if len(held) == 1 for memory in held.values()]
        self._former_targets = Targets(lone, store.around.roots)
        self._present: dict[str, list[Memory]] = {}
        for memory in store.in_order if slugs else ():
            self._present.setdefault(_identity(memory), []).append(memory)

    def proven(self, source: Memory, link: DeadLink) -> Memory | None:
        """The memory that the link was made for, if its file name or Git's history shows that."""
        identifier = mif.UUID.match(_slug(link))
        if identifier and not mif.is_uuid(name_in(link.target)):
            return _only(self._present.get(identifier[0].lower(), []))
        for path in self._places_of(source, link):
            meant = self._former_targets.meant(path, link.target, link.is_wiki)
            if path != source.path:
                meant = [*meant, *self._store.targets.meant(path, link.target, link.is_wiki)]
            identity = _only({_identity(memory) for memory in meant})
            if identity:
                return _only(self._present.get(identity, []))
        return None

    def _places_of(self, source: Memory, link: DeadLink) -> list[str]:
        """Where `source` is, then where it was when it already had this link."""
        earlier = [
            memory.path
            for memory in self._former
            if _identity(memory) == _identity(source) and link.target in (memory.text or "")
        ]
        return [source.path, *earlier]

    def namesake(self, source: Memory, link: DeadLink) -> Memory | None:
        """The one other memory with the file name in the link. It may be unrelated."""
        found = self._store.targets.meant(source.path, _slug(link))
        paths = [memory.path for memory in found if memory.path != source.path]
        return self._store.memories.get(self._store.name_at(paths[0])) if len(paths) == 1 else None


def _only(found: Collection[T]) -> T | None:
    return next(iter(found)) if len(found) == 1 else None


def _slug(link: DeadLink) -> str:
    return slug_in(unquote(name_in(link.target)))


def _identity(memory: Memory) -> str:
    return memory.id or memory.text or memory.path


def _former_memories(root: str, slugs: Collection[str]) -> list[Memory]:
    """The files with these folded slugs that Git once had, each as it was when it left its path."""
    deletions = "--diff-filter=D", "--relative", "HEAD", "--", f"*{mif.SUFFIX}"
    try:
        changes = git.blob_changes(root, "diff-index", *deletions)
        changes += git.blob_changes(root, "log", "--format=", "--no-show-signature", *deletions)
        deleted = [change for change in changes if folded(slug_in(change.name)) in slugs]
        fetched = git.fetched(root, [each.old_blob for each in deleted]) if deleted else set()
        contents = git.blobs(root, list(fetched), MAX_FILE_BYTES) if fetched else {}
    except git.GitError:
        return []  # Then nothing is proven, and each link is reported as dead.
    return [
        read_memory(folders.absolute(root, each.name), decode(contents[each.old_blob]), None, ())
        for each in deleted
        if each.old_blob in contents
    ]
