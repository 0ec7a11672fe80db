"""No scan enters another worktree of the repository, where someone else is at work."""

import shutil
import time

import pytest

from memhooks_engine.hooks.reading.generated import scoped_text
from memhooks_engine.live.repository import LiveRepository
from tests.support.repository import Repository, cues

DEAD_ANCHOR = cues(
    f"{{query: '{scoped_text('api')}', tags: ['memhooks:auto'], "
    "resources: [{name: api/gone.py, kind: file}]}"
)


def add_worktree(repo, place):
    repo.git("worktree", "add", "-q", "--detach", place)
    worktree = Repository(repo.path / place, git=False)
    worktree.hook("api", DEAD_ANCHOR + "tagz: []\n")
    return worktree


@pytest.fixture
def main(repo):
    repo.hook(".", cues("Why is paging by cursor?"))
    repo.commit()
    return repo


@pytest.mark.parametrize("place", [".claude/worktrees/fix", "fix", "deep/down/below/fix"])
def test_commands_stay_out(main, place):
    worktree = add_worktree(main, place)
    before = worktree.snapshot()
    assert main.run("validate", "--all").stdout == "0 error(s), 0 warning(s) in 1 hook\n"
    for command in ["audit"], ["cues"], ["explain", "--all"], ["migrate"]:
        assert f"{place}/" not in main.run(*command).stdout
    assert main.run("prune", "--all").returncode == 0
    assert worktree.snapshot() == before


def test_a_worktree_scans_itself_but_none_inside_it(main):
    worktree = add_worktree(main, "fix")
    add_worktree(worktree, ".claude/worktrees/inner")
    assert worktree.tree().hook_folders() == [".", "api"]
    assert "in 2 hooks" in main.run("validate", "fix").stdout


def test_a_worktree_is_known_after_the_repository_has_moved(main, tmp_path):
    add_worktree(main, "fix")
    moved = Repository(main.path.rename(tmp_path / "moved"), git=False)
    assert moved.tree().hook_folders() == ["."]


def test_other_repositories_and_their_checkouts_are_still_scanned(main, tmp_path):
    other = Repository(tmp_path / "other")
    other.hook(".")
    other.commit()
    other.git("worktree", "add", "-q", "--detach", main.path / "linked")
    main.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", other.root, "module")
    assert main.tree().hook_folders() == [".", "linked", "module"]


def test_the_cached_walk_sees_a_worktree_become_a_folder_and_back(main):
    worktree = add_worktree(main, "fix")
    pointer = worktree.path / ".git"
    for step, expected in [
        (lambda: None, ["."]),
        (lambda: shutil.move(pointer, main.path / "aside"), [".", "fix", "fix/api"]),
        (lambda: shutil.move(main.path / "aside", pointer), ["."]),
    ]:
        step()
        time.sleep(0.03)  # until the folders have stamps
        assert main.tree().hook_folders() == main.tree().hook_folders() == expected


def test_a_scan_that_starts_in_one_finds_nothing(main):
    add_worktree(main, "fix")
    tree = main.tree()
    assert tree.list_hooks("fix") == tree.list_hooks("fix/api") == []


def test_the_app_lets_go_of_a_folder_that_becomes_a_worktree(main):
    def wait_until(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    (main.path / "fix").mkdir()
    live = LiveRepository(main.tree())
    live.start()
    try:
        live.wait_for_scan()
        assert "fix" in live.folders
        add_worktree(main, "fix")
        add_worktree(main, "second")
        main.hook("web")
        wait_until(lambda: "fix" not in live.folders and live.tree.is_listed("web"))
        assert live.snapshot().hook_folders() == [".", "web"]
    finally:
        live.stop()


def test_memories_in_one_are_not_found(main):
    add_worktree(main, "fix").write("notes/broken.memory.md", "no frontmatter")
    main.write("notes/own.memory.md", "no frontmatter")
    said = main.run(".", program="mnemonic-validate").stdout
    assert "own.memory.md" in said
    assert "broken.memory.md" not in said
