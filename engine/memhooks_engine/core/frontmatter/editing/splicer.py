"""Turn a draft into the smallest changes of the original text."""

import functools
import re

from memhooks_engine.core.display import UNSAFE_IN_TEXT
from memhooks_engine.core.frontmatter.editing import positions
from memhooks_engine.core.frontmatter.editing.comments import comments_left
from memhooks_engine.core.frontmatter.editing.draft import Addition, Draft
from memhooks_engine.core.frontmatter.editing.flow import commented, flow_splices
from memhooks_engine.core.frontmatter.editing.operations import Splice, apply_splices
from memhooks_engine.core.frontmatter.editing.rendering import (
    Layout,
    block_lines,
    entry_lines,
    fits_inline,
    inline_text,
    key_text,
    scalar_text,
)
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Scalar
from memhooks_engine.core.lines import line_start, newline_of, next_line
from memhooks_engine.core.values import Value, is_list, is_mapping, same

_PROPERTIES = re.compile(r"(?:[ \t]+[&!]\S*)*")
_BLOCK_HEADER = re.compile(r"[|>][-+]?(?=\s)")
_INDENT = re.compile(r"\s*?( *)\S")


class Splicer:
    """Makes the splices for one document, in its own indentation, quoting and line ends."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        self.newline = newline_of(document.text)

    @functools.cached_property
    def layout(self) -> Layout:
        return positions.layout_of(self.document)

    def within(self, draft: Draft) -> list[Splice]:
        """The splices inside a collection that stays where it is."""
        node = draft.node
        assert isinstance(node, Collection)
        splices = []
        for index, child in draft.children.items():
            if index not in draft.removed and child.changed:
                splices += self._value(node, index, child)
        for index, name in draft.renamed.items():
            assert isinstance(node, Mapping)
            key = node.keys[index]
            if index not in draft.removed:
                splices.append(Splice(key.start, key.end, scalar_text(name, key.style, node.flow)))
        for index, comments in draft.annotated.items():
            head = positions.entry_of(self.document, node, index).head
            indent = self.newline + " " * positions.column(self.text, head)
            above = "".join(comment + indent for comment in comments)
            text = commented(self.document, node.start, [*comments]) if node.flow else above
            splices.insert(0, Splice(head, head, text))
        if not (draft.removed or draft.added):
            return splices
        if node.flow:
            return splices + flow_splices(self.document, draft)
        return self._block_entries(node, draft, splices)

    def _lines(self, lines: list[str], indent: int) -> str:
        return "".join((line and " " * indent + line) + self.newline for line in lines)

    @functools.cached_property
    def _has_block_scalar(self) -> bool:
        return positions.has_block_scalar(self.document.root)

    def _left_behind(self, draft: Draft, index: int, indent: int) -> str:
        """The comments that outlive an entry. A block scalar above would swallow indented ones."""
        lines = []
        for start, comment in comments_left(self.document, draft, index):
            stays_put = positions.starts_line(self.text, start) and not self._has_block_scalar
            lead = self.text[line_start(self.text, start) : start] if stays_put else " " * indent
            lines.append(lead + comment)
        return self._lines(lines, 0)

    def _addition_lines(self, additions: list[Addition], style: str = "") -> list[str]:
        """The lines of new entries in block style, not yet indented."""
        lines: list[str] = []
        for new in additions:
            if new.lines:
                lines += new.lines
                continue
            lines += new.comments
            value = new.draft.intended()
            if new.key is not None and new.draft.spelling:
                lines.append(f"{key_text(new.key)}: {new.draft.spelling}")
            elif new.key is not None and (
                new.draft.new_comments or (new.draft.added and is_mapping(value))
            ):
                indent = " " * (self.layout.step if is_mapping(value) else self.layout.dash)
                lines.append(f"{key_text(new.key)}:")
                lines += [indent + line for line in self._addition_lines(new.draft.added)]
            else:
                lines += entry_lines(new.key, value, self.layout, style)
        return lines

    def _block_entries(self, node: Collection, draft: Draft, inner: list[Splice]) -> list[Splice]:
        """Add to `inner` the splices that add and remove entries of a block list or mapping."""
        document = self.document
        text = self.text
        head = positions.entry_of(document, node, 0).head if node.values else node.start
        indent = positions.column(text, head)
        after_dash = not positions.starts_line(text, head)

        def lines_of(index: int) -> tuple[int, int]:
            if not node.values:
                return head, head
            return positions.own_lines(text, positions.entry_of(document, node, index))

        splices = inner
        for index in draft.removed:
            splices.append(Splice(*lines_of(index), self._left_behind(draft, index, indent)))
        additions = draft.additions_by_position()
        style = positions.quoting_of(node)
        for position, group in additions.items():
            lines = self._addition_lines(group, style)
            takes_its_place = position == 0 or position in draft.removed
            offset = lines_of(position)[0] if takes_its_place else lines_of(position - 1)[1]
            shifted = " " * indent if after_dash and not position and 0 not in draft.removed else ""
            splices.append(Splice(offset, offset, self._lines(lines, indent) + shifted))
        if after_dash and (0 in draft.removed or 0 in additions):
            # Whatever now comes first moves up beside the dash.
            end = lines_of(len(node.values) - 1)[1]
            return [Splice(head, end, apply_splices(text, splices, head, end).lstrip())]
        return splices

    def _value(self, parent: Collection, index: int, draft: Draft) -> list[Splice]:
        """The splices that change one entry's value: within it if possible, or else as a whole."""
        node = parent.values[index]
        if not draft.replaced and isinstance(node, Collection) and self._is_editable(node):
            emptied = len(draft.removed) == len(node.values) and not draft.added
            if node.flow or not emptied:
                return self.within(draft)
        value = draft.intended()
        if isinstance(node, Collection) and positions.is_block(self.document, node):
            return self._replace_block(parent, index, node, draft, value)
        return self._replace_inline(parent, index, draft, value)

    def _is_editable(self, node: Collection) -> bool:
        """Whether entries can be spliced into a collection, so that it need not be written anew."""
        if node in self.document.aliases:
            return False
        if not node.values:  # `[]` is the only way to be empty, so it says nothing about style.
            return "\n" in self.text[node.start : node.end]
        return not node.flow or node.end > node.values[-1].end  # `[a: b]` holds a bare pair

    def _replace_block(
        self, parent: Collection, index: int, node: Collection, draft: Draft, value: Value
    ) -> list[Splice]:
        """Replace a block collection with a value on its key's line. Others' comments stay."""
        document = self.document
        text = self.text
        first = positions.entry_of(document, node, 0)
        indent = positions.column(text, first.head)
        splices = [
            Splice(
                *positions.own_lines(text, positions.entry_of(document, node, position)),
                self._left_behind(draft, position, indent),
            )
            for position in range(len(node.values))
        ]
        if not positions.starts_line(text, first.head):
            new = inline_text(value) + self.newline + "".join(left.text for left in splices)
            return [Splice(first.head, splices[-1].end, new)]
        properties = _PROPERTIES.match(text, positions.indicator_end(document, parent, index))
        assert properties
        return [Splice(properties.end(), properties.end(), " " + inline_text(value)), *splices]

    def _replace_inline(
        self, parent: Collection, index: int, draft: Draft, value: Value
    ) -> list[Splice]:
        """Replace a scalar, an alias or a flow collection, with a block below it if need be."""
        document = self.document
        text = self.text
        node = parent.values[index]
        style = node.style if isinstance(node, Scalar) else ""
        if style in ("|", ">") and isinstance(node, Scalar) and node not in document.aliases:
            splices = self._replace_block_scalar(parent, index, node, value)
            if splices:
                return splices
        was_flow = isinstance(node, Collection) and node.flow and bool(node.values)
        comments = draft.new_comments
        if draft.replaced and isinstance(node, Collection):
            comments += positions.texts(
                positions.comments_between(document, node.start, node.end, node)
            )
        if parent.flow or (not comments and (was_flow or fits_inline(value))):
            new = commented(document, node.start, comments) + inline_text(value, style, parent.flow)
            if node.start == node.end:
                lacks_colon = isinstance(parent, Mapping) and text[node.start - 1] != ":"
                new = (": " if lacks_colon else " ") + new
            return [Splice(node.start, node.end, new)]
        indent = positions.column(text, positions.entry_of(document, parent, index).head)
        below = next_line(text, node.end)
        if draft.added and not draft.size:
            lines = self._addition_lines(draft.added)
        elif fits_inline(value):
            lines = [*comments, inline_text(value)]
        else:
            lines = comments + block_lines(value, self.layout, style)
        if isinstance(parent, Mapping):
            indent += (
                self.layout.dash if lines[-1][0] in "- " and is_list(value) else self.layout.step
            )
            start = node.start
            while text[start - 1] in " \t":
                start -= 1
            return [Splice(start, node.end), Splice(below, below, self._lines(lines, indent))]
        first = lines[0] if node.start < node.end else " " + lines[0]
        indent = positions.column(text, node.start) + (node.start == node.end)
        return [
            Splice(node.start, node.end, first),
            Splice(below, below, self._lines(lines[1:], indent)),
        ]

    def _replace_block_scalar(
        self, parent: Collection, index: int, node: Scalar, value: Value
    ) -> list[Splice]:
        """Replace a `|` or `>` scalar, in that form if it can hold the value. Comments stay."""
        text = self.text
        header = _BLOCK_HEADER.match(text, node.start)
        content = next_line(text, node.start)
        indent = _INDENT.match(text, content, node.end)
        if not header or not indent:
            return []
        end = next_line(text, node.end)
        if isinstance(value, str) and _suits_block(value, node.style):
            lines = value.removesuffix("\n").split("\n")
            body = "".join((line and indent[1] + line) + self.newline for line in lines)
            chomping = "" if value.endswith("\n") else "-"
            return [Splice(*header.span(), node.style + chomping), Splice(content, end, body)]
        if is_mapping(value) and value and not isinstance(parent, Mapping):
            (key, first), *rest = value.items()
            if same(first, node.value):  # The text becomes the first field, two columns further in.
                start = positions.column(text, node.start)
                deeper = re.sub(r"(?m)^(?=.*\S)", "  ", text[content:end])
                fields = self._lines(block_lines(dict(rest), self.layout), start)
                return [
                    Splice(node.start, node.start, f"{scalar_text(key)}: "),
                    Splice(content, end, deeper + fields),
                ]
        return [Splice(*header.span(), inline_text(value)), Splice(content, end)]


def _suits_block(value: str, style: str) -> bool:
    """Whether a `|` or `>` scalar can hold `value` exactly."""
    lines = value.removesuffix("\n").split("\n")
    return bool(
        lines[0][:1].strip()
        and lines[-1].strip()
        and (style == "|" or len(lines) == 1)
        and not UNSAFE_IN_TEXT.search(value)
        and not any(line.strip() == "---" for line in lines)
    )
