"""Making each link mean in one state of a store what it meant in another."""

import os
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.memories.operations.rewriting import Relink, label_of, reads_as, relinked
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.references import Reference, references_in
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import is_path, name_in


class Relinker:
    def __init__(self, before: Store, after: Store, heirs: Mapping[str, Memory | None]) -> None:
        """`heirs` has, by its old path, what each changed memory became; None if it is deleted."""
        self._before, self._after, self._heirs = before, after, heirs

    def text(self, text: str, old_path: str, new_path: str) -> str:
        document = parse_document(text)
        references, relinks = references_in(document), list[Relink]()
        meant = [self._meant(old_path, reference) for reference in references]
        # A merge can make a relationship repeat another, or lead to its own file.
        stated = {
            (reference.kind, bool(reference.link), heir.path)
            for reference, old in zip(references, meant, strict=True)
            if old and (heir := self._heirs.get(old.path, old)) and heir.id == old.id
        }
        for reference, old in zip(references, meant, strict=True):
            if old is None:
                relinks += _rebased(reference, old_path, new_path)
                continue
            heir = self._heirs.get(old.path, old)
            if heir and reference.kind and heir.id != old.id:
                statement = reference.kind, bool(reference.link), heir.path
                heir = None if statement in stated or heir.path == new_path else heir
                stated.add(statement)
            if heir is None:
                relinks.append(Relink(reference, None, old.title))
                continue
            target = spelling(self._after, new_path, reference.target, heir)
            is_defined = reference.link is not None and reference.link.form == "definition"
            follows = heir.title != old.title and (
                is_defined or reads_as(label_of(text, reference), old.title)
            )
            if follows or target != reference.target:
                relinks.append(Relink(reference, target, heir.title if follows else "", old.title))
        return relinked(document, relinks) if relinks else text

    def _meant(self, source: str, reference: Reference) -> Memory | None:
        found = self._before.targets.meant(source, reference.target)
        return found[0] if len(found) == 1 else None


def spelling(store: Store, source: str, like: str, memory: Memory) -> str:
    """A target that means just `memory` in the file `source`, in the style of `like` if it can."""

    def is_exact(target: str) -> bool:
        return [each.path for each in store.targets.meant(source, target)] == [memory.path]

    name, fragment = name_in(like), "".join(like.partition("#")[1:])
    relative = quote(os.path.relpath(memory.path, os.path.dirname(source)))
    if name.startswith("/"):
        top = folders.absolute(store.root, store.top)
        styled = "/" + quote(os.path.relpath(memory.path, top))
    elif is_path(name):
        styled = relative
    else:
        is_plain = quote(memory.slug) == memory.slug
        styled = memory.slug if is_plain and not mif.is_uuid(name) else memory.id
    candidates = [like, styled and styled + fragment, "" if fragment else memory.id]
    return next(filter(is_exact, filter(None, candidates)), relative + fragment)


def _rebased(reference: Reference, old_path: str, new_path: str) -> Iterator[Relink]:
    """A link to a file that is no memory, such as a diagram beside it."""
    name, mark, fragment = reference.target.partition("#")
    old, new = map(os.path.dirname, (old_path, new_path))
    file = os.path.join(old, unquote(name))
    if old != new and name and not os.path.isabs(name) and os.path.exists(file):
        yield Relink(reference, quote(os.path.relpath(file, new)) + mark + fragment)
