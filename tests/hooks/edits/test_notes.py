from tests.support.repository import cues


def test_a_note_that_changes_nothing_says_so_on_standard_error(repo):
    path = repo.hook(".", cues("{query: Why UTC, priority: 0.4}"))
    same = repo.run("note", "--query", "Why UTC", "--priority", "0.4")
    assert (same.returncode, same.stdout) == (0, f"Updated {path}\n")
    assert "nothing was written" in same.stderr
    changed = repo.run("note", "--query", "Why UTC", "--priority", "0.5")
    assert changed.stdout == f"Updated {path}\n"
    assert "nothing was written" not in changed.stderr
