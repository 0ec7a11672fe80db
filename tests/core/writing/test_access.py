"""Owners, ACLs and extended attributes, and users without a home."""

import fcntl
import os
import pwd
import struct

import pytest

from memhooks_engine.core import preferences
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.access import access_of
from memhooks_engine.core.writing.locks import locked
from memhooks_engine.core.writing.undo import commit_undo, prepare_undo
from tests.support.repository import Repository

USER = 54321
ENTRIES = [(1, 6, -1), (2, 6, 5001), (4, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act for another user")


def write(repo, *files, actor="person"):
    return writer.commit(Change(repo.root, "Test", files), actor)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip(f"{name} cannot be set here")


def test_attributes_stay_also_through_deletion_and_undo(repo):
    path = repo.write("MEMHOOKS.md", "old")
    set_attribute(path, "user.origin", b"\xff\0")
    set_attribute(path, "system.posix_acl_access", ACL)
    write(repo, FileChange(path.name, "old", "new"))
    write(repo, FileChange(path.name, "new", None))
    commit_undo(prepare_undo(repo.root))
    assert os.getxattr(path, "user.origin") == b"\xff\0"
    assert os.getxattr(path, "system.posix_acl_access") == ACL


def test_a_file_does_not_gain_its_folders_default_acl(repo):
    path = repo.write("MEMHOOKS.md", "old")
    set_attribute(repo.path, "system.posix_acl_default", ACL)
    before = access_of(str(path))
    write(repo, FileChange(path.name, "old", "new"))
    assert access_of(str(path)) == before


@as_root
def test_all_that_root_creates_belongs_to_the_folders_owner(repo, private_home):
    (repo.path / ".git/info/exclude").unlink()
    (repo.path / ".git/info").rmdir()
    for path in (private_home, repo.path, *repo.path.rglob("*")):
        os.chown(path, USER, USER)
    write(repo, FileChange("MEMHOOKS.md", None, "new"), FileChange("a/b/c.memory.md", None, "new"))
    preferences.save_theme("nord")
    made = [*repo.path.rglob("*"), *private_home.rglob("*")]
    assert {"exclude", "memories.lock", ".MEMHOOKS.md.lock", "theme"} <= {p.name for p in made}
    assert {(path.stat().st_uid, path.stat().st_gid) for path in made} == {(USER, USER)}


def test_a_lock_file_that_cannot_be_written_still_locks(repo, monkeypatch):
    path = repo.write(".MEMHOOKS.md.lock")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write any file.
    with path.open() as rival:
        with locked(repo.root, [path.name]), pytest.raises(BlockingIOError):
            fcntl.flock(rival, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(rival, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with pytest.raises(EngineError, match="has held"), locked(repo.root, [path.name], 0.01):
            pass


def test_locks_are_hidden_in_every_repository_of_a_change(repo):
    nested = Repository(repo.path / "nested")
    repo.write("a/.gitignore", "*.lock\n")
    repo.write("b/.ignore", "*.lock\n")
    write(repo, *(FileChange(f"{name}/MEMHOOKS.md", None, "new") for name in ("a", "b", "nested")))
    for repository in (repo, nested):
        status = repository.git("status", "--porcelain", "-uall")
        assert "MEMHOOKS.md" in status and ".lock" not in status


def test_a_user_without_a_home_is_warned_or_refused(repo, monkeypatch):
    monkeypatch.delenv("HOME")
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    (warning,) = write(repo, FileChange("MEMHOOKS.md", None, "new"), actor="agent")
    assert "cannot be undone" in warning
    with pytest.raises(EngineError, match="MEMHOOKS_STATE_DIR"):
        write(repo, FileChange("MEMHOOKS.md", "new", "newer"))
    preferences.save_theme("nord")
    assert (preferences.read_keys(), preferences.read_theme()) == ({}, "")
    assert repo.snapshot() == {"MEMHOOKS.md": b"new"}
