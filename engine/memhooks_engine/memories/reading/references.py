"""Every place where a memory names another file, and which of those links are dead."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.operations import KeyPath
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Scalar
from memhooks_engine.core.lines import Lines
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import links_in, read_body
from memhooks_engine.memories.reading.markdown import BodyLink
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.memories.reading.targets import name_in, names_a_memory_file

_WIKI_VALUE = re.compile(r"\[\[[^\[\]]+\]\]")


class Reference(NamedTuple):
    """One link: a relationship, a `"[[link]]"` under another key, or a link in the body."""

    target: str  # bare
    kind: str  # in kebab-case; empty unless it is a relationship
    start: int
    key: KeyPath = ()  # its place in the frontmatter
    link: BodyLink | None = None  # or else its place in the body
    is_wiki: bool = False


def references_in(document: Document) -> list[Reference]:
    """List all that a memory refers to, in its frontmatter and its body."""
    text = document.text
    top = checks.entries_of(document.root)
    declared = [
        Reference(
            target,
            mif.kebab(kind),
            node.start,
            key=("relationships", number),
            is_wiki="[[" in text[node.start : node.end],
        )
        for number, node, _, kind, target in checks.relationships(top)
        if target
    ]
    return [*declared, *_in_properties(top), *references_in_body(text, document.body_start)]


def _in_properties(top: checks.Entries) -> Iterator[Reference]:
    """Wiki editors let any key hold a link, or a list of links."""
    for key, (_, value) in top.items():
        items = enumerate(checks.items_of(value))
        for path, node in [((key,), value), *(((key, number), item) for number, item in items)]:
            if isinstance(node, Scalar) and _WIKI_VALUE.fullmatch(node.text):
                yield Reference(mif.bare_target(node.text), "", node.start, path, is_wiki=True)


def references_in_body(text: str, start: int) -> list[Reference]:
    """List the links of the body that begins at `start`."""
    kinds = {edge.link.start: edge.type for edge in read_body(text, start).edges}
    return [
        Reference(
            mif.bare_target(link.target),
            kinds.get(link.start, ""),
            link.start,
            link=link,
            is_wiki=link.form == "wiki",
        )
        for link in links_in(text, start)
    ]


class DeadLink(NamedTuple):
    """A link whose target does not exist."""

    target: str  # bare
    line: int
    is_wiki: bool


def dead_links(store: Store, memory: Memory) -> dict[str, DeadLink]:
    """The links of `memory` that lead nowhere, by target, each where it first stands."""
    text = memory.text or ""
    lines = Lines(text)
    links = [DeadLink(link.target, link.line, link.is_wiki) for link in memory.links]
    if memory.body_start:
        links += [
            DeadLink(mif.bare_target(link.target), lines.number(link.start), link.form == "wiki")
            for link in links_in(text, memory.body_start)
            if _is_to_a_memory(link, text)
        ]
    dead: dict[str, DeadLink] = {}
    for link in links:
        if not store.targets.is_dead(memory.path, link.target, link.is_wiki):
            continue
        if not store.files_meant(memory.path, link.target, link.is_wiki):
            dead.setdefault(link.target, link)
    return dead


def _is_to_a_memory(link: BodyLink, text: str) -> bool:
    """Prose also links to a project's own files, and has `[[ -f x ]]` and `[[1, 2]]` in it."""
    name = name_in(link.target)
    if link.is_embedded(text):
        return names_a_memory_file(name)
    if link.form == "wiki":
        is_padded = link.target_span[1] - link.target_span[0] > len(link.target)
        return bool(link.label_span[1] > link.start) or not (
            is_padded or "," in name or name.isdigit()
        )
    return link.target.startswith(mif.URN) or mif.is_uuid(name) or name.endswith(mif.SUFFIX)
