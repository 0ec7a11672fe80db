"""What 0.2.0 (commit 6e2d5ef) stored still opens. The files in 0.2.0/ are never renewed.

That version turned the files of before.json into those of after.json, and listed history.json.
It dismissed a group, undid a removal and a safe fix, and undid a move in part. Only the root in
each journal header was changed afterwards.
"""

import pytest

from tests.stored.releases import Release

RELEASE = Release("0.2.0")
UTC, LIMITS = "Why do we store times in UTC?", "Which limits did partners hit?"


@pytest.fixture
def used(repo, private_home, monkeypatch):
    return RELEASE.restore(repo, private_home, monkeypatch)


def id_of(words):
    return next(entry["id"] for entry in RELEASE.stored("history.json") if words in entry["title"])


def test_its_journal_is_listed_as_it_listed_it(used, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    then = RELEASE.stored("history.json")
    assert [{key: entry[key] for key in then[0]} for entry in used.json("history")] == then


def test_what_it_undid_is_redone_and_all_undoes_to_the_very_bytes(used):
    for title in ("(in part)", "Prune", "Remove"):
        used.run("redo", "--id", id_of(title), check=True)
    assert LIMITS not in used.text("api") and UTC not in used.text("api")
    assert "cookie" not in used.text("web")
    for _ in range(4):
        used.run("undo", check=True)
    # The move's target stayed at its undo, so that copy is taken out by hand.
    used.write("db/MEMHOOKS.md", used.text("db").replace(f"  - {LIMITS}\n", ""))
    for _ in range(3):
        used.run("undo", check=True)
    assert used.snapshot() == RELEASE.files("before.json")


@pytest.mark.parametrize(
    ("title", "folder", "cue"), [("Prune", ".", UTC), ("(in part)", "db", LIMITS)]
)
def test_its_entries_never_delete_a_last_copy(used, title, folder, cue):
    used.write(f"{folder}/MEMHOOKS.md", used.text(folder).replace(cue, "Changed in an editor?"))
    refused = used.run("redo", "--id", id_of(title))
    assert refused.returncode == 1 and "last copy" in refused.stderr
    assert cue in used.text("api")


@pytest.mark.parametrize(
    ("name", "hidden"), [(".memhooks.toml", "db/gone.sql"), (".memhooks-dismissed", "uploads")]
)
def test_its_settings_and_its_dismissed_group_hide_the_same_findings(used, name, hidden):
    assert hidden not in used.run("audit").stdout
    (used.path / name).unlink()
    assert hidden in used.run("audit").stdout


def test_its_dismissed_group_is_no_reason_for_a_review(used):
    def reasons():
        queue = used.json("cues", "--to-review")
        return [why for cue in queue if "uploads" in cue["query"] for why in cue["reasons"]]

    assert reasons() == []
    (used.path / ".memhooks-dismissed").unlink()
    assert any(why.startswith("MX211") for why in reasons())
