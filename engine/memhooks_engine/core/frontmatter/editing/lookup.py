"""Find entries in a document by their path, and build the operations that move them."""

from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.comments import all_comments, own_comments
from memhooks_engine.core.frontmatter.editing.draft import Draft
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    KeyPath,
    Operation,
    Remove,
    Set,
    Splice,
    apply_splices,
)
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node, Scalar
from memhooks_engine.core.lines import line_start, next_line, split_lines


def entry_at(document: Document, path: KeyPath) -> tuple[Collection, int]:
    """The collection that holds the entry at `path`, and the entry's index in it."""
    parent = Draft(document.root).at(path[:-1])
    index = parent.index(path[-1])
    assert isinstance(parent.node, Collection)
    return parent.node, index


def node_at(document: Document, path: KeyPath) -> Node:
    if not path:
        return document.root
    parent, index = entry_at(document, path)
    return parent.values[index]


def path_at(document: Document, offset: int) -> KeyPath:
    """The innermost entry whose key or value covers `offset`."""
    path: KeyPath = ()
    node: Node | None = document.root
    while isinstance(node, Collection) and node not in document.aliases:
        parent = node
        node = None
        for index, value in enumerate(parent.values):
            key = parent.keys[index] if isinstance(parent, Mapping) else None
            if (key or value).start <= offset <= value.end:
                path = (*path, key.text if key else index)
                node = value
                break
    return path


def comments_of(document: Document, path: KeyPath) -> tuple[str, ...]:
    """The comments that surely belong to the entry at `path`, which `Remove` takes along."""
    return tuple(positions.texts(own_comments(document, *entry_at(document, path))))


def doubtful_comments(document: Document, path: KeyPath) -> tuple[str, ...]:
    """The comments above an entry that may be about it alone, or about the next ones too."""
    parent, index = entry_at(document, path)
    sure = own_comments(document, parent, index)
    possible = own_comments(document, parent, index, or_shared=True)
    return tuple(positions.texts([comment for comment in possible if comment not in sure]))


def handing_over(document: Document, path: KeyPath) -> Remove:
    """The removal of a list item whose `comments_of` are given to another item.

    A doubtful comment cannot go along, so the item stays below it, commented out.
    """
    return Remove(path, keep_comments=bool(doubtful_comments(document, path)))


def has_comments(document: Document) -> bool:
    span = document.yaml_start, document.yaml_end
    return bool(positions.comments_between(document, *span, document.root))


def transplant(document: Document, path: KeyPath) -> Append:
    """The operation that adds the list item at `path` to another file, as it is written here."""
    parent, index = entry_at(document, path)
    node = parent.values[index]
    lines: tuple[str, ...] = ()
    entry = positions.entry_of(document, parent, index)
    # A reason that the next items may share is copied: `Remove` leaves it with them.
    comments = own_comments(document, parent, index, or_shared=True)
    text = document.text
    # The value of a block scalar depends on what follows it, so its text cannot move as it is.
    if not parent.flow and not document.aliases and not positions.has_block_scalar(node):
        staying = set(all_comments(document, parent, index)) - set(comments)
        cuts = [Splice(line_start(text, start), next_line(text, start)) for start, _ in staying]
        own = split_lines(apply_splices(text, cuts, *positions.own_lines(text, entry)))
        indent = " " * positions.column(text, entry.head)
        lines = tuple(line.rstrip("\r\n").removeprefix(indent) for line in own)
    return Append(path[:-1], node.to_value(), tuple(positions.texts(comments)), lines=lines)


def relocate(
    document: Document, old: KeyPath, new: KeyPath, before: tuple[str, ...] = ()
) -> list[Operation]:
    """The operations that move an entry under another key, with its comments and spelling."""
    node = node_at(document, old)
    source = document.text[node.start : node.end]
    as_written = isinstance(node, Scalar) and "\n" not in source and source[:1] not in "&*"
    moved = Set(
        new,
        node.to_value(),
        before,
        comments_of(document, old),
        spelling=source if as_written else "",
    )
    return [Remove(old), moved]
