import os
import stat
from pathlib import Path

import pytest

from memhooks_engine.core.errors import Conflict, EngineError
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange, FileCheck
from memhooks_engine.core.writing import journal, writer
from memhooks_engine.core.writing.undo import commit_undo, prepare_undo


def change(repo, *files):
    return Change(repo.root, "Test", files)


def rewrite(repo, folder, before="old", after="new", **more):
    if before is not None:
        repo.write(f"{folder}/MEMHOOKS.md", before)
    return FileChange(f"{folder}/MEMHOOKS.md", before, after, **more)


def test_mode_and_owner_stay_also_through_deletion_and_undo(repo):
    first, path = rewrite(repo, "a"), repo.path / "a/MEMHOOKS.md"
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    path.chmod(0o664)
    writer.commit(change(repo, first), "person")
    writer.commit(change(repo, FileChange(first.name, "new", None)), "person")
    commit_undo(prepare_undo(repo.root))
    status = path.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (0o664, *owner)


@pytest.mark.parametrize(
    "precondition", [ExpectedContent("b/MEMHOOKS.md", None), FileCheck(".", "b/MEMHOOKS.md", False)]
)
def test_what_a_change_relied_on_is_checked_again(repo, precondition):
    prepared = change(repo, rewrite(repo, "a", relies_on=(precondition,)))
    repo.hook("b")
    with pytest.raises(Conflict, match=r"b/MEMHOOKS\.md"):
        writer.commit(prepared, "person")
    assert repo.text("a") == "old"
    assert journal.Journal(repo.root).entries() == []


def test_a_failure_in_a_later_batch_takes_back_the_earlier(repo):
    files = [rewrite(repo, f"d{number:03}") for number in range(writer.BATCH + 5)]
    before = repo.snapshot()
    (repo.path / f"d{writer.BATCH + 1:03}/.MEMHOOKS.md.lock").mkdir()
    with pytest.raises(EngineError, match="a folder"):
        writer.commit(change(repo, *files), "person")
    assert repo.snapshot() == before


@pytest.mark.parametrize("name", ["../MEMHOOKS.md", "link/MEMHOOKS.md"])
def test_nothing_is_written_outside_the_root(repo, name):
    (repo.path / "link").symlink_to("..")
    with pytest.raises(EngineError, match="root"):
        writer.commit(change(repo, FileChange(name, None, "new")), "person")
    assert [path.name for path in repo.path.parent.iterdir()] == ["repo"]


def test_undo_restores_untouched_files_and_names_the_others(repo):
    writer.commit(change(repo, rewrite(repo, "a"), rewrite(repo, "b")), "person")
    repo.write("b/MEMHOOKS.md", "someone else's")
    undo = prepare_undo(repo.root)
    commit_undo(undo)
    assert undo.skipped == ("b/MEMHOOKS.md",)
    assert (repo.text("a"), repo.text("b")) == ("old", "someone else's")


def test_the_journal_is_private_and_agents_cannot_push_out_a_persons_change(repo, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ENTRIES", 3)
    monkeypatch.setattr(journal, "KEPT_SECONDS", 0)
    writer.commit(change(repo, rewrite(repo, "a")), "person")
    for number in range(5):
        writer.commit(change(repo, rewrite(repo, f"agent{number}")), "agent")
    entries = journal.Journal(repo.root).entries()
    assert [entry.actor for entry in entries] == ["agent"] * 3 + ["person"]
    assert not (os.stat(entries[0].path).st_mode | os.stat(entries[0].folder).st_mode) & 0o077
    assert [file.name for file in prepare_undo(repo.root, "person").change.files] == [
        "a/MEMHOOKS.md"
    ]


def test_a_format_1_entry_can_be_undone(repo):
    writer.commit(change(repo, rewrite(repo, "a")), "person")
    Path(journal.Journal(repo.root).entries()[0].path).write_text(
        '{"format": 1, "root": "/r", "title": "Stored", "files": 1}\n'
        '[["a/MEMHOOKS.md", "caf\\udce9", "new", [420, 0, 0], []]]\n'
    )
    commit_undo(prepare_undo(repo.root))
    assert (repo.path / "a/MEMHOOKS.md").read_bytes() == b"caf\xe9"


def test_lock_files_stay_and_git_does_not_see_them(repo):
    prepared = change(repo, rewrite(repo, "a"))
    repo.commit()
    writer.commit(prepared, "person")
    assert (repo.path / "a/.MEMHOOKS.md.lock").exists()
    assert repo.git("status", "--porcelain") == " M a/MEMHOOKS.md\n"


def test_large_changes_push_the_oldest_out_of_the_journal(repo, monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 25_000)
    for name in "abcd":
        writer.commit(change(repo, FileChange(f"{name}.md", None, name * 10_000)), "agent")
    kept = [entry.change(repo.root).files[0].name for entry in journal.Journal(repo.root).entries()]
    assert kept == ["d.md", "c.md"]
