"""Edit a document by splicing its text, then prove the result by reading it back."""

import re
from collections.abc import Iterable, Iterator

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.editing.draft import Draft
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    Operation,
    Remove,
    Rename,
    Set,
    SetBody,
    Splice,
    apply_splices,
)
from memhooks_engine.core.frontmatter.editing.repairs import requoted
from memhooks_engine.core.frontmatter.editing.splicer import Splicer
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Scalar, Sequence
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import line_start, newline_of, next_line
from memhooks_engine.core.values import Value, identity, is_list, is_mapping


def edit(document: Document, operations: Iterable[Operation]) -> Document:
    """Apply the operations. Raises EditError unless the result is exactly what they ask for."""
    draft, splices = _draft_and_splices(document, operations)
    if not splices:
        return document
    return read_back(apply_splices(document.text, splices), draft.intended())


def read_back(text: str, intended: Value) -> Document:
    """Parse edited text. Raises EditError unless its frontmatter holds exactly `intended`.

    A `|` or `>` scalar lacks its final line end while it is the last thing in the frontmatter, so
    an edit nearby can change its value. That is mended first.
    """
    try:
        result = parse_document(text)
        if _holds(result.root, intended):
            return result
        result = parse_document(apply_splices(text, restored_ends(result, result.root, intended)))
        if _holds(result.root, intended):
            return result
    except UnresolvedMerge as error:
        raise EditError(str(error)) from None
    except YamlError:
        pass
    raise EditError("this YAML layout cannot be changed safely; edit the source by hand")


def removed_and_added(document: Document, operations: Iterable[Operation]) -> tuple[str, str]:
    """All the text that the operations would take out, and all that they would put in."""
    _, splices = _draft_and_splices(document, operations)
    removed = "".join(document.text[start:end] for start, end, _ in splices)
    return removed, "".join(text for _, _, text in splices)


def _draft_and_splices(
    document: Document, operations: Iterable[Operation]
) -> tuple[Draft, list[Splice]]:
    """Gather the operations in a draft, and work out the splices that carry it out."""
    draft = Draft(document.root)
    body = []
    for operation in operations:
        if isinstance(operation, SetBody):
            body = [_body_splice(document, operation.text)]
        elif isinstance(operation, Set):
            target = draft.at(operation.path, operation.before, operation.comments)
            target.spelling = operation.spelling
            target.assign(operation.value, operation.keep_comments)
        elif isinstance(operation, Append):
            items = draft.at(operation.path, operation.before)
            items.append(operation.value, operation.comments, operation.lines)
        else:
            parent = draft.at(operation.path[:-1])
            index = parent.index(operation.path[-1])
            if isinstance(operation, Remove):
                parent.removed[index] = operation.keep_comments
            elif isinstance(operation, Rename):
                parent.renamed[index] = operation.key
            elif operation.comments:
                parent.annotated[index] = operation.comments
    splicer = Splicer(document)
    splices = splicer.within(draft)
    while _detach_aliases(document, draft, splices):
        splices = splicer.within(draft)
    return draft, splices + _surplus_blank_lines(document, splices) + body


def _surplus_blank_lines(document: Document, splices: list[Splice]) -> list[Splice]:
    """Remove the blank lines that deletions would leave next to another, or above the fence."""
    text, written = document.text, {splice.start for splice in splices if splice.text}
    gaps: list[tuple[int, int]] = []
    for start, end, _ in sorted(splices):
        if start in written or text[start - 1] != "\n" or text[end - 1] != "\n":
            continue
        first, last = gaps.pop() if gaps and start <= gaps[-1][1] else (start, end)
        gaps.append((first, max(last, end)))
    spare = []
    for start, end in gaps:
        above = line_start(text, start - 1)
        blank_below = end == document.yaml_end or not text[end : next_line(text, end)].strip()
        if blank_below and not text[above:start].strip() and written.isdisjoint((above, end)):
            spare.append(Splice(above, start))
    return spare


def _body_splice(document: Document, body: str) -> Splice:
    fence_is_open = body and document.text[document.body_start - 1] != "\n"
    lead = newline_of(document.text) if fence_is_open else ""
    return Splice(document.body_start, len(document.text), lead + body)


def _detach_aliases(document: Document, draft: Draft, splices: list[Splice]) -> bool:
    """Write out the aliases whose anchor is being edited, so that they keep their value."""
    if not document.aliases:
        return False
    touched = {
        target
        for target in set(document.aliases.values())
        if any(splice.start <= target.end and splice.end > target.start for splice in splices)
    } | _edited_nodes(draft)
    detached = False
    pending = [draft]
    while pending:
        current = pending.pop()
        if current.node in document.aliases:
            if document.aliases[current.node] in touched and not current.changed:
                current.replacement = current.intended()
                current.replaced = True
                detached = True
        elif not current.replaced:
            pending += [current.child(i) for i in range(current.size) if i not in current.removed]
    return detached


def _edited_nodes(draft: Draft) -> set[Node]:
    edited = {draft.node} if draft.node and draft.changed else set()
    return edited.union(*map(_edited_nodes, draft.children.values()))


def _holds(node: Node, value: Value) -> bool:
    """Whether `node` has exactly this value."""
    if type(node) is Scalar and type(value) is str:
        return node.value == value
    if type(node) is Sequence and is_list(value):
        return len(node.values) == len(value) and all(map(_holds, node.values, value))
    if type(node) is Mapping and is_mapping(value) and not node.tag:
        fields = {key.text: item for key, item in node.pairs()}
        wanted = map(value.get, fields)
        return fields.keys() == value.keys() and all(map(_holds, fields.values(), wanted))
    return identity(node.to_value()) == identity(value)


_HEADER = re.compile(r"(?<!\S)([|>])[-+]?(\d?)[-+]?")


def restored_ends(document: Document, node: Node, wanted: Value) -> Iterator[Splice]:
    """The splices that give the block scalars in `node` their final line ends from `wanted`."""
    if node in document.aliases:
        return
    if isinstance(node, Mapping) and is_mapping(wanted):
        for name, value in {key.text: value for key, value in node.pairs()}.items():
            yield from restored_ends(document, value, wanted.get(name))
    elif isinstance(node, Sequence) and is_list(wanted):
        for item, part in zip(node.values, wanted, strict=False):
            yield from restored_ends(document, item, part)
    elif isinstance(node, Scalar) and node.style in ("|", ">") and isinstance(wanted, str):
        same_text = node.text.rstrip("\n") == wanted.rstrip("\n")
        if same_text and node.text != wanted:
            yield _restored_end(document, node, wanted)


def _restored_end(document: Document, node: Scalar, wanted: str) -> Splice:
    text = document.text
    fence = document.yaml_end
    header = _HEADER.search(text, node.start, node.end)
    assert header
    if not wanted.endswith("\n"):
        return Splice(*header.span(), f"{header[1]}{header[2]}-")
    if wanted == node.text + "\n" and "-" not in header[0] and not text[node.end : fence].strip():
        return Splice(fence, fence, newline_of(text))
    return requoted(document, node, wanted)
