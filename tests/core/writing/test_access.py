"""Owners, ACLs and extended attributes, and users without a home."""

import contextlib
import errno
import fcntl
import os
import pwd
import struct
import sys
import time

import pytest

from memhooks_engine.core import preferences
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.writing import atomic, writer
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


def test_our_lock_and_a_plain_flock_exclude_each_other(repo):
    path = repo.write(".MEMHOOKS.md.lock")
    with path.open() as rival:
        with locked(repo.root, [path.name]), pytest.raises(BlockingIOError):
            fcntl.flock(rival, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(rival, fcntl.LOCK_EX | fcntl.LOCK_NB)
        with pytest.raises(EngineError, match="has held"), locked(repo.root, [path.name], 0.01):
            pass


@as_root
def test_a_new_lock_has_its_hooks_owner_and_mode(repo):
    hook = repo.write("MEMHOOKS.md", "old")
    os.chown(hook, USER, USER + 1)
    hook.chmod(0o664)
    write(repo, FileChange(hook.name, "old", "new"))
    assert access_of(str(repo.path / ".MEMHOOKS.md.lock"))[:3] == (0o664, USER, USER + 1)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_lock_that_cannot_be_taken_is_named(repo):
    repo.write(".MEMHOOKS.md.lock").chmod(0o444)
    with pytest.raises(EngineError, match=r"cannot lock \.MEMHOOKS\.md\.lock.*delete it"):
        write(repo, FileChange("MEMHOOKS.md", None, "new"))


@pytest.mark.parametrize("refusals", [3, 100])
def test_on_windows_a_rename_waits_briefly_for_a_reader(tmp_path, monkeypatch, refusals):
    source, target = tmp_path / "new", tmp_path / "old"
    source.write_text("new")
    target.write_text("old")
    pauses, rename = [], os.replace

    def replace(*paths):
        if len(pauses) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(*paths)

    with monkeypatch.context() as windows, contextlib.suppress(PermissionError):
        windows.setattr(sys, "platform", "win32")
        windows.setattr(os, "replace", replace)
        windows.setattr(time, "sleep", pauses.append)
        atomic.replace(str(source), str(target))
    assert target.read_text() == ("new" if refusals == 3 else "old") and 0 < sum(pauses) <= 1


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
