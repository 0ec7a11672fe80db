"""What 0.3.0 stored still opens. The files in 0.3.0/ are never renewed.

That version turned the files of before.json into those of after.json, and listed history.json.
It made a safe fix, noted a cue, anchored a file, kept one cue and deleted another, undid a move,
left a proposal waiting, and connected two backends. Afterwards the empty lock files were left out,
and only paths were changed, in each journal header and in backends.toml.
"""

import json
import shutil

import pytest

from memhooks_engine.core.config import AnchorConfig, AuditConfig, read_config
from memhooks_engine.recall.connections import Connection, read_connection
from tests.stored.releases import Release

RELEASE = Release("0.3.0")
KEPT = "What do I need to know?"


@pytest.fixture
def used(repo, private_home, monkeypatch):
    return RELEASE.restore(repo, private_home, monkeypatch)


def test_its_journal_is_listed_as_it_listed_it(used, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    then = RELEASE.stored("history.json")
    now = used.json("history", "--events")
    assert [{key: entry[key] for key in then[0]} for entry in now] == then


def test_what_it_undid_is_redone_and_all_undoes_to_the_very_bytes(used):
    used.run("propose", "--discard", check=True)
    used.run("redo", check=True)
    assert "Which limits did partners hit?" in used.text("web")
    for entry in used.json("history", "--events"):
        used.run("undo", "--id", entry["id"], check=True)
    assert used.snapshot() == RELEASE.files("before.json")


def test_the_cue_that_it_kept_stays_out_of_the_review(used):
    def to_review():
        return [cue["query"] for cue in used.json("cues", "--to-review")]

    assert KEPT not in to_review()
    shutil.rmtree(used.path / ".memhooks-kept")
    assert KEPT in to_review()


def test_its_waiting_proposal_is_applied(used):
    used.run("propose", "--apply", check=True)
    assert "Which time zones break the date picker?" in used.text("web")
    assert "Known pitfalls" not in used.text("web")
    assert "Why is the schema migrated in two steps?" in used.text("api")


def test_its_settings_are_read_whole(used):
    config = read_config(used.root)
    assert config.audit == AuditConfig(ignore=("MX207",))
    assert config.anchors == AnchorConfig("everywhere", ("public",))


def test_its_backend_settings_are_read_whole(used, private_home):
    settings = private_home / "config/memhooks-tui/backends.toml"
    settings.write_text(settings.read_text().replace('"/home/me/shop"', json.dumps(used.root)))
    assert read_connection(used.root) == Connection(
        backend="hindsight",
        memories_for_agents=True,
        address="http://127.0.0.1:36113",
        bank="shop",
        tags=["team"],
        key_variable="SHOP_KEY",
        sensitivities=["internal"],
        timeout=5,
    )


def test_the_local_store_that_it_chose_is_read(used, private_home):
    settings = private_home / "config/memhooks-tui/backends.toml"
    settings.write_text(settings.read_text().replace('"/home/me/blog"', json.dumps(used.root)))
    assert read_connection(used.root) == Connection(
        memories_for_agents=True, agent_timeout=4, folder="/home/me/notes"
    )
