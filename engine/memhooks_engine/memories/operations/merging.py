"""Folding one memory into another."""

from collections.abc import Container, Iterator

from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.lookup import node_at, transplant
from memhooks_engine.core.frontmatter.editing.operations import SetBody, Splice, apply_splices
from memhooks_engine.core.frontmatter.editing.positions import comments_between
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.lines import line_start, next_line
from memhooks_engine.core.values import Value, leaves
from memhooks_engine.memories.operations import prose, rewriting, steps
from memhooks_engine.memories.operations.builder import StoreBuilder, document_of
from memhooks_engine.memories.operations.relinking import Relinker
from memhooks_engine.memories.reading import checks, places
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.references import Reference, references_in

_LISTS = ("tags", "citations", "entities", "code_refs")
_OF_EACH_FILE = ("id", "created", "modified")


def merge(builder: StoreBuilder, name: str, into: str) -> None:
    """Give `into` what it lacks and every link to `name`, and archive `name`."""
    store = builder.store
    into = builder.heir(into)
    if name == into:
        raise EditError("a memory cannot be merged into itself")
    text = document_of(builder.text(name)).text
    document_of(builder.text(into))  # It raises if that cannot be parsed.
    if places.is_archived(into):
        raise EditError(f"{into} is archived; restore it first")
    giver = store.memories[name]
    taker = store.memories[into]
    given = document_of(Relinker(store, store, {}).memory_text(text, giver.path, taker.path))
    _take_lists(builder, given, into)
    _take_links_and_prose(builder, given, name, into)
    builder.notes += _what_is_left(given, document_of(builder.text(into)), name)
    builder.touch(into)
    builder.redirect(name, into)
    if giver.id and giver.id == taker.id:  # Archived, it would go on sharing the id.
        builder.delete(name)
    elif not places.is_archived(name):
        steps.archive(builder, name)


def _take_lists(builder: StoreBuilder, given: Document, into: str) -> None:
    """Add to `into` the tags, citations, entities and code references that it lacks."""
    theirs = checks.entries_of(given.root)
    ours = checks.entries_of(document_of(builder.text(into)).root)
    for field in _LISTS:
        source = checks.either_spelling(theirs, field)
        key = checks.either_spelling(ours, field)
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
    start = heading[1] if heading else body_start
    if not section:
        return text[start:].strip()
    return (text[start : line_start(text, section.start - 1)] + text[section.stop :]).strip()


def _take_links_and_prose(builder: StoreBuilder, given: Document, name: str, into: str) -> None:
    """Add to `into` the paragraphs and relationships of `given`, the text of `name`."""
    store = builder.store
    taker = store.memories[into]
    the_two = store.memories[name].path, taker.path, taker.id

    def meaning(reference: Reference) -> str:
        found = store.targets.meant(taker.path, reference.target, reference.is_wiki)
        return found[0].path if len(found) == 1 else reference.target

    ours = document_of(builder.text(into))
    known: dict[tuple[str, str], Reference] = {}
    for reference in references_in(ours):
        known.setdefault((reference.kind, meaning(reference)), reference)
    theirs = references_in(given)
    inward = {reference.target for reference in theirs if meaning(reference) in the_two}
    body = prose.joined(ours.body, _without_bare_edges(given, inward), builder.notes)
    builder.edit(into, SetBody(body))

    taken = set()
    for reference in theirs:
        relation = reference.kind, meaning(reference)
        if not reference.kind or relation in taken:
            continue
        taken.add(relation)
        label = store.names_for(taker).title_of(reference.target)
        if reference.target in inward:
            builder.notes.append(f"The link `{reference.kind}` between the two is dropped")
        elif relation in known:
            kept = _details(ours, known[relation])
            for key, value in _details(given, reference).items():
                if value != kept.get(key):
                    field = f"`{key}` of the link to {quoted(label)}"
                    builder.notes.append(_difference(field, kept.get(key), value))
        else:
            if not reference.link:
                builder.edit(into, transplant(given, reference.key))
            text = builder.text(into)
            text = rewriting.with_relationship(text, reference.kind, reference.target, label)
            builder.rewrite(into, text)


def _details(document: Document, relationship: Reference) -> dict[str, Value]:
    """What a relationship says besides its type and its target, such as its strength."""
    entries = checks.entries_of(node_at(document, relationship.key)) if relationship.key else {}
    return {key: checks.value_in(entries, key) for key in entries if key not in ("type", "target")}


def _without_bare_edges(given: Document, inward: Container[str]) -> str:
    """The body without its relationship lines, but for those that carry a remark.

    If such a line leads to one of the two merged memories (`inward`), it loses its type.
    """
    text = given.text
    splices = []
    for edge in read_body(text, given.body_start).edges:
        end = next_line(text, edge.link.end)
        if not text[edge.link.end : end].strip():
            splices.append(Splice(line_start(text, edge.start), end))
        elif edge.target in inward:
            splices.append(Splice(edge.start, edge.link.start))
    return apply_splices(text, splices, given.body_start)


def _what_is_left(given: Document, merged: Document, name: str) -> Iterator[str]:
    """A note for all that `given` has and `merged` lacks, apart from its id and its dates."""
    ours = dict(leaves(merged.root.to_value()))
    joined_lists = {*_LISTS, "codeRefs", "relationships"}
    missing = []
    for path, value in leaves(given.root.to_value()):
        is_joined = path[0] in joined_lists and isinstance(value, list)
        if is_joined or path[0] in _OF_EACH_FILE or value is None or value == ours.get(path):
            continue
        if path in ours:
            yield _difference(f"`{'.'.join(path)}`", ours[path], value)
        else:
            missing.append(".".join(path))
    if missing:
        yield f"Not taken over from {name}: {listed(missing, limit=len(missing))}"

    heading = rewriting.heading_span(given.text, given.body_start)
    words = given.text[slice(*heading)] if heading else ""
    if words != given.root.to_value().get("title") and words not in merged.text:
        yield f"Not taken over from {name}: the heading {quoted(words)}"
    for comment in comments_between(given, given.yaml_start, given.yaml_end, given.root):
        if comment.text.strip() not in merged.text:
            yield f"Not taken over from {name}: the comment {quoted(comment.text.strip())}"


def _difference(field: str, kept: Value, other: Value) -> str:
    return f"The merged memory keeps its own {field}: {_shown(kept)}, not {_shown(other)}"


def _shown(value: Value) -> str:
    return "none" if value is None else quoted(str(value))
