"""What can be done to one memory. Any number of steps make one change."""

import posixpath
import uuid
from collections.abc import Sequence

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.lookup import node_at
from memhooks_engine.core.frontmatter.editing.operations import (
    KeyPath,
    Operation,
    Remove,
    Set,
    SetBody,
    Splice,
    apply_splices,
)
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Collection
from memhooks_engine.core.values import Value
from memhooks_engine.memories.operations import rewriting
from memhooks_engine.memories.operations.builder import StoreBuilder, document_of, text_of
from memhooks_engine.memories.operations.relinking import spelling
from memhooks_engine.memories.reading import mif, places
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.model import CodeRef, read_memory
from memhooks_engine.memories.reading.references import references_in


def _checked_title(title: str) -> str:
    if not title.strip():
        raise EditError("a memory needs a title")
    return " ".join(title.split())


def _folder(builder: StoreBuilder, project: Sequence[str], namespace: str) -> str:
    """The folder of a namespace in a project, by its name from the store's root."""
    for part in project:
        if not part or part[0] == "." or "/" in part:
            raise EditError(f"{quoted(part)} cannot be the folder of a project")
    return folders.child(builder.store.top, "/".join([*project, namespace]))


def create(
    builder: StoreBuilder,
    title: str,
    namespace: str,
    body: str,
    project: Sequence[str],
    tags: Sequence[str],
) -> None:
    """Add a new memory, with a new id."""
    title = _checked_title(title)
    namespace = places.checked_namespace(namespace)
    identifier = str(uuid.uuid4())
    head = f"id: {identifier}\ntype: {places.type_of(namespace) or mif.TYPES[0]}\n"
    dates = f"created: {builder.stamp}\nmodified: {builder.stamp}\n"
    operations: list[Operation] = [
        Set(("namespace",), namespace, ("created",)),
        Set(("title",), title),
    ]
    if tags:
        operations.append(Set(("tags",), list(tags)))
    operations.append(Set(("provenance",), {"sourceType": "user_explicit"}))
    heading = "" if rewriting.heading_span(body, 0) else f"# {title}"
    blocks = filter(None, (heading, body.strip()))
    operations.append(SetBody("".join(f"\n{block}\n" for block in blocks)))
    text = edit(parse_document(f"---\n{head}{dates}---\n"), operations).text
    slug = places.slug_of(title) or identifier
    builder.add(f"{_folder(builder, project, namespace)}/{slug}{mif.SUFFIX}", text)


def retitle(builder: StoreBuilder, name: str, title: str) -> None:
    """Set the title, and the heading and the file name that go with it."""
    title = _checked_title(title)
    builder.edit(name, Set(("title",), title))
    old = builder.store.memories[name]
    document = document_of(builder.text(name))
    text = document.text
    span = rewriting.heading_span(document.text, document.body_start)
    if span and rewriting.reads_as(text[slice(*span)], old.title):
        builder.rewrite(name, apply_splices(text, [Splice(*span, title)]))
    elif span and not rewriting.reads_as(text[slice(*span)], title):
        builder.notes.append(f"The heading {quoted(text[slice(*span)])} was no title; it stays")
    if (slug := places.slug_of(title)) and title != old.title:
        folder = folders.parent(builder.place(name) or name)
        builder.move(name, folders.child(folder, slug + mif.SUFFIX))
    builder.touch(name)


def move(
    builder: StoreBuilder, name: str, namespace: str, project: Sequence[str] | None = None
) -> None:
    """Set the namespace and move the file there. Without `project`, it stays in its own."""
    store = builder.store
    namespace = places.checked_namespace(namespace)
    set_namespace(builder, name, namespace)
    if not places.is_archived(name):
        project = store.home_of(store.memories[name]) if project is None else project
        file = posixpath.basename(builder.place(name) or name)
        builder.move(name, f"{_folder(builder, project, namespace)}/{file}")


def set_namespace(builder: StoreBuilder, name: str, namespace: str) -> None:
    """Set the namespace, and the type that its first part stands for. The file stays."""
    builder.edit(name, Set(("namespace",), namespace))
    kind = places.type_of(namespace)
    if kind and kind != places.type_of(builder.store.memories[name].namespace):
        builder.edit(name, Set(("type",), kind))
    builder.touch(name)


