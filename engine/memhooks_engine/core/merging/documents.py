"""Merging three versions of a file: by its frontmatter's values where possible, else by lines."""

import contextlib
from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine.core.diffing import with_line_ends_of
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Collection, Mapping, Node
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.merging.conflicts import Answers, Chooser, ConflictingPart, Edited, Side
from memhooks_engine.core.merging.lines import MarkerStyle, merge_lines, trivial_merge, with_markers
from memhooks_engine.core.merging.merged_yaml import merge_line_sets, merged_yaml
from memhooks_engine.core.merging.rules import MergeRules
from memhooks_engine.core.merging.values import merge_fields


class Versions(NamedTuple):
    """The texts of a file that are merged."""

    base: str  # empty if both sides created the file
    ours: str
    theirs: str


class DocumentMerge:
    """A merged file. `text` has our side of each conflict that is still `open`.

    `build` makes the text from the answers of a chooser. It is called again for each other side.
    """

    def __init__(self, build: Callable[[Chooser], str], answers: Answers | None = None) -> None:
        self._build = build
        self._answers = answers
        chooser = Chooser(answers)
        self.text = build(chooser)
        self.open: list[ConflictingPart] = chooser.open
        self._texts: dict[Side, str] = {"ours": self.text}

    def taking(self, side: Side) -> str:
        """The result, with that side of each open conflict."""
        if side not in self._texts:
            self._texts[side] = self._build(Chooser(self._answers, side))
        return self._texts[side]

    def marked(self, style: MarkerStyle) -> str:
        """The result, with markers around each open conflict."""
        if not self.open:
            return self.text
        base = self.taking("base") if style.shows_base else ""
        return with_markers(base, self.text, self.taking("theirs"), style)


def merge_documents(
    versions: Versions, rules: MergeRules, answers: Answers | None = None
) -> DocumentMerge:
    """Merge a file that has frontmatter. A result with a new error is a conflict of the whole.

    Raises EditError if it is the `answers` that make such an error.
    """
    if (plain := trivial_merge(*versions)) is not None:
        return DocumentMerge(lambda _: plain)
    merge = _merge_contents(versions, rules, answers)
    if merge.open or not (error := rules.new_error(versions.ours, versions.theirs, merge.text)):
        return merge
    if _merge_contents(versions, rules, None).open:
        raise EditError(f"the result would have an error: {error}")
    return whole_file_conflict(versions, f"the merge would have an error: {error}", answers)


def merge_sets_of_lines(versions: Versions) -> DocumentMerge:
    """Merge a file in which each line stands for itself. That never conflicts."""
    base, ours, theirs = _with_plain_line_ends(versions)
    return DocumentMerge(
        lambda _: _with_merged_line_ends(merge_line_sets(base, ours, theirs), versions)
    )


def whole_file_conflict(versions: Versions, reason: str, answers: Answers | None) -> DocumentMerge:
    """One conflict for all of a file, where no part can be merged safely."""
    conflict = ConflictingPart(
        "the whole file", versions.base or None, versions.ours, versions.theirs, reason=reason
    )

    def chosen(chooser: Chooser) -> str:
        answer = chooser.answer(conflict)
        if isinstance(answer, Edited):
            return _with_merged_line_ends(answer.lines.replace("\r\n", "\n"), versions)
        return {"base": versions.base, "ours": versions.ours, "theirs": versions.theirs}[answer]

    return DocumentMerge(chosen, answers)


def _merge_contents(
    versions: Versions, rules: MergeRules, answers: Answers | None
) -> DocumentMerge:
    """Merge by the frontmatter's values, or by lines if those cannot be read or written."""
    texts = _with_plain_line_ends(versions)

    def by_values(answers: Answers | None) -> DocumentMerge:
        def build(chooser: Chooser) -> str:
            return _with_merged_line_ends(_by_values(base, ours, theirs, chooser, rules), versions)

        result = DocumentMerge(build, answers)
        if result.open:
            result.taking("theirs")  # That must be possible to write, too.
        return result

    unanswered = None
    with contextlib.suppress(YamlError, EditError):
        base = parse_document(texts.base or "---\n---\n")
        ours = parse_document(texts.ours)
        theirs = parse_document(texts.theirs)
        if _can_merge_values(base, ours, theirs):
            unanswered = by_values(None)
    if unanswered is None:
        return DocumentMerge(
            lambda chooser: _with_merged_line_ends(merge_lines(*texts, chooser), versions), answers
        )
    # What is wrong with a typed answer is told, and is no reason to merge by lines.
    return by_values(answers) if answers else unanswered


def _with_plain_line_ends(versions: Versions) -> Versions:
    return Versions(*(text.replace("\r\n", "\n") for text in versions))


def _with_merged_line_ends(text: str, versions: Versions) -> str:
    """Give `text` our line ends, unless only the other side changed them."""
    old, left, right = map(newline_of, versions)
    if versions.base and left == old and right != old:
        return with_line_ends_of(versions.theirs, text, right)
    return with_line_ends_of(versions.ours, text, left)


def _can_merge_values(base: Document, ours: Document, theirs: Document) -> bool:
    """Lists mean something else under another schema, and values cannot hold a repeated key."""
    left, right = (each.root.untagged().get("schema") for each in (ours, theirs))
    return left == right and not any(_repeats_key(each.root) for each in (base, ours, theirs))


def _repeats_key(node: Node) -> bool:
    if isinstance(node, Mapping) and len({key.text for key in node.keys}) < len(node.keys):
        return True
    return isinstance(node, Collection) and any(map(_repeats_key, node.values))


def _by_values(
    base: Document, ours: Document, theirs: Document, chooser: Chooser, rules: MergeRules
) -> str:
    documents = base, ours, theirs
    old_fields, our_fields, their_fields = (each.root.to_value() for each in documents)
    fields = merge_fields(old_fields, our_fields, their_fields, chooser, rules)
    body = merge_lines(base.body, ours.body, theirs.body, chooser, rules.body_name)
    old, left, right = (each.text[: each.yaml_start] for each in documents)
    opening_fence = trivial_merge(old, left, right) or left
    old, left, right = (each.text[each.yaml_end : each.body_start] for each in documents)
    closing_fence = trivial_merge(old, left, right) or left
    if body and not closing_fence.endswith("\n"):
        closing_fence += "\n"
    return opening_fence + merged_yaml(base, ours, theirs, fields) + closing_fence + body
