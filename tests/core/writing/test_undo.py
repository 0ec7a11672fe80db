"""What undo leaves alone, and journals that are damaged."""

import json
from pathlib import Path

import pytest

from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.journal import Journal
from memhooks_engine.core.writing.undo import Blocked, commit_undo, prepare_undo, prepare_undo_of
from tests.support.repository import cues, hook_text

HEADER = '{"format": 1, "title": "T", "files": 1}\n'


def write(repo, *files):
    for file in files:
        (repo.path / file.name).parent.mkdir(exist_ok=True)
        if file.before is not None:
            repo.write(file.name, file.before)
    writer.commit(Change(repo.root, "Test", files), "person")


def hook(folder, before, after):
    return FileChange(f"{folder}/MEMHOOKS.md", hook_text(cues(*before)), hook_text(cues(*after)))


@pytest.mark.parametrize("later", ["edited", None])
def test_the_backup_of_a_memory_that_is_not_restored_stays(repo, later):
    pairs = [
        (FileChange(f"{n}.bak", None, f"old {n}"), FileChange(f"{n}.memory.md", f"old {n}", "new"))
        for n in "ab"
    ]
    write(repo, *pairs[0], *pairs[1])
    repo.write("a.memory.md", later) if later else (repo.path / "a.memory.md").unlink()
    commit_undo(prepare_undo(repo.root))
    rest = {name: data for name, data in repo.snapshot().items() if name != "a.memory.md"}
    assert rest == {"a.bak": b"old a", "b.memory.md": b"old b"}


def test_what_moved_stays_even_where_the_entry_does_not_say_that_it_moved(repo):
    write(
        repo,
        hook("a", ["A?"], ["A?", "{query: 'Second?'}"]),
        hook("b", ["Second?", "B?"], ["{query: B?, resources: [{name: x.py}]}"]),
        hook("c", ["query: B?\n    resources:\n      - x.py", "C?"], ["C?"]),
        hook("d", ["D?"], ["D?", "Unrelated?"]),
    )
    repo.hook("c", cues("C?", "Later?"))
    undo = prepare_undo(repo.root)
    assert [file.name for file in undo.change.files] == ["d/MEMHOOKS.md"]
    assert undo.skipped == ("c/MEMHOOKS.md", "b/MEMHOOKS.md", "a/MEMHOOKS.md")


@pytest.mark.parametrize("meanwhile", ["edited", "old"])
def test_an_undo_that_restores_nothing_keeps_its_entry(repo, meanwhile):
    write(repo, FileChange("a/MEMHOOKS.md", "old", "new"))
    write(repo, FileChange("b/MEMHOOKS.md", "old", "new"))
    repo.write("b/MEMHOOKS.md", meanwhile)
    refused = repo.run("undo")
    assert (refused.returncode, repo.text("a")) == (1, "new") and "--older" in refused.stderr
    older = repo.run("undo", "--older")
    assert (older.returncode, repo.text("a")) == (0, "old") and "passed over" in older.stderr
    repo.write("b/MEMHOOKS.md", "new")
    assert (repo.run("undo").returncode, repo.text("b")) == (0, "old")


def test_any_entry_that_still_applies_can_be_undone(repo):
    for folder in "ab":
        write(repo, FileChange(f"{folder}/MEMHOOKS.md", "old", "new"))
    commit_undo(prepare_undo_of(repo.root, Journal(repo.root).entries()[1]))
    assert (repo.text("a"), repo.text("b")) == ("old", "new")
    assert [entry.state for entry in Journal(repo.root).entries()] == ["done", "undone"]


@pytest.mark.parametrize(
    "text",
    [
        *("", "{}", "{}\n[]", "[]\n[]", "null\n", '{"format": "1"}\n[]', HEADER),
        pytest.param("[" * 100_000, id="deep"),
        *(HEADER + rows for rows in ("7", "[7]", '[["a"]]', '{"a": 1}')),
        *(
            HEADER + json.dumps([row])
            for row in (
                ["a\0", "old", "new", None, []],
                ["MEMHOOKS.md", 7, "new", None, []],
                ["MEMHOOKS.md", "\ud800", "new", None, []],
                ["MEMHOOKS.md", "old", "new", [420], []],
                ["MEMHOOKS.md", "old", "new", [420, "root", 2**70], []],
                ["MEMHOOKS.md", "old", "new", None, [[]]],
            )
        ),
        HEADER + '[["a", "old", null, [420, 0, 0], []]]\n{"a": {"user.x": "zz"}}',
    ],
)
def test_a_damaged_entry_is_named_and_stops_nothing(repo, text):
    write(repo, FileChange("a/MEMHOOKS.md", "old", "new"))
    folder = Path(Journal(repo.root).entries()[0].folder)
    (folder / "09000000000000000000-1.person.pending").write_text(text)
    (folder / "1 copy-1.person.done").write_text(text)
    with pytest.raises(Blocked, match="cannot be read"):
        prepare_undo(repo.root)
    assert len([entry.summary() for entry in Journal(repo.root).entries()]) == 2
    commit_undo(prepare_undo(repo.root, older=True))
    write(repo, FileChange("b/MEMHOOKS.md", "old", "new"))
    assert (repo.text("a"), repo.text("b")) == ("old", "new")


def test_the_redo_of_a_move_does_not_bring_back_a_cue_that_was_deleted_since(repo):
    repo.hook(".", cues("Why UTC?", "Who owns it?"))
    repo.hook("a", cues("Who calls v1?"))
    repo.run("move", "--query", "Why UTC?", "--to", "a")
    repo.run("undo")
    repo.hook(".", cues("Who owns it?"))
    assert "MEMHOOKS.md no longer has what it moved" in repo.run("redo").stderr
    assert "Why UTC?" not in repo.text("a")
