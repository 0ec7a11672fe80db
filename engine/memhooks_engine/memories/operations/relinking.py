"""Rewrite links so that they reach the same memories after a move, a retitle or a merge."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote, unquote

from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.memories.operations.rewriting import (
    Relink,
    heading_span,
    label_of,
    reads_as,
    relinked,
    relinked_body,
)
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.references import Reference, references_in, references_in_body
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import is_path, name_in, names_a_memory_file


class Relinker:
    """Rewrites the links in a text, so that they lead in `after` where they did in `before`."""

    def __init__(self, before: Store, after: Store, heirs: Mapping[str, Memory | None]) -> None:
        """`heirs` has, by its old path, what each changed memory became; None if it is deleted."""
        self._before = before
        self._after = after
        self._heirs = heirs

    def memory_text(self, text: str, old_path: str, new_path: str) -> str:
        """The text of a memory that goes from `old_path` to `new_path`, which may be the same."""
        document = parse_document(text)
        relinks = list(self._relinks(text, references_in(document), old_path, new_path))
        return relinked(document, relinks) if relinks else text

    def page_text(self, text: str, path: str) -> str:
        """The text of a plain Markdown file, which stays where it is."""
        references = [
            reference._replace(kind="")  # Only a memory has relationships.
            for reference in references_in_body(text, 0)
            if (memory := self._meant(path, reference)) and memory.path in self._heirs
        ]
        return relinked_body(text, 0, self._relinks(text, references, path, path))

    def _relinks(
        self, text: str, references: Sequence[Reference], old_path: str, new_path: str
    ) -> Iterator[Relink]:
        """What becomes of each of `references` that cannot stay as it is."""
        meant = [self._meant(old_path, reference) for reference in references]
        # A merge can make a relationship repeat another, or lead to its own file.
        stated = {
            (reference.kind, bool(reference.link), heir.path)
            for reference, old in zip(references, meant, strict=True)
            if old and (heir := self._heirs.get(old.path, old)) and heir.id == old.id
        }
        for reference, old in zip(references, meant, strict=True):
            if reference.target.startswith("#"):
                yield from self._within_file(text, reference, old_path, new_path)
                continue
            if old is None:
                yield from self._to_other_file(reference, old_path, new_path)
                continue
            heir = self._heirs.get(old.path, old)
            if heir and reference.kind and heir.id != old.id:
                statement = reference.kind, bool(reference.link), heir.path
                if statement in stated or heir.path == new_path:
                    heir = None
                stated.add(statement)
            if heir is None:
                yield Relink(reference, None, old.title)
                continue
            like = _with_new_heading(reference, old, heir)
            target = spelling(self._after, new_path, like, heir, reference.is_wiki)
            is_defined = reference.link is not None and reference.link.form == "definition"
            shows_title = is_defined or reads_as(label_of(text, reference), old.title)
            label = heir.title if shows_title and heir.title != old.title else ""
            if label or target != reference.target:
                yield Relink(reference, target, label, old.title)

    def _within_file(
        self, text: str, link: Reference, old_path: str, new_path: str
    ) -> Iterator[Relink]:
        """Make a link to the file's own title, such as `[[#Title]]`, follow a new title."""
        heir = self._heirs.get(old_path)
        if heir is None or heir.path != new_path:  # A memory that is merged keeps its title.
            return
        old = self._before.memories[folders.relative(self._before.root, old_path) or ""]
        target = _with_new_heading(link, old, heir)
        if target != link.target:
            label = heir.title if reads_as(label_of(text, link), old.title) else ""
            yield Relink(link, target, label, old.title)

    def _meant(self, source: str, reference: Reference) -> Memory | None:
        found = self._before.targets.meant(source, reference.target, reference.is_wiki)
        return found[0] if len(found) == 1 else None

    def _to_other_file(self, link: Reference, old_path: str, new_path: str) -> Iterator[Relink]:
        """Keep a link to a file that is no memory, such as a diagram beside the moved one."""
        if os.path.dirname(old_path) == os.path.dirname(new_path):
            return
        files = self._before.files_meant(old_path, link.target, link.is_wiki)
        if len(files) != 1:
            return
        still = self._before.files_meant(new_path, link.target, link.is_wiki)
        if still == files and not self._after.targets.meant(new_path, link.target, link.is_wiki):
            return
        name = name_in(link.target)
        path = _relative(files[0], new_path)
        if not link.is_wiki:
            path = quote(path)
        elif not name.endswith(".md"):
            path = path.removesuffix(".md")
        yield Relink(link, path + link.target.removeprefix(name))


def spelling(store: Store, source: str, like: str, memory: Memory, is_wiki: bool = False) -> str:
    """A link's target that means just `memory` in the file `source`.

    Where it can, it has the style of the target `like`: a path, a file's name or an id.
    """

    def is_exact(target: str) -> bool:
        found = store.targets.meant(source, target, is_wiki)
        return [each.path for each in found] == [memory.path]

    name = name_in(like)
    rest = like.removeprefix(mif.URN).removeprefix(name)  # any `?query` and `#place`
    relative = _relative(memory.path, source)
    top = folders.absolute(store.root, store.top)
    from_top = os.path.relpath(memory.path, top).replace(os.sep, "/")
    if not is_wiki:
        relative = quote(relative)
        from_top = quote(from_top)

    if name.startswith("/"):
        names = [f"/{from_top}"]
    elif name.startswith(".") or (is_path(name) and not is_wiki):
        names = [relative]
    elif is_path(name) or names_a_memory_file(name):
        # A wiki editor knows no ids, so it gets as much of the path as it needs.
        parts = from_top.split("/")
        names = ["/".join(parts[-count:]) for count in range(name.count("/") + 1, len(parts) + 1)]
        names.append(relative)
    elif quote(memory.slug) == memory.slug and not mif.is_uuid(name):
        names = [memory.slug]
    else:
        names = []
    if names_a_memory_file(name) and not name.endswith(".md"):
        names = [each.removesuffix(".md") for each in names]

    candidates = [like, *(each + rest for each in names)]
    if memory.id and not rest:
        candidates.append(memory.id)
    return next(filter(is_exact, candidates), relative + rest)


def _relative(path: str, source: str) -> str:
    return os.path.relpath(path, os.path.dirname(source)).replace(os.sep, "/")


def _with_new_heading(reference: Reference, old: Memory, heir: Memory) -> str:
    """Its target, but a `#place` that named the old title's heading names the new one."""
    name, _, place = reference.target.partition("#")
    if not place or heir is old:
        return reference.target
    before = _heading(old)
    after = _heading(heir)
    if before == after or not after or _anchor(unquote(place)) != _anchor(before):
        return reference.target
    if reference.is_wiki:
        return f"{name}#{' '.join(re.sub(r'[][#|^]', ' ', after).split())}"
    return f"{name}#{quote(_anchor(after))}"


def _heading(memory: Memory) -> str:
    text = memory.text or ""
    span = heading_span(text, memory.body_start)
    return text[slice(*span)] if span else ""


def _anchor(heading: str) -> str:
    """The name that GitHub gives to a heading's place."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
