"""Undo and redo out of their order never lose a cue."""

import contextlib
import random

import pytest

from memhooks_engine.core.errors import Conflict, EditError
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange
from memhooks_engine.core.writing.journal import Journal
from memhooks_engine.core.writing.undo import Blocked, commit_undo, prepare_undo, prepare_undo_of
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.edits.items import add_entry, remove_parts, update_entry
from memhooks_engine.hooks.edits.moves import merge_into_first, move_cues
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.edits.reverting import UNDO_RULES
from memhooks_engine.hooks.reading.model import QUERIES
from tests.support.repository import cues

UTC = "Why UTC?"


def turn(repo, words):
    """Undo the newest change whose title has these words, or redo it if it is undone."""
    entry = next(each for each in Journal(repo.root).entries() if words in each.summary()[0])
    commit_undo(prepare_undo_of(repo.root, entry, UNDO_RULES))


def all_cues(repo):
    return [(hook.folder, cue) for hook in repo.tree().hooks() for cue in hook.queries]


def remove(repo, folder, text=UTC):
    commit(remove_parts(repo.tree(), [Ref(folder, QUERIES, text)]), "person")


def add(repo, folder, text=UTC):
    commit(add_entry(repo.tree(), folder, QUERIES, {"query": text}), "person")


@pytest.fixture
def twice(repo):
    repo.hook(".", cues(UTC, "Who owns it?"))
    repo.hook("a", cues(UTC, "Who calls v1?"))
    return repo


def test_a_redo_checks_what_the_fix_relied_on(twice):
    twice.run("audit", "--fix")
    turn(twice, "Prune")
    kept = twice.text()
    twice.hook(".", cues(f"query: {UTC}\n    when: {{roles: [one]}}"))
    with pytest.raises(Blocked, match=r"relied on MEMHOOKS\.md"):
        turn(twice, "Prune")
    twice.write("MEMHOOKS.md", kept)
    turn(twice, "Prune")
    assert UTC not in twice.text("a")


def test_a_removal_is_redone_only_if_it_takes_no_more_than_it_did(twice):
    remove(twice, "a")
    turn(twice, "Delete")
    prepared = prepare_undo(twice.root, rules=UNDO_RULES, redo=True)
    twice.hook(".", cues("Who owns it?"))
    with pytest.raises(Conflict):
        commit_undo(prepared)
    with pytest.raises(Blocked, match="last copy of the cue"):
        turn(twice, "Delete")
    remove(twice, "a")
    turn(twice, "Delete")
    add(twice, "a", "Later?")
    turn(twice, "Delete")
    assert UTC not in twice.text("a")


def test_an_undo_leaves_the_copy_that_a_later_fix_counted_on(repo):
    repo.hook(".", cues("Who owns it?"))
    repo.hook("a", cues(UTC, "Who calls v1?"))
    add(repo, ".")
    add(repo, ".", "Unrelated?")
    repo.run("audit", "--fix")
    with pytest.raises(Blocked, match="removed another copy"):
        turn(repo, UTC)
    turn(repo, "Unrelated?")
    assert UTC in repo.text() and "Unrelated" not in repo.text()


@pytest.mark.parametrize("folder", [".", "a"])
def test_a_merge_of_rewordings_keeps_its_survivor(repo, folder):
    repo.hook(".", cues("Who owns it?"))
    repo.hook("a", cues("Why universal time?"))
    add(repo, folder)
    members = Ref(folder, QUERIES, UTC), Ref("a", QUERIES, "Why universal time?")
    commit(merge_into_first(repo.tree(), members), "person")
    with pytest.raises(Blocked, match="counted on"):
        turn(repo, "Add")
    turn(repo, "Merge")
    remove(repo, folder)
    with pytest.raises(Blocked):
        turn(repo, "Merge")


@pytest.mark.parametrize("names_the_twin", [True, False])
def test_a_redo_does_not_delete_a_memory_whose_twin_is_gone(repo, names_the_twin):
    repo.write("a.memory.md", "same")
    twin = repo.write("b.memory.md", "same")
    relied_on = (ExpectedContent(twin.name, "same"),) if names_the_twin else ()
    deletion = FileChange("a.memory.md", "same", None, relied_on)
    commit(Change(repo.root, "Merge a into b", (deletion,)), "person")
    turn(repo, "Merge")
    twin.unlink()
    with pytest.raises(Blocked):
        turn(repo, "Merge")


def random_edit(rng, repo):
    """Edit, move or copy a cue, or delete one that another hook has too. No text is given up."""
    present = all_cues(repo)
    folder, cue = rng.choice(present)
    ref = Ref(folder, QUERIES, cue.text)
    verb = rng.choice(["edit", "move", "copy", "delete"])
    if verb == "edit":
        fields = cue.fields or {"query": cue.text}
        return update_entry(repo.tree(), ref, fields, fields | {"tags": [cue.text + " tag"]})
    if verb != "delete":
        return move_cues(repo.tree(), [ref], rng.choice(".ab"), copy=verb == "copy")
    has_twin = sum(other.text == cue.text for _, other in present) > 1
    return remove_parts(repo.tree(), [ref]) if has_twin else Change(repo.root, "", ())


@pytest.mark.parametrize("seed", range(10))
def test_no_mix_of_edit_undo_and_redo_loses_a_cue_or_swaps_its_fields(repo, seed):
    rng = random.Random(seed)
    texts = [f"Why do we retry upload {n}?" for n in range(3)]
    for folder, text in zip(".ab", texts, strict=True):
        repo.hook(folder, cues(text, *([] if folder == "." else texts[:1])))
    for _ in range(30):
        entries = Journal(repo.root).entries()
        with contextlib.suppress(Blocked, EditError):
            if entries and rng.random() < 0.55:
                commit_undo(prepare_undo_of(repo.root, rng.choice(entries), UNDO_RULES))
            else:
                commit(random_edit(rng, repo), "person")
        present = [cue for _, cue in all_cues(repo)]
        assert {cue.text for cue in present} == set(texts)
        assert all(list(cue.tags) in ([], [cue.text + " tag"]) for cue in present)


def test_clearing_the_history_leaves_no_removed_text(repo, private_home):
    repo.hook(".", cues("Is the password hunter2?", "Z?"))
    repo.run("remove", "--query", "Is the password hunter2?", check=True)

    def holders():
        files = (path for path in private_home.rglob("*") if path.is_file())
        return [path for path in files if b"hunter2" in path.read_bytes()]

    assert holders()
    assert "Deleted 1 recorded change" in repo.run("history", "--clear").stdout
    assert holders() == [] and repo.json("history") == []
