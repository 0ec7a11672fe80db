import pytest

from memhooks_engine.core.merging.rebasing import (
    FieldConflict,
    MergeConflict,
    rebase_fields,
    rebase_text,
)
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from tests.support.repository import cues, hook_text


def test_only_the_fields_that_were_edited_are_carried_over():
    original = {"query": "q", "tags": ["a", "b"], "priority": 0.1}
    edited = {"query": "q!", "tags": ["b", "c"]}
    current = {"query": "q", "tags": ["a", "b", "agent"], "priority": 0.1, "entities": ["E"]}
    expected = {"query": "q!", "tags": ["b", "c", "agent"], "entities": ["E"]}
    assert rebase_fields(original, edited, current, None) == expected


def test_what_both_changed_waits_for_answers():
    sides = [{"scope": word, "body": f"first\n{word}"} for word in ("old", "mine", "rival")]
    with pytest.raises(FieldConflict, match="scope") as conflict:
        rebase_fields(*sides, None, "body")
    answers = dict(zip(conflict.value.items, ["theirs", "both"], strict=True))
    assert rebase_fields(*sides, answers, "body") == {
        "scope": "rival",
        "body": "first\nmine\nrival",
    }


def test_a_source_edit_is_merged_by_cue_or_marked():
    sides = cues("Z?"), cues("Z?", "A?"), cues("Z?", "B?")
    assert rebase_text(*map(hook_text, sides), HOOK_RULES) == hook_text(cues("Z?", "A?", "B?"))
    with pytest.raises(MergeConflict) as conflict:
        rebase_text("a\nb\n", "a\nmine\n", "a\ntheirs\n")
    assert conflict.value.marked == "a\n<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> on disk\n"
