"""Edits to the links and the heading in one memory's text."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import node_at
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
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
from memhooks_engine.memories.reading.markdown import BodyLink
from memhooks_engine.memories.reading.references import Reference, references_in

_HEADING = re.compile(r"\s*(?:<!--.*?-->\s*)*#[ \t]+([^\r\n]*?)[ \t]*(?=\r?\n|\Z)", re.DOTALL)


class Relink(NamedTuple):
    """What becomes of one link."""

    reference: Reference
    target: str | None  # bare; None takes the link away
    label: str = ""  # its new text, if any
    old_title: str = ""  # the text that gives way to it


def label_of(text: str, reference: Reference) -> str:
    return text[slice(*reference.link.label_span)] if reference.link else ""


def relinked(document: Document, relinks: Sequence[Relink]) -> str:
    """The text of a memory with these links changed."""
    in_frontmatter = [relink for relink in relinks if not relink.reference.link]
    operations = [each for relink in in_frontmatter for each in _in_frontmatter(document, relink)]
    removed = sum(isinstance(operation, Remove) for operation in operations)
    if removed and removed == len(checks.items_of(document.root.get("relationships"))):
        operations = [operation for operation in operations if not isinstance(operation, Remove)]
        operations.append(Remove(("relationships",)))
    if len(in_frontmatter) < len(relinks):
        body = relinked_body(document.text, document.body_start, relinks)
        operations.append(SetBody(_without_empty_section(body)))
    return edit(document, operations).text


def relinked_body(text: str, start: int, relinks: Iterable[Relink]) -> str:
    """The text from `start` on, with these links changed."""
    splices: list[Splice] = []
    for relink in relinks:
        if link := relink.reference.link:
            splices += _in_body(text, link, relink)
            if link.form == "definition":
                splices += _at_its_uses(text, start, relink)
    return apply_splices(text, splices, start)


def _in_frontmatter(document: Document, relink: Relink) -> list[Operation]:
    """The edit that changes or removes a link in the frontmatter."""
    path = relink.reference.key
    is_relationship = path[0] == "relationships" and isinstance(node_at(document, path), Mapping)
    if relink.target is None:
        return [Remove(path)] if is_relationship else []
    if is_relationship:
        path = (*path, "target")
    if isinstance(node_at(document, path), Mapping):
        path = (*path, "@id")
    node = node_at(document, path)
    if isinstance(node, Scalar) and node.text.startswith("[[") and not mif.is_uuid(relink.target):
        _, bar, label = node.text.removesuffix("]]").partition("|")
        return [Set(path, f"[[{relink.target}{bar}{label}]]")]
    return [Set(path, mif.written_target(relink.target))]


def _in_body(text: str, link: BodyLink, relink: Relink) -> list[Splice]:
    """The splices that change or remove a link in the body."""
    reference, target, label, _ = relink
    if target is None:
        if link.form == "html":
            return [Splice(link.start, link.end)]
        if reference.kind or link.form == "definition":
            return [Splice(line_start(text, link.start), next_line(text, link.end))]
        start = link.start - 1 if link.is_embedded(text) else link.start  # with its `!`
        return [Splice(start, link.end, label_of(text, reference) or label or link.target)]
    splices = []
    if label and label_of(text, reference):
        in_table = text[line_start(text, link.start) : link.start].lstrip().startswith("|")
        words = link_label(label).replace("|", "\\|" if in_table else "|")
        marks = _marks_around(label_of(text, reference))
        splices.append(Splice(*link.label_span, marks + words + marks[::-1]))
    if target != reference.target:
        written = target if reference.is_wiki else mif.written_target(target)
        if link.form == "html":
            written = html.escape(written)
        is_bracketed = text[link.target_span[0]] == "<"
        splices.append(Splice(*link.target_span, f"<{written}>" if is_bracketed else written))
    return splices


def _at_its_uses(text: str, body_start: int, relink: Relink) -> Iterator[Splice]:
    """Change each `[text][name]` and `[name]` that uses the definition `[name]: target`."""
    start = relink.reference.start
    name = re.escape(text[start + 1 : text.index("]:", start)])
    uses = re.compile(
        rf"\[([^\[\]\n]+)\]\[{name}\]|(?<![\[\]])\[({name})\](?:\[\]|(?![\[(]))", re.IGNORECASE
    )
    for use in uses.finditer(prose_in(text, body_start), body_start):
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
    """The body without its `## Relationships` heading, if nothing is left under that."""
    section = read_body(body, 0).section
    if section is None or body[section.start : section.stop].strip():
        return body
    above = body[: line_start(body, section.start - 1)]
    below = body[section.stop :]
    return above + below if below else re.sub(r"(\r?\n)\s*\Z", r"\1", above)


def with_relationship(text: str, kind: str, target: str, label: str) -> str:
    """Add a relationship to the frontmatter and under `## Relationships`, where it is missing."""
    document = parse_document(text)
    present = [r for r in references_in(document) if (r.kind, r.target) == (kind, target)]
    operations: list[Operation] = []
    if all(reference.link for reference in present):
        entry = {"type": kind, "target": mif.written_target(target)}
        operations.append(Append(("relationships",), entry))
    if not any(reference.link for reference in present):
        body = read_body(text, document.body_start)
        addition = added_lines(document, body, [f"- {edge_text(kind, label, target)}"])
        mirrored = apply_splices(text, [addition], body.start)
        operations.append(SetBody(mirrored))
        if len(read_body(mirrored, 0).edges) == len(body.edges):
            raise EditError("no line can be added: a code fence or a comment is never closed")
    return edit(document, operations).text


def with_modified(text: str, stamp: str) -> str:
    """Set `modified`: unquoted, as mnemonic writes it, unless the old value was quoted."""
    document = parse_document(text)
    old = document.root.get("modified")
    keys = [key.text for key in document.root.keys]
    if isinstance(old, Scalar) and text[old.start : old.end] == old.text != "":
        return apply_splices(text, [Splice(old.start, old.end, stamp)])
    following = tuple(keys[keys.index("created") + 1 :]) if "created" in keys else ()
    return edit(document, [Set(("modified",), stamp, following, spelling=stamp)]).text


def heading_span(text: str, body_start: int) -> tuple[int, int] | None:
    """The words of the level 1 heading that opens the body."""
    found = _HEADING.match(text, body_start)
    return found.span(1) if found else None


def reads_as(text: str, title: str) -> bool:
    """Whether a link's text or a heading is just this title, perhaps in bold or italics."""
    shown = link_label(text).replace("\\|", "|").casefold()
    wanted = link_label(title).replace("\\|", "|").casefold()
    return wanted in (shown, shown.strip(_marks_around(shown)))
