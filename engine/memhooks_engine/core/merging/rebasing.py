"""Carrying a person's edit over to what another writer has made of the file meanwhile."""

from collections.abc import Sequence

from memhooks_engine.core.display import listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.merging.conflicts import Answers, Chooser, ConflictingPart
from memhooks_engine.core.merging.documents import Versions, merge_documents
from memhooks_engine.core.merging.lines import MarkerStyle, merge_lines
from memhooks_engine.core.merging.rules import PLAIN_RULES, MergeRules
from memhooks_engine.core.merging.values import ABSENT, merge_fields
from memhooks_engine.core.values import Fields, mapping_or_empty, text_or_empty


class FieldConflict(EngineError):
    """Both changed the same fields. The edit can be prepared again with answers for `items`."""

    def __init__(self, items: Sequence[ConflictingPart]) -> None:
        super().__init__(f"another program also changed {listed([item.where for item in items])}")
        self.items = items


class MergeConflict(EngineError):
    """Both changed the same part of a text. `marked` shows both versions, between Git's markers."""

    def __init__(self, marked: str, current: str) -> None:
        super().__init__("another program changed the same lines; both versions are marked")
        self.marked = marked
        self.current = current


def rebase_fields(
    original: Fields,
    edited: Fields,
    current: Fields,
    answers: Answers | None,
    prose: str = "",
    rules: MergeRules = PLAIN_RULES,
) -> Fields:
    """Apply a form's edit to the `current` fields. The text under the key `prose` merges by lines.

    Raises FieldConflict for the conflicts that `answers` does not settle.
    """
    chooser = Chooser(answers)

    def fields_of(side: Fields) -> Fields:
        return {key: value for key, value in side.items() if key != prose}

    def prose_of(side: Fields) -> str:
        return text_or_empty(side.get(prose)) + "\n"

    base, ours, theirs = map(fields_of, (original, edited, current))
    merged = merge_fields(base, ours, theirs, chooser, rules).value
    assert merged is not ABSENT
    base_text, our_text, their_text = map(prose_of, (original, edited, current))
    text = merge_lines(base_text, our_text, their_text, chooser, prose).strip()
    if chooser.open:
        raise FieldConflict(chooser.open)
    return mapping_or_empty(merged) | ({prose: text} if text else {})


def rebase_text(original: str, edited: str, current: str, rules: MergeRules = PLAIN_RULES) -> str:
    """Apply an edit of a file's source to its `current` text. Raises MergeConflict."""
    merge = merge_documents(Versions(original, edited, current), rules)
    if merge.open:
        raise MergeConflict(merge.marked(MarkerStyle(ours="yours", theirs="on disk")), current)
    return merge.text
