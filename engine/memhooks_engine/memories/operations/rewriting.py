"""Edits to the links and the heading in one memory's text."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import node_at
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    KeyPath,
    Operation,
    Remove,
    Set,
    SetBody,
    Splice,
    apply_splices,
)
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Scalar
from memhooks_engine.core.lines import line_start, next_line
from memhooks_engine.memories.migration.mirroring import added_lines
from memhooks_engine.memories.reading import checks, mif
from memhooks_engine.memories.reading.body import edge_text, link_label, prose_in, read_body
from memhooks_engine.memories.reading.references import Reference, references_in

_HEADING = re.compile(r"\s*(?:<!--.*?-->\s*)*#[ \t]+([^\r\n]*?)[ \t]*(?=\r?\n|\Z)", re.DOTALL)


class Relink(NamedTuple):
    reference: Reference
    target: str | None  # bare; None takes the link away
    label: str = ""  # its new text, if any
    old_title: str = ""  # the text that gives way to it


def label_of(text: str, reference: Reference) -> str:
    return text[slice(*reference.link.label_span)] if reference.link else ""


def relinked(document: Document, relinks: Iterable[Relink]) -> str:
    operations: list[Operation] = []
    splices: list[Splice] = []
    for relink in relinks:
        if relink.reference.link:
            splices += _in_body(document.text, relink)
            if relink.reference.link.form == "definition":
                splices += _at_its_uses(document, relink)
        else:
            operations.append(_in_frontmatter(document, relink))
    removed = sum(isinstance(operation, Remove) for operation in operations)
    if removed and removed == len(checks.items_of(document.root.get("relationships"))):
        operations = [Remove(("relationships",))]
    if splices:
        body = apply_splices(document.text, splices, document.body_start)
        operations.append(SetBody(_without_empty_section(body)))
    return edit(document, operations).text


def _in_frontmatter(document: Document, relink: Relink) -> Operation:
    path: KeyPath = ("relationships", relink.reference.number)
    if relink.target is None:
        return Remove(path)
    path = (*path, "target")
    path = (*path, "@id") if isinstance(node_at(document, path), Mapping) else path
    return Set(path, mif.written_target(relink.target))


def _in_body(text: str, relink: Relink) -> list[Splice]:
    (reference, target, label, _), link = relink, relink.reference.link
    assert link
    if target is None:
        if reference.kind or link.form == "definition":
            return [Splice(line_start(text, link.start), next_line(text, link.end))]
        start = link.start - link.is_embedded(text)
        return [Splice(start, link.end, label_of(text, reference) or label or link.target)]
    splices, is_wiki = [], link.form == "wiki"
    if label and label_of(text, reference):
        in_table = text[line_start(text, link.start) : link.start].lstrip().startswith("|")
        words = link_label(label).replace("|", "\\|" if in_table else "|")
        marks = _marks_around(label_of(text, reference))
        splices.append(Splice(*link.label_span, marks + words + marks[::-1]))
    if target != reference.target:
        written = target if is_wiki else mif.written_target(target)
        is_bracketed = text[link.target_span[0]] == "<"
        splices.append(Splice(*link.target_span, f"<{written}>" if is_bracketed else written))
    return splices


def _at_its_uses(document: Document, relink: Relink) -> Iterator[Splice]:
    """`[text][name]` and `[name]` lead wherever the line `[name]: target` does."""
    text, start = document.text, relink.reference.start
    name = re.escape(text[start + 1 : text.index("]:", start)])
    uses = re.compile(
        rf"\[([^\[\]\n]+)\]\[{name}\]|(?<![\[\]])\[({name})\](?:\[\]|(?![\[(]))", re.IGNORECASE
    )
    for use in uses.finditer(prose_in(text, document.body_start), document.body_start):
        words = text[slice(*use.span(1 if use[1] else 2))]
        if relink.target is None and use.start() != start:
            yield Splice(*use.span(), words)
        elif relink.label and use[1] and reads_as(words, relink.old_title):
            yield Splice(*use.span(1), link_label(relink.label))


def _marks_around(label: str) -> str:
    """What makes all of it bold or italic."""
    marks = label[: len(label) - len(label.lstrip("*_"))]
    return marks if label.endswith(marks[::-1]) else ""


def _without_empty_section(body: str) -> str:
    section = read_body(body, 0).section
    if section is None or body[section.start : section.stop].strip():
        return body
    above, below = body[: line_start(body, section.start - 1)], body[section.stop :]
    return above + below if below else re.sub(r"(\r?\n)\s*\Z", r"\1", above)


def with_relationship(text: str, kind: str, target: str, label: str) -> str:
    """In the frontmatter and under `## Relationships`, wherever it is not yet."""
    document = parse_document(text)
    present = [r for r in references_in(document) if (r.kind, r.target) == (kind, target)]
    operations: list[Operation] = []
    if all(reference.link for reference in present):
        entry = {"type": kind, "target": mif.written_target(target)}
        operations.append(Append(("relationships",), entry))
    if not any(reference.link for reference in present):
        body = read_body(text, document.body_start)
        addition = added_lines(document, body, [f"- {edge_text(kind, label, target)}"])
        operations.append(SetBody(mirrored := apply_splices(text, [addition], body.start)))
        if len(read_body(mirrored, 0).edges) == len(body.edges):
            raise EditError("no line can be added: a code fence or a comment is never closed")
    return edit(document, operations).text


def with_modified(text: str, stamp: str) -> str:
    """Unquoted, as mnemonic writes it, unless the old one was quoted."""
    document = parse_document(text)
    old, keys = document.root.get("modified"), [key.text for key in document.root.keys]
    if isinstance(old, Scalar) and text[old.start : old.end] == old.text != "":
        return apply_splices(text, [Splice(old.start, old.end, stamp)])
    following = tuple(keys[keys.index("created") + 1 :]) if "created" in keys else ()
    return edit(document, [Set(("modified",), stamp, following, spelling=stamp)]).text


def heading_span(text: str, body_start: int) -> tuple[int, int] | None:
    """The words of the level 1 heading that opens the body."""
    found = _HEADING.match(text, body_start)
    return found.span(1) if found else None


def reads_as(text: str, title: str) -> bool:
    shown, wanted = (link_label(each).replace("\\|", "|").casefold() for each in (text, title))
    return wanted in (shown, shown.strip(_marks_around(shown)))
