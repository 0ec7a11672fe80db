"""Folding one memory into another."""

import re

from memhooks_engine.errors import EditError
from memhooks_engine.frontmatter.document import Document
from memhooks_engine.frontmatter.lookup import transplant
from memhooks_engine.frontmatter.operations import SetBody
from memhooks_engine.lines import line_start, newline_of
from memhooks_engine.memories import places
from memhooks_engine.memories.links.references import references_in
from memhooks_engine.memories.reading import checks
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.texts import document_of
from memhooks_engine.memories.upkeep import rewriting, steps
from memhooks_engine.memories.upkeep.builder import StoreBuilder
from memhooks_engine.memories.upkeep.relinking import Relinker


def merge(builder: StoreBuilder, name: str, into: str) -> None:
    """`into` gains what it lacks and every link to `name`, which goes to the archive."""
    store, into = builder.store, builder.heir(into)
    if name == into:
        raise EditError("a memory cannot be merged into itself")
    text, _ = document_of(builder.text(name)).text, document_of(builder.text(into))
    if places.is_archived(into):
        raise EditError(f"{into} is archived; restore it first")
    giver, taker = store.memories[name], store.memories[into]
    given = document_of(Relinker(store, store, {}).text(text, giver.path, taker.path))
    _take_lists(builder, given, into)
    _take_prose(builder, given, into)
    _take_relationships(builder, given, name, into)
    builder.touch(into)
    builder.redirect(name, into)
    if giver.id and giver.id == taker.id:  # Archived, it would go on sharing the id.
        builder.delete(name)
    elif not places.is_archived(name):
        steps.archive(builder, name)


def _take_lists(builder: StoreBuilder, given: Document, into: str) -> None:
    theirs, ours = (checks.entries_of(d.root) for d in (given, document_of(builder.text(into))))
    for field in ("tags", "citations", "entities", "code_refs"):
        source, key = (
            checks.either_spelling(top, field) if "_" in field else field for top in (theirs, ours)
        )
        known = [item.to_value() for item in checks.items_of(checks.node_in(ours, key))]
        additions = [
            transplant(given, (source, number))._replace(path=(key,))
            for number, item in enumerate(checks.items_of(checks.node_in(theirs, source)))
            if item.to_value() not in known
        ]
        builder.edit(into, *additions)


def _section_span(text: str, body_start: int) -> tuple[int, int]:
    """That of `## Relationships`, heading included; empty and at the end if there is none."""
    section = read_body(text, body_start).section
    return (line_start(text, section.start - 1), section.stop) if section else (len(text),) * 2


def prose_of(text: str, body_start: int) -> str:
    """The body without its title and its relationships."""
    heading = rewriting.heading_span(text, body_start)
    start, stop = _section_span(text, body_start)
    return (text[heading[1] if heading else body_start : start] + text[stop:]).strip()


def _take_prose(builder: StoreBuilder, given: Document, into: str) -> None:
    document = document_of(builder.text(into))
    text, newline = document.text, newline_of(document.text)
    prose = prose_of(given.text, given.body_start)
    # A fence may span blank lines, so prose that has one is taken whole or not at all.
    blocks = [prose] if "```" in prose or "~~~" in prose else re.split(r"\n\s*\n(?=\S)", prose)
    known = f" {' '.join(document.body.split())} "
    if new := [
        block.rstrip() for block in blocks if f" {' '.join(block.split())} " not in known and block
    ]:
        start, _ = _section_span(text, document.body_start)
        added = re.sub(r"\r?\n", newline, "\n\n" + "\n\n".join(new) + "\n")
        rest = newline + text[start:] if text[start:] else ""
        builder.edit(into, SetBody(text[document.body_start : start].rstrip() + added + rest))


def _take_relationships(builder: StoreBuilder, given: Document, name: str, into: str) -> None:
    store = builder.store
    giver, taker = store.memories[name], store.memories[into]

    def meaning(target: str) -> str:
        found = store.targets.meant(taker.path, target)
        return found[0].path if len(found) == 1 else target

    ours = references_in(document_of(builder.text(into)))
    known = {(reference.kind, meaning(reference.target)) for reference in ours}
    for target, kind, *_ in references_in(given):
        meant = meaning(target)
        if kind and (kind, meant) not in known and meant not in (giver.path, taker.path, taker.id):
            known.add((kind, meant))
            label = store.names_for(taker).title_of(target)
            builder.rewrite(
                into, rewriting.with_relationship(builder.text(into), kind, target, label)
            )
