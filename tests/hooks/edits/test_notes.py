from tests.support.repository import cues


def test_a_note_says_updated_only_if_it_changed_the_hook(repo):
    path = repo.hook(".", cues("{query: Why UTC, priority: 0.4}"))
    same = repo.run("note", "--query", "Why UTC", "--priority", "0.4")
    assert (same.returncode, same.stdout) == (0, f"Already in {path}\n")
    assert repo.run("note", "--query", "Why UTC", "--priority", "0.5").stdout == f"Updated {path}\n"
