"""Merging three versions of a file: by meaning where that can be done, else by lines."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.conflicts import Answers, OpenItem, Referee, Side
from memhooks_engine.core.merging.lines import MarkerStyle, with_markers
from memhooks_engine.core.merging.values import merge_fields
from memhooks_engine.core.merging.weaving import merge_line_sets, woven
from memhooks_engine.hooks.merging.prose import merge_lines, unopposed
from memhooks_engine.hooks.reading.model import GUIDANCE


class Versions(NamedTuple):
    base: str  # empty if both sides created the file
    ours: str
    theirs: str


class Merge:
    """`text` has our side of each item that is `open`."""

    def __init__(self, settle: Callable[[Referee], str], answers: Answers | None = None) -> None:
        self._settle, self._answers = settle, answers
        referee = Referee(answers)
        self.text = settle(referee)
        self.open: list[OpenItem] = referee.open
        self._texts: dict[Side, str] = {"ours": self.text}

    def taking(self, side: Side) -> str:
        """The result, with that side of each open item."""
        if side not in self._texts:
            self._texts[side] = self._settle(Referee(self._answers, side))
        return self._texts[side]

    def marked(self, style: MarkerStyle) -> str:
        """The result, with markers around what is open."""
        if not self.open:
            return self.text
        base = self.taking("base") if style.shows_base else ""
        return with_markers(base, self.text, self.taking("theirs"), style)


def merge_file(name: str, versions: Versions, answers: Answers | None = None) -> Merge:
    if (plain := unopposed(*versions)) is not None:
        return Merge(lambda _: plain)
    old, left, right = map(newline_of, versions)
    newline = right if versions.base and left == old else left
    texts = Versions(*(text.replace("\r\n", "\n") for text in versions))

    def merge(settle: Callable[[Referee], str]) -> Merge:
        model = versions.ours if newline == left else versions.theirs
        return Merge(lambda referee: with_line_ends_of(model, settle(referee), newline), answers)

    if name.rpartition("/")[2] == folders.DISMISSALS:
        return merge(lambda _: merge_line_sets(*texts))
    with contextlib.suppress(YamlError, EditError):
        base, ours, theirs = map(parse_document, (texts.base or "---\n---\n", *texts[1:]))
        if _mean_alike(base, ours, theirs):
            result = merge(lambda referee: _by_meaning(base, ours, theirs, referee))
            if result.open:
                result.taking("theirs")  # That must be possible to write, too.
            return result
    return merge(lambda referee: merge_lines(*texts, referee, "text"))


def _mean_alike(base: Document, ours: Document, theirs: Document) -> bool:
    """The lists of a legacy hook mean something else, and data cannot hold a repeated key."""
    left, right = (each.root.untagged().get("schema") for each in (ours, theirs))
    return left == right and not any(_repeats_key(each.root) for each in (base, ours, theirs))


def _repeats_key(node: Node) -> bool:
    if isinstance(node, Mapping) and len({key.text for key in node.keys}) < len(node.keys):
        return True
    return isinstance(node, Collection) and any(map(_repeats_key, node.values))


def _by_meaning(base: Document, ours: Document, theirs: Document, referee: Referee) -> str:
    documents = base, ours, theirs
    data = merge_fields(base.root.to_value(), ours.root.to_value(), theirs.root.to_value(), referee)
    body = merge_lines(base.body, ours.body, theirs.body, referee, GUIDANCE)
    old, left, right = (each.text[: each.yaml_start] for each in documents)
    opening = unopposed(old, left, right) or left
    old, left, right = (each.text[each.yaml_end : each.body_start] for each in documents)
    closing = unopposed(old, left, right) or left
    closing += "\n" if body and not closing.endswith("\n") else ""
    return opening + woven(base, ours, theirs, data) + closing + body