def link(builder: StoreBuilder, name: str, kind: str, other: str) -> None:
    """Add the relationship `kind` from `name` to `other`."""
    store = builder.store
    kind = mif.kebab(kind)
    text = document_of(builder.text(name)).text
    text_of(store, other)
    if name == other:
        raise EditError("a memory cannot be linked to itself")
    if not mif.TOKEN.fullmatch(kind):
        raise EditError(f"{quoted(kind)} is no relationship type; write one like relates-to")
    source = store.memories[name]
    wanted = store.memories[other]
    for known in source.links:
        if known.type != kind:
            continue
        if wanted in store.targets.meant(source.path, known.target, known.is_wiki):
            raise EditError(f"{name} already has the link {kind} {quoted(wanted.title)}")
    target = spelling(store, source.path, wanted.id or "./", wanted)
    label = wanted.title or wanted.slug
    builder.rewrite(name, rewriting.with_relationship(text, kind, target, label))
    builder.touch(name)


def repoint(builder: StoreBuilder, name: str, target: str, other: str | None) -> None:
    """Make the links to `target` lead to `other`, or else take them away."""
    store = builder.store
    document = document_of(builder.text(name))
    source = store.memories[name].path
    relinks = [
        rewriting.Relink(
            reference,
            other and spelling(store, source, target, store.memories[other], reference.is_wiki),
        )
        for reference in references_in(document)
        if reference.target == target
    ]
    builder.rewrite(name, rewriting.relinked(document, relinks))
    builder.touch(name)


def set_value(builder: StoreBuilder, name: str, path: KeyPath, value: Value) -> None:
    """Set a key. None removes it, and its parent if nothing else is in that."""
    parent = node_at(document_of(builder.text(name)), path[:-1])
    if value is None and isinstance(parent, Collection) and len(parent.values) == 1:
        path = path[:-1]
    builder.edit(name, Remove(path) if value is None else Set(path, value))
    builder.touch(name)


def retype_link(builder: StoreBuilder, name: str, kind: str, target: str, new_kind: str) -> None:
    """Change the type of a memory's relationship to `target`."""
    document = document_of(builder.text(name))
    wanted = (kind, target)
    edges = (e for e in read_body(document.text, document.body_start).edges if e.relation == wanted)
    splices = (Splice(edge.start, edge.link.start, f"{new_kind} ") for edge in edges)
    declared = [
        Set((*reference.key, "type"), new_kind)
        for reference in references_in(document)
        if (reference.kind, reference.target) == wanted and not reference.link
    ]
    body = apply_splices(document.text, splices, document.body_start)
    builder.edit(name, *declared, SetBody(body))
    builder.touch(name)


def _path_now(builder: StoreBuilder, name: str, ref: CodeRef) -> KeyPath:
    """Where the reference is now; an earlier step may have removed one above it."""
    refs = read_memory(name, builder.text(name), None, ()).code_refs
    for each in refs:
        if (each.file, each.symbol) == (ref.file, ref.symbol):
            return each.path
    raise EditError(f"it no longer refers to {quoted(ref.file)}")


def set_code_ref(builder: StoreBuilder, name: str, ref: CodeRef, key: str, value: str) -> None:
    set_value(builder, name, (*_path_now(builder, name, ref), key), value)


def remove_code_ref(builder: StoreBuilder, name: str, ref: CodeRef) -> None:
    set_value(builder, name, _path_now(builder, name, ref), None)


def archive(builder: StoreBuilder, name: str) -> None:
    """Move a memory into the archive, keeping its folders."""
    top = builder.store.top
    place = builder.place(name)
    if places.is_archived(name):
        raise EditError(f"{name} is already archived")
    if place and not places.is_archived(place):
        builder.move(
            name, folders.child(top, places.archived(folders.below(top, place), builder.now))
        )


def restore(builder: StoreBuilder, name: str) -> None:
    """Bring a memory back from the archive."""
    if not places.is_archived(name):
        raise EditError(f"{name} is not archived")
    text_of(builder.store, name)
    place = places.unarchived(name)
    namespace = builder.store.memories[name].namespace
    # mnemonic's own archive is flat, and forgets the project.
    is_flat = folders.parent(name).rpartition("/")[0].endswith(places.ARCHIVE)
    if is_flat and places.is_namespace(namespace) and builder.store.has_projects:
        place = f"{_folder(builder, ['default'], namespace)}/{posixpath.basename(name)}"
        builder.notes.append(f"The archive does not say which project {name} is from")
    builder.move(name, place)
