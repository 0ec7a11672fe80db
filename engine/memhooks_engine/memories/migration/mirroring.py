"""Bringing the lines under `## Relationships` into step with the frontmatter."""

from typing import NamedTuple

from memhooks_engine.core.frontmatter.editing.operations import Splice, apply_splices
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.lines import newline_of
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.body import Body, edge_text, read_body
from memhooks_engine.memories.reading.targets import TargetNames

_UNWRITABLE = "it cannot be written as a link"


class Mirrored(NamedTuple):
    """A body whose Relationships section was made to agree with the frontmatter."""

    body: str
    changes: list[str]
    notes: list[str]
    body_only: list[tuple[str, str]]  # edges that the frontmatter should gain


def migrated_edges(body: Body, names: TargetNames) -> list[tuple[str, str]]:
    """Each line's type and bare target, once its wiki-link is rewritten."""
    return [(e.type, names.id_of(e.target) if e.is_wiki else e.target) for e in body.edges]


def mirror(
    document: Document, body: Body, declared: list[tuple[str, str]], names: TargetNames
) -> Mirrored:
    """Rewrite wiki-links under `## Relationships`, and add a line for each of `declared`."""
    changes = []
    notes = []
    splices = []
    if inline := sum(link.start not in (body.section or ()) for link in body.wiki_links):
        notes.append(f"{inline} inline [[...]] link(s) outside ## Relationships left as prose")
    edges = migrated_edges(body, names)
    for edge, (kind, target) in zip(body.edges, edges, strict=True):
        if not edge.is_wiki:
            continue
        label = document.text[slice(*edge.link.label_span)].strip()
        if not mif.is_uuid(target):
            notes.append(f"wiki-link [[{edge.link.target}]] kept: {names.obstacle(target)}")
        elif line := _line(kind, label or names.title_of(target), target):
            splices.append(Splice(edge.start, edge.link.end, line))
            changes.append(f"body wiki-link [[{edge.link.target}]] -> markdown link")
        else:
            notes.append(f"wiki-link [[{edge.link.target}]] kept: {_UNWRITABLE}")
    lines = dict.fromkeys(edges)
    missing = []
    unmirrored = dict.fromkeys(pair for pair in declared if pair not in lines)
    has_room = not unmirrored or _takes_a_line(document, body)
    for kind, target in unmirrored:
        if has_room and (line := _line(kind, names.title_of(target), target)):
            missing.append(f"- {line}")
            changes.append(f"body mirror added: {kind} {mif.written_target(target)}")
        else:
            why = _UNWRITABLE if has_room else "a code fence or a comment is never closed"
            notes.append(f"body mirror not added for {kind} {target}: {why}")
    if missing:
        splices.append(added_lines(document, body, missing))
    known = set(declared)
    body_only = [
        (kind, target)
        for kind, target in lines
        if (kind, target) not in known
        and mif.is_uuid(target)
        and (kind in mif.INVERSES or mif.is_custom(kind))
    ]
    return Mirrored(apply_splices(document.text, splices, body.start), changes, notes, body_only)


def _line(kind: str, label: str, target: str) -> str | None:
    """What follows the bullet, if it reads back as this edge."""
    line = edge_text(kind, label, target)
    edges = read_body(f"## Relationships\n- {line}", 0).edges
    return line if [edge.relation for edge in edges] == [(kind, target)] else None


def _takes_a_line(document: Document, body: Body) -> bool:
    """Whether an added line would be read, and not vanish in an unclosed fence or comment."""
    tried = apply_splices(document.text, [added_lines(document, body, ["- uses [a](a)"])])
    return len(read_body(tried, body.start).edges) > len(body.edges)


def added_lines(document: Document, body: Body, lines: list[str]) -> Splice:
    """The splice that adds lines under `## Relationships`, with that heading if it is missing."""
    text = document.text
    newline = newline_of(document.text)
    section = body.section
    start = body.start if section is None else section.start
    stop = len(text) if section is None else section.stop
    content = text[start:stop].rstrip()
    at = start
    if content or section is not None:
        at = text.find("\n", start + len(content)) + 1
    above = []
    if at == 0:  # The file has no final line end.
        at = len(text)
        above.append("")
    if section is None:
        above += ["", "## Relationships", ""]
    elif not content:
        above.append("")
    below = [""] if at == stop < len(text) else []  # The next heading would follow at once.
    return Splice(at, at, "".join(line + newline for line in [*above, *lines, *below]))
