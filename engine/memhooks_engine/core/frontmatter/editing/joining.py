"""Repair a file that has several frontmatter blocks in a row, by joining them into one."""

from collections.abc import Iterator

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.frontmatter.editing.editor import edit, read_back
from memhooks_engine.core.frontmatter.editing.lookup import node_at, relocate, transplant
from memhooks_engine.core.frontmatter.editing.operations import (
    Annotate,
    KeyPath,
    Operation,
    Remove,
    Set,
)
from memhooks_engine.core.frontmatter.editing.rendering import pair_text
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.mistakes import match_second
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Sequence, is_blank
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.values import identity, same

_MAX_BLOCKS = 16  # Each join reads the whole file again.


def join_blocks(document: Document) -> str | None:
    """The text with one block, or None if they cannot be joined.

    Of two values for one setting, the later becomes a comment.
    """
    for _ in range(_MAX_BLOCKS):
        found = match_second(document)
        if found is None:
            return document.text
        second = "---" + newline_of(document.text) + document.text[found.start("yaml") :]
        try:
            lower = parse_document(second)
            remarks = found["remarks"] and found["remarks"] + newline_of(document.text)
            kept = second[: lower.body_start] + remarks + lower.body
            document = _joined(document, parse_document(kept))
        except EngineError:
            break
    return None


def _joined(first: Document, second: Document) -> Document:
    moves = list(_overlap(first, second, ()))
    first = edit(first, [move for move in moves if not isinstance(move, Remove)])
    second = edit(second, [move for move in moves if isinstance(move, Remove)])
    text = first.text[: first.yaml_end] + second.text[second.yaml_start :]
    return read_back(text, first.root.to_value() | second.root.to_value())


def _overlap(first: Document, second: Document, path: KeyPath) -> Iterator[Operation]:
    """For the keys that both have: additions to the first block, and removals from the second."""
    upper = node_at(first, path)
    lower = node_at(second, path)
    assert isinstance(upper, Mapping) and isinstance(lower, Mapping)
    if len({key.text for key in lower.keys}) < len(lower.keys):
        raise EngineError("a key is given twice")
    for key, new in lower.pairs():
        inner = (*path, key.text)
        old = upper.get(key.text)
        if old is None:
            if path:  # A top-level key comes along with the rest of its block.
                yield from relocate(second, inner, inner)
            continue
        yield Remove(inner, keep_comments=True)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            yield from _overlap(first, second, inner)
        elif isinstance(new, Sequence) and (isinstance(old, Sequence) or is_blank(old)):
            items = old.values if isinstance(old, Sequence) else ()
            known = {identity(item.to_value()) for item in items}
            for position, item in enumerate(new.values):
                if identity(item.to_value()) not in known:
                    yield transplant(second, (*inner, position))
                    yield Remove((*inner, position))
        elif is_blank(old):
            yield Set(inner, new.to_value())
        elif not is_blank(new) and not same(old.to_value(), new.to_value()):
            yield Annotate(inner, (f"# {pair_text(key.text, new.to_value())}",))
