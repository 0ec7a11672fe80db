"""Every place where a memory names another: relationships, their lines, and prose."""

from typing import NamedTuple

from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import links_in, read_body
from memhooks_engine.memories.reading.markdown import BodyLink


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
