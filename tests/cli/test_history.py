"""Undoing any change that still applies, and redoing it."""

import json

import pytest

from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.writing import journal, writer
from tests.support.repository import cues


@pytest.fixture
def noted(repo):
    repo.hook(".", cues("First?"))
    for text in ("Second?", "Third?"):
        assert repo.run("note", "--query", text).returncode == 0
    return repo


def texts(repo, folder="."):
    return [cue.text for cue in repo.tree().hook(folder).queries]


def history(repo, *options):
    return repo.json("history", "--format", "json", *options)


def test_a_later_change_to_another_cue_blocks_neither_undo_nor_redo(noted):
    assert noted.run("undo", "--id", history(noted)[1]["id"]).returncode == 0
    assert texts(noted) == ["First?", "Third?"]
    noted.run("note", "--query", "Fourth?")
    assert noted.run("redo").returncode == 0
    assert sorted(texts(noted)) == ["First?", "Fourth?", "Second?", "Third?"]
    noted.run("undo")
    assert texts(noted) == ["First?", "Third?", "Fourth?"]


def test_a_later_change_to_the_same_cue_blocks_it(noted):
    noted.run("note", "--query", "Second?", "--priority", "0.9")
    before = noted.snapshot()
    refused = noted.run("undo", "--id", history(noted)[2]["id"])
    assert "has been changed since" in refused.stderr and noted.snapshot() == before


def test_redo_retraces_the_undos(noted):
    before = noted.snapshot()
    for command in ("undo", "undo", "redo"):
        noted.run(command)
    assert texts(noted) == ["First?", "Second?"]
    noted.run("redo")
    assert noted.snapshot() == before
    assert "nothing to redo" in noted.run("redo").stderr
    assert [row["state"] for row in history(noted)] == ["done", "done"]


def test_anchoring_is_journalled_out_of_the_way(noted):
    noted.write("a.py")
    event = {"hook_event_name": "post_tool_call", "cwd": noted.root, "tool_input": {"path": "a.py"}}
    noted.run("event", stdin=json.dumps(event))
    assert [row["actor"] for row in history(noted)] == ["agent", "agent"]
    assert history(noted, "--events")[0]["title"] == "Record work on a.py"
    noted.run("undo")
    assert "a.py" in noted.text() and "Third?" not in noted.text()
    noted.run("undo", "--actor", "event")
    assert texts(noted) == ["First?", "Second?"]


def test_the_last_hour_is_kept_past_the_limit(repo, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 2)
    for name in "abc":
        writer.commit(Change(repo.root, name, (FileChange(name, None, "new"),)), "agent")
    assert len(history(repo)) == 3


def test_folders_that_a_change_made_go_and_come_with_it(repo):
    (repo.path / "a").mkdir()
    writer.commit(Change(repo.root, "T", (FileChange("a/b/c/d.json", None, "{}"),)), "person")
    repo.run("undo")
    assert list((repo.path / "a").iterdir()) == []
    repo.run("redo")
    assert (repo.path / "a/b/c/d.json").read_text() == "{}"


def test_what_a_partial_undo_took_back_can_be_redone(repo):
    for folder in (".", "a", "b"):
        repo.hook(folder, cues("Who deploys?", f"Why is {folder} slow?"))
    repo.run("audit", "--fix")
    (repo.path / "b" / "MEMHOOKS.md").unlink()
    pruned = repo.snapshot()
    assert repo.run("undo").returncode == 1 and "Who deploys?" in repo.text("a")
    assert repo.run("redo").stdout == "Redo: Prune 2 findings (in part) (restored 1 file)\n"
    assert repo.snapshot() == pruned
