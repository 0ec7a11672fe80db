import pytest

from memhooks_engine.edits.merging import MergeConflict, rebase_text, rebase_value


def test_only_the_fields_that_were_edited_are_carried_over():
    original = {"query": "q", "tags": ["a", "b"], "priority": 0.1}
    edited = {"query": "q!", "tags": ["b", "c"]}
    current = {"query": "q", "tags": ["a", "b", "agent"], "priority": 0.1, "entities": ["E"]}
    expected = {"query": "q!", "tags": ["b", "agent", "c"], "entities": ["E"]}
    assert rebase_value(original, edited, current) == expected


def test_lines_that_both_added_are_all_kept():
    assert rebase_text("a\nz\n", "a\nmine\nz\n", "A\ntheirs\nz\n") == "A\ntheirs\nmine\nz\n"
    assert rebase_text("a\nz\n", "a\nmine\nz\n", "a\ntheirs\nz\n") == "a\ntheirs\nmine\nz\n"


def test_a_line_that_both_changed_is_marked():
    with pytest.raises(MergeConflict) as conflict:
        rebase_text("a\nb\n", "a\nmine\n", "a\ntheirs\n")
    assert conflict.value.marked == "a\n<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> on disk\n"
