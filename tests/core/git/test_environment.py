"""Git answers about the repository in question, whatever the caller has set."""

import os
import subprocess

import pytest

from memhooks_engine.core import git
from memhooks_engine.hooks.reading.validation import validate_changed
from memhooks_tui.demo import demo_repository
from tests.support.repository import BIN, Repository, cues

BROKEN = "inherits: [\n"


def check_on_commit(repo, command):
    script = f'#!/bin/sh\nPATH="{BIN}:$PATH"\n{command}\n'
    repo.write(".git/hooks/pre-commit", script).chmod(0o755)


def refusal(repo, *arguments):
    with pytest.raises(subprocess.CalledProcessError) as raised:
        repo.git(*arguments, "-m", "next")
    return raised.value.stderr.decode()


@pytest.mark.parametrize("option", ["--literal-pathspecs", "--icase-pathspecs"])
def test_a_broken_commit_is_refused_however_pathspecs_are_read(repo, option):
    check_on_commit(repo, "memhooks validate --changed")
    repo.hook("a", BROKEN)
    repo.git("add", "-A")
    assert "1 error(s), 0 warning(s) in 1 hook" in refusal(repo, option, "commit")


def test_a_linked_worktrees_hook_checks_only_what_changed(repo, tmp_path):
    repo.hook("a/old", BROKEN)
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    check_on_commit(repo, "memhooks validate --changed a")
    linked = Repository(tmp_path / "linked", git=False)
    linked.hook("a/new", cues("Why?"))
    linked.commit()
    linked.hook("a/new", BROKEN)
    assert "1 error(s), 0 warning(s) in 1 hook" in refusal(linked, "commit", "-a")


@pytest.mark.parametrize("on_disk", ["repaired", "deleted"])
def test_a_broken_staged_copy_fails(repo, on_disk):
    path = repo.hook("a b", BROKEN)
    repo.git("add", "-A")
    repo.hook("a b") if on_disk == "repaired" else path.unlink()
    done = repo.run("validate", "--changed")
    assert done.returncode == 1
    assert "in the staged copy" in done.stdout


def test_a_fault_in_both_copies_is_told_once(repo):
    repo.hook(".", "inherits: 3\n")
    repo.git("add", "-A")
    repo.hook(".", "# more\ninherits: 3\n")
    assert len(validate_changed(repo.root).diagnostics) == 1


@pytest.mark.parametrize("which", ["-a", "a/MEMHOOKS.md"])
def test_the_index_being_committed_is_the_one_checked(repo, which):
    repo.hook("a")
    repo.commit()
    repo.hook("a", BROKEN)
    repo.git("add", "-A")
    repo.hook("a", cues("Repaired?"))
    check_on_commit(repo, "cd a && memhooks validate --changed")
    repo.git("commit", which, "-m", "next")
    assert "Repaired?" in repo.git("show", "HEAD:a/MEMHOOKS.md")


def test_another_repositorys_index_is_not_used(repo, tmp_path, monkeypatch):
    other = Repository(tmp_path / "other")
    for each in (repo, other):
        each.hook(each.path.name, BROKEN)
        each.commit()
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.path / ".git/index"))
    monkeypatch.chdir(repo.path)
    assert validate_changed(repo.root).checked == 0


def test_settings_do_not_change_what_has_changed(repo):
    repo.hook("a", BROKEN)
    repo.commit()
    repo.write("a/MEMHOOKS.md", "stashed")
    repo.git("stash")
    repo.git("mv", "a", "é")
    repo.hook("new", BROKEN)
    for name in ("status.branch", "status.showStash", "status.renames", "status.relativePaths"):
        repo.git("config", name, "true")
    repo.git("config", "status.showUntrackedFiles", "no")
    repo.git("config", "color.status", "always")
    assert validate_changed(repo.root).checked == 2


def test_the_demo_keeps_to_its_own_repository(repo, private_home, monkeypatch):
    (private_home / ".gitconfig").write_text("[core]\nautocrlf = true\nsafecrlf = true\n")
    theirs = {"GIT_DIR": f"{repo.root}/.git", "GIT_INDEX_FILE": f"{repo.root}/.git/index"}
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", dict(os.environ) | theirs)
        with demo_repository() as demo:
            assert b"MEMHOOKS.md" in git.run(str(demo), "ls-tree", "HEAD")
    assert repo.git("rev-list", "--all") == repo.git("ls-files") == ""
