"""Folding one memory into another."""

from collections.abc import Container

from memhooks_engine.core.display import listed
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.lookup import transplant
from memhooks_engine.core.frontmatter.editing.operations import SetBody, Splice, apply_splices
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.lines import line_start, next_line
from memhooks_engine.memories.operations import prose, rewriting, steps
from memhooks_engine.memories.operations.builder import StoreBuilder
from memhooks_engine.memories.operations.relinking import Relinker
from memhooks_engine.memories.operations.texts import document_of
from memhooks_engine.memories.reading import checks, places
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.references import references_in

_LISTS = ("tags", "citations", "entities", "code_refs")
_OF_EACH_FILE = ("id", "type", "namespace", "title", "created", "modified")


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
    _take_links_and_prose(builder, given, name, into)
    _note_what_stays(builder, given, name, into)
    builder.touch(into)
    builder.redirect(name, into)
    if giver.id and giver.id == taker.id:  # Archived, it would go on sharing the id.
        builder.delete(name)
    elif not places.is_archived(name):
        steps.archive(builder, name)


def _take_lists(builder: StoreBuilder, given: Document, into: str) -> None:
    theirs, ours = (checks.entries_of(d.root) for d in (given, document_of(builder.text(into))))
    for field in _LISTS:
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


def prose_of(text: str, body_start: int) -> str:
    """The body without its title and its relationships."""
    heading = rewriting.heading_span(text, body_start)
    section = read_body(text, body_start).section
    start, stop = (
        (line_start(text, section.start - 1), section.stop) if section else (len(text),) * 2
    )
    return (text[heading[1] if heading else body_start : start] + text[stop:]).strip()


def _take_links_and_prose(builder: StoreBuilder, given: Document, name: str, into: str) -> None:
    store, taker = builder.store, builder.store.memories[into]
    own = store.memories[name].path, taker.path, taker.id

    def meaning(target: str) -> str:
        found = store.targets.meant(taker.path, target)
        return found[0].path if len(found) == 1 else target

    ours, theirs = document_of(builder.text(into)), references_in(given)
    known = {(reference.kind, meaning(reference.target)) for reference in references_in(ours)}
    inward = {reference.target for reference in theirs if meaning(reference.target) in own}
    builder.edit(into, SetBody(prose.joined(ours.body, _without_bare_edges(given, inward))))
    for target, kind, _, number, link in theirs:
        if kind and target not in inward and (kind, meaning(target)) not in known:
            known.add((kind, meaning(target)))
            if not link:
                builder.edit(into, transplant(given, ("relationships", number)))
            label = store.names_for(taker).title_of(target)
            builder.rewrite(
                into, rewriting.with_relationship(builder.text(into), kind, target, label)
            )


def _without_bare_edges(given: Document, inward: Container[str]) -> str:
    """A line with a remark is prose too; between the two memories, it is nothing more."""
    text, splices = given.text, []
    for edge in read_body(text, given.body_start).edges:
        end = next_line(text, edge.link.end)
        if not text[edge.link.end : end].strip():
            splices.append(Splice(line_start(text, edge.start), end))
        elif edge.target in inward:
            splices.append(Splice(edge.start, edge.link.start))
    return apply_splices(text, splices, given.body_start)


def _note_what_stays(builder: StoreBuilder, given: Document, name: str, into: str) -> None:
    theirs, ours = (checks.entries_of(d.root) for d in (given, document_of(builder.text(into))))
    if keys := [
        key
        for key in theirs
        if key not in (*_LISTS, *_OF_EACH_FILE, "codeRefs", "relationships")
        and checks.value_in(theirs, key) != checks.value_in(ours, key)
    ]:
        builder.notes.append(f"Not taken over from {name}: {listed(keys)}")
