import pytest

from memhooks_engine import api
from memhooks_engine.core.errors import Conflict, EditError
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import ExpectedContent, FileChange, FileCheck
from memhooks_engine.core.frontmatter.editing.operations import Append, Remove
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.edits.builder import HookBuilder, chain_above
from memhooks_engine.hooks.edits.commands.anchors import anchor_files
from memhooks_engine.hooks.edits.moves import move_cues
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES
from tests.support.repository import cues


def names(change):
    return [file.name for file in change.files]


def move(source, start, end, text="Why?"):
    return move_cues(source, [Ref(start, QUERIES, text)], end)


@pytest.mark.parametrize("touched", [[], ["a/new.py"]])
def test_event_keeps_the_anchor_of_a_file_that_comes_back_before_the_write(repo, touched):
    repo.hook(".")
    old = repo.write("a/old.py")
    repo.write("a/new.py")
    call = {"tool_name": "Edit", "tool_input": {"file_path": str(old)}}
    assert api.event({"hook_event_name": "PostToolUse", "cwd": repo.root, **call}).changed
    old.unlink()
    change, _ = anchor_files(repo.tree(), {"a": touched})
    assert "a/old.py" not in change.files[0].after
    repo.write("a/old.py")
    with pytest.raises(Conflict, match=r"a/old\.py"):
        commit(change, None)
    assert "a/old.py" in repo.text("a")


def test_a_later_step_sees_and_relies_on_what_an_earlier_one_made(repo):
    repo.hook(".", cues("Root?"))
    repo.hook("a", cues("Why?", "How?"))
    builder = HookBuilder(repo.tree()).edit(".", Append((QUERIES,), "Why?"))
    for _ in range(2):
        builder.edit("a", Remove((QUERIES, 0)), relies_on=chain_above(builder.state, "a"))
    change = builder.build("Test")
    assert change.files[1].relies_on == (ExpectedContent("MEMHOOKS.md", repo.text()),)
    commit(change, None)
    assert "Why?" in repo.text()
    assert not repo.tree().hook("a").queries


def test_hooks_are_written_before_those_they_take_from(repo):
    for folder in "abcd":
        repo.hook(folder, cues(f"{folder}?"))
    builder = HookBuilder(repo.tree())
    for start, end in ("ab", "bc", "cd"):
        builder.add(*move(builder.state, start, end, f"{start}?").files)
    assert names(builder.build("Test")) == [f"{folder}/MEMHOOKS.md" for folder in "dcba"]


def test_what_passes_through_a_hook_is_taken_from_where_it_was(repo):
    for folder, text in zip("abc", ("Why?", "B?", "C?"), strict=True):
        repo.hook(folder, cues(text))
    builder = HookBuilder(repo.tree())
    for start, end in ("ab", "bc"):
        builder.add(*move(builder.state, start, end).files)
    taker, giver = builder.files()
    assert (taker.name, taker.takes_from) == ("c/MEMHOOKS.md", (giver.name,))


def test_a_move_relies_on_a_destination_that_has_the_cue_already(repo):
    repo.hook(".", cues("Why?"))
    repo.hook("a", cues("Why?"))
    change = move(repo.tree(), "a", ".")
    assert names(change) == ["a/MEMHOOKS.md"]
    repo.hook(".")
    with pytest.raises(Conflict):
        commit(change, None)


def test_any_file_can_be_renamed_and_its_links_follow(repo):
    repo.write("b.md", "text")
    repo.write("a.md", "see b")
    builder = ChangeBuilder(repo.root)
    builder.add(FileChange("z.md", None, "text", takes_from=("b.md",)))
    builder.add(FileChange("a.md", "see b", "see z", (FileCheck(".", "z.md", True),)))
    builder.add(FileChange("b.md", "text", None, (ExpectedContent("a.md", "see z"),)))
    change = builder.build("Rename")
    assert names(change) == ["z.md", "a.md", "b.md"]
    commit(change, None)
    assert repo.snapshot() == {"a.md": b"see z", "z.md": b"text"}


def test_files_that_take_from_each_other_are_both_written():
    builder = ChangeBuilder("/")
    builder.add(*(FileChange(a, a, b, takes_from=(b,)) for a, b in ("ab", "ba")))
    assert sorted(names(builder.build("Swap"))) == ["a", "b"]


def test_a_step_prepared_on_an_older_text_is_refused_whole():
    builder = ChangeBuilder("/")
    builder.add(first := FileChange("a", "1", "2"))
    with pytest.raises(EditError, match="two edits of a"):
        builder.add(FileChange("b", None, "new"), FileChange("a", "1", "3"))
    assert builder.files() == (first,)
