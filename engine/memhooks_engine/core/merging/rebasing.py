"""Carrying a person's edit over to what another writer has made of the file meanwhile."""

from collections.abc import Sequence

from memhooks_engine.core.display import listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.merging.conflicts import Answers, OpenItem, Referee
from memhooks_engine.core.merging.documents import Versions, merge_file
from memhooks_engine.core.merging.lines import MarkerStyle
from memhooks_engine.core.merging.values import ABSENT, merge_fields
from memhooks_engine.core.values import Fields, mapping_or_empty, text_or_empty
from memhooks_engine.hooks.merging.prose import merge_lines

YOURS, ON_DISK = "yours", "on disk"


class FieldConflict(EngineError):
    """Both changed the same fields. The edit can be prepared again with answers for `items`."""

    def __init__(self, items: Sequence[OpenItem]) -> None:
        super().__init__(f"another program also changed {listed([item.where for item in items])}")
        self.items = items


class MergeConflict(EngineError):
    """Both changed the same part of a text. `marked` shows both versions, between Git's markers."""

    def __init__(self, marked: str, current: str) -> None:
        super().__init__("another program changed the same lines; both versions are marked")
        self.marked = marked
        self.current = current


def rebase_fields(
    original: Fields, edited: Fields, current: Fields, answers: Answers | None, prose: str = ""
) -> Fields:
    """`current`, with the edit. The text under the key `prose` is merged by lines."""
    referee, sides = Referee(answers), (original, edited, current)
    old, mine, other = ({k: v for k, v in side.items() if k != prose} for side in sides)
    merged = merge_fields(old, mine, other, referee).value
    assert merged is not ABSENT
    was, typed, now = (text_or_empty(side.get(prose)) + "\n" for side in sides)
    text = merge_lines(was, typed, now, referee, prose).strip()
    if referee.open:
        raise FieldConflict(referee.open)
    return mapping_or_empty(merged) | ({prose: text} if text else {})


def rebase_text(original: str, edited: str, current: str) -> str:
    merge = merge_file("", Versions(original, edited, current))
    if merge.open:
        raise MergeConflict(merge.marked(MarkerStyle(ours=YOURS, theirs=ON_DISK)), current)
    return merge.text
