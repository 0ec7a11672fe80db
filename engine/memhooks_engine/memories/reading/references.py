"""Every place where a memory names another: relationships, their lines, and prose."""

import os
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.lines import Lines
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import links_in, read_body
from memhooks_engine.memories.reading.markdown import BodyLink
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import is_path, name_in


class Reference(NamedTuple):
    target: str  # bare
    kind: str  # in kebab-case; empty in prose
    start: int
    number: int = -1  # its position in `relationships`
    link: BodyLink | None = None  # or else its place in the body


def references_in(document: Document) -> list[Reference]:
    text, top = document.text, checks.entries_of(document.root)
    declared = [
        Reference(target, mif.kebab(kind), node.start, number)
        for number, node, _, kind, target in checks.relationships(top)
        if target
    ]
    kinds = {edge.link.start: edge.type for edge in read_body(text, document.body_start).edges}
    return declared + [
        Reference(mif.bare_target(link.target), kinds.get(link.start, ""), link.start, link=link)
        for link in links_in(text, document.body_start)
    ]


def dead_links(store: Store, memory: Memory) -> dict[str, int]:
    """Each bare target once, with the line that first has it."""
    targets, text = store.targets, memory.text or ""
    dead = {
        link.target: link.line
        for link in reversed(memory.links)
        if targets.is_dead(memory.path, link.target)
    }
    for link in links_in(text, memory.body_start) if memory.body_start else ():
        target = mif.bare_target(link.target)
        is_new = target not in dead and _is_to_a_memory(link) and not link.is_embedded(text)
        if is_new and targets.is_dead(memory.path, target):
            dead[target] = Lines(text).number(link.start)
    return dead


def _is_to_a_memory(link: BodyLink) -> bool:
    """Prose also links to a project's own files, and has `[[ -f x ]]` and `[[1, 2]]` in it."""
    name = name_in(link.target)
    if link.form == "wiki":
        is_padded = link.target_span[1] - link.target_span[0] > len(link.target)
        return bool(link.label_span[1] > link.start) or not (
            is_padded or "," in name or name.isdigit()
        )
    return link.target.startswith(mif.URN) or mif.is_uuid(name) or name.endswith(mif.SUFFIX)


def moved_target(store: Store, memory: Memory, target: str) -> Memory | None:
    """The one memory of this project with that file name, or with the id that begins it."""
    return next(_moved(store, memory, unquote(name_in(target))), None)


def _moved(store: Store, memory: Memory, name: str) -> Iterator[Memory]:
    slug, project = os.path.basename(name).removesuffix(mif.SUFFIX), store.project_of(memory)
    if (identifier := mif.UUID.match(slug)) and not mif.is_uuid(name):
        found = store.targets.meant(memory.path, identifier[0].lower())
        yield from found if len(found) == 1 else ()
    elif is_path(name) and len(found := store.targets.meant(memory.path, slug)) == 1:
        named = store.project_at(store.name_at(os.path.join(os.path.dirname(memory.path), name)))
        if store.project_of(found[0]) == project == named and found[0].path != memory.path:
            yield found[0]
